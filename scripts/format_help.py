#!/usr/bin/env python3
"""Reformats a command's --help, so that each option is described in one place."""

import argparse
import re
import subprocess
from pathlib import Path

MARKER = "<!-- `make update-docs` writes the rest of this page from `winnow --help`. -->\n"
PURPOSES = {
    "winnow": "a Java virtual machine with escape analysis",
    "winnow-report": "explain and guard a Java program's allocations",
    "winnow-matrix": "compare JVMs and their options on your workloads",
}

Sections = dict[str, list[tuple[str, str]]]


def parse_sections(texts: list[str]) -> Sections:
    return {text.split(":")[0]: re.findall(r"^  (\S.*)\n +(.*)", text, re.M) for text in texts}


def roff(text: str) -> str:
    return text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")


def manual_page(command: str, usage: str, description: str, sections: Sections) -> str:
    forms = [roff(line.removeprefix("Usage:").strip()) for line in usage.splitlines()]
    lines = [f".TH {command.upper()} 1", ".SH NAME", roff(f"{command} - {PURPOSES[command]}")]
    lines += [".SH SYNOPSIS", "\n.br\n".join(forms), ".SH DESCRIPTION", roff(description)]
    for title, entries in sections.items():
        lines.append(f".SH {title.upper()}")
        lines += [f".TP\n\\fB{roff(name)}\\fR\n\\&{roff(text)}" for name, text in entries]
    others = [f".BR {roff(other)} (1)," for other in PURPOSES if other != command]
    return "\n".join([*lines, ".SH SEE ALSO", *others, ".BR java (1)"])


def markdown_tables(sections: Sections) -> str:
    lines = []
    for title, entries in sections.items():
        lines += ["", f"## {title}", "", "| Name | Meaning |", "|---|---|"]
        for name, text in entries:
            escaped = re.sub(r"([|*<])", r"\\\1", text)
            lines.append(f"| `{name}` | {escaped} |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("winnow", help="the command to ask")
    parser.add_argument("--page", type=Path, help="print this page, updated, and not the manual")
    arguments = parser.parse_args()
    text = subprocess.check_output([arguments.winnow, "--help"], text=True)
    usage, description, *rest = text.split("\n\n")
    if arguments.page:
        prose = arguments.page.read_text().split(MARKER)[0]
        print(prose + MARKER + markdown_tables(parse_sections(rest)))
    else:
        print(manual_page(Path(arguments.winnow).name, usage, description, parse_sections(rest)))


if __name__ == "__main__":
    main()
