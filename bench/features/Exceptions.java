package features;

import harness.Parts;

/** Throwing, catching and looking at the stack. */
public final class Exceptions extends Parts {
    private static final RuntimeException SHARED = new RuntimeException();
    private static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
    private final Object[] objects = {"a", null, 1, "b"};
    private final int[] table = new int[3];
    private int cleanups;

    private static final class Signal extends RuntimeException {
        Signal() { super(null, null, false, false); }
    }

    private static long below(int depth, Operation operation, int i) throws Throwable {
        return depth == 0 ? operation.apply(i) : below(depth - 1, operation, i) + 1;
    }

    private long cleaningUp(int depth) {
        try {
            if (depth == 0) throw SHARED;
            return cleaningUp(depth - 1) + 1;
        } finally {
            cleanups++;
        }
    }

    private void caught(String name, int depth, Operation operation) {
        part(name, i -> {
            try {
                return below(depth, operation, i);
            } catch (RuntimeException e) {
                return -1;
            }
        });
    }

    @Override
    public void setUp() {
        part("null", i -> { try { return objects[i & 1].hashCode(); } catch (NullPointerException e) { return -1; } });
        part("index", i -> { try { return table[i & 3]; } catch (IndexOutOfBoundsException e) { return -1; } });
        part("cast", i -> { try { return ((String) objects[i & 2]).length(); } catch (ClassCastException e) { return -1; } });
        part("division", i -> { try { return 100 / (i & 1); } catch (ArithmeticException e) { return -1; } });
        caught("null-in-callee", 2, i -> objects[i & 1].hashCode());
        caught("parse", 0, i -> Integer.parseInt(i % 2 == 0 ? "12" : "x6"));
        caught("shared-2", 2, i -> { throw SHARED; });
        caught("shared-30", 30, i -> { throw SHARED; });
        caught("traceless-8", 8, i -> { throw new Signal(); });
        caught("traced-8", 8, i -> { throw new IllegalStateException(); });
        caught("finally-8", 0, i -> cleaningUp(8));
        caught("trace-100", 100, i -> new Throwable() == SHARED ? 0 : 1);
        caught("trace-elements", 20, i -> Integer.signum(new Throwable().getStackTrace().length));
        caught("walk", 20, i -> WALKER.walk(frames -> frames.limit(15).mapToInt(f -> f.getMethodName().length()).sum()));
        caught("caller-class", 20, i -> WALKER.getCallerClass().getName().length());
    }
}
