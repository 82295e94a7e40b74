package features;

import harness.Workload;
import java.util.Random;

/**
 * Textbook loops over tables, written with no care for the compiler: rows and factors are looked up
 * again in each iteration, and sums accumulate in memory.
 */
public final class Tables implements Workload {
    private static final int SIZE = 150;
    private static final int CAPACITY = 10_000;

    private final double[][] left = new double[SIZE][SIZE], right = new double[SIZE][SIZE];
    private final int[] weights = new int[SIZE], values = new int[SIZE];
    private String first, second;

    @Override
    public void setUp() {
        Random random = new Random(31);
        for (int i = 0; i < SIZE; i++) {
            left[i] = random.doubles(SIZE).toArray();
            right[i] = random.doubles(SIZE).toArray();
            weights[i] = 1 + random.nextInt(300);
            values[i] = random.nextInt(1000);
        }
        first = new java.math.BigInteger(5000, random).toString(26);
        second = new java.math.BigInteger(5000, random).toString(26);
    }

    private static double[][] multiply(double[][] a, double[][] b) {
        int n = a.length;
        double[][] c = new double[n][n];
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                for (int k = 0; k < n; k++) c[i][j] += a[i][k] * b[k][j];
            }
        }
        return c;
    }

    private int knapsack() {
        int[] best = new int[CAPACITY + 1];
        for (int i = 0; i < weights.length; i++) {
            for (int room = CAPACITY; room >= weights[i]; room--) {
                best[room] = Math.max(best[room], best[room - weights[i]] + values[i]);
            }
        }
        return best[CAPACITY];
    }

    private static int commonSubsequence(String a, String b) {
        int[][] longest = new int[a.length() + 1][b.length() + 1];
        for (int i = 1; i <= a.length(); i++) {
            for (int j = 1; j <= b.length(); j++) {
                if (a.charAt(i - 1) == b.charAt(j - 1)) longest[i][j] = longest[i - 1][j - 1] + 1;
                else longest[i][j] = Math.max(longest[i - 1][j], longest[i][j - 1]);
            }
        }
        return longest[a.length()][b.length()];
    }

    @Override
    public long run() {
        long checksum = Double.doubleToLongBits(multiply(left, right)[7][9]);
        return (checksum * 31 + knapsack()) * 31 + commonSubsequence(first, second);
    }
}
