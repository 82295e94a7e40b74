"""winnow-matrix. A shell stands in for the JVM wherever none is needed."""

import csv
import json
import shlex
import signal
import tempfile
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from support import BUILD, HOTSPOT, JDK, WINNOW, Result, compile_java, run

# Every later release must open this file. Never make it again: add one for each new version.
STORED = Path(__file__).parent / "matrices/version-1.json"
ODD_NAME = "+cmd|'\"</svg><script>alert(1)</script>&é𝒜"
MEGABYTE = 1 << 20


def tool(*arguments: str | Path) -> Result:
    return run([BUILD / "winnow-matrix", *arguments])


def shell(name: str, script: str, *words: str | Path) -> str:
    """A configuration whose script sees the words and then the workload as $1, $2 and so on."""
    ignoring_version = f'case "$*" in *-version) exit;; esac; {script}'
    return f"--config={name}=" + shlex.join(["sh", "-c", ignoring_version, "sh", *map(str, words)])


class MatrixTool(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.output = self.folder / "results"

    def measure(self, *arguments: str | Path) -> Result:
        return tool("--output", self.output, "--runs=1", "--heap-runs=0", *arguments)

    def rows(self, name: str) -> list[dict[str, str]]:
        with open(self.output / name, encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def figure(self, column: str, *key: str) -> float:
        [row] = [row for row in self.rows("summary.csv") if tuple(row.values())[:3] == key]
        return float(row[column])

    def plot_texts(self) -> list[str | None]:
        return [each.text for each in ElementTree.parse(self.output / "plot.svg").iter()]

    def show(self, record: Any) -> Result:
        path = self.folder / "edited.json"
        path.write_text(json.dumps(record))
        return tool("--show", path, "--output", self.output)

    def show_times(self, *workloads: tuple[list[float], list[float]]) -> None:
        record = json.loads(STORED.read_text())
        record["workloads"] = record["workloads"][:len(workloads)]
        record["runs"] = [
            {"workload": row, "configuration": column, "kind": "timed", "wall_seconds": time}
            for row, workload in enumerate(workloads)
            for column, times in enumerate(workload) for time in times
        ]
        self.show(record)

    def assert_error(self, result: Result, message: str) -> None:
        self.assertEqual((result.status, result.stdout), (2, ""), result.stderr)
        self.assertIn(message, result.stderr)

    def test_heap_bytes_of_both_virtual_machines(self) -> None:
        classes = compile_java(Path(__file__).parent / "KnownBytes.java")
        jar = self.folder / "known bytes.jar"
        run([JDK / "bin/jar", "cfe", jar, "KnownBytes", "-C", classes, "."])
        result = self.measure(
            "--runs=0", "--heap-runs=1", f"--config=hotspot='{HOTSPOT}' -XX:+UseSerialGC",
            f"--config=winnow=env UNUSED=1 '{WINNOW}'",
            f"--workload=idle=-cp '{classes}' KnownBytes 0", f"--workload=busy=-jar '{jar}' 200")
        self.assertEqual(result.status, 0, result.stderr)
        for name in "hotspot", "winnow":
            self.assertLess(self.figure("mean", "heap_bytes", "idle", name), 5 * MEGABYTE)
            busy = self.figure("mean", "heap_bytes", "busy", name)
            self.assertTrue(200 * MEGABYTE < busy < 205 * MEGABYTE, busy)
        record = json.loads((self.output / "record.json").read_text())
        facts = {fact["name"]: fact["text"] for fact in record["facts"]}
        self.assertIn("Winnow", facts["version of winnow"])
        self.assertNotEqual(facts["libjvm.so of winnow"], facts["libjvm.so of hotspot"])
        self.assertLessEqual({"processor", f"file {jar}", f"file {classes}"}, set(facts))

    def test_rounds_are_interleaved_and_rotate(self) -> None:
        trace = self.folder / "trace"
        result = self.measure(
            *(shell(name, f'printf "{name}$2 " >>"$1"', trace) for name in "ab"),
            "--workload=one=1", "--workload=two=2", "--runs=2")
        self.assertEqual(trace.read_text(), "a1 b1 a2 b2 b1 a1 b2 a2 ")
        self.assertIn("[8/8] two on a, timed run", result.stderr)
        self.assertGreater(self.figure("mean", "peak_resident_bytes", "one", "b"), 100_000)

    def test_steady_state_is_the_last_third(self) -> None:
        lines = r"title\n" + r"-7 9000000000 900\n" * 4 + r"-7 1000000000 10\n-7 2000000000 30\r\n"
        result = self.measure(shell("a", 'printf "$1"'), f"--workload=harness='{lines}'",
                              r"--workload=other='1 2 3\n4 5 6\n7 8 9\n'")
        self.assertEqual(result.status, 0, result.stdout)
        found = [(row["steady_seconds"], row["steady_heap_bytes"]) for row in self.rows("runs.csv")]
        self.assertEqual(found, [("1.5", "20"), ("", "")])

    def test_another_checksum_fails(self) -> None:
        script = 'for i in 1 2 3; do echo "$1 5 5"; done'
        result = self.measure(shell("a", script, "7"), shell("b", script, "8"), "--workload=w=x")
        self.assertEqual(result.status, 1)
        self.assertIn("w on b did not print the checksum 7", result.stdout)

    def test_failures_are_told_and_never_averaged(self) -> None:
        script = '[ -e "$1" ] || { touch "$1"; echo broken >&2; exit 3; }'
        result = self.measure(shell("a", script, self.folder / "mark"), shell("b", "kill -9 $$"),
                              "--workload=w=x", "--runs=2", "--heap-runs=1")
        self.assertEqual(result.status, 1)
        self.assertIn("w on a exited with 3; its output is in run-1.log", result.stdout)
        self.assertIn("w on b was ended by signal 9", result.stdout)
        self.assertIn("w on a counted no heap bytes", result.stderr)
        self.assertEqual((self.output / "run-1.log").read_text(), "broken\n")
        [time] = [row["wall_seconds"] for row in self.rows("runs.csv") if row["wall_seconds"]]
        self.assertEqual(self.figure("mean", "wall_seconds", "w", "a"), float(time))
        self.assertLessEqual({"1 of 2 failed", "2 of 2 failed"}, set(self.plot_texts()))

    def test_timeout(self) -> None:
        result = self.measure(shell("a", "sleep 1000"), "--workload=w=x", "--timeout=0.05")
        self.assertEqual(result.status, 1)
        self.assertIn("timed out after 0.05 s", result.stdout)

    def test_an_interrupted_run_keeps_what_it_has(self) -> None:
        result = self.measure(shell("a", '[ "$1" = 1 ] || { kill $PPID; sleep 1000; }'),
                              "--workload=one=1", "--workload=two=2", "--workload=three=1")
        self.assertEqual(result.status, -signal.SIGTERM)
        self.assertEqual([row["workload"] for row in self.rows("runs.csv")], ["one"])
        shown = tool("--show", self.output / "record.json")
        self.assertEqual(shown.status, 1)
        self.assertIn("INCOMPLETE: 1 of 3 runs", shown.stdout)

    def test_replay_says_what_differs(self) -> None:
        plugin, record = self.folder / "plugin.so", self.output / "record.json"
        plugin.write_text("old")
        self.measure(shell("a", "true", f"-XX:Plugin={plugin}"), "--workload=w=x", "--runs=2")
        same = tool("--replay", record)
        self.assertEqual(same.status, 0, same.stderr)
        self.assertIn("The builds and the machine are as recorded.", same.stdout)
        self.assertIn("[2/2] w on a", same.stderr)
        plugin.write_text("new")
        edited = json.loads(record.read_text())
        edited["facts"][0] = {"name": "processor", "text": "Abacus"}
        record.write_text(json.dumps(edited))
        changed = tool("--replay", record).stdout
        self.assertIn("Differs from the record: processor\n  was: Abacus\n", changed)
        self.assertIn(f"Differs from the record: file {plugin}\n", changed)
        self.assertEqual(changed.count("Differs"), 2)

    def test_intervals(self) -> None:
        self.show_times(([9, 10, 11], [4, 5, 6]), ([2, 2, 2], [4, 4, 4]))
        # Welch's degrees are 2.94, so t is 4.303. The ratio's bounds solve
        # (5 - 10 r)^2 = t^2 (1 + r^2) / 3.
        expected = {("Rays", "mean"): 5, ("Rays", "mean_low"): 2.5157,
                    ("Rays", "mean_high"): 7.4843, ("Rays", "ratio"): 0.5,
                    ("Rays", "ratio_low"): 0.2441, ("Rays", "ratio_high"): 0.8217,
                    ("Fares", "ratio_low"): 2, ("Fares", "ratio_high"): 2,
                    ("", "ratio"): 1, ("", "ratio_high"): 1.3202}
        for (workload, column), value in expected.items():
            found = self.figure(column, "wall_seconds", workload, "winnow")
            self.assertAlmostEqual(found, value, 3)

    def test_intervals_of_many_runs_and_of_a_noisy_baseline(self) -> None:
        self.show_times(([1, 100], [9, 11] * 8), ([1, 1], [1, 1]))
        key = "wall_seconds", "Rays", "winnow"
        self.assertAlmostEqual(self.figure("mean_high", *key), 10 + 2.131 / 15 ** 0.5, 3)
        self.assertEqual(self.figure("ratio_high", *key), float("inf"))
        self.assertEqual(self.figure("ratio_high", "wall_seconds", "", "winnow"), float("inf"))

    def test_text_stays_text(self) -> None:
        seen, word = self.folder / "seen", "$(touch x); * \\ \"é\"\n`id`"
        self.measure(shell(ODD_NAME, 'printf %s "$2" >>"$1"', seen),
                     f"--workload={ODD_NAME}={shlex.quote(word)}")
        tool("--replay", self.output / "record.json")
        self.assertEqual(seen.read_text(), 2 * word)
        self.assertIn(ODD_NAME, self.plot_texts())
        record = json.loads((self.output / "record.json").read_text())
        record["workloads"][0]["name"] = "=1+1"
        self.show(record)
        for row in self.rows("runs.csv") + self.rows("summary.csv"):
            self.assertEqual((row["workload"], row["configuration"]), ("'=1+1", "'" + ODD_NAME))

    def test_version_1_opens(self) -> None:
        marked = self.folder / "marked.json"
        marked.write_bytes(b"\xef\xbb\xbf" + STORED.read_bytes().replace(b"\n", b"\r\n"))
        for path in STORED, marked:
            result = tool("--show", path, "--output", self.output)
            self.assertRegex(result.stdout, r"4.2 MB \+-26.2% +0.011x \(0.0079x to 0.014x\)")
            self.assertIn("FAILED: a timed run of missing on hotspot exited with 1", result.stdout)
            self.assertEqual(len(self.rows("runs.csv")), 45)

    def test_bad_records(self) -> None:
        path = self.folder / "bad.json"
        for text, message in [(STORED.read_text()[:999], "is truncated"),
                              ("a,b\n", "is not a record of a matrix"),
                              ('{"format": "winnow-escape-report"}', "is not a record")]:
            path.write_text(text)
            self.assert_error(tool("--replay", path), message)
        record = json.loads(STORED.read_text())
        first = record["runs"][0]
        changes: list[tuple[dict[str, Any], str]] = [
            ({"version": 2}, "is in version 2 of the format"),
            ({"workloads": []}, "it has no workloads"),
            ({"runs": [first | {"configuration": 3}]}, '"configuration" should be from 0 to 2'),
            ({"runs": [first | {"cpu_seconds": "1"}]}, '"cpu_seconds" should be a number'),
            ({"runs": [None]}, "is damaged")]
        for change, message in changes:
            self.assert_error(self.show(record | change), message)

    def test_bad_command_lines(self) -> None:
        for argument, message in [("--config=java", "needs NAME=COMMAND"),
                                  ("--config=b='java", "a quote that is not closed"),
                                  ("--config=b=/no/java", "'b' (/no/java) could not start"),
                                  ("--workload=w=y", "'w' is given twice"),
                                  ("--workload=\x1b=y", "must be printable"),
                                  ("--runs=1.5", "needs a whole number"),
                                  ("--runs=0", "are both 0"),
                                  ("Main", "belongs to no option"),
                                  (f"--replay={STORED}", "does not go with --replay")]:
            self.assert_error(self.measure("--config=a=true", "--workload=w=x", argument), message)
        self.assertEqual(self.measure("--config=a=true", "--workload=w=x").status, 0)
        self.assert_error(self.measure("--config=a=true", "--workload=w=x"), "holds a record")
