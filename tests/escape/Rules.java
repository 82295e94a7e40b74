// flags: -XX:-EliminateAllocations
import java.lang.ref.WeakReference;

/** The rule for each instruction. */
public class Rules {
    static class Node {
        Node a, b;
        int value;
    }

    static class Finalized {
        static int count;

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            count++;
        }
    }

    static class Failure extends RuntimeException {
        Failure() {
            super(null, null, false, false);
        }
    }

    static Object global;
    static Node shared = new Node(); // unchecked

    static int fieldsOnly(int n) {
        Node x = new Node(); // ESCAPE_NONE, thread-local: only its fields are used
        x.value = n;
        return x.value;
    }

    static int arrayOfAnyLength(int n) {
        int[] x = new int[n + 1]; // ESCAPE_(NONE|METHOD), thread-local:
        x[n / 2] = n;
        return x[n / 3];
    }

    static int largeArray(int n) {
        if (n % 100 != 0) return 0;
        long[] x = new long[40_000]; // ESCAPE_(NONE|METHOD), heap:
        return (int) x[n];
    }

    static boolean compared(int n) {
        Node x = new Node(); // ESCAPE_METHOD, thread-local: it is compared or inspected
        return (n % 2 == 0 ? x : shared) == global;
    }

    static Node returned() {
        return new Node(); // ESCAPE_METHOD_RETURN, where its caller wants: it is returned
    }

    static Node partOfResult() {
        Node whole = new Node(); // ESCAPE_METHOD_RETURN, where its caller wants: it is returned
        whole.a = new Node(); // ESCAPE_METHOD_RETURN, where its caller wants: .*Node.a .* that is returned
        return whole;
    }

    static void inStatic() {
        global = new Node(); // ESCAPE_GLOBAL, heap: it is stored in the static field Rules.global
    }

    static void inSharedObject() {
        shared.a = new Node(); // ESCAPE_GLOBAL, heap: .* in an object that may be shared already
    }

    static void inParameter(Node p) {
        p.a = new Node(); // ESCAPE_METHOD_RETURN, with its owner: .* that belongs to the caller
    }

    static void inElement(Node[] p) {
        p[0] = new Node(); // ESCAPE_METHOD_RETURN, with its owner: it is stored in an element
    }

    static void inheritsLater() {
        Node holder = new Node(); // ESCAPE_GLOBAL, heap: it is stored in the static field
        holder.a = new Node(); // ESCAPE_GLOBAL, .*Node.a .* that is stored in the static field
        global = holder;
    }

    static int inLocalObject() {
        Node holder = new Node(); // ESCAPE_METHOD, thread-local: it is passed to Rules::count
        holder.a = new Node(); // ESCAPE_METHOD, thread-local: .*Node.a .* that is passed to
        return count(holder);
    }

    static int count(Node p) {
        return p.a == null ? 0 : 1;
    }

    static void otherField(int n) {
        Node holder = new Node(); // ESCAPE_METHOD, thread-local:
        holder.a = new Node(); // ESCAPE_METHOD, thread-local:
        holder.b = new Node(); // ESCAPE_GLOBAL, .* static field
        count(holder);
        global = holder.b;
    }

    static void mergedByPhi(int n) {
        Node x = new Node(); // ESCAPE_GLOBAL, heap: it is stored in the static field
        Node y = new Node(); // ESCAPE_GLOBAL, heap: it is stored in the static field
        global = n % 2 == 0 ? x : y;
    }

    static int mergedWithSharedObject(int n) {
        Node x = new Node(); // ESCAPE_METHOD, thread-local:
        return count(n % 2 == 0 ? x : shared);
    }

    static void rarely(int n) {
        Node x = new Node(); // ESCAPE_GLOBAL, thread-local on trial: it is stored in the static field
        if (n % 50 == 0) global = x;
    }

    static void thrown() {
        throw new Failure(); // ESCAPE_GLOBAL, heap:
    }

    static void finalized() {
        new Finalized(); // ESCAPE_GLOBAL, heap: it may have a finalizer
    }

    static boolean weak(int n) {
        Node x = new Node(); // ESCAPE_GLOBAL,
        return new WeakReference<>(x).get() == x; // ESCAPE_GLOBAL, heap: it is a Reference
    }

    static boolean toNative() {
        Node x = new Node(); // ESCAPE_GLOBAL, thread-local on trial: .* native method .*holdsLock
        return Thread.holdsLock(x);
    }

    static int lockedAlone(int n) {
        Node x = new Node(); // ESCAPE_METHOD, thread-local:
        synchronized (x) { // monitor on a thread-local object
            return count(x);
        }
    }

    static void lockedThenPublished(int n) {
        Node x = new Node(); // ESCAPE_GLOBAL, heap:
        synchronized (x) { // monitor on an object that may be shared
            global = x;
        }
    }

    public static void main(String[] arguments) {
        Node node = new Node(); // unchecked
        Node[] nodes = new Node[1]; // unchecked
        for (int i = 0; i < 20_000; i++) {
            fieldsOnly(i);
            arrayOfAnyLength(i % 9);
            largeArray(i);
            compared(i);
            returned();
            partOfResult();
            inStatic();
            inSharedObject();
            inParameter(node);
            inElement(nodes);
            inheritsLater();
            inLocalObject();
            otherField(i);
            mergedByPhi(i);
            mergedWithSharedObject(i);
            rarely(i);
            try {
                thrown();
            } catch (Failure expected) {
                global = null;
            }
            finalized();
            weak(i);
            toNative();
            lockedAlone(i);
            lockedThenPublished(i);
        }
    }
}
