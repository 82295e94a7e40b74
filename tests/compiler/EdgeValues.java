import static java.util.Map.entry;

import java.util.List;
import java.util.Map;

/** The values at which compiled code is most likely to be wrong. */
final class EdgeValues {
    static final Map<Class<?>, Object[]> BY_TYPE = Map.ofEntries(values(boolean.class, false, true),
            values(byte.class, (byte) 0, (byte) 1, (byte) -1, Byte.MIN_VALUE, Byte.MAX_VALUE),
            values(short.class, (short) 0, (short) 0x1280, (short) -1, Short.MIN_VALUE,
                    Short.MAX_VALUE),
            values(char.class, '\0', 'a', '\u00e9', '\u0100', '\u8000', Character.MAX_VALUE),
            values(int.class, 0, 1, -1, 2, 3, -2, 7, -7, 8, 31, 32, 33, 64, 255, 65536, 0x12345680,
                    -1 << 30, Integer.MIN_VALUE, Integer.MIN_VALUE + 1, Integer.MAX_VALUE),
            values(long.class, 0L, 1L, -1L, 2L, 3L, -7L, 10L, 63L, 64L, -8L, 1L << 31, -1L << 31,
                    0xffffffffL, 1L << 32, (1L << 53) + 1, 0x123456789abcdef0L, 1L << 62,
                    Long.MIN_VALUE, Long.MIN_VALUE + 1, Long.MAX_VALUE),
            values(float.class, 0f, -0f, 1f, -1f, 2f, 0.5f, -0.5f, 0.49999997f, 2.5f, -3.5f,
                    0x1p31f, -0x1p31f, 0x1p63f, 1e-20f, Float.MIN_VALUE, Float.MAX_VALUE, Float.NaN,
                    Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY),
            values(double.class, 0d, -0d, 1d, -1d, 2d, 0.5, -0.5, 0.49999999999999994, 2.5, -3.5,
                    0.1, 0x1p31, -0x1p31 - 1, 0x1p63, -0x1p63, Double.MIN_VALUE, Double.MAX_VALUE,
                    Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY),
            values(String.class, null, "", "a", "abc", "abd", "caf\u00e9", "\u0100b", "ab\u20ac",
                    "abc".repeat(11), "abc".repeat(11) + "d", "abc".repeat(11) + "\u20ac"),
            values(Object.class, null, "text", 7, 1000L, List.of(1), new int[] {1},
                    new String[] {"a"}, new Object[][] {{1}}, Thread.State.NEW),
            values(Class.class, null, Object.class, String.class, int.class, void.class, List.class,
                    Number.class, int[].class, Object[].class, Comparable[].class),
            values(boolean[].class, null, new boolean[0], new boolean[] {true, false, true}),
            values(byte[].class, null, new byte[0], new byte[] {1, -128, 127},
                    "the quick brown fox jumps over the lazy dog".getBytes(),
                    "the quick brown fox jumps over the lazy cat".getBytes()),
            values(short[].class, null, new short[0], new short[] {1, -32768, 32767}),
            values(char[].class, null, new char[0], new char[] {'a', '\uffff', '\u00e9'},
                    "the quick brown fox jumps over the lazy dog".toCharArray()),
            values(int[].class, null, new int[0], new int[] {1, -2, Integer.MIN_VALUE},
                    "the quick brown fox jumps over the lazy dog".chars().toArray()),
            values(long[].class, null, new long[0], new long[] {1, -2, Long.MIN_VALUE, 1L << 40}),
            values(float[].class, null, new float[0], new float[] {-0f, Float.NaN, 1.5f}),
            values(double[].class, null, new double[0], new double[] {-0d, Double.NaN, 1.5}),
            values(Object[].class, null, new Object[0], new Object[] {1, "a", null},
                    new String[] {"a", "b", "c"}, new Number[] {1, 2L, 3f},
                    new Comparable<?>[ 3 ]));

    private EdgeValues() {}

    private static Map.Entry<Class<?>, Object[]> values(Class<?> type, Object... samples) {
        return entry(type, samples);
    }
}
