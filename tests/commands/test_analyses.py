"""-XX:EscapeAnalysis: the built-in analyses, plugins, and the oracle that judges them."""

import csv
import json
import shlex
import shutil
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

from support import BUILD, ROOT, WINNOW, compile_java, run, run_program, winnow

HERE = Path(__file__).parent
PROGRAM = HERE / "reports/Shapes.java"
ROUNDS = 200_000
SEPARATELY = ["-Xbatch", "-XX:+VerifyIR", "-XX:CompileCommand=quiet",
              "-XX:CompileCommand=dontinline,Shapes::*",
              "-XX:CompileCommand=dontinline,*::compareTo",
              "-XX:EscapeReportStartClass=Shapes$Start"]


class Case(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))

    def build(self, source: Path, *flags: str) -> str:
        """Returns the option that selects the plugin."""
        library = self.folder / f"{source.stem}.so"
        result = run(["cc", "-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-shared",
                      "-fPIC", *(flags or [f"-I{ROOT}/include"]), source, "-o", library])
        self.assertEqual(result.status, 0, result.stderr)
        return f"-XX:EscapeAnalysis={library}"

    def measure(self, *options: str) -> None:
        self.path = self.folder / "report.json"
        result = run_program(PROGRAM, *SEPARATELY, f"-XX:EscapeReport={self.path}", *options)
        self.assertEqual((result.status, result.stderr), (0, ""))
        self.rows = list(csv.DictReader(self.tool("--csv").splitlines()))

    def tool(self, *arguments: str | Path) -> str:
        result = run([BUILD / "winnow-report", *arguments, self.path])
        self.assertEqual(result.stderr, "")
        return result.stdout

    def row(self, method: str, kind: str = "allocation") -> dict[str, str]:
        [row] = [r for r in self.rows if (r["method"], r["kind"]) == (f"Shapes::{method}", kind)]
        return row

    def fate(self, method: str) -> str:
        """What became of at least 95% of its objects."""
        counts = {fate: int(self.row(method)[f"{fate}_objects"])
                  for fate in ("removed", "rewound", "heap")}
        return next((fate for fate, count in counts.items() if count >= 0.95 * ROUNDS), str(counts))

    def assert_fates(self, **methods_by_fate: str) -> None:
        expected = {method: fate for fate, methods in methods_by_fate.items()
                    for method in methods.split()}
        self.assertEqual({method: self.fate(method) for method in expected}, expected)

    def assert_every_output_names(self, analysis: str) -> None:
        self.assertEqual({row["analysis"] for row in self.rows}, {analysis})
        modes: list[list[str]] = [
            [], ["--html"], ["--diff", str(self.path)], ["--assert-no-heap", "*::plain"]]
        for mode in modes:
            self.assertIn(f"Analysis: {analysis}", self.tool(*mode))


