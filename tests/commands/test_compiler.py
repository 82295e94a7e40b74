"""Compiled code and its control, seen through WhiteBox. The programs are in tests/compiler."""

import unittest

from support import BUILD, ROOT, Result, compile_java, winnow

SOURCES = ROOT / "tests/compiler"
JAR = BUILD / "winnow.jar"
ASM = "--add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED"


def run_with_white_box(name: str, *options: str, arguments: str = "") -> Result:
    class_path = str(JAR)
    for source in ("EdgeValues", "Harness", "Graphs", name):
        class_path += f":{compile_java(SOURCES / f'{source}.java', ASM, '-cp', class_path)}"
    white_box = [f"-Xbootclasspath/a:{JAR}", "-XX:+UnlockDiagnosticVMOptions", "-XX:+WhiteBoxAPI"]
    return winnow(*white_box, ASM, *options, "-cp", class_path, name, *arguments.split())


class CompiledCodeTest(unittest.TestCase):
    def check(self, name: str) -> None:
        result = run_with_white_box(name, "-XX:+VerifyIR", "-XX:-DisplayVMOutput")
        self.assertEqual(result, (0, "ok\n", ""), result.stdout + result.stderr)

    def test_arithmetic(self) -> None:
        self.check("Arithmetic")

    def test_other_bytecodes(self) -> None:
        self.check("Bytecodes")

    def test_intrinsics(self) -> None:
        self.check("Intrinsics")

    def test_hand_made_bytecode(self) -> None:
        self.check("HandMade")

    def test_ir_text_and_the_verifier(self) -> None:
        self.check("IrText")

    def test_markers_and_inlining(self) -> None:
        self.check("Inlining")

    def test_what_fresh_objects_hold(self) -> None:
        self.check("FreshObjects")

    def test_passes_on_values(self) -> None:
        self.check("ValuePasses")

    def test_passes_on_loops(self) -> None:
        self.check("LoopPasses")

    def test_passes_on_objects(self) -> None:
        self.check("ObjectPasses")


class BrokerTest(unittest.TestCase):
    def check(self, scenario: str, *options: str, ending: str = "ok\n") -> None:
        result = run_with_white_box("Control", *options, arguments=scenario)
        self.assertEqual((result.status, result.stderr), (0, ""), result.stderr)
        self.assertEqual(result.stdout[-len(ending):], ending)

    def test_a_directive_makes_compilation_block_until_it_is_removed(self) -> None:
        self.check("blockingDirective")
        self.check("blockingDirective", "-XX:CICompilerCount=1")

    def test_jcmd_changes_the_directives(self) -> None:
        self.check("directivesThroughJcmd")

    def test_invalidation_cancels_a_task(self) -> None:
        self.check("invalidationCancelsATask")

    def test_a_task_whose_method_has_gone_cold_is_dropped(self) -> None:
        self.check("aTaskGoesStale", "-XX:CompileCommand=exclude,*::levelAfter")

    def test_a_method_that_is_invalidated_too_often_stays_at_level_1(self) -> None:
        self.check("recompilationIsCutOff", "-Xbatch", "-XX:PerMethodRecompilationCutoff=3",
                   "-XX:CompileCommand=exclude,*::levelAfter")

    def test_intrinsics_can_be_disabled(self) -> None:
        for option, remaining in (
            ("-XX:DisableIntrinsic=_dsin", ["bit_count", "reverse_bytes"]),
            ("-XX:DisableIntrinsic=_dsin,_bitCount_i", ["reverse_bytes"]),
            ("-XX:CompileCommand=DisableIntrinsic,Control::bits,_reverseBytes_i", ["bit_count"]),
        ):
            with self.subTest(option):
                graphs = run_with_white_box("Control", "-Xbatch", "-XX:PrintIR=Control::bits",
                                            option, arguments="compileBits").stdout
                found = [name for name in ("bit_count", "reverse_bytes") if name in graphs]
                self.assertEqual((found, graphs[-3:]), (remaining, "ok\n"))

    def test_the_levels_that_a_method_and_a_trivial_one_reach(self) -> None:
        not_inlined = "-XX:CompileCommand=dontinline,*::levelAfter"
        for option, levels in (
            ("-XX:+TieredCompilation", "0 3 4 1"),
            ("-XX:-TieredCompilation", "0 0 4 4"),
            ("-XX:TieredStopAtLevel=0", "0 0 0 0"),
            ("-XX:TieredStopAtLevel=1", "0 1 1 1"),
            ("-XX:TieredStopAtLevel=2", "0 2 2 1"),
            ("-XX:TieredStopAtLevel=3", "0 3 3 1"),
            ("-XX:CompileThresholdScaling=0.001", "4 4 4 1"),
            ("-XX:CompileCommand=CompileThresholdScaling,*::foo,10", "0 0 3 1"),
            ("-XX:CompileCommand=exclude,*::foo", "0 0 0 1"),
            ("-XX:CompileCommand=compileonly,*::foo", "0 3 4 0"),
            ("-Xcomp", "4 4 4 4"),
            ("-Xint", "0 0 0 0"),
        ):
            with self.subTest(option):
                self.check("climb", "-Xbatch", not_inlined, option, ending=f"{levels} ok\n")

    def test_a_loop_reaches_level_4_through_level_3(self) -> None:
        self.check("loopsReachLevelFour", "-Xbatch")

    def test_a_method_profiles_again_after_a_trap(self) -> None:
        self.check("profilesAgainAfterATrap", "-Xbatch")

    def test_changing_behaviour_reaches_a_steady_state(self) -> None:
        self.check("steadyState", "-Xbatch")

    def test_cycles_of_deoptimization_run_in_constant_stack(self) -> None:
        thresholds = ["-XX:Tier3BackEdgeThreshold=1", "-XX:Tier4BackEdgeThreshold=1000"]
        self.check("cyclesOfDeoptimization", "-Xbatch", "-Xss256k", *thresholds)

    def test_any_entry_can_be_asked_for(self) -> None:
        self.check("anyEntryCanBeAskedFor", "-Xbatch", "-XX:+VerifyIR")

    def test_the_other_natives(self) -> None:
        self.check("otherNatives", "-Xbatch", "-XX:CompileCommand=MaxNodeLimit,Control::foo,9")

    def test_a_failure_can_be_thrown(self) -> None:
        options = ["-XX:CompilationMemoryLimit=1", "-XX:CompilationFailureAction=Throw"]
        result = run_with_white_box("Control", *options, arguments="blockingDirective")
        self.assertIn("InternalError: cannot compile Control::foo: over the", result.stderr)

    def test_white_box_needs_its_option(self) -> None:
        result = run_with_white_box("Control", "-XX:-WhiteBoxAPI", arguments="climb")
        self.assertIn("java.lang.UnsatisfiedLinkError", result.stderr)
