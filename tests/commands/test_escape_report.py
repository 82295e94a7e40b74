"""What -XX:EscapeReport counts, and how it writes its file."""

import json
import re
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from support import BUILD, TIMEOUT, WINNOW, compile_java, run, run_program, winnow

PROGRAM = Path(__file__).parent / "reports/Counted.java"
ROUNDS = 200_000
SEPARATELY = ["-Xbatch", "-XX:CompileCommand=quiet", "-XX:CompileCommand=dontinline,Counted::*"]
AFTER_WARM_UP = "-XX:EscapeReportStartClass=Counted$Start"


def line_of(remark: str) -> int:
    lines = PROGRAM.read_text(encoding="utf-8").splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(f"// {remark}"))


class Run:
    """One run of Counted, and its report."""

    def __init__(self, folder: str, *options: str) -> None:
        self.path = Path(folder) / "report.json"
        self.result = run_program(PROGRAM, f"-XX:EscapeReport={self.path}", *options)
        assert self.result.status == 0, self.result.stderr
        self.report = json.loads(self.path.read_text(encoding="utf-8"))

    def sites(self, method: str, kind: str = "allocations") -> list[Any]:
        frames = self.report["frames"]
        return [site for site in self.report[kind] if site["context"]
                and frames[site["context"][0]]["class"] == "Counted"
                and frames[site["context"][0]]["method"] == method]

    def heap_ratio(self) -> float:
        counted = sum(site.get("heap", {}).get("bytes", 0) for site in self.report["allocations"])
        return float(counted / int(self.result.stdout.split()[1]))


def objects(site: Any) -> list[int]:
    return [site.get(fate, {}).get("objects", 0) for fate in ("removed", "rewound", "heap")]


