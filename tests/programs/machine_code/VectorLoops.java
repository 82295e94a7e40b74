// flags: -Xbatch
import java.util.Arrays;
import java.util.Random;

/** Loops that run in vectors: every length, overlapping arrays, and ranges that end too soon. */
public class VectorLoops {
    static final int SIZE = 400;
    static final float[] ODD_FLOATS = {Float.NaN, 3e9f, -3e9f, -0f, Float.POSITIVE_INFINITY, 0x1p31f};

    byte[] bytes = new byte[SIZE], otherBytes = new byte[SIZE];
    char[] chars = new char[SIZE];
    short[] shorts = new short[SIZE];
    int[] ints = new int[SIZE], otherInts = new int[SIZE];
    long[] longs = new long[SIZE];
    float[] floats = new float[SIZE];
    double[] doubles = new double[SIZE];
    long results;

    static void copy(int[] from, int source, int[] to, int target, int count) {
        for (int i = 0; i < count; i++) to[target + i] = from[source + i] + 1;
    }

    static void shiftUp(int[] from, int[] to, int start, int end) {
        for (int i = start; i < end; i++) to[i + 3] = from[i] ^ i;
    }

    static void smooth(int[] wave, int start, int end) {
        for (int i = start; i <= end; i++) wave[i] = (wave[i] + wave[i + 1]) >> 1;
    }

    static void mixBytes(byte[] a, byte[] b, int key, int end) {
        for (int i = 0; i < end; i++) a[i] = (byte) ((a[i] ^ b[i]) + key);
    }

    static void halveBytes(byte[] a, int end) {
        for (int i = 0; i < end; i++) a[i] = (byte) (a[i] >> 1);
    }

    static void scaleShorts(short[] a, char[] b, int end) {
        for (int i = 0; i < end; i++) a[i] = (short) (a[i] * 7 + (b[i] << 3));
    }

    static void inflate(byte[] from, char[] to, int end) {
        for (int i = 0; i < end; i++) to[i] = (char) (from[i] & 0xff);
    }

    static void saturate(float[] a, float gain, int end) {
        for (int i = 0; i < end; i++) a[i] = gain * a[i] * (1.5f - a[i] / 3);
    }

    static void quantise(float[] from, int[] to, int end) {
        for (int i = 0; i < end; i++) to[i] = (int) from[i];
    }

    static void widen(int[] a, float[] b, double[] to, int end) {
        for (int i = 0; i < end; i++) to[i] = Math.sqrt(a[i] & 0xffff) + b[i];
    }

    static void fillLongs(long[] a, long base, int end) {
        for (int i = 0; i < end; i++) a[i] = (base + i) << 5;
    }

    static int dot(int[] a, int[] b, int end) {
        int sum = 17;
        for (int i = 0; i < end; i++) sum += a[i] * b[i];
        return sum;
    }

    static long total(int[] a, int start, int end) {
        long sum = -1;
        for (int i = start; i < end; i++) sum += a[i];
        return sum;
    }

    static int hash(char[] a, int end) {
        int hash = 1;
        for (int i = 0; i < end; i++) hash = 31 * hash + a[i];
        return hash;
    }

    static int largest(short[] a, int end) {
        int largest = -5;
        for (int i = 0; i < end; i++) largest = Math.max(largest, a[i]);
        return largest;
    }

    static void clamp(int[] from, int[] to, int limit, int end) {
        for (int i = 0; i < end; i++) {
            int low = Math.max(from[i], -limit), kept = low >= 1000 ? 1000 : low;
            to[i] = (kept != 7 ? kept : i) + (from[i] < 0 ? 3 : 0);
        }
    }

    static void pick(float[] a, int[] from, int[] to, int end) {
        for (int i = 0; i < end; i++) to[i] = (a[i] < 5 ? 1 : 2) + (a[i] >= 0 ? 4 : 8) + (7 - from[i]);
    }

    static int countAbove(int[] a, int limit, int end) {
        int count = 0;
        for (int i = 0; i < end; i++) if (a[i] > limit) count++;
        return count;
    }

    static int countWithin(int[] a, int end) {
        int count = 0;
        for (int i = 0; i < end; i++) if (a[i] >= -900_000_000 && a[i] < 700_000_000) count++;
        return count;
    }

    static void signs(float[] a, double[] b, int end) {
        for (int i = 0; i < end; i++) b[i] = -Math.abs(b[i]) + -a[i];
    }

    static void narrow(int[] from, int[] to, int end) {
        for (int i = 0; i < end; i++) to[i] = (byte) from[i] * (char) from[i] + (short) -from[i];
    }

    static void prefixSums(int[] a, int end) {
        int sum = 0;
        for (int i = 0; i < end; i++) a[i] = sum += a[i];
    }

    static void knapsack(int[] best, int[] gains, int weight, int end) {
        for (int i = end - 1; i >= weight; i--) best[i] = Math.max(best[i], best[i - weight] + gains[3]) >> 1;
    }

    static void copyDown(int[] from, int[] to, int shift, int start, int end) {
        for (int i = end; i > start; i--) to[i + shift - start + 9] = from[i - 1] ^ i;
    }

    static long totalDown(int[] a, int start, int end) {
        long sum = 3;
        for (int i = end - 1; i >= start; i--) sum += a[i];
        return sum;
    }

    static int find(byte[] a, int wanted, int start, int end) {
        for (int i = start; i < end; i++) if (a[i] == wanted) return i;
        return -1;
    }

    static int findLast(float[] a, float least, int end) {
        int i = end - 1;
        while (i >= 0 && !(a[i] > least && a[i] < 3000)) i--;
        return i;
    }

    static int firstAbove(double[] a, long[] b, int end) {
        int i = 0;
        while (i < end && a[i] != 0.25 && b[i] != 77) i++;
        return i;
    }

