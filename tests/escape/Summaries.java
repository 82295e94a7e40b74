// flags: -XX:-EliminateAllocations -XX:CompileCommand=dontinline,Summaries$*::read
/** What a callee's paramescape tells its callers. */
public class Summaries {
    static class Node {
        Node a, b;
        int value;
    }

    interface Reader {
        int read(Node p);
    }

    static class First implements Reader {
        public int read(Node p) {
            return p.value;
        }
    }

    static class Second implements Reader {
        public int read(Node p) {
            return -p.value;
        }
    }

    static class Third implements Reader {
        public int read(Node p) {
            return p.value + 1;
        }
    }

    abstract static class Sink {
        abstract void take(Node p);
    }

    static class Dropper extends Sink {
        void take(Node p) {}
    }

    static class Ignorer extends Sink {
        void take(Node p) {}
    }

    static class Hoarder extends Sink {
        void take(Node p) {
            global = p;
        }
    }

    static Object global;
    static Node shared = new Node(); // unchecked
    static Node[] table = new Node[1]; // unchecked
    static int counter;

    static Object constant() { // paramescape result: a shared object
        return "k";
    }

    static Node fresh() { // paramescape result: the fresh result
        return new Node(); // ESCAPE_METHOD_RETURN, where its caller wants
    }

    static Node freshButPublished() {
        Node x = new Node(); // ESCAPE_GLOBAL, heap
        global = x;
        return x;
    }

    static Node part(Node p) { // paramescape result: a part of parameter 0
        return p.a;
    }

    static void h1Results() {
        synchronized (constant()) { // monitor on an object that may be shared
            counter++;
        }
        synchronized (freshButPublished()) { // monitor on an object that may be shared
            counter++;
        }
        synchronized (fresh()) { // monitor on a thread-local object
            counter++;
        }
        Node b = new Node(); // ESCAPE_METHOD, thread-local:
        b.a = new Node(); // ESCAPE_GLOBAL, .* static field
        global = part(b);
    }

    static Object publishSecond(Node p, long gap, Node q) { // paramescape 2: ESCAPE_GLOBAL
        global = q;
        return null;
    }

    static void h2Positions() {
        Node x = new Node(); // ESCAPE_METHOD, thread-local:
        Node y = new Node(); // ESCAPE_GLOBAL, .*: it is passed to Summaries::publishSecond .* where it is stored in the static
        publishSecond(x, 0, y);
    }

    static void publishPart(Node p) { // paramescape 0: ESCAPE_METHOD; its contents: ESCAPE_GLOBAL
        global = p.a;
    }

    static void h7Contents() {
        Node b = new Node(); // ESCAPE_METHOD, thread-local:
        b.a = new Node(); // ESCAPE_GLOBAL, .* reachable from an argument of Summaries::publishPart
        publishPart(b);
    }

    static void fill(Node p) {
        p.a = shared;
    }

    static void h8StoredByCallee() {
        Node b = new Node(); // ESCAPE_METHOD, thread-local:
        fill(b);
        b.a.b = new Node(); // ESCAPE_GLOBAL, .* may be shared already
    }

    static void link(Node p, Node q) { // paramescape 1: ESCAPE_METHOD, stored in parameter 0
        p.a = q;
    }

    static void setter() {
        Node b = new Node(); // ESCAPE_METHOD, thread-local:
        link(b, new Node()); // ESCAPE_METHOD, thread-local:
    }

    static void setterOfParameter(Node p) {
        link(p, new Node()); // ESCAPE_METHOD_RETURN, with its owner: it is stored by Summaries::link
    }

    static void throughAlias(Node p, Node q, Node z) {
        Node x = fresh();
        p.a = x;
        q.a.b = z;
        global = x.b;
    }

    static void aliasedArguments() {
        Node b = new Node(); // ESCAPE_METHOD, thread-local:
        Node z = new Node(); // ESCAPE_GLOBAL,
        throughAlias(b, b, z);
    }

    static void put(Node[] t, Node p) {
        t[0] = p;
    }

    static void h17Element() {
        put(table, new Node()); // ESCAPE_GLOBAL, heap: it is stored by Summaries::put
    }

    static void onDefault(int k, Node p) {
        switch (k) {
            case 0: case 1: case 2: return;
            default: global = p;
        }
    }

    static void h18Switch(int n) {
        onDefault(n % 3, new Node()); // ESCAPE_GLOBAL,
    }

    static Node pick(int n, Node p, Node q) { // paramescape result: parameter 1 or parameter 2
        return n % 2 == 0 ? p : q;
    }

    static void publishEither(int n, Node p, Node q) {
        global = pick(n, p, q);
    }

    static void h19Either(int n) {
        Node x = new Node(); // ESCAPE_GLOBAL,
        Node y = new Node(); // ESCAPE_GLOBAL,
        publishEither(n, x, y);
    }

    static Node identity(Node p) { // paramescape 0: ESCAPE_METHOD, returned
        return p;
    }

    static void dropsResult(Node p) { // paramescape 0: ESCAPE_METHOD; its contents: ESCAPE_NONE
        identity(p);
    }

    static void h20Returned() {
        dropsResult(new Node()); // ESCAPE_METHOD, thread-local:
        global = identity(new Node()); // ESCAPE_GLOBAL, heap: it is stored in the static field
    }

    static int even(Node p, int n) {
        return n == 0 ? p.value : odd(p, n - 1);
    }

    static int odd(Node p, int n) {
        return n == 0 ? 1 : even(p, n - 1);
    }

    static void rotate(Node p, Node q, Node r, int n) {
        if (n == 0) global = p;
        else rotate(q, r, p, n - 1);
    }

    static void recursion(int n) {
        even(new Node(), n % 4); // ESCAPE_METHOD, thread-local:
        rotate(shared, shared, new Node(), n % 4); // ESCAPE_GLOBAL,
    }

    static void inHandler(Node p, int n) {
        try {
            counter /= n;
        } catch (ArithmeticException e) {
            global = p;
        }
    }

    static void handler() {
        inHandler(new Node(), 1); // ESCAPE_GLOBAL,
    }

    static int fewTargets(Reader reader, Sink sink) {
        sink.take(new Node()); // ESCAPE_GLOBAL,
        return reader.read(new Node()); // ESCAPE_METHOD, thread-local:
    }

    public static void main(String[] arguments) {
        Reader[] readers = {new First(), new Second(), new Third()}; // unchecked
        Sink[] sinks = {new Dropper(), new Ignorer(), new Hoarder()}; // unchecked
        for (int i = 0; i < 20_000; i++) {
            h1Results();
            h2Positions();
            h7Contents();
            h8StoredByCallee();
            setter();
            setterOfParameter(shared);
            aliasedArguments();
            h17Element();
            h18Switch(i);
            h19Either(i);
            h20Returned();
            recursion(i);
            handler();
            fewTargets(readers[i % 3], sinks[i % 3]);
        }
    }
}
