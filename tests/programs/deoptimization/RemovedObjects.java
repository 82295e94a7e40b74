// flags: -Xmx32m
import java.util.Arrays;
import java.util.function.IntFunction;

/** Objects and locks that compiled code never made must appear when its frame is deoptimized. */
public class RemovedObjects {
    static class Everything {
        boolean z; byte b; char c; short s; int i; long j; float f; double d; Object other;

        @Override public String toString() { return z + " " + b + " " + (int) c + " " + s + " " + i + " " + j + " " + f + " " + d; }
    }

    static class Link { Link next; Object payload; }

    static Object fields(int rare, int x) {
        Everything e = new Everything();
        e.z = true; e.b = (byte) -x; e.c = (char) -x; e.s = (short) -x;
        e.i = x; e.j = (long) x << 40; e.f = x / 3f; e.d = x / 7.0;
        return rare == 0 ? null : e + " " + e.other;
    }

    static Object cycle(int rare, Object real) {
        Link first = new Link(), second = new Link();
        Object[] both = {first, second, null};
        first.next = second;
        second.next = first;
        first.payload = both;
        second.payload = real;
        if (rare == 0) return null;
        return (first.next.next == first) + " " + (((Object[]) first.payload)[1] == second) + " " + second.payload;
    }

    static Object arrays(int rare, int x) {
        byte[] bytes = {1, (byte) x, 0, -1};
        long[] longs = {x, Long.MIN_VALUE};
        double[] doubles = {0, x * 0.5};
        char[] none = {};
        return rare == 0 ? null : Arrays.toString(bytes) + Arrays.toString(longs) + Arrays.toString(doubles) + none.length;
    }

    static Object boxes(int rare, int x) {
        Integer small = x, large = x + 1000;
        Long wide = (long) -x, far = x + (1L << 32);
        Character letter = (char) x;
        if (rare == 0) return null;
        return (small == Integer.valueOf(x)) + " " + large + " " + (wide == Long.valueOf(-x)) + " " + far + " " + (letter == Character.valueOf((char) x));
    }

    static Object locks(int rare) {
        Object outer = new Object(), inner = new Object();
        String held = null;
        synchronized (outer) {
            synchronized (inner) {
                synchronized (outer) {
                    if (rare != 0) held = Thread.holdsLock(outer) + " " + Thread.holdsLock(inner);
                }
            }
        }
        return rare == 0 ? null : held + " " + Thread.holdsLock(outer) + " " + Thread.holdsLock(inner);
    }

    static Object[] ballast;

    static int withoutMemory(int rare, Object lock) {
        long[] first = new long[16], second = new long[16];
        first[3] = second[5] = rare;
        synchronized (lock) {
            if (rare != 0) ballast[1] = new Object[] {first, second, new long[1 << 20]};
        }
        return (int) (first[3] + second[5]);
    }

    static void fillHeap() {
        for (int length = 1 << 16; length >= 2; ) {
            try {
                Object[] more = new Object[length];
                more[0] = ballast;
                ballast = more;
            } catch (OutOfMemoryError e) {
                length /= 2;
            }
        }
    }

    static void checkWithoutMemory() {
        Object lock = new Object();
        for (int i = 0; i < 20_000; i++) withoutMemory(0, lock);
        boolean failed = false;
        fillHeap();
        try {
            withoutMemory(1, lock);
        } catch (OutOfMemoryError e) {
            failed = true;
        }
        ballast = null;
        System.out.println("no memory: " + failed + " " + Thread.holdsLock(lock));
    }

    static void check(String name, IntFunction<Object> test) {
        for (int i = 0; i < 20_000; i++) test.apply(0);
        System.out.println(name + ": " + test.apply(1));
    }

    public static void main(String[] args) {
        int x = 100 + args.length;
        check("fields", rare -> fields(rare, x));
        check("cycle", rare -> cycle(rare, "real" + x));
        check("arrays", rare -> arrays(rare, x));
        check("boxes", rare -> boxes(rare, x));
        check("locks", rare -> locks(rare));
        checkWithoutMemory();
    }
}
