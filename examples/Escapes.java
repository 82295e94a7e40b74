/**
 * Three allocations with three fates. To see the compiler's reasons:
 *
 *   EV='Escapes::*' winnow -Xbatch -cp CLASSES Escapes
 */
public class Escapes {
    record Point(int x, int y) {}

    static Point latest;

    /** The point is removed: only its two numbers are needed. */
    static int area(int width, int height) {
        Point corner = new Point(width, height);
        return corner.x() * corner.y();
    }

    /** An array of unknown length needs memory, but dies here: it goes to the thread-local heap. */
    static int fibonacci(int n) {
        int[] table = new int[n + 2];
        table[1] = 1;
        for (int i = 2; i <= n; i++) table[i] = table[i - 1] + table[i - 2];
        return table[n];
    }

    /** Any thread can read a static field, so this point escapes and stays on the heap. */
    static void remember(int x, int y) {
        latest = new Point(x, y);
    }

    public static void main(String[] arguments) {
        long sum = 0;
        for (int i = 0; i < 50_000; i++) {
            sum += area(i, 3) + fibonacci(i % 20);
            remember(i, i);
        }
        System.out.println(sum);
    }
}