    static int makeRoom(int[] a, int value, int end) {
        int i = end - 2;
        for (; i >= 0 && a[i] > value; i--) a[i + 1] = a[i];
        return i;
    }

    static void choose(int[] from, int[] to, int limit, int end) {
        for (int i = 1; i < end; i++) {
            if (from[i] >= limit) to[i] = from[i - 1];
            else from[i] += 12345;
        }
    }

    static void clip(double[] a, double limit, int end) {
        for (int i = 0; i < end; i++) if (a[i] > limit) a[i] = limit - a[i];
    }

    static int spread(int[] a, int end) {
        int least = 5, most = 6, sum = 7;
        for (int i = 0; i < end; i++) {
            least = Math.min(least, a[i]);
            most = Math.max(most, a[i]);
            sum += a[i];
        }
        return most - least ^ sum;
    }

    static double series(int[] a, int end) {
        double sum = 0.1;
        for (int i = 0; i < end; i++) sum += a[i] / (i * (i + 1) / 2 + 0.7);
        return sum;
    }

    static float floatSeries(int[] a, int end) {
        float sum = 0.1f;
        for (int i = 0; i < end; i++) sum = 7f / a[i] + sum;
        return sum;
    }

    static void squareLongs(long[] a, int end) {
        for (int i = 0; i < end; i++) a[i] = (a[i] * a[i] >> 3) + i * -31L;
    }

    static void either(int[] a, boolean negates, int end) {
        for (int i = 0; i < end; i++) a[i] = negates ? -a[i] * 3 ^ i : a[i] * a[i] + i;
    }

    void refill(Random random) {
        random.nextBytes(otherBytes);
        for (int i = 0; i < SIZE; i++) {
            otherInts[i] = random.nextInt();
            floats[i] = random.nextInt(9) == 0 ? ODD_FLOATS[i % ODD_FLOATS.length] : otherInts[i] / 1e6f;
        }
    }

    void run(int which, int start, int end, int shift) {
        switch (which) {
            case 0 -> copy(otherInts, start, ints, start + shift, end - start - Math.max(shift, 0));
            case 1 -> copy(ints, start, ints, start + shift, end - start - Math.max(shift, 0));
            case 2 -> shiftUp(shift > 0 ? ints : otherInts, ints, start, end - 3);
            case 3 -> smooth(ints, start, end - 2);
            case 4 -> mixBytes(bytes, otherBytes, shift, end);
            case 5 -> halveBytes(bytes, end);
            case 6 -> scaleShorts(shorts, chars, end);
            case 7 -> inflate(bytes, chars, end);
            case 8 -> saturate(floats, shift, end);
            case 9 -> quantise(floats, ints, end);
            case 10 -> widen(ints, floats, doubles, end);
            case 11 -> fillLongs(longs, results, end);
            case 12 -> results += dot(ints, otherInts, end);
            case 13 -> results += total(otherInts, start, end);
            case 14 -> results += hash(chars, end);
            case 15 -> results += largest(shorts, end);
            case 16 -> clamp(otherInts, ints, shift << 26, end);
            case 17 -> pick(floats, otherInts, ints, end);
            case 18 -> results += countAbove(otherInts, shift, end);
            case 19 -> signs(floats, doubles, end);
            case 20 -> narrow(otherInts, ints, end);
            case 21 -> knapsack(ints, otherInts, shift + 10, end);
            case 22 -> copyDown(shift % 2 == 0 ? ints : otherInts, ints, shift, start, end - 10);
            case 23 -> results += totalDown(otherInts, start, end);
            case 24 -> results += find(otherBytes, shift, start, end);
            case 25 -> results += findLast(floats, 2140 + shift, end);
            case 26 -> {
                longs[start * 17 & 255] = 77 + shift;
                results += firstAbove(doubles, longs, end);
            }
            case 27 -> results += makeRoom(otherInts, Integer.MIN_VALUE + (1 << 25), end);
            case 28 -> choose(otherInts, shift > 0 ? ints : otherInts, shift << 26, end);
            case 29 -> clip(doubles, shift, end);
            case 30 -> results += spread(otherInts, end);
            case 31 -> results += Double.doubleToLongBits(series(otherInts, end));
            case 32 -> results += Float.floatToIntBits(floatSeries(otherInts, end));
            case 33 -> squareLongs(longs, end);
            case 34 -> either(ints, shift > 0, end);
            case 35 -> results += countWithin(otherInts, end);
            default -> prefixSums(ints, end);
        }
    }

    long digest() {
        int[] parts = {
            Arrays.hashCode(bytes), Arrays.hashCode(chars), Arrays.hashCode(shorts), Arrays.hashCode(ints),
            Arrays.hashCode(longs), Arrays.hashCode(floats), Arrays.hashCode(doubles)
        };
        return results = results * 31 + Arrays.hashCode(parts);
    }

    public static void main(String[] args) {
        VectorLoops loops = new VectorLoops();
        Random random = new Random(1);
        for (int round = 0; round < 1500; round++) {
            // Only the last rounds leave the arrays, so that the code is first compiled without that.
            int excess = round < 1450 ? 0 : 12;
            loops.refill(random);
            for (int which = 0; which <= 36; which++) {
                try {
                    loops.run(which, 10 + random.nextInt(9) - excess, SIZE + excess - random.nextInt(round % 8 == 0 ? SIZE : 20),
                            random.nextInt(21) - 10);
                } catch (ArrayIndexOutOfBoundsException e) {
                    loops.results += which;
                }
                if (round % 16 == 0 || excess > 0) loops.digest();
            }
            if (round % 100 == 99) System.out.println(loops.digest());
        }
    }
}
