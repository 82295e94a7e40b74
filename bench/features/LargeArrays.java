package features;

import harness.Workload;
import java.util.Arrays;
import java.util.Random;

/** Fills, copies, sorts and compares large arrays, and multiplies matrices. */
public final class LargeArrays implements Workload {
    private static final int SIDE = 200;
    private final int[] numbers = new Random(1).ints(200_000).toArray();

    @Override
    public long run() {
        int[] sorted = numbers.clone();
        Arrays.sort(sorted);
        long sum = 0;
        for (int i = 0; i < 20; i++) {
            int[] copy = Arrays.copyOf(sorted, 1_000_000);
            Arrays.fill(copy, sorted.length, copy.length, i);
            sum += Arrays.hashCode(copy) + Arrays.mismatch(copy, sorted);
        }
        double[][] left = new double[SIDE][SIDE], product = new double[SIDE][SIDE];
        for (int i = 0; i < SIDE * SIDE; i++) left[i / SIDE][i % SIDE] = numbers[i] % 10;
        for (int i = 0; i < SIDE; i++) {
            for (int j = 0; j < SIDE; j++) {
                for (int k = 0; k < SIDE; k++) product[i][j] += left[i][k] * left[k][j];
            }
        }
        return sum + (long) product[7][11];
    }
}
