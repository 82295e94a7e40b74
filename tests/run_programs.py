#!/usr/bin/env python3
"""Runs Java programs on Winnow; standard output and exit status must equal HotSpot's.

  run_programs.py                                  every line of programs/configurations.txt
  run_programs.py escape                           its lines for one suite
  run_programs.py LoopCarried TryFinally           its lines for these programs
  run_programs.py jvm LoopCarried -- -Xint -Xmn1m  with just these options

A program's first line may be `// flags: ...`, which both JVMs get.
"""

import argparse
import difflib
import json
import re
import shlex
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

from support import HOTSPOT, ROOT, TIMEOUT, WINNOW, Result, compile_java, run

PROGRAMS = ROOT / "tests/programs"
SHOWN_LINES = 12


def find_sources(name: str) -> list[Path]:
    """`name` is a file, a folder, a suite or a program's name."""
    namesakes = PROGRAMS.glob(f"*/{Path(name).stem}.java")
    for path in (PROGRAMS / name, Path(name).resolve(), *namesakes):
        sources = [path] if path.is_file() else sorted(path.glob("*.java"))
        if sources:
            return sources
    sys.exit(f"there is no program or suite named {name}")


def read_configurations() -> dict[Path, list[list[str]]]:
    """The lists of options with which each program runs."""
    configurations: dict[Path, list[list[str]]] = {}
    for line in (PROGRAMS / "configurations.txt").read_text(encoding="utf-8-sig").splitlines():
        if words := shlex.split(line, comments=True):
            for source in find_sources(words[0]):
                configurations.setdefault(source, []).append(words[1:])
    return configurations


def expected_result(classes: Path, arguments: list[str]) -> Result:
    saved = classes.with_suffix(".expected")
    if saved.exists():
        return Result(*json.loads(saved.read_text()))
    # What C2 does, such as leaving out an exception's message, would depend on when it finishes.
    result = run([HOTSPOT, "-XX:TieredStopAtLevel=1", *arguments])
    if result.status < 0 or not result.stdout:
        raise RuntimeError(f"HotSpot printed nothing or was killed:\n{result.stderr}")
    saved.write_text(json.dumps(result))
    return result


def describe_failure(command: list[str], expected: Result, actual: Result) -> str:
    status = "timed out" if actual.status == -signal.SIGKILL else f"exit {actual.status}"
    difference = difflib.unified_diff(
        expected.stdout.splitlines(), actual.stdout.splitlines(), "HotSpot", "Winnow", n=0
    )
    lines = [
        f"FAILED ({status}, HotSpot's exit {expected.status}): {shlex.join(command)}",
        *islice(difference, SHOWN_LINES),
        *actual.stderr.splitlines()[:SHOWN_LINES],
    ]
    return "\n    ".join(line.rstrip() for line in lines)


def check(source: Path, configurations: list[list[str]], timeout: int) -> list[bool]:
    """Returns whether the program passed with each list of options."""
    flags = re.match(r"// flags: (.*)", source.read_text(encoding="utf-8-sig"))
    try:
        classes = compile_java(source)
        arguments = [*(flags[1].split() if flags else []), "-cp", str(classes), source.stem]
        expected = expected_result(classes, arguments)
    except RuntimeError as error:
        print(f"FAILED {source.stem}: {error}", flush=True)
        return [False] * len(configurations)
    verdicts = []
    for options in configurations:
        command = [str(WINNOW), "-XX:+VerifyIR", *options, *arguments]
        actual = run(command, timeout=timeout)
        verdicts.append((actual.status, actual.stdout) == (expected.status, expected.stdout))
        if not verdicts[-1]:
            print(describe_failure(command, expected, actual), flush=True)
    return verdicts


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("programs", nargs="*", help="suites, programs' names, files or folders")
    parser.add_argument("--timeout", type=int, default=TIMEOUT, help="seconds for each run")
    parser.add_argument("--jobs", type=int, default=2, help="programs to run at a time")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    arguments = parser.parse_args(sys.argv[1:split])
    table = read_configurations()
    sources = [source for name in arguments.programs for source in find_sources(name)] or [*table]
    if "--" in sys.argv:
        table = {source: [sys.argv[split + 1:]] for source in sources}
    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = pool.map(lambda path: check(path, table.get(path, [[]]), arguments.timeout),
                           dict.fromkeys(sources))
        verdicts = [verdict for result in results for verdict in result]
    print(f"{verdicts.count(True)} passed, {verdicts.count(False)} failed")
    return 0 if verdicts and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