class Counts(unittest.TestCase):
    counted: Run

    @classmethod
    def setUpClass(cls) -> None:
        folder = cls.enterClassContext(tempfile.TemporaryDirectory())
        cls.counted = Run(folder, *SEPARATELY, AFTER_WARM_UP, "-XX:+VerifyIR")

    def test_heap_bytes_agree_with_the_thread_s_own(self) -> None:
        self.assertAlmostEqual(self.counted.heap_ratio(), 1, delta=0.02)

    def test_removed(self) -> None:
        [site] = self.counted.sites("removed")
        self.assertEqual((site["level"], site["type"], site["state"], site["placement"]),
                         (4, "Counted$Point", "ESCAPE_NONE", "removed"))
        self.assertEqual(site["removed"], {"objects": ROUNDS, "bytes": 16 * ROUNDS})

    def test_removed_except_on_rare_paths(self) -> None:
        [site] = self.counted.sites("rare")
        self.assertEqual(objects(site), [ROUNDS * 99 // 100, 0, ROUNDS // 100])

    def test_rewound(self) -> None:
        [site] = self.counted.sites("rewound")
        self.assertEqual(site["placement"], "thread-local")
        self.assertEqual(sum(objects(site)), ROUNDS)
        self.assertAlmostEqual(site["rewound"]["bytes"], 32 * ROUNDS, delta=3200)

    def test_escape_chain(self) -> None:
        [site] = self.counted.sites("escaping")
        [step], frames = site["chain"], self.counted.report["frames"]
        self.assertEqual(objects(site), [0, 0, ROUNDS])
        self.assertEqual(frames[site["context"][0]]["line"], line_of("the allocation"))
        self.assertEqual((step["reason"], step["subject"], frames[step["frame"]]["line"]),
                         ("STORED_IN_STATIC", "Counted.last", line_of("the store")))

    def test_a_factory_keeps_the_objects_that_its_callers_place(self) -> None:
        [site] = self.counted.sites("factory")
        self.assertEqual(sum(objects(site)), 2 * ROUNDS)
        self.assertAlmostEqual(site["heap"]["objects"], ROUNDS, delta=ROUNDS // 100)

    def test_hashed_objects_keep_their_site(self) -> None:
        [site] = self.counted.sites("hashed")
        self.assertEqual(objects(site), [0, 0, ROUNDS])

    def test_a_large_array_in_an_interpreted_method_with_a_non_ascii_name(self) -> None:
        [site] = self.counted.sites("𝒜é")
        self.assertEqual((site["level"], site["type"], site["heap"]["bytes"]),
                         (0, "long[]", 16 + (8 << 20)))

    def test_locks(self) -> None:
        counts = [(lock["elided"], lock["taken"]) for lock in self.counted.sites("locks", "locks")]
        self.assertCountEqual(counts, [(ROUNDS, 0), (0, ROUNDS)])

    def test_the_jdk_s_bytes_are_charged_to_the_calling_line(self) -> None:
        result = run([BUILD / "winnow-report", "--charge-callers", self.counted.path])
        self.assertRegex(result.stdout, r"`new java.lang.String` at Integer.java:\d+, "
                         f"called from Counted.java:{line_of('the call')},")


class Runs(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = self.enterContext(tempfile.TemporaryDirectory())

    def test_code_that_is_not_optimized(self) -> None:
        for option, level, analysis in [("-Xint", 0, "winnow"),
                                        ("-XX:TieredStopAtLevel=1", 1, "winnow"),
                                        ("-XX:-DoEscapeAnalysis", 4, "none")]:
            with self.subTest(option):
                counted = Run(self.folder, *SEPARATELY, AFTER_WARM_UP, option)
                [site] = counted.sites("removed")
                self.assertEqual((site["level"], objects(site), counted.report["analysis"]),
                                 (level, [0, 0, ROUNDS], analysis))
                self.assertAlmostEqual(counted.heap_ratio(), 1, delta=0.02)

    def test_the_interpreter_s_locks(self) -> None:
        locks = Run(self.folder, "-Xint", AFTER_WARM_UP).sites("locks", "locks")
        self.assertEqual([(lock["level"], lock["taken"]) for lock in locks], [(0, ROUNDS)] * 2)

    def test_counting_changes_no_verdict(self) -> None:
        traces = [run_program(PROGRAM, "-Xbatch", option, env={"EV": "Counted::*"}).stderr
                  for option in ("-Dplain", f"-XX:EscapeReport={self.folder}/report.json")]
        without, within = (re.findall(r"^(?:==== .*|\S+: new .*)", text, re.M) for text in traces)
        self.assertGreater(len(without), 10)
        self.assertEqual(without, within)

    def test_signals(self) -> None:
        for number in signal.SIGTERM, signal.SIGINT:
            command = ["env", "--default-signal", str(WINNOW), "-cp", str(compile_java(PROGRAM)),
                       f"-XX:EscapeReport={self.folder}/{number.name}-%p.json", "Counted", "wait"]
            with self.subTest(number), subprocess.Popen(command, stdout=subprocess.PIPE) as process:
                assert process.stdout
                process.stdout.readline()
                process.send_signal(number)
                self.assertEqual(process.wait(TIMEOUT), 128 + number)
                [path] = Path(self.folder).glob(f"{number.name}*")
                self.assertEqual(path.name, f"{number.name}-{process.pid}.json")
                self.assertTrue(json.loads(path.read_bytes())["allocations"])

    def test_a_start_that_never_comes(self) -> None:
        for option in "EscapeReportDelay=1000", "EscapeReportStartClass=Absent":
            result = winnow(f"-XX:EscapeReport={self.folder}/r", f"-XX:{option}", "-version")
            self.assertIn(f"the program ended before {option.split('=')[0]}", result.stderr)

    def test_a_bad_path_fails_at_the_start(self) -> None:
        for path, message in [(f"{self.folder}/absent/r", "No such file or directory"),
                              (self.folder, "needs the name of an ordinary file")]:
            result = winnow(f"-XX:EscapeReport={path}", "-version")
            self.assertEqual(result.status, 1)
            self.assertIn(message, result.stderr)

    def test_a_failed_write_keeps_the_former_file(self) -> None:
        path = Path(self.folder) / "report.json"
        path.write_text("former")
        result = run(["prlimit", "--fsize=4096", WINNOW, f"-XX:EscapeReport={path}", "-version"])
        self.assertIn("cannot write the report", result.stderr)
        self.assertEqual([each.read_text() for each in path.parent.iterdir()], ["former"])

    def test_ordinary_runs_do_not_load_json_c(self) -> None:
        loaded = winnow("-version", env={"LD_DEBUG": "files"}).stderr
        self.assertIn("libjvm.so", loaded)
        self.assertNotIn("json-c", loaded)
