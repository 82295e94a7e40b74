// flags: -Xbatch -Xmx32m
import java.util.Arrays;

/** Loops whose branches decide which elements exist, or which array is written. */
public class ConditionalAccesses {
    static int matches;

    static void searchAsFarAsItGoes(int[] a, int end) {
        for (int i = 0; i < end; i++) {
            if (i < a.length && a[i] == -7654321) matches++;
        }
    }

    static void copyWhereChosen(int[] choices, int[] from, int[] to) {
        for (int i = 0; i < choices.length; i++) {
            if (choices[i] > 0) to[i] = from[i];
        }
    }

    static void fillEitherType(Object target, long[] source, boolean[] isWanted) {
        for (int i = 0; i < isWanted.length; i++) {
            long next = source[0] + 1;
            if (isWanted[i] && target instanceof int[] ints) ints[i] = i;
            if (isWanted[i] && target instanceof long[] longs) longs[i] = next;
        }
    }

    public static void main(String[] args) {
        boolean[] isWanted = new boolean[100];
        Arrays.fill(isWanted, 0, 50, true);
        int[] choices = new int[200], from = new int[200], to = new int[200];
        Arrays.setAll(choices, i -> i * i % 7 - 1);
        Arrays.setAll(from, i -> 3 * i);
        long[] source = new long[100];
        for (int round = 0; round < 20_000; round++) {
            searchAsFarAsItGoes(from, 400);
            copyWhereChosen(choices, from, to);
            fillEitherType(to, source, isWanted);
            fillEitherType(new long[100], source, isWanted);
        }
        searchAsFarAsItGoes(from, 50_000_000);
        copyWhereChosen(choices, from, to);
        fillEitherType(source, source, isWanted);
        System.out.println(matches + " " + Arrays.hashCode(to) + " " + source[5]);
    }
}
