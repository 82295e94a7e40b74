import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.function.IntUnaryOperator;
import winnow.Markers;

/** Inlining, and the markers. */
public final class Inlining {
    abstract static class Shape { abstract int sides(); }
    static final class Square extends Shape { int sides() { return 4; } }
    static final class Triangle extends Shape { int sides() { return 3; } }
    abstract static class Base { abstract int get(); }
    static final class Only extends Base { int get() { return 1; } }

    private static final MethodHandle INCREMENT = findIncrement();
    private static MethodHandle someHandle = INCREMENT;
    private static Shape[] shapes = {new Square(), new Triangle()};
    private static Base base = new Only();
    private static int cell;

    public static void main(String[] names) throws ReflectiveOperationException {
        Harness harness = new Graphs().check(Inlining.class, names);
        String failure = Graphs.rejection(Harness.method(Inlining.class, "survivor"), null, "optimize");
        harness.require(failure.matches("the marker at Inlining.java:\\d+ was not optimized away"), failure);
        Method leaves = Harness.method(Inlining.class, "whereItRuns");
        harness.requireEqual("false false", whereItRuns(), "interpreted");
        for (int level = 1; level <= 4; level++) {
            Harness.VM.enqueueMethodForCompilation(leaves, level);
            harness.requireEqual("true false", whereItRuns(), "level " + level);
        }
        harness.requireEqual(false, impostorIsHonoured(), "another loader's Markers");
        harness.finish();
    }

    private static String whereItRuns() {
        boolean before = Markers.isCompiled();
        Markers.deoptimize();
        return before + " " + Markers.isCompiled();
    }

    private static boolean impostorIsHonoured() throws ReflectiveOperationException {
        Class<?> copy = new ClassLoader(null) {
            Class<?> define() {
                try (var input = ClassLoader.getSystemResourceAsStream("winnow/Markers.class")) {
                    byte[] bytes = input.readAllBytes();
                    return defineClass(null, bytes, 0, bytes.length);
                } catch (IOException e) {
                    throw new AssertionError(e);
                }
            }
        }.define();
        return Harness.VM.isIntrinsicAvailable(copy.getMethod("isCompiled"), 4);
    }

    private static MethodHandle findIncrement() {
        try {
            return MethodHandles.lookup().unreflect(Inlining.class.getDeclaredMethod("increment", int.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    private static int increment(int x) { return x + 1; }
    private static int apply(IntUnaryOperator function, int x) { return function.applyAsInt(x); }
    private static int factorial(int n) { return n <= 1 ? 1 : n * factorial(n - 1); }
    private static int forbidden(int x) { Markers.neverInline(); return x; }
    private static int plain(int x) { return x * x * x + x * x + x / 3 + x; }
    private static int forced(int x) { Markers.alwaysInline(); return x * x * x + x * x + x / 3 + x; }
    private static void survivor(int x) { if (x > 0) Markers.mustBeOptimizedAway(); }

    @Expect(sameAs = "increment")
    static int smallMethodIsInlined(int x) { return increment(x); }

    @Expect(sameAs = "increment")
    static int lambdaIsInlined(int x) { return apply(y -> x + y, 1); }

    @Expect(sameAs = "increment")
    static int constantHandleIsInlined(int x) throws Throwable { return (int) INCREMENT.invokeExact(x); }

    @Expect("some call")
    static int unknownHandleIsCalled(int x) throws Throwable { return (int) someHandle.invokeExact(x); }

    @Expect("0 call")
    static int onlyTargetIsInlined() { return base.get(); }

    @Expect("1 call Inlining$Shape::sides")
    static int twoTargetsAreDispatched(int x) { return shapes[x & 1].sides(); }

    @Expect("1 call Inlining::factorial")
    static int recursionEnds(byte n) { return factorial(n); }

    @Expect("1 call")
    static int markerForbidsInlining(int x) { return forbidden(x); }

    @Expect("1 call")
    static int coldCallIsNotInlined(int x) { return Markers.probability(0, x == 7) ? plain(x) : 0; }

    @Expect("0 call")
    static int markerForcesInlining(int x) { return Markers.probability(0, x == 7) ? forced(x) : 0; }

    @Expect(after = "", value = "1 probability=0.75")
    static int loopRepeatsAsMarked(byte count) {
        int i = 0;
        while (Markers.iterations(3, i < count)) i++;
        return i;
    }

    @Expect(after = "", value = "1 call_runtime")
    @Expect("0 call_runtime")
    static void doomedCodeIsOptimizedAway(int x) {
        cell = x;
        if (cell != x) Markers.mustBeOptimizedAway();
    }

    @Expect({"1 multiply", "1 new_array"})
    static void blackHoleKeepsValuesAndObjects(int x) {
        Markers.blackhole(x * x);
        Markers.blackhole(new int[1]);
    }
}
