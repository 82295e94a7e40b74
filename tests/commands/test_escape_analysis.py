"""Escape analysis: its verdicts, the EV trace, what placement saves, and VerifyEscapes.

In the programs of tests/escape, a comment states what EV must say of its line in the last
compilation: of an allocation, from the state on; of a monitor; or of a method, a line of its
paramescape. Each is a regular expression. `// at first ...` is about the first compilation.
"""

import re
import unittest
from collections import defaultdict
from pathlib import Path

from support import ROOT, Result, run_program

PROGRAMS = ROOT / "tests/escape"
EXPECTATION = re.compile(r"// (at first )?((?:ESCAPE_|monitor|paramescape).*?)(?= //|$)")


def run_uninlined(source: Path, *options: str, ev: str = "", argument: str = "") -> Result:
    """The class's own methods stay calls, so each is analysed alone."""
    commands = ["quiet", f"dontinline,{source.stem}::*", f"exclude,{source.stem}::main"]
    flags = re.findall(r"\A// flags: (.*)", source.read_text())
    return run_program(
        source, "-Xbatch", *(f"-XX:CompileCommand={command}" for command in commands),
        *" ".join(flags).split(), *options, arguments=[argument], env={"EV": ev},
    )


def statements(trace: str, name: str) -> dict[str, list[str]]:
    """What each compilation says of a line, by its number, and of a method, by its name."""
    found: dict[str, list[str]] = defaultdict(list)
    for method, body in re.findall(rf"^==== {name}::(\w+)(.*?)(?=^==== |\Z)", trace,
                                   re.MULTILINE | re.DOTALL):
        found[method].append("\n".join(re.findall(r"^paramescape.*", body, re.MULTILINE)))
        for line, text in re.findall(rf"^{name}.java:(\d+): (?:new \S+: )?(.*)", body,
                                     re.MULTILINE):
            found[line].append(text)
    return found


class VerdictTest(unittest.TestCase):
    def check(self, name: str) -> None:
        source = PROGRAMS / f"{name}.java"
        result = run_uninlined(source, "-XX:+VerifyIR", ev=f"{name}::*")
        self.assertEqual(result.status, 0, result.stderr[-2000:])
        found = statements(result.stderr, name)
        for number, line in enumerate(source.read_text().splitlines(), 1):
            with self.subTest(f"{name}.java:{number}"):
                expectations = EXPECTATION.findall(line)
                if re.search(r"\bnew \w|synchronized \(", line) and "// unchecked" not in line:
                    self.assertTrue(expectations, "the line states no verdict")
                for at_first, expected in expectations:
                    is_method = expected.startswith("paramescape")
                    said = found[re.findall(r"(\w+)\(", line)[0] if is_method else str(number)]
                    self.assertTrue(said, "EV does not mention it")
                    self.assertRegex(said[0 if at_first else -1], f"(?m)^{expected}")

    def test_blackhole(self) -> None:
        self.check("Blackhole")

    def test_rules(self) -> None:
        self.check("Rules")

    def test_aliases(self) -> None:
        self.check("Aliases")

    def test_summaries(self) -> None:
        self.check("Summaries")

    def test_overrides(self) -> None:
        self.check("Overrides")

    def test_removed(self) -> None:
        self.check("Removed")


class TraceTest(unittest.TestCase):
    def trace(self, ev: str) -> str:
        result = run_program(ROOT / "examples/Escapes.java", "-Xbatch", env={"EV": ev})
        self.assertRegex(result.stdout, r"\A\d+\n\Z")
        return result.stderr

    def test_it_can_be_off(self) -> None:
        self.assertEqual(self.trace("") + self.trace("0"), "")

    def test_a_pattern_selects_methods(self) -> None:
        trace = self.trace("Escapes::rem*")
        self.assertEqual(set(re.findall(r"^==== ([\w:]+)", trace, re.M)), {"Escapes::remember"})
        for part in "=== BB", "ESCAPE_NONE => ESCAPE_GLOBAL because", "escape set, ESCAPE_GLOBAL":
            self.assertIn(part, trace)
        self.assertNotIn("\033", trace)

    def test_the_example_shows_three_fates(self) -> None:
        fates = re.findall(r"^Escapes.java:\d+: new \S+ \w+, ([\w -]+):", self.trace("1"), re.M)
        self.assertEqual(set(fates), {"removed", "thread-local", "heap"})


class HeapBytesTest(unittest.TestCase):
    def wasteful(self, *options: str) -> set[str]:
        """The kinds of work that leave at least half an object on the heap for each call."""
        result = run_uninlined(PROGRAMS / "HeapBytes.java", *options)
        self.assertEqual(result.status, 0, result.stderr)
        rows = dict(line.split() for line in result.stdout.splitlines())
        self.assertEqual(len(rows), 6)
        return {name for name, size in rows.items() if int(size) >= 12}

    def test_each_placement_frees_its_objects(self) -> None:
        self.assertEqual(self.wasteful(), set())

    def test_each_switch_turns_off_its_own(self) -> None:
        for switch, expected in {
            "UseThreadLocalHeap": {"local", "loop", "result", "owner", "trial", "copy"},
            "UseLoopScopes": {"loop"},
            "PlaceWithResult": {"result", "copy"},
            "PlaceOnTrial": {"trial"},
        }.items():
            with self.subTest(switch):
                self.assertEqual(self.wasteful(f"-XX:-{switch}"), expected)


class StreamsTest(unittest.TestCase):
    """Without the thread-local heap, only removal can save bytes."""

    def allocating(self, *options: str) -> set[str]:
        source = PROGRAMS / "Pipelines.java"
        result = run_program(source, "-Xbatch", "-XX:-UseThreadLocalHeap", *options)
        self.assertEqual(result.status, 0, result.stderr)
        rows = dict(line.split() for line in result.stdout.splitlines())
        self.assertEqual(len(rows), 6)
        return {name for name, size in rows.items() if int(size) > 0}

    def test_pipelines_dissolve(self) -> None:
        self.assertEqual(self.allocating(), set())

    def test_they_need_the_contents_of_fresh_objects(self) -> None:
        self.assertIn("shortSum", self.allocating("-XX:-TrackFreshObjects"))

    def test_those_that_are_rarely_called_need_splitting(self) -> None:
        self.assertEqual(self.allocating("-XX:-SplitSharedLoops"), {"longSum", "longMaximum"})


class VerifyEscapesTest(unittest.TestCase):
    def check(self, part: str, *expected: str) -> None:
        def run(*options: str) -> Result:
            source = PROGRAMS / "Broken.java"
            return run_uninlined(source, "-XX:+VerifyEscapes", *options, argument=part)

        intact, broken = run(), run(f"-XX:+BreakEscape{part.title()}")
        self.assertEqual((intact.status, intact.stderr), (0, ""))
        self.assertNotEqual(broken.status, 0)
        for text in expected:
            self.assertIn(text, broken.stderr)

    def test_it_catches_a_broken_barrier(self) -> None:
        self.check("barrier", "VerifyEscapes, rewinding in Broken::barrier", "Broken.java:14")

    def test_it_catches_a_broken_rule(self) -> None:
        self.check("rule", "VerifyEscapes, for an object proved unshared", "Broken.java:18")
