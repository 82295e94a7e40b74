"""Programs that Debian packages, with the JDK-shaped folder as JAVA_HOME. None uses the network."""

import filecmp
import shutil
import tempfile
import unittest
from pathlib import Path

from support import BUILD, JDK, compile_java, run, winnow

HERE = Path(__file__).parent
HOME = BUILD / "jdk"
JARS = Path("/usr/share/java")


class ApplicationsTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.project = Path(shutil.copytree(HERE / "project", self.folder / "project"))
        self.source = self.project / "src/main/java/Words.java"

    def output_of(self, *command: str | Path) -> str:
        result = run(command, {"JAVA_HOME": str(HOME), "HOME": str(self.folder)}, timeout=600)
        self.assertEqual(result.status, 0, result.stdout + result.stderr)
        return result.stdout

    def test_maven_and_surefire(self) -> None:
        repository = self.folder / "repository"
        self.output_of("cp", "-rs", "/usr/share/maven-repo", repository)
        output = self.output_of("mvn", "--offline", "--batch-mode", "--file", self.project,
                                f"-Dmaven.repo.local={repository}", "package")
        self.assertIn("Tests run: 3, Failures: 0, Errors: 0", output)
        self.assertIn("Words.class", self.output_of(HOME / "bin/jar", "tf",
                                                    self.project / "target/words-1.jar"))

    def test_ant_and_junit(self) -> None:
        output = self.output_of("ant", "-file", self.project / "build.xml")
        self.assertIn("Tests run: 3, Failures: 0, Errors: 0", output)

    def test_tomcat(self) -> None:
        jars = f"{JARS}/tomcat10-embed-core.jar:{JARS}/tomcat10-annotations-api.jar"
        classes = compile_java(HERE / "Servlets.java", "-cp", jars)
        result = winnow("-cp", f"{classes}:{jars}", "Servlets")
        self.assertEqual(result.stdout, f"{sum(n * n for n in range(10_001))}\n", result.stderr)

    def test_javadoc_writes_what_it_does_on_hotspot(self) -> None:
        for home, name in (JDK, "expected"), (HOME, "actual"):
            self.output_of(home / "bin/javadoc", "-notimestamp", "-d", self.folder / name,
                           self.source)
        self.assertTrue(filecmp.cmp(self.folder / "expected/Words.html",
                                    self.folder / "actual/Words.html"))

    def test_javap_prints_what_it_does_on_hotspot(self) -> None:
        arguments = "-v", "-p", "java.lang.String", "java.util.concurrent.ConcurrentHashMap"
        self.assertEqual(self.output_of(HOME / "bin/javap", *arguments),
                         self.output_of(JDK / "bin/javap", *arguments))

    def test_groovy(self) -> None:
        script = "println((1..200000).collect { it * 2L }.findAll { it % 3 == 0 }.sum())"
        self.assertEqual(self.output_of("groovy", "-e", script), f"{sum(range(0, 400001, 6))}\n")
