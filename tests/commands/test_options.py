"""Options from end to end. tests/unit/options_test.c covers each form."""

import socket
import unittest
from pathlib import Path

from support import run_program

DESCRIBE = Path(__file__).with_name("Describe.java")
REMOTE_BEANS = Path(__file__).with_name("RemoteBeans.java")
FILL_HEAP = Path(__file__).with_name("FillHeap.java")


class OptionsTest(unittest.TestCase):
    def test_bad_options_stop_the_vm(self) -> None:
        for option, message in (
            ("-XX:+DoEscapeAnalysys", "did you mean -XX:+DoEscapeAnalysis?"),
            ("-Xmx1t", "between 2m and 31g"),
            ("-XX:MaxRAMPercentage=150", "from 0 to 100"),
            ("-javaagent:agent.jar", "does not support Java agents"),
        ):
            with self.subTest(option):
                result = run_program(DESCRIBE, option)
                self.assertEqual((result.status, result.stdout), (1, ""))
                self.assertIn(f"winnow: {option}: ", result.stderr)
                self.assertIn(message, result.stderr)

    def test_a_launch_script_for_hotspot_works(self) -> None:
        options = "-Xmx64m -XX:+UseG1GC -XX:MaxGCPauseMillis=20 -Xshare:auto -Dgreeting=hello"
        result = run_program(DESCRIBE, *options.split())
        self.assertEqual(result, (0, "Winnow VM for OpenJDK\nhello\n[]\n", ""))

    def test_options_from_the_environment(self) -> None:
        result = run_program(DESCRIBE, env={"JAVA_TOOL_OPTIONS": "-Dgreeting='good day'"})
        self.assertIn("\ngood day\n", result.stdout)
        self.assertEqual(result.stderr, "Picked up JAVA_TOOL_OPTIONS: -Dgreeting='good day'\n")

    def test_final_values_are_printed(self) -> None:
        result = run_program(DESCRIBE, "-Xmx64m", "-XX:+PrintFlagsFinal")
        self.assertRegex(result.stdout, r"MaxHeapSize += 67108864 .*\{command line\}")

    def test_the_heap_is_a_percentage_of_the_memory(self) -> None:
        options = "-XX:MaxRAM=1g -XX:MaxRAMPercentage=12.5 -XX:InitialRAMPercentage=50"
        result = run_program(DESCRIBE, *options.split(), "-XX:+PrintFlagsFinal")
        self.assertRegex(result.stdout, rf"MaxHeapSize += {128 << 20} ")
        self.assertRegex(result.stdout, rf"InitialHeapSize += {128 << 20} ")

    def test_a_full_heap_can_end_the_vm(self) -> None:
        self.assertEqual(run_program(FILL_HEAP, "-Xmx16m"), (0, "survived\n", ""))
        message = "Terminating due to java.lang.OutOfMemoryError: Java heap space\n"
        result = run_program(FILL_HEAP, "-Xmx16m", "-XX:+ExitOnOutOfMemoryError")
        self.assertEqual(result, (3, message, ""))

    def test_properties_start_the_jmx_agent(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        settings = f"port={port} host=127.0.0.1 authenticate=false ssl=false".split()
        options = [f"-Dcom.sun.management.jmxremote.{setting}" for setting in settings]
        result = run_program(REMOTE_BEANS, *options, "-Djava.rmi.server.hostname=127.0.0.1")
        self.assertEqual(result, (0, "Winnow VM for OpenJDK\n", ""))
