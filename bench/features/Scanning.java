package features;

import harness.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Small loops whose own tests are most of the work: searches, classes of characters, and lists. */
public final class Scanning implements Workload {
    private final List<Integer> amounts = new ArrayList<>();
    private int[] keys;
    private String text;

    @Override
    public void setUp() {
        Random random = new Random(32);
        keys = random.ints(4000).toArray();
        for (int key : keys) amounts.add(key & 1023);
        StringBuilder characters = new StringBuilder();
        for (int i = 0; i < 300_000; i++) characters.append((char) (' ' + random.nextInt(95)));
        text = characters.toString();
    }

    private static int indexOf(int[] keys, int key) {
        for (int i = 0; i < keys.length; i++) {
            if (keys[i] == key) return i;
        }
        return -1;
    }

    private int sumOfDigits() {
        int sum = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= '0' && c <= '9') sum += c - '0';
        }
        return sum;
    }

    @Override
    public long run() {
        long checksum = sumOfDigits();
        for (int key : keys) checksum += indexOf(keys, key);
        for (int round = 0; round < 200; round++) {
            for (int amount : amounts) checksum += amount ^ round;
        }
        return checksum;
    }
}
