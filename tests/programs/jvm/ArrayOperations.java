import java.util.Arrays;

/** Allocating, copying and cloning arrays, with every error and its message. */
public class ArrayOperations {
    static Object sink;

    static void attempt(Runnable action) {
        try {
            action.run();
            System.out.println("done");
        } catch (RuntimeException | OutOfMemoryError e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) {
        Object[] operands = {
            null, "text", new int[3], new byte[3], new Object[] {"a", 1, "c"},
            new String[] {"x", "y", "z"}, new Integer[] {null, 2, 3}, new int[3][1]
        };
        for (Object source : operands)
            for (Object target : operands) attempt(() -> System.arraycopy(source, 0, target, 0, 3));
        System.out.println(Arrays.deepToString(operands));

        int[] numbers = {-1, 0, 3, 4, Integer.MAX_VALUE};
        for (Object array : new Object[] {new long[3], new String[3]})
            for (int from : numbers)
                for (int to : numbers)
                    for (int count : numbers)
                        attempt(() -> System.arraycopy(array, from, array, to, count));

        for (int length : new int[] {-5, Integer.MAX_VALUE}) {
            attempt(() -> sink = new byte[length]);
            attempt(() -> sink = new Object[0][length]);
            attempt(() -> sink = new int[1][length][]);
        }

        String[][] original = {{"a"}, null, {}};
        String[][] copy = original.clone();
        System.out.println(Arrays.deepToString(copy) + (copy[0] == original[0]));
        System.out.println(Arrays.toString(new double[] {1.5, -0.0, 3}.clone()));
    }
}
