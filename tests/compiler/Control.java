import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.IntUnaryOperator;
import jdk.test.whitebox.WhiteBox;

/** The broker and the policy as WhiteBox shows them. The argument names the scenario to run. */
final class Control {
    private static final WhiteBox VM = WhiteBox.getWhiteBox();
    private static final Method FOO = method("foo");

    public static void main(String[] arguments) throws Exception {
        method(arguments[0]).invoke(null);
        System.out.println("ok");
    }

    private static Method method(String name) {
        return Harness.method(Control.class, name);
    }

    private static void expect(Object actual, Object expected) {
        if (!Objects.equals(actual, expected)) {
            throw new AssertionError("expected " + expected + " but got " + actual);
        }
    }

    private static void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            Thread.yield();
        }
    }

    static int foo(int x) {
        return x > 0 ? x * 3 : 1 - x;
    }

    static int trivial(int x) {
        return x + 1;
    }

    static void blockingDirective() {
        expect(VM.addCompilerDirective(
                       "[{ match: \"Control.foo\", BackgroundCompilation: false }]"),
                1);
        for (int level = 1; level <= 4; level++) {
            expect(VM.enqueueMethodForCompilation(FOO, level), true);
            expect(VM.getMethodCompilationLevel(FOO), level);
            expect(foo(level), level * 3);
        }
        VM.removeCompilerDirective(1);
        VM.deoptimizeMethod(FOO);
        expect(VM.isMethodCompiled(FOO), false);

        VM.lockCompilation();
        expect(VM.enqueueMethodForCompilation(FOO, 4), true);
        int queued = VM.getCompileQueueSize(4);
        expect(VM.enqueueMethodForCompilation(FOO, 4), true);
        expect(VM.getCompileQueueSize(4), queued);
        expect(VM.isMethodQueuedForCompilation(FOO) && !VM.isMethodCompiled(FOO), true);
        VM.unlockCompilation();
        await(() -> !VM.isMethodQueuedForCompilation(FOO));
        expect(VM.getMethodCompilationLevel(FOO), 4);
    }

    private static String jcmd(String... command) throws Exception {
        List<String> words = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/jcmd",
                String.valueOf(ProcessHandle.current().pid())));
        words.addAll(List.of(command));
        return new String(new ProcessBuilder(words).start().getInputStream().readAllBytes());
    }

    static void directivesThroughJcmd() throws Exception {
        Path file = Files.writeString(Path.of("directives.json"),
                "[{match: \"*::a\", Exclude: true}, {match: \"*::foo\", PrintAssembly: true}]");
        expect(jcmd("Compiler.directives_add", file.toString()).contains("2 compiler directives"),
                true);
        jcmd("Compiler.directives_remove");
        String stack = jcmd("Compiler.directives_print");
        expect(stack.contains("*.foo") && !stack.contains("*.a"), true);
        expect(VM.shouldPrintAssembly(FOO, 4), true);
        jcmd("Compiler.directives_clear");
        expect(VM.shouldPrintAssembly(FOO, 4), false);
    }

    static void invalidationCancelsATask() {
        VM.enqueueMethodForCompilation(FOO, 3);
        await(() -> !VM.isMethodQueuedForCompilation(FOO));
        VM.lockCompilation();
        VM.enqueueMethodForCompilation(FOO, 4);
        expect(VM.deoptimizeMethod(FOO), 1);
        VM.unlockCompilation();
        await(() -> !VM.isMethodQueuedForCompilation(FOO));
        expect(VM.isMethodCompiled(FOO), false);
    }

    /** Sleeping longer only makes the task staler. Needs levelAfter excluded. */
    static void aTaskGoesStale() throws InterruptedException {
        VM.lockCompilation();
        await(() -> levelAfter(100) == 0 && VM.isMethodQueuedForCompilation(FOO));
        Thread.sleep(150);
        VM.unlockCompilation();
        await(() -> !VM.isMethodQueuedForCompilation(FOO));
        expect(VM.isMethodCompiled(FOO), false);
        await(() -> levelAfter(100) > 0);
    }

    /** Needs -Xbatch, a cutoff of 3, and levelAfter excluded. */
    static void recompilationIsCutOff() {
        for (int invalidations = 0; invalidations <= 3; invalidations++) {
            expect(VM.isMethodCompilable(FOO, 4), true);
            expect(VM.enqueueMethodForCompilation(FOO, 4), true);
            expect(VM.deoptimizeMethod(FOO), 1);
        }
        expect(VM.isMethodCompilable(FOO, 4), false);
        expect(levelAfter(100_000), 1);
    }

    static int bits(int x) {
        return Integer.bitCount(x) + Integer.reverseBytes(x);
    }

    /** Needs -Xbatch. */
    static void compileBits() {
        expect(bits(7), 3 + (7 << 24));
        expect(VM.enqueueMethodForCompilation(method("bits"), 4), true);
        expect(bits(7), 3 + (7 << 24));
    }

    private static int levelAfter(int calls) {
        for (int i = 0; i < calls; i++) {
            trivial(foo(i));
        }
        return VM.getMethodCompilationLevel(FOO);
    }

    /** Needs -Xbatch, and levelAfter not inlined. Prints the levels as the calls go on. */
    static void climb() {
        VM.makeMethodNotCompilable(method("levelAfter"), -1, false);
        VM.makeMethodNotCompilable(method("levelAfter"), -1, true);
        System.out.print(levelAfter(25) + " " + levelAfter(50) + " " + levelAfter(20000) + " "
                + VM.getMethodCompilationLevel(method("trivial")) + " ");
    }

    /** Needs -Xbatch. */
    static void profilesAgainAfterATrap() {
        Method pruned = method("pruned");
        VM.testSetDontInlineMethod(pruned, true);
        while (VM.getMethodCompilationLevel(pruned) < 4) {
            pruned(1);
        }
        expect(pruned(0), 5);
        expect(VM.getMethodTrapCount(pruned, "unreached"), 1);
        int calls = 0;
        for (; VM.getMethodCompilationLevel(pruned) < 4; calls++) {
            pruned(1);
        }
        expect(calls > 1000, true);
        expect(pruned(0), 5);
        expect(VM.getMethodTrapCount(pruned), 1);
    }

    static int pruned(int x) {
        return x == 0 ? 5 : x;
    }

    private static final IntUnaryOperator[] STEPS = {
        x -> x + 1, x -> x ^ 5, x -> x * 3, x -> -x, x -> x >> 1, Math::abs, Integer::reverse};

    static int changing(int phase, int x) {
        if (phase % 2 == 1) {
            x += 7;
        }
        if (phase % 5 == 3) {
            x ^= 1;
        }
        switch (phase % 4) {
            case 1 -> x--;
            case 2 -> x <<= 1;
            default -> { }
        }
        try {
            return STEPS[phase % STEPS.length].applyAsInt(x) / (phase % 6 == 5 ? x & 63 : 1);
        } catch (ArithmeticException e) {
            return phase;
        }
    }

    /** Needs -Xbatch. */
    static void steadyState() {
        Method changing = method("changing");
        VM.testSetDontInlineMethod(changing, true);
        int halfway = 0;
        for (int phase = 0; phase < 60; phase++) {
            for (int i = 0; i < 40000; i++) {
                changing(phase, i);
            }
            if (phase == 30) {
                halfway = VM.getMethodDecompileCount(changing) + VM.getMethodTrapCount(changing);
            }
        }
        int invalidations = VM.getMethodDecompileCount(changing);
        expect(invalidations > 0 && invalidations <= 12, true);
        expect(invalidations + VM.getMethodTrapCount(changing), halfway);
        expect(VM.getMethodCompilationLevel(changing), 4);
    }

    /** Needs a small stack, and a low threshold for loops. */
    static void cyclesOfDeoptimization() {
        VM.testSetDontInlineMethod(method("isCallerDeoptimized"), true);
        long rounds = 0, sum = 0;
        for (int cycles = 0; cycles < 100_000; rounds++) {
            cycles += isCallerDeoptimized() ? 1 : 0;
            sum += rounds;
        }
        expect(sum, rounds * (rounds - 1) / 2);
        expect(VM.isMethodCompiled(method("cyclesOfDeoptimization"), true), true);
    }

    private static boolean isCallerDeoptimized() {
        VM.deoptimizeFrames(false);
        return VM.isFrameDeoptimized(2);
    }

    /** Needs -Xbatch. */
    static void loopsReachLevelFour() {
        Method self = method("loopsReachLevelFour");
        String levels = "0";
        for (int level = 0; level < 4;) {
            int now = VM.getMethodCompilationLevel(self, true);
            levels += now == level ? "" : now;
            level = now;
        }
        expect(levels, "034");
        expect(VM.getMethodEntryBci(self) > 0 && VM.isMethodCompiled(self), true);
    }

    /** Needs -Xbatch. Only the entry and the heads of the two loops can be compiled. */
    static void anyEntryCanBeAskedFor() {
        int compiled = 0;
        for (int bci = -2; bci < 200; bci++) {
            compiled += VM.enqueueMethodForCompilation(method("steadyState"), 4, bci) ? 1 : 0;
        }
        expect(compiled, 3);
    }

    /** Needs -Xbatch and -XX:CompileCommand=MaxNodeLimit,Control::foo,9. */
    static void otherNatives() throws Exception {
        expect(sun.hotspot.WhiteBox.getWhiteBox().getHeapOopSize(), 4);
        expect(VM.getObjectSize(new long[3]), 40L);
        expect(VM.matchesMethod(FOO, "*::f*(I") + " " + VM.matchesMethod(FOO, "foo") + " "
                        + VM.matchesInline(FOO, "+*::foo") + " " + VM.matchesInline(FOO, "-*::*"),
                "1 -1 2 1");
        expect(VM.getMethodOption(FOO, "MaxNodeLimit"), 9L);
        expect(VM.getMethodBooleanOption(FOO, "MaxNodeLimit"), null);
        VM.setIntxVMFlag("StressSeed", 1L << 40);
        expect(VM.getVMFlag("StressSeed"), 1L << 40);
        expect(VM.getVMFlag("WhiteBoxAPI") + " " + VM.getVMFlag("Absent"), "true null");
        expect(VM.isIntrinsicAvailable(Math.class.getMethod("sqrt", double.class), 4), true);
        expect(VM.isIntrinsicAvailable(FOO, 4), false);
        expect(VM.isMethodCompilable(Object.class.getConstructor()), false);
        expect(VM.enqueueMethodForCompilation(Object.class.getMethod("hashCode"), 4), false);
        expect(VM.enqueueMethodForCompilation(FOO, 5) || VM.enqueueMethodForCompilation(FOO, 4, 2),
                false);
        expect(VM.enqueueInitializerForCompilation(Control.class, 4), true);

        VM.makeMethodNotCompilable(FOO, 4);
        expect(VM.enqueueMethodForCompilation(FOO, 4) || VM.isMethodCompilable(FOO, 4), false);
        expect(VM.getNMethod(FOO, false), null);
        expect(VM.enqueueMethodForCompilation(FOO, 3) && VM.getMethodData(FOO) != 0, true);
        expect(VM.getNMethod(FOO, false)[1], 3);
        VM.clearMethodState(FOO);
        expect(VM.isMethodCompilable(FOO, 4), true);
        VM.deoptimizeAll();
        VM.forceNMethodSweep();
        VM.youngGC();
        VM.fullGC();
        expect(VM.isMethodCompiled(FOO) + " " + foo(2), "false 6");
        try {
            VM.isMethodCompiled(null);
            throw new AssertionError("null was accepted");
        } catch (NullPointerException expected) {
            expect(VM.addCompilerDirective("{}"), 0);
        }
    }
}
