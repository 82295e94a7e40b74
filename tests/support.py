"""Compiles Java and runs JVMs for the tests. WINNOW_BUILD names the build folder."""

import hashlib
import os
import re
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("WINNOW_BUILD", ROOT / "build")).resolve()
CACHE = BUILD / "test-cache"
WINNOW = BUILD / "winnow"
CONFIGURED_JDK = re.findall(r'CONFIGURED_JDK "(.*)"', (BUILD / "config.h").read_text())[0]
JDK = Path(os.environ.get("WINNOW_JDK") or CONFIGURED_JDK)
HOTSPOT = JDK / "bin/java"
TIMEOUT = 120
# These would change what a test runs on, or what it prints.
HIDDEN_VARIABLES = {
    "CLASSPATH", "EV", "JAVA_TOOL_OPTIONS", "JDK_ALTERNATE_VM", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"
}
# Start-up snapshots go here, and never to the real home folder.
os.environ["XDG_CACHE_HOME"] = str(CACHE)


class Result(NamedTuple):
    status: int  # negative for a signal, which is SIGKILL after a time-out
    stdout: str
    stderr: str


def run(
    command: Sequence[str | Path], env: Mapping[str, str] | None = None, timeout: int = TIMEOUT
) -> Result:
    """Runs a command in an empty folder. `env` adds to the environment."""
    inherited = {name: value for name, value in os.environ.items() if name not in HIDDEN_VARIABLES}
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(
        command, cwd=folder, env={**inherited, **(env or {})}, start_new_session=True,
        stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
    ) as process:
        try:
            outputs = process.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            outputs = process.communicate()
        finally:
            process.kill()  # in a session of its own, it does not see Ctrl-C
    stdout, stderr = (output.decode(errors="backslashreplace") for output in outputs)
    return Result(process.returncode, stdout, stderr)


def compile_java(source: Path, *javac_options: str) -> Path:
    """Returns a folder with the file's classes, which is kept until the file or the JDK changes."""
    inputs = source.read_bytes() + (JDK / "release").read_bytes() + repr(javac_options).encode()
    classes = CACHE / f"{source.stem}-{hashlib.sha256(inputs).hexdigest()[:16]}"
    if classes.exists():
        return classes
    CACHE.mkdir(exist_ok=True)
    scratch = Path(tempfile.mkdtemp(dir=CACHE))
    quick_start = ["-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1"]
    options = [*quick_start, "-g", "-nowarn", "-encoding", "UTF-8", *javac_options]
    result = run([JDK / "bin/javac", *options, "-d", scratch, source.resolve()])
    if result.status != 0:
        raise RuntimeError(f"{source} does not compile:\n{result.stderr}")
    try:
        scratch.rename(classes)
    except OSError:  # another test compiled the same file first
        shutil.rmtree(scratch)
    return classes


def winnow(*arguments: str | Path, env: Mapping[str, str] | None = None) -> Result:
    return run([WINNOW, *arguments], env)


def run_program(
    source: Path, *options: str, arguments: Sequence[str] = (), env: Mapping[str, str] | None = None
) -> Result:
    """Compiles a Java file and runs the class of the same name on Winnow."""
    return winnow(*options, "-cp", compile_java(source), source.stem, *arguments, env=env)
