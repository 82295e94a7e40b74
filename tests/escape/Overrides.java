// flags: -XX:-EliminateAllocations
/**
 * A class that is loaded late withdraws the summaries, and the elided locks, that rest on its
 * absence (H13 and H14). The last compilation's verdict counts.
 */
public class Overrides {
    static class Node {
        int value;
    }

    static class Reader {
        int use(Node p) {
            return p.value;
        }
    }

    static class Publisher extends Reader {
        @Override
        int use(Node p) {
            global = p;
            if (!Thread.holdsLock(p)) throw new AssertionError("the lock was not retaken"); // unchecked
            return 0;
        }
    }

    static Object global;
    static Reader reader = new Reader(); // unchecked

    static void replaceReader() {
        reader = new Publisher(); // unchecked
    }

    static int indirectly(Node p, boolean replaces) {
        if (replaces) replaceReader();
        return reader.use(p);
    }

    static int locked(boolean replaces) {
        Node x = new Node(); // at first ESCAPE_METHOD, thread-local: // ESCAPE_GLOBAL,
        synchronized (x) { // at first monitor on a thread-local // monitor on an object that may be shared
            return indirectly(x, replaces);
        }
    }

    public static void main(String[] arguments) throws ClassNotFoundException {
        // Loaded, so that replaceReader can be analysed, but not yet linked.
        Class.forName("Overrides$Publisher", false, Overrides.class.getClassLoader());
        for (int i = 0; i < 60_000; i++) locked(i == 20_000);
    }
}
