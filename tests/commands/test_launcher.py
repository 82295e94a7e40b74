"""The winnow command: what it hands to the JDK's launcher, and that Winnow then runs."""

import re
import shutil
import tempfile
import unittest
from pathlib import Path

from support import BUILD, JDK, ROOT, WINNOW, run, run_program, winnow

DESCRIBE = Path(__file__).with_name("Describe.java")
SELECTOR = f"-XXaltjvm={BUILD}"


class LauncherTest(unittest.TestCase):
    """Runs on a JDK whose java only prints its arguments."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.env = {"WINNOW_JDK": str(self.folder)}
        self.write("release", 'JAVA_VERSION="17.0.1"\r\n')
        self.write("bin/java", '#!/bin/sh\nprintf "%s\\n" "$@"\n').chmod(0o755)
        (self.folder / "lib").symlink_to(JDK / "lib")

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def assert_passes(self, given: list[str], passed: list[str]) -> None:
        self.assertEqual(winnow(*given, env=self.env).stdout.splitlines(), [SELECTOR, *passed])

    def test_server_and_client_select_winnow(self) -> None:
        self.assert_passes(["-server", "-cp", "x", "-client", "Main"],
                           [SELECTOR, "-cp", "x", SELECTOR, "Main"])

    def test_other_words_are_left_alone(self) -> None:
        for words in ("Main -server", "-jar a.jar -client", "-cp -server Main", "Main @absent",
                      "-m app/Main @absent", "Main --help"):
            with self.subTest(words):
                self.assert_passes(words.split(), words.split())

    def test_file_that_selects_a_vm_is_expanded(self) -> None:
        file = self.write("options", '# note\r\n"-Da=b c" -server\r\n-cp @x Main -client\r\n')
        self.assert_passes([f"@{file}", "-server"],
                           ["-Da=b c", SELECTOR, "-cp", "@@x", "Main", "-client", "-server"])

    def test_other_files_stay_files(self) -> None:
        file = self.write("options", "-cp x # -server\n")
        self.assert_passes([f"@{file}", "-server", "Main"], [f"@{file}", SELECTOR, "Main"])

    def test_pipe_is_read_once(self) -> None:
        result = run(["sh", "-c", 'echo -ea Main | "$0" @/dev/stdin', WINNOW], self.env)
        self.assertEqual(result.stdout.splitlines(), [SELECTOR, "-ea", "Main"])

    def test_moved_installation_is_found_through_a_link(self) -> None:
        relative = re.findall(r'LIBRARY_FOLDER "(.*)"', (BUILD / "config.h").read_text())[0]
        commands = self.folder / "opt/winnow/bin"
        commands.mkdir(parents=True)
        link = self.folder / "link"
        link.symlink_to(shutil.copy(WINNOW, commands))
        self.assertIn("libjvm.so is missing", run([link, "Main"], self.env).stderr)
        library = self.write(f"{commands}/{relative}/libjvm.so", "").resolve()
        result = run([link, "Main"], self.env)
        self.assertEqual(result.stdout, f"-XXaltjvm={library.parent}\nMain\n")

    def test_other_jdks_are_refused_by_name(self) -> None:
        for release, message in (('JAVA_VERSION="21.0.2"', "is JDK 21.0.2"), ("", "is not a JDK")):
            self.write("release", release)
            result = winnow("Main", env=self.env)
            self.assertEqual((result.status, result.stdout), (1, ""))
            self.assertIn(message, result.stderr)

    def test_help_has_every_option(self) -> None:
        table = (ROOT / "src/base/options.def").read_text()
        text = winnow("--help").stdout
        for name in [*re.findall(r'^OPTION\(\w+, \w+, "(\w+)"', table, re.M), "EV", "WINNOW_JDK"]:
            self.assertIn(name, text)


class SelectedVmTest(unittest.TestCase):
    def test_server_does_not_hand_over(self) -> None:
        result = run_program(
            DESCRIBE, "-server", arguments=["-client"], env={"JDK_JAVA_OPTIONS": "-server"}
        )
        self.assertEqual(result.stdout, "Winnow VM for OpenJDK\nnull\n[-client]\n")

    def test_children_run_on_winnow(self) -> None:
        self.assertIn("Winnow VM", run_program(DESCRIBE, arguments=["child"]).stdout)
