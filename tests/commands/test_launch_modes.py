"""Each way of starting and ending a program that the JDK's launcher offers."""

import tempfile
import unittest
from pathlib import Path

from support import HOTSPOT, JDK, ROOT, Result, run, winnow

JAVAC = ("-m", "jdk.compiler/com.sun.tools.javac.Main")
GREETER = """
package hello;

public class Greeter {
    public static void main(String[] arguments) {
        Runnable greet = () -> System.out.println(
            System.getProperty("java.vm.name") + " greets " + String.join(" ", arguments));
        greet.run();
    }
}
"""
ENDINGS = """
public class Endings {
    public static void main(String[] arguments) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Thread spinner = new Thread(() -> { while (true) { } });
        spinner.setDaemon(true);
        spinner.start();
        Thread main = Thread.currentThread();
        switch (arguments[0]) {
        case "exit" -> System.exit(3);
        case "halt" -> Runtime.getRuntime().halt(4);
        case "throw" -> throw new IllegalStateException("outer", new Error("inner"));
        case "outlive" -> new Thread(() -> {
            while (main.isAlive())
                Thread.yield();
            System.out.println("outlived");
        }).start();
        }
    }
}
"""


class LaunchModeTest(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        sources = {"Greeter": GREETER, "Endings": ENDINGS, "module-info": "module hello { }"}
        paths = {name: cls.folder / f"{name}.java" for name in sources}
        for name, text in sources.items():
            paths[name].write_text(text)
        run([JDK / "bin/javac", "-d", cls.folder / "module", paths["Greeter"],
             paths["module-info"]])
        run([JDK / "bin/javac", "-d", cls.folder / "classes", paths["Endings"]])

    def assert_greets(self, *options: str | Path) -> None:
        expected = Result(0, "Winnow VM for OpenJDK greets a b\n", "")
        self.assertEqual(winnow(*options, "a", "b"), expected)

    def test_class_path(self) -> None:
        self.assert_greets("-cp", self.folder / "module", "hello.Greeter")

    def test_module(self) -> None:
        self.assert_greets("-p", self.folder / "module", "-m", "hello/hello.Greeter")

    def test_source_file(self) -> None:
        self.assert_greets(self.folder / "Greeter.java")

    def test_jar(self) -> None:
        jar = self.folder / "hello.jar"
        run([JDK / "bin/jar", "cfe", jar, "hello.Greeter", "-C", self.folder / "module", "hello"])
        self.assert_greets("-jar", jar)

    def test_version_names_the_vm_and_its_mode(self) -> None:
        self.assertRegex(winnow("-Xint", "-version").stderr,
                         r"\nWinnow VM for OpenJDK \(build [\d.]+, interpreted mode\)\n")

    def test_javac_writes_the_same_classes(self) -> None:
        source = ROOT / "tests/programs/jvm/UnusualBytecode.java"
        ours, theirs = self.folder / "ours", self.folder / "theirs"
        self.assertEqual(winnow(*JAVAC, "-d", ours, source), Result(0, "", ""))
        run([HOTSPOT, *JAVAC, "-d", theirs, source])
        self.assertEqual({file.name: file.read_bytes() for file in ours.iterdir()},
                         {file.name: file.read_bytes() for file in theirs.iterdir()})

    def test_programs_end_as_on_hotspot(self) -> None:
        for ending in ("return", "exit", "halt", "throw", "outlive"):
            with self.subTest(ending):
                arguments: list[str | Path] = ["-cp", self.folder / "classes", "Endings", ending]
                self.assertEqual(winnow(*arguments), run([HOTSPOT, *arguments]))

    def test_failures_to_start_read_as_on_hotspot(self) -> None:
        for arguments in (["Absent"], ["-jar", "absent.jar"], ["-m", "absent/Main"]):
            with self.subTest(arguments):
                self.assertEqual(winnow(*arguments), run([HOTSPOT, *arguments]))
