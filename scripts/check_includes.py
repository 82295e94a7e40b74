#!/usr/bin/env python3
"""Checks that includes point one way between the folders of src/."""

import re
import sys
from pathlib import Path

SOURCES = Path(__file__).resolve().parent.parent / "src"
# A folder may include itself and those before it.
LAYERS = ["base", "classfile", "vm", "snapshot", "jit", "jdk", "tools"]
# Passes do not know the processor, and a class in the snapshot must suit any options.
FORBIDDEN = [("jit/optimizing/", "jit/x86_64/"), ("classfile/parse_", "base/options.h")]


def is_allowed(includer: str, included: str) -> bool:
    upper, lower = includer.split("/")[0], included.split("/")[0]
    if any(includer.startswith(a) and included.startswith(b) for a, b in FORBIDDEN):
        return False
    if lower not in LAYERS:
        return lower != ".."
    return LAYERS.index(lower) <= LAYERS.index(upper)


def main() -> int:
    status = 0
    for path in sorted(SOURCES.rglob("*.[chS]")):
        includer = str(path.relative_to(SOURCES))
        for number, line in enumerate(path.read_text().splitlines(), 1):
            include = re.match(r'\s*#\s*include\s*["<](.*?)[">]', line)
            if include and not is_allowed(includer, include[1]):
                print(f"src/{includer}:{number}: must not include {include[1]}")
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
