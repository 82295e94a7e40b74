// flags: -XX:-EliminateAllocations
/**
 * The ways in which one object gets a second name within a method. A call of opaque() keeps the
 * compiler from forwarding a store to a load before the analysis sees them.
 */
public class Aliases {
    static class Node {
        Node a, b;
        int value;
    }

    static class Sub extends Node {}

    static class Carrier extends RuntimeException {
        Object payload;

        Carrier() {
            super(null, null, false, false);
        }
    }

    static Object global;
    static Node shared = new Node(); // unchecked
    static Object[] table = new Object[2]; // unchecked
    static final Carrier CARRIER = new Carrier(); // unchecked
    static int counter;

    static void opaque(Object p) {}

    static void h3LoadFromSharedObject() {
        Node n = shared.a;
        n.b = new Node(); // ESCAPE_GLOBAL, .* may be shared already
    }

    static void h3HolderEscapesLater() {
        Node b = new Node(); // ESCAPE_GLOBAL,
        global = b;
        opaque(b);
        Node x = new Node(); // ESCAPE_GLOBAL, .* may be shared already
        attach(b);
        b.a.b = x;
    }

    static void attach(Node p) {
        p.a = shared;
    }

    static void h4StoreThroughLoadedName() {
        Node b = new Node(); // ESCAPE_METHOD, thread-local:
        Node x = new Node(); // ESCAPE_GLOBAL,
        b.a = x;
        opaque(b);
        b.a.b = new Node(); // ESCAPE_GLOBAL, .*Node.b .* static field
        global = x;
    }

    static void h5SeveralRounds(int n) {
        Node b = new Node(); // ESCAPE_METHOD, thread-local:
        Node c = new Node(); // ESCAPE_METHOD, thread-local:
        for (int i = 0; i < n; i++) {
            global = c.b;
            c.b = b.a;
            b.a = new Node(); // ESCAPE_GLOBAL,
            opaque(b);
            opaque(c);
        }
    }

    static void h6FieldThroughSubclass() {
        Node b = new Sub(); // ESCAPE_METHOD, thread-local:
        b.a = new Node(); // ESCAPE_GLOBAL, .* static field
        opaque(b);
        global = ((Sub) b).a;
    }

    static void h6Unresolved() {
        Node x = new Node(); // ESCAPE_GLOBAL, thread-local on trial: .* code that has not run yet
        neverResolves(x, false);
    }

    static class NeverLoaded {
        static Object field;
    }

    static void neverResolves(Node p, boolean does) {
        if (does) NeverLoaded.field = p;
    }

    static void h9ParameterArrivesLate(Node p, int n) {
        Node c = new Node(); // ESCAPE_(NONE|METHOD), thread-local
        c.a = new Node(); // ESCAPE_METHOD_RETURN,
        for (int i = 0; i < n; i++, c = p) {
            c.a.b = new Node(); // ESCAPE_METHOD_RETURN, .* belongs to the caller
        }
    }

    static void fail() {
        throw CARRIER;
    }

    static void h10CaughtException() {
        try {
            fail();
        } catch (Carrier e) {
            e.payload = new Node(); // ESCAPE_GLOBAL, .*Carrier.payload
            synchronized (e) { // monitor on an object that may be shared
                counter++;
            }
        }
    }

    static void h11Constants(int n) {
        Object x = new Object(); // ESCAPE_NONE, thread-local:
        synchronized (n % 2 == 0 ? x : "text") { // monitor on an object that may be shared
            counter++;
        }
        synchronized (Aliases.class) { // monitor on an object that may be shared
            counter++;
        }
    }

    @SuppressWarnings("synchronization")
    static void h11Box(int n) {
        Object box = n % 100;
        synchronized (box) { // monitor on an object that may be shared
            counter++;
        }
    }

    static void h12Parameter(Node p) {
        synchronized (p) { // monitor on an object that may be shared
            counter++;
        }
        synchronized (p.a) { // monitor on an object that may be shared
            counter++;
        }
        Node x = new Node(); // ESCAPE_METHOD_RETURN, with its owner
        p.b = x;
        synchronized (x) { // monitor on an object that may be shared
            counter++;
        }
    }

    static void h15Dimensions() {
        Object[][] m = new Object[2][2]; // unchecked
        System.arraycopy(m, 0, table, 0, 2);
        synchronized (m[0]) { // monitor on an object that may be shared
            counter++;
        }
    }

    static void h15Copy(int n) {
        Object[] source = new Object[n]; // ESCAPE_METHOD, thread-local:
        source[0] = new Node(); // ESCAPE_GLOBAL,
        opaque(source);
        System.arraycopy(source, 0, table, 0, n);
    }

    static void h15Clone(int n) {
        Object[] source = new Object[n]; // ESCAPE_METHOD, thread-local:
        source[0] = new Node(); // ESCAPE_GLOBAL,
        opaque(source);
        global = source.clone();
    }

    static void h16Loops(int n) {
        Node previous = null;
        for (int i = 0; i < n; i++) {
            opaque(new Node()); // ESCAPE_METHOD, thread-local:
            Node carried = new Node(); // ESCAPE_METHOD, thread-local on trial:
            opaque(previous);
            previous = carried;
        }
    }

    public static void main(String[] arguments) {
        shared.a = new Node(); // unchecked
        for (int i = 0; i < 20_000; i++) {
            h3LoadFromSharedObject();
            h3HolderEscapesLater();
            h4StoreThroughLoadedName();
            h5SeveralRounds(3);
            h6FieldThroughSubclass();
            h6Unresolved();
            h9ParameterArrivesLate(shared, 3);
            h10CaughtException();
            h11Constants(i);
            h11Box(i);
            h12Parameter(shared);
            h15Dimensions();
            h15Copy(1 + i % 2);
            h15Clone(1 + i % 2);
            h16Loops(3);
        }
    }
}
