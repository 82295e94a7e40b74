/** Under the default options, an object whose address is not needed is not allocated at all. */
public class Removed {
    static class Node {
        Node next;
        int value;
    }

    static Object global;

    static int nested(int n) {
        Node x = new Node(); // ESCAPE_NONE, removed:
        x.next = new Node(); // ESCAPE_NONE, removed:
        x.next.value = n;
        return x.next.value;
    }

    static int rarePath(int n) {
        Node x = new Node(); // ESCAPE_GLOBAL, removed except on rare paths: .* static field
        x.value = n;
        if (n % 100 == 0) global = x;
        return x.value;
    }

    static void published() {
        global = new Node(); // ESCAPE_GLOBAL, heap:
    }

    public static void main(String[] arguments) {
        for (int i = 0; i < 20_000; i++) {
            nested(i);
            rarePath(i);
            published();
        }
    }
}
