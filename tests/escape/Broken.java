/** Correct, but it relies on the barrier and on the rule for static fields. */
public class Broken {
    static class Node {
        int value;
    }

    static Node last;

    static void keepSometimes(Node p, int n) {
        if (n % 64 == 0) last = p;
    }

    static void barrier(int n) {
        keepSometimes(new Node(), n);
    }

    static void rule(int n) {
        Node x = new Node();
        keepSometimes(x, 0);
        synchronized (x) {
            x.value = n;
        }
    }

    public static void main(String[] arguments) {
        boolean testsBarrier = arguments[0].equals("barrier");
        for (int i = 0; i < 100_000; i++) {
            if (testsBarrier) barrier(i);
            else rule(i);
        }
    }
}
