// flags: -Xss512k
/** Exceptions, stack overflow among them, pass through compiled frames of every kind. */
public class Unwinding {
    static final Object LOCK = new Object();
    static int cleanups, depth;

    static int plain(int levels, boolean fails) {
        if (levels > 0) return plain(levels - 1, fails) + 1;
        if (fails) throw new IllegalStateException("bottom");
        return 0;
    }

    static synchronized int locked(boolean fails) {
        synchronized (LOCK) {
            return plain(3, fails);
        }
    }

    static int cleaning(boolean fails) {
        try {
            return locked(fails);
        } catch (ArithmeticException unrelated) {
            return -1;
        } finally {
            cleanups++;
        }
    }

    static double catching(boolean fails, long a, double b, Object c) {
        try {
            return cleaning(fails);
        } catch (IllegalStateException e) {
            return a * b + c.hashCode();
        }
    }

    static int fromNative(int[] array, int count) {
        try {
            System.arraycopy(array, 0, array, 1, count);
            return 0;
        } catch (IndexOutOfBoundsException e) {
            return 1;
        }
    }

    static long spilled(int a, long b, int c, Object d, int e, int f, Object g, double h, int i) {
        depth++;
        return a == 0 ? i : spilled(a - 1, b + 1, c, g, e, f, d, h * 2, i) + b + d.hashCode();
    }

    static int recurseLocked(int levels) {
        synchronized (LOCK) {
            return levels == 0 ? 0 : recurseLocked(levels - 1) + 1;
        }
    }

    static void overflow(String name, Runnable recursion) {
        int caught = 0;
        for (int i = 0; i < 20; i++) {
            try {
                recursion.run();
            } catch (StackOverflowError e) {
                caught++;
            }
        }
        System.out.println(name + " overflowed " + caught + " times, lock held: " + Thread.holdsLock(LOCK));
    }

    public static void main(String[] args) {
        double total = 0;
        for (int i = 0; i < 20_000; i++) total += catching(false, i, 0.5, "a");
        for (int i = 0; i < 30_000; i++) total += catching(i % 3 == 0, i, 0.5, "a");
        System.out.println(total + " " + cleanups + " " + Thread.holdsLock(LOCK) + " " + Thread.holdsLock(Unwinding.class));
        try {
            cleaning(true);
        } catch (IllegalStateException e) {
            e.printStackTrace(System.out);
        }

        int failures = 0;
        int[] array = new int[4];
        for (int i = 0; i < 40_000; i++) failures += fromNative(array, i < 20_000 ? 2 : i % 5);
        System.out.println(failures + " copies failed");

        for (int i = 0; i < 5_000; i++) {
            spilled(5, 1, 2, "d", 3, 4, "g", 1, 5);
            recurseLocked(5);
        }
        overflow("plain", () -> plain(Integer.MAX_VALUE, false));
        overflow("spilled", () -> spilled(-1, 1, 2, "d", 3, 4, "g", 1, 5));
        overflow("locked", () -> recurseLocked(-1));
    }
}
