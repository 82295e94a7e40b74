// flags: -Xbatch

/** An object that only a caller's state needs, while its callee may leave the loop. */
public class IdleArguments {
    record Point(int x) {}

    static int evens;
    static volatile int odds;

    static void refuse(int value) {
        throw new IllegalStateException("refused " + value);
    }

    static int quotient(int[] a, int i) {
        if (a[i] == 77) refuse(a[i]);
        if ((a[i] & 1) == 0) evens++;
        else odds++;
        return 1000 / (a[i] + 1);
    }

    static int second(Point unused, int value) {
        return value;
    }

    static int total(int[] a) {
        int sum = 0;
        for (int i = 0; i < a.length; i++) sum += second(new Point(i), quotient(a, i));
        return sum;
    }

    public static void main(String[] args) {
        int[] a = new int[40];
        java.util.Arrays.setAll(a, i -> i);
        long sum = 0;
        for (int round = 0; round < 30_000; round++) {
            a[30] = round % 3 == 0 ? 77 : round == 29_999 ? -1 : 5;
            try {
                sum += total(a);
            } catch (RuntimeException e) {
                sum += e.getMessage().length();
            }
        }
        System.out.println(sum + " " + evens + " " + odds);
    }
}
