"""The JDK-shaped folder, and JDKs that differ from those that Winnow knows."""

import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import BUILD, CONFIGURED_JDK, JDK, Result, compile_java, run, run_program

DESCRIBE = Path(__file__).with_name("Describe.java")
FOLDER = BUILD / "jdk"
VM_NAME = "Winnow VM for OpenJDK"


@unittest.skipIf(JDK != Path(CONFIGURED_JDK), "the folder stands for the configured JDK")
class JdkFolderTest(unittest.TestCase):
    def test_java_home_is_the_folder(self) -> None:
        result = run([FOLDER / "bin/java", "-XshowSettings:properties", "-version"])
        self.assertIn(f"java.home = {FOLDER}\n", result.stderr)
        self.assertIn(VM_NAME, result.stderr)

    def test_a_child_with_server_and_no_environment_runs_on_winnow(self) -> None:
        self.assertIn(VM_NAME, run_program(DESCRIBE, arguments=["bare-child"]).stdout)

    def test_the_jdks_own_java_stays_hotspot_in_a_child(self) -> None:
        result = run_program(DESCRIBE, f"-Djava.home={JDK}", arguments=["child"])
        self.assertIn("Server VM", result.stdout)

    def test_tools_run_on_winnow(self) -> None:
        result = run([FOLDER / "bin/javap", "-J-server", "-J-showversion", "java.lang.Runnable"])
        self.assertIn(VM_NAME, result.stderr)
        self.assertIn("public abstract void run();", result.stdout)

    def test_jshell_needs_no_debugger(self) -> None:
        script = 'System.out.println(System.getProperty("java.vm.name"))'
        result = run(["sh", "-c", 'echo "$1" | "$0" -', FOLDER / "bin/jshell", script])
        self.assertEqual(result.stdout, f"{VM_NAME}\n", result.stderr)


class OtherJdkTest(unittest.TestCase):
    """Runs on a copy of the JDK that claims to be an update which nobody has tested."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.jdk = self.folder / "jdk"
        for part in "bin", "lib":
            (self.jdk / part).mkdir(parents=True)
        for entry in [*(JDK / "lib").iterdir(), JDK / "conf"]:
            (self.jdk / entry.relative_to(JDK)).symlink_to(entry)
        (self.jdk / "lib/libjli.so").unlink()
        for launcher_part in "bin/java", "lib/libjli.so":
            shutil.copy(JDK / launcher_part, self.jdk / launcher_part)
        (self.jdk / "release").write_text(
            'JAVA_RUNTIME_VERSION="17.0.99+7"\nJAVA_VERSION="17.0.99"\n'
        )

    def describe(self, *options: str, arguments: tuple[str, ...] = ()) -> Result:
        env = {"WINNOW_JDK": str(self.jdk), "XDG_CACHE_HOME": str(self.folder / "cache")}
        return run_program(DESCRIBE, *options, arguments=arguments, env=env)

    def assert_refused(self, result: Result, mismatch: str) -> None:
        self.assertEqual((result.status, result.stdout), (1, ""))
        self.assertIn(f"the JDK 17.0.99+7 in {self.jdk} differs", result.stderr)
        self.assertIn(mismatch, result.stderr)

    def test_one_that_fits_runs_and_so_do_its_children(self) -> None:
        self.assertIn(VM_NAME, self.describe(arguments=("child",)).stdout)
        self.assertIn(VM_NAME, self.describe("--limit-modules=java.base").stdout)

    def test_a_child_with_server_and_no_environment_runs_on_winnow_and_this_jdk(self) -> None:
        self.assertIn(VM_NAME, self.describe(arguments=("bare-child",)).stdout)
        [java] = self.folder.glob("cache/winnow/jdk-*/bin/java")
        result = run(["env", "-i", java, "-server", "-XshowSettings:properties", "-version"])
        self.assertIn(f"java.home = {self.jdk}\n", result.stderr)
        self.assertIn(VM_NAME, result.stderr)

    def test_children_run_on_winnow_without_a_cache(self) -> None:
        (self.folder / "cache").touch()
        self.assertIn(VM_NAME, self.describe(arguments=("child",)).stdout)

    def test_a_new_import_is_named(self) -> None:
        for name in "libjava.so", "libmanagement.so":
            with self.subTest(name):
                library = self.jdk / "lib" / name
                contents = library.read_bytes()
                library.unlink()
                library.write_bytes(contents.replace(b"JVM_GetAllThreads", b"JVM_GetNewThreads"))
                self.assert_refused(self.describe(), "JVM_GetNewThreads")
                library.write_bytes(contents)

    def patched(self, name: str, old: bytes, new: bytes) -> Result:
        """Runs with a word replaced in one class of java.base."""
        patch = self.folder / "patch"
        only = f"--include=regex:/java.base/{name}.class"
        subprocess.run([JDK / "bin/jimage", "extract", only, "--dir", patch, JDK / "lib/modules"],
                       check=True)
        file = patch / f"java.base/{name}.class"
        file.write_bytes(file.read_bytes().replace(old, new))
        return self.describe(f"--patch-module=java.base={patch}/java.base")

    def test_a_renamed_field_is_named_before_it_is_needed(self) -> None:
        result = self.patched("java/lang/StackFrameInfo", b"memberName", b"memberNoun")
        self.assert_refused(result, "java/lang/StackFrameInfo has no field memberName")

    def test_a_renamed_method_is_named_before_it_is_needed(self) -> None:
        result = self.patched("jdk/internal/misc/Signal", b"dispatch", b"despatch")
        self.assert_refused(result, "jdk/internal/misc/Signal has no method dispatch (I)V")


class HarnessTest(unittest.TestCase):
    def test_the_options_that_jmh_gives_a_fork_work(self) -> None:
        hints = Path(self.enterContext(tempfile.TemporaryDirectory())) / "hints"
        hints.write_text("quiet\ndontinline,*.*_avgt_jmhStub\n"
                         "inline,org/openjdk/jmh/infra/Blackhole.consume\n"
                         "blackhole,org/openjdk/jmh/infra/Blackhole.consumeCompiler\n")
        result = run([FOLDER / "bin/java", "-XX:+UnlockDiagnosticVMOptions",
                      "-XX:+UnlockExperimentalVMOptions", "-DcompilerBlackholesEnabled=true",
                      f"-XX:CompileCommandFile={hints}", "-XX:TieredStopAtLevel=1",
                      "-cp", compile_java(DESCRIBE), "Describe"])
        self.assertEqual(result, (0, f"{VM_NAME}\nnull\n[]\n", ""))
