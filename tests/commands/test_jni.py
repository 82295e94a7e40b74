"""Winnow as native code sees it: the JNI table, embedding, and the symbols that the JDK imports.

The sources in tests/jni print what they observe, which must be what they observe on HotSpot.
"""

import os
import resource
import shlex
import subprocess
import unittest
from pathlib import Path

from support import BUILD, CACHE, HOTSPOT, JDK, ROOT, WINNOW, Result, compile_java, run

SOURCES = ROOT / "tests/jni"
LIBRARY_SOURCES = ["support.c", "single_functions.c", "typed_families.c"]


def compile_c(name: str, sources: list[str], *options: str) -> Path:
    CACHE.mkdir(exist_ok=True)
    compiler = shlex.split(os.environ.get("CC", "cc"))
    flags = ["-Wall", "-Wextra", "-pthread", f"-I{JDK}/include", f"-I{JDK}/include/linux", *options]
    subprocess.run([*compiler, *flags, *sources, "-o", CACHE / name], cwd=SOURCES, check=True)
    return CACHE / name


def dynamic_symbols(selection: str, *libraries: Path) -> set[str]:
    listing = run(["nm", "--dynamic", "--format=just-symbols", selection, *libraries]).stdout
    return {line.partition("@")[0] for line in listing.splitlines()}


class FunctionTableTest(unittest.TestCase):
    library: Path
    maxDiff = None

    @classmethod
    def setUpClass(cls) -> None:
        cls.library = compile_c("libjnifunctions.so", LIBRARY_SOURCES, "-shared", "-fPIC")

    def run_driver(self, *command: str | Path, fatal: bool = False) -> Result:
        classes = compile_java(SOURCES / "JniFunctions.java")
        arguments = ["fatal"] if fatal else []
        return run([*command, "-cp", classes, "JniFunctions", self.library, *arguments])

    def test_functions_behave_as_on_hotspot(self) -> None:
        expected = self.run_driver(HOTSPOT)
        self.assertEqual(expected.status, 0, expected.stdout)
        for options in (), ("-XX:StressCollector=50",), ("-Xcomp", "-XX:TieredStopAtLevel=1"):
            with self.subTest(options=options):
                actual = self.run_driver(WINNOW, *options)
                self.assertEqual(actual.stdout, expected.stdout)
                self.assertEqual(actual.status, 0, actual.stderr)

    def test_fatal_error_aborts_with_its_message(self) -> None:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        expected = self.run_driver(HOTSPOT, fatal=True)
        actual = self.run_driver(WINNOW, fatal=True)
        self.assertEqual(actual.stdout.splitlines()[0], expected.stdout.splitlines()[0])
        self.assertEqual(actual.status, expected.status)


class EmbeddingTest(unittest.TestCase):
    def test_a_c_program_creates_uses_and_destroys_a_vm(self) -> None:
        embedder = compile_c("embedder", ["embedder.c"])
        options = ["-Dgreeting=hello", "-Xunknown"]
        expected = run([embedder, JDK / "lib/server/libjvm.so", *options])
        self.assertEqual(expected.status, 0, expected.stderr)
        self.assertEqual(run([embedder, BUILD / "libjvm.so", *options]), expected)

    def test_its_hooks_run_before_the_process_ends(self) -> None:
        command: list[str | Path] = [compile_c("embedder", ["embedder.c"]), BUILD / "libjvm.so"]
        for ending, status, last_line in ("exit", 7, "exit hook: 7"), ("abort", 0, "abort hook"):
            result = run([*command, "-Dgreeting=hello"], {"ENDING": ending})
            self.assertEqual((result.status, result.stdout.splitlines()[-1]), (status, last_line))


class ExportsTest(unittest.TestCase):
    def test_every_import_of_the_jdk_is_exported(self) -> None:
        """The JDK's libraries bind at once, so one missing symbol stops a library from loading."""
        imported = dynamic_symbols("--undefined-only", *(JDK / "lib").glob("*.so"))
        needed = {name for name in imported if name.startswith(("JVM_", "jio_"))}
        self.assertIn("JVM_InvokeMethod", needed)
        self.assertEqual(needed - dynamic_symbols("--defined-only", BUILD / "libjvm.so"), set())
