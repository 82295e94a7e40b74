/** The bytecodes that compute, convert and compare. */
final class Arithmetic {
    public static void main(String[] names) {
        new Harness().withoutTraps("unreached").checkAll(Arithmetic.class, names).finish();
    }

    static int[] ints(int a, int b) {
        return new int[] {
                a + b, a - b, a * b, -a, a << b, a >> b, a >>> b, a & b, a | b, a ^ b, ~a};
    }

    static long[] longs(long a, long b) {
        return new long[] {
                a + b, a - b, a * b, -a, a << b, a >> b, a >>> b, a & b, a | b, a ^ b, ~a};
    }

    static float[] floats(float a, float b) {
        return new float[] {a + b, a - b, a * b, a / b, a % b, -a, b - a, a - a};
    }

    static double[] doubles(double a, double b) {
        return new double[] {a + b, a - b, a * b, a / b, a % b, -a, b - a, a - a};
    }

    static int[] intDivision(int a, int b) {
        return new int[] {a / b, a % b};
    }

    static long[] longDivision(long a, long b) {
        return new long[] {a % b, a / b};
    }

    static int[] intsWithConstants(int a) {
        return new int[] {a / 1, a / -1, a / 2, a / -2, a / 3, a / -3, a / 7, a / 10, a / 641,
                a / 65536, a / Integer.MIN_VALUE, a / Integer.MAX_VALUE, a % 1, a % -1, a % 2,
                a % -4, a % 7, a % -10, a % Integer.MIN_VALUE, a % Integer.MAX_VALUE, a * 0, a * -1,
                a * 3, a * 9, a * 31, a * -8, a * Integer.MIN_VALUE, a << 32, a >> 33, a >>> -1,
                a << 24 >> 24, a << 16 >>> 16, a >> 20 >> 20, a << 20 << 20, a >>> 20 >>> 20,
                a << 7 | a >>> 25, a & 255, a & 0xffff, a | -1, a ^ a, a - a, 5 - a,
                a + 1 + Integer.MAX_VALUE, a - Integer.MIN_VALUE, a * 4 + 7, (a & 15) / 4,
                (a >>> 1) % 8, (a >>> 1) / 7, (a | 1) / (a | 1)};
    }

    static long[] longsWithConstants(long a) {
        return new long[] {a / 1, a / -1, a / 2, a / -2, a / 3, a / -3, a / 7, a / 10,
                a / 1000000007, a / (1L << 32), a / Long.MIN_VALUE, a / Long.MAX_VALUE, a % 1,
                a % -1, a % 2, a % -4, a % 7, a % -10, a % (1L << 40), a % Long.MIN_VALUE,
                a % Long.MAX_VALUE, a * 0, a * -1, a * 5, a * (1L << 31), a * 0x9e3779b97f4a7c15L,
                a << 64, a >> 65, a >>> -1, a << 32 >> 32, a << 32 >>> 32, a >> 40 >> 40,
                a << 40 << 40, a << 7 | a >>> 57, a & 0xffffffffL, a & 0x80000000L, a | 1L << 31,
                a + (1L << 31), a - (-1L << 31), a - Long.MIN_VALUE, (a >>> 1) % 8, (a >>> 1) / 7};
    }

    static double[] floatingWithConstants(double a, float b) {
        return new double[] {a + 0, a + -0d, a - 0, 0 - a, a * 0, a * 1, a * 2, a * -1, a / 1,
                a / 4, a / 3, a / 0, a % 1, b + 0, b - 0, 0 - b, b * 0, b * 2, b / 4, b / 3, b % 2};
    }

    static Object[] fromInt(int a) {
        return new Object[] {(byte) a, (short) a, (int) (char) a, (long) a, (float) a, (double) a,
            (long) (a + 1), a & 0xffffffffL, (int) (char) (byte) a, (int) (float) a};
    }

    static Object[] fromLong(long a) {
        return new Object[] {
                (int) a, (float) a, (double) a, (long) (int) a, (int) (a >>> 32), (byte) a};
    }

