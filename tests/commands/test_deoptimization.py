"""That the programs in programs/deoptimization really take the paths that they are written for.

run_programs.py compares their results with HotSpot's.
"""

import re
import unittest
from pathlib import Path

from support import ROOT, Result, run_program

PROGRAMS = ROOT / "tests/programs/deoptimization"
EVENT = re.compile(r"^ *\d+ +\d+ .*::.*\n", re.MULTILINE)


class DeoptimizationTest(unittest.TestCase):
    def run_traced(self, name: str, *options: str) -> Result:
        """Also checks that the program prints what it does when it is interpreted."""
        source = PROGRAMS / f"{name}.java"
        result = run_program(source, "-Xbatch", "-XX:+PrintCompilerEvents", *options)
        self.assertEqual(result.status, 0, result.stderr)
        self.assertEqual(EVENT.sub("", result.stdout), run_program(source, "-Xint").stdout)
        return result

    def assert_event(self, result: Result, pattern: str) -> None:
        self.assertTrue(re.search(pattern, result.stdout), f"no event matches {pattern}")

    def test_each_trap_is_taken_and_then_no_more(self) -> None:
        result = self.run_traced("Traps")
        for method in "unreached inner receiver field element cast store divide allocate".split():
            with self.subTest(method):
                traps = re.findall(rf"deoptimized: .* in Traps::{method} @", result.stdout)
                self.assertIn(len(traps), range(1, 30))

    def test_waiting_frames_are_invalidated(self) -> None:
        quiet = "-XX:CompileCommand=quiet"
        callees = [f"-XX:CompileCommand=dontinline,InvalidatedFrames::{name}"
                   for name in "pause wide real single text thrower after* withLock".split()]
        result = self.run_traced("InvalidatedFrames", quiet, *callees)
        for method in "Long Double Float Reference CallSite Exception".split():
            with self.subTest(method):
                self.assert_event(result, rf"::after{method} .* deoptimized: invalid")

    def test_cycles_with_loop_entries_keep_the_stack_constant(self) -> None:
        result = self.run_traced("LoopCycles", "-Xss256k", "-XX:StressDeoptimization=1",
                                 "-XX:Tier3BackEdgeThreshold=8", "-XX:Tier4BackEdgeThreshold=8")
        cycles = re.findall(r"LoopCycles::loop @ .* deoptimized", result.stdout)
        self.assertGreaterEqual(len(cycles), 100_000)

    def test_code_goes_with_its_class(self) -> None:
        result = self.run_traced("UnloadedCode")
        self.assert_event(result, r"Plugin.*::step .* made not entrant: class unloaded")

    def test_a_full_code_cache_only_warns(self) -> None:
        result = self.run_traced("Traps", "-XX:ReservedCodeCacheSize=16k")
        self.assertIn("the code cache is full", result.stderr)

    def test_perf_map_names_compiled_methods(self) -> None:
        result = run_program(ROOT / "tests/commands/OwnProcess.java", "-Xbatch", "-XX:+PerfMap")
        path = Path(f"/tmp/perf-{result.stdout.split()[-1]}.map")
        self.addCleanup(path.unlink)
        self.assertRegex(path.read_text(), r"(?m)^[0-9a-f]+ [0-9a-f]+ OwnProcess::work \[level 4")
