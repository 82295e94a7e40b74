"""jps and jcmd find Winnow, whichever VM they run on."""

import os
import pwd
import subprocess
import time
import unittest
from pathlib import Path

from support import BUILD, JDK, TIMEOUT, WINNOW, compile_java, run

WAITER = Path(__file__).with_name("Waiter.java")
FOLDER = Path(f"/tmp/hsperfdata_{pwd.getpwuid(os.geteuid()).pw_name}")


class ProcessListTest(unittest.TestCase):
    def test_a_process_is_listed_until_it_ends(self) -> None:
        command = [str(WINNOW), "-Xss2m", "-cp", str(compile_java(WAITER)), "Waiter", "word"]
        with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
            file = FOLDER / str(process.pid)
            for _ in range(TIMEOUT * 20):
                if file.exists() and file.stat().st_size >= 32768:
                    break
                time.sleep(0.05)
            for tools in JDK / "bin", BUILD / "jdk/bin":
                listing = run([tools / "jps", "-mv"]).stdout
                self.assertRegex(listing, rf"(?m)^{process.pid} Waiter word .*-Xss2m")
            self.assertIn(f"{process.pid} Waiter word\n", run([JDK / "bin/jcmd", "-l"]).stdout)
        self.assertFalse(file.exists())
