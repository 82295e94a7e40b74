"""Which loops the back end runs in vectors. The program's own test checks their results."""

import re
import unittest
from pathlib import Path

from support import ROOT, run_program

PROGRAM = ROOT / "tests/programs/machine_code/VectorLoops.java"
HAS_AVX2 = "avx2" in Path("/proc/cpuinfo").read_text().split()


def vectorized(*options: str) -> set[str]:
    output = run_program(
        PROGRAM,
        "-Xbatch",
        "-XX:+PrintCompilation",
        "-XX:CompileCommand=dontinline,VectorLoops::*",
        "-XX:CompileCommand=print,VectorLoops::*",
        *options,
    ).stdout
    parts = re.split(r"VectorLoops::(\w+) ", output)
    return {name for name, code in zip(parts[1::2], parts[2::2]) if "vzeroupper" in code}


class VectorLoopsTest(unittest.TestCase):
    @unittest.skipUnless(HAS_AVX2, "needs AVX2")
    def test_maps_and_reductions_are_vectorized(self) -> None:
        found = vectorized() & vectorized("-XX:UseAVX=2")
        maps = {"copy", "smooth", "mixBytes", "inflate", "saturate", "quantise", "widen", "pick"}
        self.assertLessEqual(maps | {"dot", "total", "hash", "largest", "countAbove"}, found)
        self.assertLessEqual({"knapsack", "copyDown", "totalDown", "find", "makeRoom"}, found)
        self.assertLessEqual({"spread", "series", "floatSeries", "either", "countWithin"}, found)
        self.assertNotIn("prefixSums", found)

    def test_use_avx_turns_them_off(self) -> None:
        self.assertEqual(vectorized("-XX:UseAVX=1"), set())