class BuiltIn(Case):
    def test_winnow(self) -> None:
        self.measure("-XX:EscapeAnalysis=winnow")
        self.assert_fates(removed="plain rare merged shortArray", rewound="indexed passed make",
                          heap="kept lent")
        self.assertRegex(self.tool(), r"The analysis took [\d.]+ ms for [1-9]\d* graphs")

    def test_cacao(self) -> None:
        self.measure("-XX:EscapeAnalysis=cacao")
        self.assert_fates(removed="plain merged", rewound="passed",
                          heap="rare shortArray indexed make kept")
        self.assertEqual(self.row("ownLock", "lock")["placement"], "elided")
        self.assert_every_output_names("cacao")

    def test_c2_says_what_keeps_an_object(self) -> None:
        self.measure("-XX:EscapeAnalysis=C2")
        self.assert_fates(removed="plain shortArray", heap="rare merged indexed passed make kept")
        for method, words in [("merged", "where paths join"), ("passed", "is passed to"),
                              ("indexed", "index that is not constant")]:
            self.assertIn(words, self.row(method)["explanation"])
        self.assertEqual(self.row("ownLock", "lock")["placement"], "elided")
        self.assert_every_output_names("c2")

    def test_c2_allows_for_hotspot_s_headers(self) -> None:
        self.measure("-XX:EscapeAnalysis=c2")
        row = self.row("pair")
        self.assertEqual((int(row["heap_bytes"]), int(row["hotspot_heap_bytes"])),
                         (16 * ROUNDS, 24 * ROUNDS))
        self.assertEqual(self.row("kept")["heap_bytes"], self.row("kept")["hotspot_heap_bytes"])

    def test_none(self) -> None:
        self.measure("-XX:EscapeAnalysis=none")
        self.assert_fates(heap="plain passed")
        self.assert_every_output_names("none")

    def test_trials_are_off_unless_asked_for(self) -> None:
        self.measure("-XX:+PlaceOnTrial", "-XX:EscapeAnalysis=cacao")
        self.assert_fates(rewound="shortArray indexed")

    def test_blocking_compilation_gives_the_same_verdicts_on_every_run(self) -> None:
        def verdicts() -> list[Any]:
            path, classes = self.folder / "javac.json", self.folder / "classes"
            classes.mkdir()
            # Without a collection, the JDK's reference threads stay idle. The working folder is
            # the same each time, since javac hashes its name.
            result = run(["env", "-C", classes, WINNOW, "-Xbatch", "-Xmx1g", "-Xmn400m",
                          "-XX:CompilationTimeLimit=1000000", f"-XX:EscapeReport={path}",
                          "com.sun.tools.javac.Main", "-d", ".",
                          *sorted((ROOT / "tests/escape").glob("*.java"))[:4]])
            shutil.rmtree(classes)
            self.assertEqual(result.status, 0, result.stderr)
            report = json.loads(path.read_text(encoding="utf-8"))
            frames = [(each["method"], each["descriptor"], each.get("bci", -1))
                      for each in report["frames"]]
            return sorted(([frames[i] for i in site["context"]], site["state"], site["placement"])
                          for site in report["allocations"] + report["locks"] if "state" in site)

        first = verdicts()
        self.assertGreater(len(first), 20)
        self.assertEqual(first, verdicts())