    static Object[] fromFloat(float a) {
        return new Object[] {(int) a, (long) a, (double) a, (byte) a, (int) (char) a};
    }

    static Object[] fromDouble(double a) {
        return new Object[] {(int) a, (long) a, (float) a, (short) a, (double) (float) a};
    }

    static int smallParameters(byte a, short b, char c, boolean d) {
        return d ? a + b + c : a >>> 1 ^ b >>> 2 ^ c >> 3;
    }

    static boolean[] compareInts(int a, int b) {
        return new boolean[] {a == b, a != b, a < b, a <= b, a > b, a >= b, a == 0, a != 0, a < 0,
            a <= 0, a > 0, a >= 0, a - b < 0, a + 1 > a, (a & b) == 0, a >= 0 && a < b,
            a + Integer.MIN_VALUE < b + Integer.MIN_VALUE};
    }

    static boolean[] compareLongs(long a, long b) {
        return new boolean[] {a == b, a != b, a < b, a <= b, a > b, a >= b, a < 0, a + 1 > a,
            a < 1L << 31, (a & b) != 0, (int) a < b};
    }

    static boolean[] compareFloats(float a, float b) {
        return new boolean[] {
                a == b, a != b, a<b, a <= b, a> b, a >= b, !(a < b), !(a >= b), a == a};
    }

    static boolean[] compareDoubles(double a, double b) {
        return new boolean[] {
                a == b, a != b, a<b, a <= b, a> b, a >= b, !(a <= b), !(a > b), a != a};
    }

    static double[] choose(double a, double b) {
        return new double[] {a < b ? a : b, a >= b ? a : b, a == b ? 1 : 2, a < 0 ? -a : a};
    }

    static int increments(int a) {
        a++;
        a -= 128;
        a += 1000;
        return a-- - --a;
    }

    static double[] constants() {
        long zero = 0, one = 1, big = 1L << 40;
        float none = 0, single = 1, two = 2, other = 2.5f;
        int[] ints = {-1, 0, 1, 2, 3, 4, 5, -128, 32767, 1 << 20};
        return new double[] {
                zero, one, big, none, single, two, other, 0d, 1d, -0d, ints[7], ints[9]};
    }

    /** More arguments and live values than there are registers. */
    static double crowded(int a, long b, double c, float d) {
        return spread(a, b, c, d, a + 1, b + 1, c + 1, d + 1, a * 3, b * 3, c * 3, d * 3, a ^ 5,
                b ^ 5, c - 5, d - 5, a >> 1, b >> 1, c / 2, d / 2);
    }

    static long rotatingValues(long a, int b) {
        long c = a + 1, d = a + 2, e = a + 3, f = b, g = b * 3, h = ~a, i = a ^ b, j = 1, k = 2,
             l = 3, m = 4, n = 5, o = 6, p = 7, q = 8;
        for (int round = 0; round < (b & 7); round++) {
            long first = c;
            c = d;
            d = e;
            e = f;
            f = g;
            g = h;
            h = i;
            i = j;
            j = k;
            k = l;
            l = m;
            m = n;
            n = o;
            o = p;
            p = q / (a | 1);
            q = first << b;
        }
        return c + d * 3 + e * 5 + f * 7 + g * 11 + h * 13 + i * 17 + j * 19 + k * 23 + l * 29
                + m * 31 + n * 37 + o * 41 + p * 43 + q * 47;
    }

    private static double spread(int a, long b, double c, float d, int e, long f, double g, float h,
            int i, long j, double k, float l, int m, long n, double o, float p, int q, long r,
            double s, float t) {
        return a - b + c - d + e * 2 - f * 3 + g * 4 - h * 5 + i * 6 - j * 7 + k * 8 - l * 9
                + m * 10 - n * 11 + o * 12 - p * 13 + q * 14 - r * 15 + s * 16 - t * 17;
    }
}
