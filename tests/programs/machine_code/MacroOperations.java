// flags: -Xbatch
import java.io.Serializable;
import java.util.*;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** Operations that compile to several instructions and a slow path, on both of their paths. */
public class MacroOperations {
    static class L1 {}
    static class L2 extends L1 {}
    static class L3 extends L2 {}
    static class L4 extends L3 {}
    static class L5 extends L4 {}
    static class L6 extends L5 {}
    static class L7 extends L6 {}
    static class L8 extends L7 {}
    static class L9 extends L8 implements Serializable {}

    static class Wide {
        long a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z;
        long aa, bb, cc, dd, ee, ff, gg, hh;
        int last;
    }

    static final Object[] SAMPLES = {
        null, "text", new L3(), new L8(), new L9(), new L9[0], new int[0], new String[0][0],
        new ArrayList<>(List.of(1)), new LinkedList<>(), new TreeSet<>(), new ArrayDeque<>(), new Vector<>()
    };
    static final Class<?>[] CLASSES = {
        Object.class, L2.class, L8.class, Serializable.class, Deque.class, Object[].class, L8[].class,
        Comparable[][].class, RandomAccess.class
    };
    static Object kept;

    static int typeTests(Object x) {
        return (x instanceof L2 ? 1 : 0) + (x instanceof L8 ? 2 : 0) + (x instanceof String ? 4 : 0)
                + (x instanceof Serializable ? 8 : 0) + (x instanceof Deque ? 16 : 0)
                + (x instanceof L1[] ? 32 : 0) + (x instanceof Comparable[][] ? 64 : 0)
                + (x instanceof Collection<?> c ? 128 * c.size() + (c.isEmpty() ? 256 : 0) : 0);
    }

    static int storeCheck(Object[] array, Object value) {
        try {
            array[0] = value;
            return 1;
        } catch (ArrayStoreException e) {
            return 0;
        }
    }

    /** Leaves the memory dirty for the next allocation. */
    static long allocate(int length) {
        byte[] bytes = new byte[length];
        long[] longs = new long[length];
        Wide wide = new Wide();
        long sum = wide.a + wide.q + wide.hh + wide.last + bytes.length + longs.length;
        for (int i = 0; i < length; i++) sum += bytes[i] + longs[i];
        Arrays.fill(bytes, (byte) -1);
        Arrays.fill(longs, -1);
        wide.a = wide.q = wide.hh = wide.last = -1;
        kept = length % 2 == 0 ? wide : bytes;
        return sum;
    }

    static int lockDeeply(Object[] locks, int depth) {
        synchronized (locks[depth / 2]) {
            return (Thread.holdsLock(locks[depth / 2]) ? 1 : 0) + (depth == 0 ? 0 : lockDeeply(locks, depth - 1));
        }
    }

    static int choose(int key) {
        return switch (key) {
            case Integer.MIN_VALUE -> 1;
            case -3, -2, -1 -> 2;
            case 0 -> 3;
            case 1 -> 4;
            case 3 -> 5;
            case 4, 5 -> 6;
            case 7 -> 7;
            case 1000 -> 8;
            case Integer.MAX_VALUE -> 9;
            default -> 0;
        };
    }

    static double manyArguments(int a, long b, Object c, int d, int e, int f, String g, long h, double i,
            float j, double k, double l, double m, double n, double o, double p, float q, int depth) {
        if (depth == 0) return a + b + c.hashCode() + d + e + f + g.length() + h + i + j + k + l + m + n + o + p + q;
        return 1 + manyArguments(d, h, g, e, f, a, c.toString(), b, k, q, l, m, n, o, p, i, j, depth - 1) * a;
    }

    static int swapAtomically(AtomicReferenceArray<Object> cells, Object value) {
        Object old = cells.getAndSet(0, value);
        return (cells.compareAndSet(1, old, value) ? 1 : 0) + (cells.compareAndExchange(0, value, old) == value ? 2 : 0);
    }

    public static void main(String[] args) {
        Object[][] arrays = {new Object[1], new L2[1], new L8[1], new Serializable[1], new List<?>[1]};
        Object[] locks = new Object[12];
        Arrays.setAll(locks, i -> new Object());
        AtomicReferenceArray<Object> cells = new AtomicReferenceArray<>(2);
        long digest = 0;
        for (int round = 0; round < 30_000; round++) {
            Object sample = SAMPLES[round % SAMPLES.length];
            digest = digest * 31 + typeTests(sample) + storeCheck(arrays[round % 97 == 0 ? round % 5 : 0], sample);
            digest = digest * 31 + (CLASSES[round % CLASSES.length].isInstance(sample) ? 1 : 0);
            digest = digest * 31 + allocate(round % 500 == 0 ? 5000 : round % 40) + lockDeeply(locks, round % 24);
            digest = digest * 31 + choose(round % 14 - 4) + choose(round << 31) + choose(~(round << 31)) + choose(round);
            digest += (long) manyArguments(round, 2, "c", 3, 4, 5, "gg", 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, round % 4);
            digest += swapAtomically(cells, sample);
            if (round % 3000 == 0) System.out.println(digest);
        }
    }
}
