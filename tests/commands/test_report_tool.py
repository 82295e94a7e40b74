"""winnow-report, on a stored report of examples/Report.java and on edited copies of it."""

import csv
import json
import tempfile
import unittest
from html.parser import HTMLParser
from pathlib import Path
from typing import Any

from support import BUILD, Result, run

# Every later release must open this file. Never make it again: add one for each new version.
STORED = Path(__file__).parent / "reports/version-1.json"
HIT = ("`new Report$Hit` at Report.java:32 escapes because "
       "it is stored in the static field `Report$Log.last` at Report.java:15")
ODD_NAME = "=cmd|'\"</script><script>alert(1)</script>&é𝒜"


def tool(*arguments: str | Path) -> Result:
    return run([BUILD / "winnow-report", *arguments])


class Page(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.tags: list[tuple[str, dict[str, str | None]]] = []
        self.text = ""
        self.feed(text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data: str) -> None:
        self.text += data


class ReportTool(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.report = json.loads(STORED.read_text())

    def saved(self) -> Path:
        path = self.folder / "edited.json"
        path.write_text(json.dumps(self.report))
        return path

    def site(self, type_name: str) -> Any:
        def size(site: Any) -> int:
            return int(site.get("removed", site.get("heap"))["bytes"])

        sites = [site for site in self.report["allocations"] if site["type"] == type_name]
        return max(sites, key=size)

    def rows(self, *arguments: str | Path) -> list[dict[str, str]]:
        return list(csv.DictReader(tool("--csv", *arguments).stdout.splitlines()))

    def assert_error(self, message: str, *arguments: str | Path) -> None:
        result = tool(*arguments)
        self.assertEqual((result.status, result.stdout), (2, ""))
        self.assertIn(message, result.stderr)

    def test_ranking(self) -> None:
        lines = tool(STORED).stdout.splitlines()
        self.assertEqual(lines[4].split()[:2], ["68.7", "MB"])
        self.assertIn(HIT, lines[4])
        self.assertTrue(any(line.endswith("  is stored in the static field ...") for line in lines))

    def test_every_output_names_its_analysis(self) -> None:
        self.report["analysis"] = "novel"
        for mode in [["--top=1"], ["--csv"], ["--html"], ["--diff", str(STORED)],
                     ["--assert-no-heap", "*"]]:
            self.assertIn("novel", tool(*mode, self.saved()).stdout)
        self.assert_error("cannot be merged", STORED, self.saved())

    def test_merging_adds(self) -> None:
        self.assertEqual(self.rows(STORED)[0]["heap_objects"], "2999999")
        self.assertEqual(self.rows(STORED, STORED)[0]["heap_objects"], "5999998")

    def test_charging_callers_moves_bytes_and_loses_none(self) -> None:
        def heap_bytes(*options: str) -> int:
            return sum(int(row["heap_bytes"]) for row in self.rows(STORED, *options))

        total = heap_bytes()
        self.assertAlmostEqual(heap_bytes("--charge-callers"), total, delta=1000)
        self.assertLess(heap_bytes("--package=Report"), 0.9 * total)
        self.assertGreater(heap_bytes("--package=Report", "--charge-callers"), 0.99 * total)

    def test_a_package_is_not_a_prefix(self) -> None:
        self.assertEqual(self.rows(STORED, "--package=java.la"), [])
        methods = [row["method"] for row in self.rows(STORED, "--package=java.lang")]
        self.assertEqual({method[:10] for method in methods}, {"java.lang."})

    def test_source_is_annotated_and_linked(self) -> None:
        (self.folder / "Report.java").write_bytes(b"\xef\xbb\xbf" + b"if (a<b)\r\n" * 50)
        page = Page(tool("--html", f"--source-path=absent:{self.folder}", STORED).stdout)
        links = {attributes["href"] for tag, attributes in page.tags if tag == "a"}
        self.assertLessEqual({"#s0-32", "#s0-15"}, links)
        self.assertLessEqual(links, {f"#{attributes.get('id')}" for _, attributes in page.tags})
        self.assertIn("if (a<b)68.7 MB on the heap", page.text)

    def test_odd_names_stay_text(self) -> None:
        self.site("Report$Hit")["type"] = ODD_NAME
        self.site(ODD_NAME)["chain"][0]["subject"] = "\x1b[2J\n\x9b"
        for frame in self.report["frames"]:
            frame.update({"class": ODD_NAME, "file": ODD_NAME})
        text = tool(self.saved()).stdout
        self.assertIn(f"`new {ODD_NAME}` at {ODD_NAME}:32", text)
        self.assertIn("field ?[2J??? at", text)
        row = self.rows(self.saved())[0]
        self.assertEqual((row["type"], row["file"]), (f"'{ODD_NAME}", f"'{ODD_NAME}"))
        page = Page(tool("--html", self.saved()).stdout)
        self.assertIn(f"new {ODD_NAME} at {ODD_NAME}:32", page.text)
        self.assertEqual([tag for tag, _ in page.tags].count("script"), 1)
        names = {name for tag, attributes in page.tags if tag == "span" for name in attributes}
        self.assertEqual(names, {"class", "title"})

    def test_source_stays_within_its_path(self) -> None:
        (self.folder / "sources").mkdir()
        (self.folder / "Outside.java").write_text("outside\n" * 50)
        for frame in self.report["frames"]:
            frame["file"] = "../Outside.java"
        result = tool("--html", "--source-path", self.folder / "sources", self.saved())
        self.assertNotIn("outside", result.stdout)
        self.assertIn("found none of the source files", result.stderr)

    def test_moved_lines_and_a_longer_warm_up_are_no_regression(self) -> None:
        for frame in self.report["frames"]:
            frame["line"] = frame.get("line", 0) + 7
        point = self.site("Report$Point")
        point["removed"] = {name: count // 2 for name, count in point["removed"].items()}
        self.report["allocations"].append(
            {"context": point["context"], "type": point["type"], "level": 3,
             "heap": point["removed"]})
        result = tool("--diff", "--fail-on-regression", STORED, self.saved())
        self.assertEqual(result.status, 0)
        self.assertIn("Worse: 0\n\nBetter: 0\n", result.stdout)

    def test_regression(self) -> None:
        self.site("Report$Hit")["heap"]["bytes"] *= 2
        for options, status in [(["--top=1"], 0), (["--fail-on-regression"], 1),
                                (["--fail-on-regression", "--threshold=150"], 0),
                                (["--fail-on-regression", "--min-bytes=1e9"], 0)]:
            self.assertEqual(tool("--diff", *options, STORED, self.saved()).status, status)
        self.assertIn(HIT, tool("--diff", STORED, self.saved()).stdout.split("Better")[0])
        self.assertIn(HIT, tool("--diff", self.saved(), STORED).stdout.split("Better")[1])

    def test_a_site_that_is_gone(self) -> None:
        self.report["allocations"] = [
            site for site in self.report["allocations"] if site["type"] != "Report$Hit"]
        self.assertIn("Report.java:32 is gone", tool("--diff", STORED, self.saved()).stdout)

    def test_assert_no_heap(self) -> None:
        for pattern, status, message in [("Report::blur", 0, "Passed"),
                                         ("Report::dist*", 0, "Passed"),
                                         ("Report::trace", 1, HIT),
                                         ("Integer::toHex*", 1, "inlined in Report::trace"),
                                         ("Report::absent", 1, "no method that matches")]:
            with self.subTest(pattern):
                result = tool("--assert-no-heap", pattern, STORED)
                self.assertEqual(result.status, status)
                self.assertIn(message, result.stdout)

    def test_unknown_members_a_byte_order_mark_and_crlf(self) -> None:
        self.report["later"] = self.site("Report$Hit")["later"] = {"member": []}
        path = self.folder / "windows.json"
        path.write_text(json.dumps(self.report, indent=1) + "\n\n", "utf-8-sig", newline="\r\n")
        self.assertEqual(tool(path), tool(STORED))

    def test_files_that_are_not_reports(self) -> None:
        path = self.folder / "other"
        for content, message in [(STORED.read_bytes()[:5000], "is truncated"),
                                 (b"", "is truncated"), (b"\xca\xfe\0\0", "cannot read"),
                                 (b"a,b\n", "not an escape report"),
                                 (b"[]", "not an escape report"),
                                 (b'{"format": 1}', "not an escape report")]:
            path.write_bytes(content)
            self.assert_error(message, path)
        self.assert_error("No such file", self.folder / "absent")

    def test_damaged_reports(self) -> None:
        for name, value, message in [("version", 2, "version 2 of the format"),
                                     ("frames", [], "a frame that it does not have"),
                                     ("allocations", [None], '"context" should be a JSON array'),
                                     ("analysis", 3, '"analysis" should be a JSON string')]:
            self.report = {**json.loads(STORED.read_text()), name: value}
            self.assert_error(message, self.saved())

    def test_command_line(self) -> None:
        self.assertIn("--assert-no-heap PATTERN", tool("--help").stdout)
        self.assert_error("name a report")
        self.assert_error("unrecognized option", "--novel", STORED)
        self.assert_error("needs two reports", "--diff", STORED)
        self.assert_error("needs --diff", "--fail-on-regression", STORED)
        self.assert_error("only one of", "--csv", "--html", STORED)
        self.assert_error("needs a number", "--top=many", STORED)
