package features;

import harness.Workload;

/** Parses numbers, some of them bad, and reads past the end of an array. */
public final class Exceptions implements Workload {
    private final String[] texts = {"12", "345", "x6", "7890", "-1", "22", "101", "9"};
    private final int[] table = new int[7];

    @Override
    public long run() {
        long sum = 0;
        for (int i = 0; i < 200_000; i++) {
            try {
                sum += Integer.parseInt(texts[i % texts.length]);
            } catch (NumberFormatException e) {
                sum++;
            }
            try {
                sum += table[i % 8];
            } catch (ArrayIndexOutOfBoundsException e) {
                sum += 2;
            }
        }
        return sum;
    }
}
