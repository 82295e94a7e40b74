"""What keeps a short run small, as far as that does not depend on time."""

import unittest
from pathlib import Path

from support import run_program

FOOTPRINT = Path(__file__).with_name("Footprint.java")


class FootprintTest(unittest.TestCase):
    def measure(self, *options: str) -> list[int]:
        status, output, errors = run_program(FOOTPRINT, "-Xmx1g", *options)
        self.assertEqual((status, errors), (0, ""))
        return [int(line) for line in output.split()]

    def test_the_heap_starts_small_unless_asked(self) -> None:
        self.assertLess(self.measure()[0], 16)
        self.assertGreater(self.measure("-Xms300m")[0], 280)

    def test_the_vm_and_the_class_library_share_the_image(self) -> None:
        self.assertEqual(self.measure()[1], 1)