class Plugins(Case):
    def test_the_example_builds_with_pkg_config(self) -> None:
        install = run(["make", "-C", BUILD, f"DESTDIR={self.folder}", "install-pkgconfigDATA",
                       "install-pkgincludeHEADERS"], env={"MAKEFLAGS": ""})
        self.assertEqual(install.status, 0, install.stderr)
        [description] = self.folder.rglob("winnow.pc")
        flags = run(["pkg-config", "--cflags", "winnow"],
                    env={"PKG_CONFIG_PATH": str(description.parent)}).stdout
        self.measure(self.build(ROOT / "examples/plugin/odds.c", *shlex.split(flags)))
        self.assert_fates(removed="plain rare merged", rewound="indexed passed make", heap="kept")
        self.assertIn("because it is stored in `Shapes.last` at Shapes.java:",
                      self.row("lent")["explanation"])
        self.assert_every_output_names("odds")

    def test_wrong_verdicts_are_counted_and_elide_no_lock(self) -> None:
        self.measure(self.build(HERE / "plugins/all_local.c"), "-XX:+VerifyEscapes")
        self.assertEqual(int(self.row("kept")["refuted_by_barrier"]), ROUNDS)
        self.assertEqual(self.row("passed")["refuted_by_barrier"], "0")
        self.assertEqual(self.row("ownLock")["refuted_by_verifier"], "0")
        self.assertEqual(self.row("sharedLock", "lock")["placement"], "taken")
        self.assertEqual(self.row("ownLock", "lock")["placement"], "taken")
        self.assertRegex(self.tool(), r"Refuted: [1-9]\d* of \d+ thread-local verdicts")

    def test_the_verifier_refutes_an_unshared_object(self) -> None:
        self.measure(self.build(HERE / "plugins/all_local.c"), "-XX:+VerifyEscapes",
                     "-XX:EscapeReportStartClass=Shapes",
                     "-XX:CompileCommand=compileonly,*::sharedLock",
                     "-XX:CompileCommand=compileonly,*::<init>")
        self.assertIn("VerifyEscapes found it shared", self.row("sharedLock")["explanation"])

    def test_trust_elides_locks(self) -> None:
        self.measure(self.build(HERE / "plugins/all_local.c"), "-XX:+TrustEscapeAnalysis",
                     "-XX:CompileCommand=compileonly,Shapes*::*")
        self.assertEqual(self.row("sharedLock", "lock")["placement"], "elided")
        self.assertIn("(a plugin, trusted)", self.tool())

    def test_wrong_plugins_corrupt_no_program(self) -> None:
        programs = ["SharedLocks", "LoopCarried", "HeldMonitors", "LoadedAliases", "HiddenCopies"]
        for name in "all_local", "erratic":
            with self.subTest(name):
                result = run([sys.executable, "-B", ROOT / "tests/run_programs.py", *programs, "--",
                              "-Xbatch", self.build(HERE / f"plugins/{name}.c")],
                             env={"WINNOW_BUILD": str(BUILD)}, timeout=600)
                self.assertEqual(result.status, 0, result.stdout)

    def test_the_view_has_places_and_profiles(self) -> None:
        line = PROGRAM.read_text().partition("// the dispatch")[0].count("\n") + 1
        result = winnow(*SEPARATELY, self.build(HERE / "plugins/erratic.c"), "-cp",
                        compile_java(PROGRAM), "Shapes", env={"SHOW": "Shapes", "EV": "Shapes::*"})
        self.assertEqual(result.status, 0)
        self.assertRegex(result.stderr, rf"dispatch calls \S+compareTo at line {line}, in 0 loops, "
                         "on java.lang.String\n")
        self.assertRegex(result.stderr, r"run calls Shapes.plain at line \d+, in 1 loops")

    def test_what_is_not_a_plugin_is_refused(self) -> None:
        header = "#include <winnow/escape.h>\n"
        cases = [("", "int other;", "it lacks WINNOW_ANALYSIS"),
                 ("", "const unsigned winnow_analysis = 99;", "built for version 99 of"),
                 (header, 'WINNOW_ANALYSIS("empty", NULL);', "needs a function")]
        options = [("-XX:EscapeAnalysis=graal", "needs winnow, cacao, c2, none or the path"),
                   ("-XX:EscapeAnalysis=absent.so", "./absent.so: cannot open"),
                   (f"-XX:EscapeAnalysis={PROGRAM}", "invalid ELF header"),
                   ("-XX:+EscapeOracle", "needs -XX:EscapeReport")]
        for number, (start, text, message) in enumerate(cases):
            source = self.folder / f"bad{number}.c"
            source.write_text(f"{start}{text}\n")
            options.append((self.build(source), message))
        for option, message in options:
            result = winnow(option, "-version")
            self.assertEqual(result.status, 1)
            self.assertIn(message, result.stderr)


class Oracle(Case):
    def deaths(self, method: str) -> tuple[float, ...]:
        row = self.row(method)
        made = int(row["heap_bytes"]) + int(row["rewound_bytes"])
        return tuple(round(int(row[f"died_in_{where}_bytes"]) / made, 2)
                     for where in ("method", "callers"))

    def test_it_sees_the_same_deaths_under_any_analysis(self) -> None:
        expected = {"passed": (1, 0), "lent": (1, 0), "make": (0, 1), "kept": (0, 0)}
        for analysis, fate in ("winnow", "rewound"), ("c2", "heap"), ("none", "heap"):
            with self.subTest(analysis):
                self.measure("-XX:+EscapeOracle", f"-XX:EscapeAnalysis={analysis}")
                self.assertEqual({method: self.deaths(method) for method in expected}, expected)
                self.assert_fates(**{fate: "passed make"})
                self.assertEqual([int(self.row(method)["perfect_heap_bytes"])
                                  for method in ("lent", "kept")], [0, 16 * ROUNDS])
        self.assertIn("A perfect analysis would leave", self.tool())
        self.assertIn("Distance from perfect", self.tool("--html"))
