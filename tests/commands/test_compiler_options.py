"""What the compiler's options and files do, and what they print."""

import re
import tempfile
import unittest
from pathlib import Path

from support import JDK, ROOT, compile_java, run, run_program, winnow

WORKLOAD = ROOT / "tests/compiler/Workload.java"
SAMPLES = ROOT / "tests/compiler/samples"
SUM = "sum -1944277664\n"


class CompilerOptionsTest(unittest.TestCase):
    def output(self, *options: str) -> str:
        result = run_program(WORKLOAD, "-Xbatch", *options)
        self.assertEqual((result.status, result.stderr), (0, ""))
        self.assertIn(SUM, result.stdout)
        return result.stdout

    def levels(self, method: str, *options: str) -> str:
        not_inlined = "-XX:CompileCommand=dontinline,Workload::*"
        output = self.output("-XX:+PrintCompilation", not_inlined, *options)
        return "".join(re.findall(rf"(\d) +Workload::{method} \(\d+ bytes\)\n", output))

    def test_print_compilation_has_hotspots_format(self) -> None:
        output = self.output("-XX:+PrintCompilation")
        self.assertRegex(output, r"(?m)^ *\d+ +\d+  s b  3       Workload::mix \(10 bytes\)$")
        self.assertRegex(output, r"(?m)^ *\d+ +\d+ %  b  4       Workload::main @ 4 \(\d+ bytes\)$")
        output = self.output("-XX:+PrintCompilation", "-XX:-TieredCompilation")
        self.assertRegex(output, r"(?m)^ *\d+ +\d+  s b        Workload::mix \(10 bytes\)$")

    def test_a_short_program_compiles_nothing(self) -> None:
        self.assertEqual(winnow("-XX:+PrintCompilation", "-version").stdout, "")

    def test_a_directives_file(self) -> None:
        option = f"-XX:CompilerDirectivesFile={SAMPLES / 'directives.json'}"
        self.assertEqual(self.levels("mix", option), "4")
        output = self.output(option, "-XX:+CompilerDirectivesPrint")
        self.assertTrue(output.startswith("2 compiler directives added\n"), output)
        self.assertIn('inline: "-Workload.square"', output)

    def test_a_command_file(self) -> None:
        option = f"-XX:CompileCommandFile={SAMPLES / 'commands.txt'}"
        self.assertEqual((self.levels("mix", option), self.levels("square", option)), ("", "34"))
        output = self.output(option, "-XX:+PrintCompilation")
        self.assertIn("CompileCommand: exclude Workload.mix bool exclude = true\n", output)
        self.assertIn("### Excluding compile: static Workload::mix\n", output)

    def test_bad_input_stops_the_vm_and_names_its_cause(self) -> None:
        for option, message in (
            (f"-XX:CompilerDirectivesFile={SAMPLES / 'commands.txt'}", "txt:1:1: expected '{'"),
            ("-XX:CompilerDirectivesFile=absent", "No such file"),
            ("-XX:CompileCommandFile=absent", "No such file"),
            ("-XX:CompilationFailureAction=Shout", "expected Silent, Print, Throw or ExitVM"),
            ("-XX:TieredStopAtLevel=5", "from 0 to 4"),
        ):
            with self.subTest(option):
                result = run_program(WORKLOAD, option)
                self.assertEqual(result.status, 1)
                self.assertIn(message, result.stdout + result.stderr)

    def test_a_bad_command_is_reported_and_the_program_runs(self) -> None:
        self.assertIn("expected a class and a method", self.output("-XX:CompileCommand=exclude,P"))

    def test_a_method_that_cannot_be_optimized_goes_to_level_1(self) -> None:
        limit = "-XX:CompilationMemoryLimit=1"
        self.assertEqual(self.levels("mix", limit), "341")
        message = "cannot compile Workload::mix (10 bytes) at level 4: over the CompilationMem"
        options = [limit, "-Xbatch", "-XX:CompileCommand=compileonly,*::mix"]
        for action, status in (("Print", 0), ("exitvm", 1)):
            result = run_program(WORKLOAD, *options, f"-XX:CompilationFailureAction={action}")
            self.assertEqual(result.status, status)
            self.assertIn(message, result.stderr)

    def test_a_full_code_cache_does_not_stop_the_program(self) -> None:
        result = run_program(WORKLOAD, "-Xcomp", "-XX:ReservedCodeCacheSize=64k")
        self.assertEqual((result.status, result.stdout), (0, SUM))
        self.assertIn("the code cache is full", result.stderr)

    def test_statistics_and_assembly(self) -> None:
        output = self.output("-XX:+CITime", "-XX:CompileCommand=print,Workload::mix")
        self.assertRegex(output, r"(?m)^ +4 +[1-9]\d* +[1-9]")
        self.assertIn("imul", output)

    def test_compile_the_world(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            jar = Path(folder, "workload.jar")
            run([JDK / "bin/jar", "cf", jar, "-C", compile_java(WORKLOAD), "."])
            result = winnow("-XX:+CompileTheWorld", jar)
        summary = "CompileTheWorld: 1 classes, 0 skipped, 8 compilations, 0 failed\n"
        self.assertEqual(result, (0, summary, ""))
        result = winnow("-XX:+CompileTheWorld", "-XX:+VerifyIR", "java.logging")
        self.assertRegex(result.stdout, r"0 skipped, \d{4} compilations, 0 failed")
        self.assertIn('"absent" is neither', winnow("-XX:+CompileTheWorld", "absent").stderr)
