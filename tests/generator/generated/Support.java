package generated;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.LongBinaryOperator;

/** What every generated program extends: its global state, its classes and its helpers. */
public abstract class Support implements LongBinaryOperator {
    private static long hash;
    static int phase, counter, ticks, threads, longLoops, visitsLeft;
    static Node kept;
    static Object keptObject;
    static Node[] keptNodes;
    static int[] keptInts;
    static Shape shape;

    interface Measurable {
        int area(int scale, Node node);

        default int twice(int scale) {
            return 2 * area(scale, new Node(scale));
        }
    }

    static class Node implements Measurable, Cloneable, AutoCloseable {
        int value;
        byte tiny;
        short half;
        char letter;
        long wide;
        double real;
        volatile int shared;
        Node next;
        Object payload;
        int[] numbers;

        Node(int value) {
            this.value = value;
        }

        Node(int value, Node next) {
            this.value = value;
            this.next = next;
        }

        Node nextOrSelf() {
            return next != null ? next : this;
        }

        int[] numbersOr(int[] others) {
            return numbers != null ? numbers : others;
        }

        Node copy() {
            return new Node(value, next);
        }

        synchronized int add(int amount) {
            return value += amount;
        }

        @Override
        public int area(int scale, Node node) {
            return value * scale + node.value;
        }

        @Override
        public Node clone() {
            try {
                return (Node) super.clone();
            } catch (CloneNotSupportedException impossible) {
                throw new AssertionError(impossible);
            }
        }

        @Override
        public void close() {
            value++;
        }
    }

    static final class Leaf extends Node {
        Leaf(int value) {
            super(value);
        }

        @Override
        Node copy() {
            return this;
        }
    }

    static class Shape implements Measurable {
        final int size;

        Shape(int size) {
            this.size = size;
        }

        @Override
        public int area(int scale, Node node) {
            return size * scale + node.value;
        }

        Node visit(Node node) {
            return node;
        }
    }

    record Pair(Node node, int number) {
        static final Pair NONE = new Pair(null, 0);
    }

    static final class Handles {
        static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);
        static final VarHandle NODES = MethodHandles.arrayElementVarHandle(Node[].class);
        static final VarHandle BYTES_AS_SHORTS =
                MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
        static final VarHandle VALUE, NEXT;
        private static final MethodHandle AREA;

        static {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            try {
                VALUE = lookup.findVarHandle(Node.class, "value", int.class);
                NEXT = lookup.findVarHandle(Node.class, "next", Node.class);
                AREA = lookup.findVirtual(Shape.class, "area", MethodType.methodType(int.class, int.class, Node.class));
            } catch (ReflectiveOperationException impossible) {
                throw new AssertionError(impossible);
            }
        }

        static int area(Shape measured, int scale, Node node) {
            try {
                return (int) AREA.invokeExact(measured, scale, node);
            } catch (Throwable thrown) {
                return -1;
            }
        }
    }

    /** Carries an object out of a frame. Without a stack trace, it need not exist at all. */
    @SuppressWarnings("serial")
    static final class Failure extends RuntimeException {
        final Node node;

        Failure(Node node) {
            super(null, null, false, false);
            this.node = node;
        }
    }

    protected Support() {
        hash = counter = ticks = threads = longLoops = 0;
        kept = new Node(1);
        keptObject = null;
        keptNodes = new Node[] {kept, new Node(2), new Node(3)};
        keptInts = new int[] {1, 2, 3, 4, 5};
        shape = new Shape(2);
    }

    abstract int run(int input);

    /** Runs one round, and returns a hash of all that the program has seen. */
    @Override
    public final long applyAsLong(long newPhase, long input) {
        phase = (int) newPhase;
        visitsLeft = 6;
        try {
            see(run((int) input));
        } catch (RuntimeException | LinkageError thrown) {
            see(thrown.getClass().getName().hashCode());
        }
        if (input % 16 == 0) see(counter + digest(new Object[] {kept, keptObject, keptNodes, keptInts}));
        return hash;
    }

    static void see(long value) {
        hash = hash * 1000003 + value;
    }

    static void seeReal(double value) {
        see(Double.hashCode(value));
    }

    static int digest(Object object) {
        return digest(object, 4);
    }

    private static int digest(Object object, int depth) {
        if (object == null || depth == 0) return 0;
        if (object instanceof Node node) {
            return node.value + node.tiny + node.half + node.letter + node.shared + Long.hashCode(node.wide)
                    + Double.hashCode(node.real) + Arrays.hashCode(node.numbers)
                    + 31 * digest(node.next, depth - 1) + 37 * digest(node.payload, depth - 1);
        }
        if (object instanceof Object[] elements) {
            int sum = 1;
            for (Object element : elements) sum = 31 * sum + digest(element, depth - 1);
            return sum;
        }
        if (object instanceof int[] numbers) return Arrays.hashCode(numbers);
        if (object instanceof Pair pair) return pair.number + digest(pair.node, depth - 1);
        if (object instanceof Shape other) return other.size;
        return object instanceof Comparable ? object.hashCode() : 1;
    }

    /** The message, up to where it may name class loaders, and the lines of the program's own frames. */
    static int describe(RuntimeException exception) {
        // Each VM numbers the classes of lambdas in its own way.
        String message = exception.getMessage() + " (";
        if (message.contains("$$Lambda")) message = message.replaceAll("\\$\\d+/0x\\w+", "");
        int sum = message.substring(0, message.indexOf(" (")).hashCode();
        for (StackTraceElement frame : exception.getStackTrace()) {
            if (frame.getClassName().startsWith("generated.")) sum = 31 * sum + frame.getLineNumber();
        }
        return sum;
    }

    static int use(Shape used, Node node) {
        return used.area(3, used.visit(node));
    }

    static Node asNode(Object object) {
        return object instanceof Node node ? node : new Node(7);
    }

    static int[] intsOf(int length, int seed) {
        int[] numbers = new int[length];
        for (int i = 0; i < length; i++) numbers[i] = seed = seed * 69069 + 1;
        return numbers;
    }

    static Node[] nodesOf(int length, Node first) {
        Node[] nodes = new Node[length];
        for (int i = 0; i < length; i++) nodes[i] = i == 0 ? first : new Node(i, first);
        return nodes;
    }

    /** Unlike the programs, this file is compiled to concatenate through method handles. */
    static String join(String text, int number, long wide) {
        return text + number + (char) number + wide;
    }

    static String shorten(String text) {
        return text.length() > 24 ? text.substring(text.length() - 12) : text;
    }

    /** Overwrites memory that was freed too early, and brings the next collection nearer. */
    static void churn(int seed) {
        int[] garbage = new int[200 + (seed & 63)];
        Arrays.fill(garbage, -1);
        see(garbage[seed & 63]);
    }

    static int digestInThread(Object object) {
        int[] result = new int[1];
        inParallel(() -> result[0] = digest(object), () -> {});
        return result[0];
    }

    static int contend(Node node) {
        Runnable adder = () -> {
            for (int i = 0; i < 30; i++) node.add(i);
        };
        if (!Thread.holdsLock(node)) inParallel(adder, adder);
        return node.value;
    }

    private static void inParallel(Runnable other, Runnable own) {
        Thread thread = new Thread(other);
        thread.start();
        own.run();
        try {
            thread.join();
        } catch (InterruptedException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
