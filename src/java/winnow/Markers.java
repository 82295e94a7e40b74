package winnow;

/**
 * Lets test code steer the compiler. Interpreted, these are the plain methods below. The compiler
 * honours them only if the boot loader has loaded this class.
 */
public final class Markers {
    private Markers() {}

    /** As a method's first statement: it is inlined wherever it can be. */
    public static void alwaysInline() {}

    /** As a method's first statement: it is never inlined. */
    public static void neverInline() {}

    /**
     * As the whole condition of an {@code if}: it holds with this constant chance, whatever the
     * profile says, and neither way is pruned.
     */
    public static boolean probability(double chance, boolean condition) {
        return condition;
    }

    /** The same as the whole condition of a loop, which then runs about {@code count} times. */
    public static boolean iterations(double count, boolean condition) {
        return condition;
    }

    /** Compiled code leaves for the interpreter here. */
    public static void deoptimize() {}

    /** Whether the caller is running as compiled code. */
    public static boolean isCompiled() {
        return false;
    }

    /** A compilation at level 4 fails, naming this place, if it finds that it can be reached. */
    public static void mustBeOptimizedAway() {}

    /** The value must be computed. */
    public static void blackhole(long value) {}

    public static void blackhole(double value) {}

    /** The object must exist, and escapes. */
    public static void blackhole(Object value) {}
}
