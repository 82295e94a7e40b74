"""The start-up snapshot: a program cannot tell it is there, and no state of the cache hurts."""

import fcntl
import os
import random
import re
import shutil
import tempfile
import unittest
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from commands.test_jni import compile_c
from support import BUILD, JDK, WINNOW, compile_java, run

PROGRAM = Path(__file__).with_name("StartUp.java")
PARTS = ("classes", "modules")
NOBODY = 65534
REPORT_LINE = re.compile(r"^\[info\]\[snapshot\] (.*)\n", re.MULTILINE)


class SnapshotCase(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.folder = self.scratch / "cache/winnow"
        self.env = {"XDG_CACHE_HOME": str(self.folder.parent), "HOME": str(self.scratch / "home")}
        self.command: list[str | Path] = [WINNOW]

    def start(self, *options: str, arguments: Sequence[str] = ("x",)) -> tuple[str, str]:
        """Returns what the VM said of the snapshot, and what the program printed."""
        result = run([*self.command, "-XX:+PrintSnapshot", *options, "-cp", compile_java(PROGRAM),
                      "StartUp", *arguments], self.env)
        self.assertEqual(result.status, 0, result)
        return "\n".join(REPORT_LINE.findall(result.stdout)), REPORT_LINE.sub("", result.stdout)

    def expect(self, pattern: str, *options: str) -> None:
        """The program runs, and the report has the pattern for each part."""
        report, output = self.start(*options)
        self.assertEqual(output, "[x]\n")
        for part in PARTS:
            self.assertRegex(report, f"{part}: {pattern}")

    def files(self) -> list[Path]:
        return [path for path in self.folder.glob("*") if path.is_file()]

    def file(self, part: str) -> Path:
        [path] = self.folder.glob(f"{part}-*")
        return path


class BehaviourTest(SnapshotCase):
    def compare(self, *options: str, modules: str = "used") -> str:
        report, output = self.start(*options, arguments=[])
        self.assertRegex(report, f"classes: used .*\nmodules: {modules}")
        self.assertEqual(output, self.start("-Xshare:off", *options, arguments=[])[1])
        return output

    def test_the_run_that_wrote_it_leaves_no_trace(self) -> None:
        self.env |= {"GREETING": "old", "LC_ALL": "C"}
        self.expect("wrote", "-Dold=1", "-Xmx16m", "-XX:ActiveProcessorCount=7", "-esa")
        self.env |= {"GREETING": "new", "LC_ALL": "C.UTF-8"}
        self.command = ["sh", "-c", 'cd / && export PWD && exec "$@"', "sh", WINNOW]
        output = self.compare("-Dnew=2", "-Duser.language=fr", "-Duser.country=CA", "-Xmx64m",
                              "-XX:ActiveProcessorCount=3")
        self.assertNotIn("old=1", output)
        for line in ("new=2", "folder true", "variable new", "locale fr_CA UTF-8",
                     "machine 3 67108864", "identities " + "true" * 5):
            self.assertIn(line, output.splitlines())

    def test_options_that_it_survives(self) -> None:
        self.expect("wrote")
        policy = self.scratch / "policy"
        policy.write_text('grant { permission java.util.PropertyPermission "*", "read,write";'
                          ' permission java.lang.RuntimePermission "*"; };')
        for options in ("-Xmx8g", "-Xmx8m -XX:+VerifyHeap", "-XX:StressCollector=2000 -Xint",
                        "-esa --enable-preview", "-Djava.system.class.loader=StartUp$Loader",
                        f"-Djava.security.manager -Djava.security.policy={policy}"):
            with self.subTest(options):
                self.compare(*options.split())

    def test_options_that_rule_out_the_module_graph(self) -> None:
        self.expect("wrote")
        for option in ("--add-opens=java.base/java.lang=ALL-UNNAMED", "--limit-modules=java.base",
                       "--add-modules=ALL-SYSTEM", f"--module-path={self.scratch}/none",
                       "--enable-native-access=ALL-UNNAMED", f"-Xbootclasspath/a:{self.scratch}"):
            with self.subTest(option):
                self.compare(option, modules="not used: An option sets jdk")

    def test_verifying_the_jdk_rules_out_the_classes(self) -> None:
        self.expect("wrote")
        self.assertRegex(self.start("-Xverify:all")[0], "classes: not used: -Xv.*\nmodules: used")

    def test_the_classes_hold_nothing_of_one_process(self) -> None:
        """A pointer to the writer's own memory would differ, since addresses are random."""
        self.expect("wrote")
        first = self.file("classes").read_bytes()
        shutil.rmtree(self.folder)
        self.expect("wrote", "-Xmx8g", "-Xint", "-ea", "-Xverify:none", "--enable-preview")
        self.assertTrue(self.file("classes").read_bytes() == first)

    def test_a_run_with_module_options_writes_no_graph(self) -> None:
        self.start("--limit-modules=java.base")
        self.assertEqual(self.files(), [self.file("classes")])

    def test_a_patch_hides_a_saved_class(self) -> None:
        self.expect("wrote")
        patch = self.scratch / "patch"
        run([JDK / "bin/jimage", "extract", "--include", "/java.base/java/util/Objects.class",
             "--dir", patch, JDK / "lib/modules"])
        _, output = self.start(f"--patch-module=java.base={patch}/java.base", "-verbose:class")
        self.assertIn(f"java.util.Objects source: {patch}", output)

    def test_immutable_sets_still_change_their_order(self) -> None:
        self.expect("wrote")
        orders = (self.start(arguments=["abcdefghijklmnopqrstuvwxyz"])[1] for _ in range(30))
        first = next(orders)
        self.assertTrue(any(order != first for order in orders))

    def test_an_embedder_writes_and_uses_it(self) -> None:
        command: list[str | Path] = [compile_c("embedder", ["embedder.c"]), BUILD / "libjvm.so",
                                     "-Dgreeting=hello", "-XX:+PrintSnapshot"]
        first, second = (run(command, self.env).stdout for _ in range(2))
        self.assertRegex(second, "classes: used .*\n.*modules: used")
        self.assertEqual(REPORT_LINE.sub("", first), REPORT_LINE.sub("", second))


class DamageTest(SnapshotCase):
    def test_a_damaged_file_is_replaced(self) -> None:
        self.expect("wrote")
        noise = random.Random(1)
        damages: dict[str, Callable[[bytes], bytes]] = {
            "empty": lambda whole: b"",
            "half a header": lambda whole: whole[:100],
            "cut in half": lambda whole: whole[:len(whole) // 2],
            "a byte short": lambda whole: whole[:-1],
            "a byte more": lambda whole: whole + b"x",
            "zeros": lambda whole: bytes(len(whole)),
            "zeros after the header": lambda whole: whole[:4096].ljust(len(whole), b"\0"),
            "noise": lambda whole: noise.randbytes(len(whole)),
            **{f"a bit of byte {at}": partial(flip_bit, at=at)
               for at in (0, 7, 8, 16, 24, 4096, 100_000)},
        }
        for name, damage in damages.items():
            with self.subTest(name):
                for path in map(self.file, PARTS):
                    path.write_bytes(damage(path.read_bytes()))
                self.expect("not used: .*: It (has the wrong length|is damaged|is for).*\n.* wrote")
        self.expect("used")

    def test_a_damaged_class_is_read_from_the_jdk(self) -> None:
        self.expect("wrote")
        path = self.file("classes")
        whole = path.read_bytes()
        first_class = len(whole) - int.from_bytes(whole[8:16], "little")
        path.write_bytes(flip_bit(whole, first_class + 40))
        report, output = self.start()
        self.assertEqual(output, "[x]\n")
        self.assertIn("classes: not used for java/lang/Object: It is damaged", report)
        self.assertIn("classes: wrote", self.start()[0])

    def test_the_other_part_is_no_substitute(self) -> None:
        self.expect("wrote")
        classes, modules = map(self.file, PARTS)
        saved = classes.read_bytes()
        classes.write_bytes(modules.read_bytes())
        modules.write_bytes(saved)
        self.expect("not used: .*: It is for")

    def test_what_is_no_file_is_replaced(self) -> None:
        self.expect("wrote")
        classes, modules = map(self.file, PARTS)
        classes.symlink_to(classes.rename(self.scratch / "elsewhere"))
        modules.unlink()
        os.mkfifo(modules)
        self.expect("not used: .*\n.* wrote")


def flip_bit(whole: bytes, at: int) -> bytes:
    return whole[:at] + bytes([whole[at] ^ 64]) + whole[at + 1:]


class OriginTest(SnapshotCase):
    def copy_build(self) -> Path:
        self.command = [Path(shutil.copy(WINNOW, self.scratch))]
        return Path(shutil.copy(BUILD / "libjvm.so", self.scratch))

    def test_another_build_writes_its_own(self) -> None:
        library = self.copy_build()
        self.expect("wrote")
        old = {part: self.file(part).rename(self.scratch / part) for part in PARTS}
        whole = library.read_bytes()
        library.write_bytes(flip_bit(whole, whole.index(b"\x14\0\0\0\3\0\0\0GNU\0") + 12))
        self.expect("wrote")
        for part in PARTS:
            old[part].rename(self.file(part))
        self.expect("not used: .*: It is for another")

    def test_an_updated_jdk_gets_a_new_one(self) -> None:
        jdk = self.scratch / "jdk"
        (jdk / "lib").mkdir(parents=True)
        for entry in (JDK / "lib").iterdir():
            (jdk / "lib" / entry.name).symlink_to(entry)
        release = (JDK / "release").read_text()
        command: list[str | Path] = [compile_c("embedder", ["embedder.c"]), BUILD / "libjvm.so",
                                     "-Dgreeting=hello", "-XX:+PrintSnapshot", f"-Djava.home={jdk}"]
        for build, verb in ("17.0.1", "wrote"), ("17.0.1", "used"), ("17.0.2", "wrote"):
            others = re.sub("JAVA_RUNTIME_VERSION.*\n", "", release)
            (jdk / "release").write_text(f'{others}JAVA_RUNTIME_VERSION="{build}"\n')
            report = run(command, self.env).stdout
            for part in PARTS:
                self.assertIn(f"{part}: {verb}", report)

    def test_old_files_do_not_pile_up(self) -> None:
        self.folder.mkdir(parents=True, mode=0o700)
        old = [self.folder / f"{PARTS[age % 2]}-{age:08x}" for age in range(20)]
        for age, path in enumerate([*old, self.folder / "draft", self.folder / "notes"]):
            path.touch()
            os.utime(path, (1000 - age, 1000 - age))
        self.expect("wrote")
        self.expect("used")
        self.assertEqual([path for path in old if path.exists()], old[:6])
        self.assertEqual(len(self.files()), 9)
        self.assertTrue((self.folder / "notes").exists())


class FolderTest(SnapshotCase):
    def test_it_is_private_and_then_left_alone(self) -> None:
        self.expect("wrote")
        before = [self.file(part).stat() for part in PARTS]
        self.expect("used")
        self.assertEqual([self.file(part).stat().st_ino for part in PARTS],
                         [status.st_ino for status in before])
        self.assertEqual({status.st_mode & 0o77 for status in (self.folder.stat(), *before)}, {0})

    def test_share_off_neither_writes_nor_reads(self) -> None:
        self.expect("not used: -Xshare:off", "-Xshare:off")
        self.assertEqual(self.files(), [])
        self.expect("wrote", "-Xshare:off", "-Xshare:auto")
        self.expect("not used: -Xshare:off", "-Xshare:off")

    def test_blocking_compilation_needs_to_ask_for_it(self) -> None:
        self.expect("not used: -Xbatch", "-Xbatch")
        self.expect("wrote", "-Xbatch", "-Xshare:on")

    def test_home_is_the_second_choice(self) -> None:
        self.env["XDG_CACHE_HOME"] = "relative"
        self.expect("not written: No such file")
        self.assertFalse((self.scratch / "home").exists())
        (self.scratch / "home").mkdir()
        self.expect(f"wrote {self.scratch}/home/.cache/winnow/")
        self.env |= {"XDG_CACHE_HOME": "", "HOME": ""}
        self.expect("not used: Neither")

    def test_what_others_could_write_is_not_read(self) -> None:
        self.expect("wrote")
        for mode in 0o620, 0o602:
            for part in PARTS:
                self.file(part).chmod(mode)
            self.expect("not used: .*: Another user could write it\n.* wrote")
        for mode in 0o770, 0o1777:
            self.folder.chmod(mode)
            self.expect("not used: .* write its folder\n.* not written")

    @unittest.skipUnless(os.geteuid() == 0, "only root can give files away")
    def test_what_others_own_is_neither_read_nor_added_to(self) -> None:
        self.expect("wrote")
        for part in PARTS:
            os.chown(self.file(part), NOBODY, -1)
        self.expect("not used: .*: Another user could write it\n")
        shutil.rmtree(self.folder)
        os.chown(self.folder.parent, NOBODY, -1)
        self.expect("not written: Root makes no")
        self.assertFalse(self.folder.exists())

    def test_a_folder_that_cannot_be_made(self) -> None:
        self.folder.parent.touch()
        self.expect("not written: Not a directory")

    @unittest.skipIf(os.geteuid() == 0, "root can write anywhere")
    def test_a_read_only_folder(self) -> None:
        self.folder.mkdir(parents=True, mode=0o500)
        self.expect("not written: Permission denied")
        self.folder.chmod(0o700)
        self.expect("wrote")
        self.folder.chmod(0o500)
        self.expect("used")

    def test_a_full_disk_keeps_no_draft(self) -> None:
        self.command = ["sh", "-c", 'ulimit -f 100 && exec "$@"', "sh", WINNOW]
        self.expect("not written: File too large")
        self.assertEqual(self.files(), [])

    def test_no_vm_waits_for_a_writer(self) -> None:
        self.folder.mkdir(parents=True, mode=0o700)
        lock = os.open(self.folder, os.O_RDONLY)
        self.addCleanup(os.close, lock)
        fcntl.flock(lock, fcntl.LOCK_EX)
        self.expect("not written: Another VM is writing")

    def test_many_vms_start_at_once(self) -> None:
        compile_java(PROGRAM)
        with ThreadPoolExecutor(12) as pool:
            for report, output in pool.map(lambda _: self.start(), range(24)):
                self.assertEqual(output, "[x]\n")
                self.assertNotIn("It ", report)
        self.start()
        self.expect("used")
        self.assertEqual(len(self.files()), 2)
