"""The options that change where classes come from, and what is said of them."""

import shutil
import tempfile
import unittest
from pathlib import Path

from support import compile_java, run_program

BOOT_PATH = Path(__file__).with_name("BootPath.java")
CLASS_MEMORY = Path(__file__).with_name("ClassMemory.java")


class ClassLoadingTest(unittest.TestCase):
    def folder_and_jar(self, package: str, *javac_options: str) -> list[str]:
        """Compiles a class Extra in `package`. `{}` in an option is the source folder."""
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        source = folder / "Extra.java"
        source.write_text(f"package {package}; public class Extra {{ }}")
        classes = compile_java(source, *(option.format(folder) for option in javac_options))
        return [str(classes), shutil.make_archive(str(folder / "extra"), "zip", classes)]

    def test_appended_boot_class_path(self) -> None:
        for entry in self.folder_and_jar("added"):
            with self.subTest(entry):
                option = f"-Xbootclasspath/a:/missing:{entry}"
                result = run_program(BOOT_PATH, option, arguments=["added.Extra"])
                self.assertEqual(result, (0, "added.Extra null null false\n", ""))

    def test_patched_module(self) -> None:
        for entry in self.folder_and_jar("java.util", "--patch-module=java.base={}"):
            with self.subTest(entry):
                option = f"--patch-module=java.base={entry}"
                result = run_program(BOOT_PATH, option, arguments=["java.util.Extra"])
                self.assertEqual(result, (0, "java.util.Extra null java.base false\n", ""))

    def test_the_closest_assertion_rule_wins(self) -> None:
        options = ["-ea:java.util.zip.Adler32", "-ea:java.util...", "-da:java.util.zip..."]
        names = ["java.util.zip.Adler32", "java.util.Stack", "java.util.zip.CRC32", "java.io.File"]
        result = run_program(BOOT_PATH, *options, arguments=names)
        statuses = [line.split()[-1] for line in result.stdout.splitlines()]
        self.assertEqual(statuses, ["true", "true", "false", "false"])

    def test_verbose_class(self) -> None:
        result = run_program(BOOT_PATH, "-verbose:class")
        self.assertIn("[class,load] java.lang.Object source: jrt:/java.base\n", result.stdout)
        self.assertIn("[class,load] BootPath source: file:", result.stdout)

    def test_classes_that_come_to_nothing_leave_little_memory_behind(self) -> None:
        customize = "-Djava.lang.invoke.MethodHandle.CUSTOMIZE_THRESHOLD=1"
        for kind, megabytes in ("malformed", 64), ("loaders", 64), ("handles", 40):
            with self.subTest(kind):
                result = run_program(CLASS_MEMORY, customize, arguments=[kind])
                self.assertLess(int(result.stdout), megabytes << 10, result.stderr)

    def test_collections_leave_nothing_of_classes_or_their_names(self) -> None:
        """The compiler, whose memory comes and goes, is left out."""
        for kind in "malformed", "duplicate", "refused", "absent", "hidden", "proxies":
            with self.subTest(kind):
                result = run_program(CLASS_MEMORY, "-Xint", arguments=[kind, "collect"])
                self.assertLess(int(result.stdout), 512, result.stderr)
