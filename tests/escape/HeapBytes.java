import java.lang.management.ManagementFactory;
import java.util.function.IntUnaryOperator;

/** Prints the heap bytes for each call, once warm, of work that needs one kind of placement. */
public class HeapBytes {
    static class Node {
        Node next;
        long value;
    }

    static Node kept;

    static int read(Node p) {
        return (int) p.value;
    }

    static Node make() {
        return new Node();
    }

    static Node makeIndirectly() {
        Node x = make();
        x.next = new Node();
        return x;
    }

    static void extend(Node p) {
        p.next = new Node();
    }

    static void keepIf(boolean does, Node p) {
        if (does) kept = p;
    }

    static int local(int n) {
        return read(new Node());
    }

    /** One call fills more than a chunk, so only a scope for each iteration frees it all. */
    static int loop(int n) {
        int sum = 0;
        for (int i = 0; i < (n % 1000 == 0 ? 100_000 : 2); i++) sum += read(new Node());
        return sum;
    }

    /** The caller that keeps the result does not spoil it for the one that does not. */
    static int result(int n) {
        if (n % 8 == 0) keepIf(true, makeIndirectly());
        return read(makeIndirectly());
    }

    static int owner(int n) {
        Node x = new Node();
        extend(x);
        return read(x.next);
    }

    static int trial(int n) {
        keepIf(n % 1000 == 0, new Node());
        return 0;
    }

    /** The array's class is not known exactly, so the runtime makes the copy. */
    static int copy(Object[] original) {
        return original.clone().length;
    }

    static void measure(String name, IntUnaryOperator work) {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        int calls = 100_000;
        long bytes = 0;
        for (int round = 0; round < 3; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < calls; i++) work.applyAsInt(i);
            bytes = threads.getCurrentThreadAllocatedBytes() - before;
        }
        System.out.println(name + " " + bytes / calls);
    }

    public static void main(String[] arguments) {
        measure("local", HeapBytes::local);
        measure("loop", HeapBytes::loop);
        measure("result", HeapBytes::result);
        measure("owner", HeapBytes::owner);
        measure("trial", HeapBytes::trial);
        Object[][] originals = {new Node[2], new String[2], new Object[2]};
        measure("copy", n -> copy(originals[n % 3]));
    }
}
