"""Exhaustion that HotSpot cannot judge. tests/programs/jvm/Exhaustion.java has the rest."""

import unittest
from pathlib import Path

from support import WINNOW, compile_java, run, run_program

EXTREMES = Path(__file__).with_name("Extremes.java")
LOCKS = Path(__file__).with_name("LocksAtTheLimit.java")


class ExhaustionTest(unittest.TestCase):
    def test_a_hierarchy_deeper_than_the_stack(self) -> None:
        for kind, last_line in ("classes", "class T3"), ("interfaces", "interface T3"):
            with self.subTest(kind):
                result = run_program(EXTREMES, "-Xss200k", arguments=[kind])
                self.assertEqual(result, (0, f"too deep to load at once\n{last_line}\n", ""))

    def test_more_threads_than_the_address_space_holds(self) -> None:
        limited = ["sh", "-c", 'ulimit -v 4000000 && exec "$@"', "sh"]
        classes = compile_java(EXTREMES)
        result = run([*limited, WINNOW, "-Xmx32m", "-cp", classes, "Extremes", "threads"])
        self.assertEqual(result, (0, "unable to create native thread\none more\n", ""))

    def test_an_overflow_never_leaves_a_lock_held(self) -> None:
        for mode in ["-Xint"], ["-Xbatch"], ["-Xbatch", "-XX:TieredStopAtLevel=1"]:
            with self.subTest(mode):
                result = run_program(LOCKS, "-Xss200k", *mode)
                self.assertEqual(result, (0, "0 held, 0 overflows\n", ""))
