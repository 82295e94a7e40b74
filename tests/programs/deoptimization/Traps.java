import java.util.function.IntFunction;

/** Each method is hot on harmless input, and then meets what its compiled code left out. */
public class Traps {
    interface Shape { int sides(); }
    static class Square implements Shape { public int sides() { return 4; } }
    static class Triangle implements Shape { public int sides() { return 3; } }
    static class Circle implements Shape { public int sides() { return 0; } }
    static class Late { static int value = 42; }
    static class Cell { int value = 7; }

    static final Shape[] SHAPES = {new Square(), new Triangle(), new Circle()};
    static final int[] NUMBERS = {1, 2, 3};
    static final Cell CELL = new Cell();

    /** More values than registers, of every type, live across the trap. */
    static String unreached(int rare, long a, double b, float c, int d, long e, Object f, double g, char h) {
        long product = a * e + Long.MIN_VALUE;
        double sum = b + c * g;
        float negativeZero = -0f;
        int difference = d - h;
        return rare == 0 ? null : product + " " + sum + " " + negativeZero + " " + difference + f + a + b + c + d + e + g + h;
    }

    static long inner(int rare, long x) { return rare == 0 ? x : x * 3 + rare; }
    static double middle(int rare, double x) { return x + inner(rare, (long) x) * 0.5; }
    static double inlined(int rare, int x) { return (1L << 40) + x * middle(rare, x + 0.25); }

    static int receiver(Shape shape) { return 10 + shape.sides(); }
    static int field(Cell cell, int x) { return x + cell.value; }
    static int element(int[] array, int index) { return array[index] + index; }
    static int cast(Object object) { return ((Cell) object).value; }
    static int store(Object[] array, Object value) { array[0] = value; return array.length; }
    static int divide(int x, int y) { return x / y + x % y; }
    static int allocate(int length) { return new byte[length].length; }
    static int unresolved(int rare) { return rare == 0 ? 1 : Late.value; }

    static int sum(int[] array, int count) {
        int total = 0;
        try {
            for (int i = 0; i < count; i++) total += array[i];
        } catch (ArrayIndexOutOfBoundsException e) {
            total = -total;
        }
        return total;
    }

    static void check(String name, IntFunction<Object> test) {
        for (int i = 0; i < 20_000; i++) test.apply(0);
        // Often enough to pass the tolerance, and to be compiled again.
        String previous = null;
        for (int i = 0; i < 30; i++) {
            String outcome;
            try {
                outcome = String.valueOf(test.apply(1));
            } catch (RuntimeException e) {
                outcome = e.getClass().getName();
            }
            if (!outcome.equals(previous)) System.out.println(name + ": " + outcome);
            previous = outcome;
            for (int k = 0; k < 500; k++) test.apply(0);
        }
    }

    public static void main(String[] args) {
        check("unreached", rare -> unreached(rare, 1L << 33, 2.5, -1.5f, -9, 77, "text", 1e100, 'x'));
        check("inlined", rare -> inlined(rare, 12));
        check("receiver", rare -> receiver(SHAPES[rare * 2]));
        check("null", rare -> field(rare == 0 ? CELL : null, 5));
        check("index", rare -> element(NUMBERS, rare * 3));
        check("cast", rare -> cast(rare == 0 ? CELL : "text"));
        check("store", rare -> store(new Cell[2], rare == 0 ? CELL : "text"));
        check("division", rare -> divide(17, 5 - rare * 5));
        check("length", rare -> allocate(3 - rare * 4));
        check("unresolved", rare -> unresolved(rare));
        check("loop", rare -> sum(NUMBERS, 3 + rare));
    }
}
