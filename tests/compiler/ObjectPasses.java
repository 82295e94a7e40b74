import winnow.Markers;

/** Partial escape analysis, and the stores that initialize an object. */
public final class ObjectPasses {
    static class Node {
        int value;
        Node next;

        Node(int value, Node next) {
            this.value = value;
            this.next = next;
        }
    }

    static final class Leaf extends Node {
        Leaf(int value) { super(value, null); }
    }

    static final class Sum {
        static final Sum ZERO = new Sum(0);
        final int value;

        Sum(int value) { this.value = value; }
    }

    private static final String SINK = "simplify remove_allocations simplify remove_dead_code";
    private static Object escaped;

    public static void main(String[] names) {
        new Sum(0);
        Graphs.checkAll(ObjectPasses.class, names);
    }

    private static int identity(int x) { return x; }
    private static int valueOf(Node node) { Markers.neverInline(); return node.value; }
    private static int sum(int... values) { int sum = 0; for (int each : values) sum += each; return sum; }

    @Expect("0 new_instance")
    static int accumulatorIsSometimesReplaced(byte count) {
        Node sum = new Node(0, null);
        for (int i = 0; i < count; i++) if (i % 3 == 0) sum = new Node(sum.value + i, null);
        return sum.value;
    }

    @Expect("0 new_instance in loops")
    static int accumulatorStartsAsConstant(byte count) {
        Sum sum = Sum.ZERO;
        for (int i = 0; Markers.iterations(20, i < count); i++)
            if (i % 3 == 1) sum = new Sum(sum.value + i);
        escaped = sum;
        return escaped == Sum.ZERO ? -1 : sum.value;
    }

    @Expect("0 new_instance")
    static int deoptimizationFindsTheOriginal(byte count) {
        Sum sum = Sum.ZERO;
        for (int i = 0; i < count; i++) if (i % 3 == 1) sum = new Sum(sum.value + i);
        Markers.deoptimize();
        return sum == Sum.ZERO ? -1 : sum.value;
    }

    @Expect({"1 new_instance", "0 select"})
    static void sharedObjectIsNotAllocatedAgain(int x) { escaped = x > 0 ? new Sum(x) : Sum.ZERO; }

    @Expect(sameAs = "identity")
    static int nestedObjectsVanish(int x) { return new Node(0, new Node(x, null)).next.value; }

    @Expect("1 new_instance")
    static int escapingObjectStays(int x) { Node node = new Node(x, null); escaped = node; return node.value; }

    @Expect("1 new_instance")
    static int onlyThePartThatEscapesStays(int x) { return valueOf(new Node(0, new Node(x, null)).next); }

    @Expect("0 new_array")
    static int variableArgumentsVanish(int x, int y) { return sum(x, y, 3); }

    @Expect("1 new_array")
    static int unknownIndexNeedsAnArray(int x) { return new int[] {4, 5}[x]; }

    @Expect({"0 new_instance", "some virtual_object"})
    static int guardDescribesTheObject(int x, int y) { Node node = new Node(x, null); return 1 / y + node.value; }

    // Rare paths

    @Expect({"1 new_instance", "0 new_instance in loops"})
    static int objectIsBuiltWhereItEscapes(int[] a) {
        for (int each : a) {
            Node node = new Node(each, null);
            if (node.value < 0) return valueOf(node);
        }
        return 0;
    }

    @Expect("1 new_instance")
    static int changeAfterARareEscapeIsSeen(int x) {
        Node node = new Node(x, null);
        escaped = new int[0];
        if (x < 0) escaped = node;
        node.value++;
        return escaped instanceof Node seen ? seen.value : node.value;
    }

    // Merges

    @Expect("0 new_instance")
    static int objectsUniteAtAMerge(boolean b, int x) { return (b ? new Node(x, null) : new Node(1, null)).value; }

    @Expect(after = SINK, value = "2 new_instance")
    static int otherClassesDoNotUnite(boolean b, int x) { return (b ? new Node(x, null) : new Leaf(1)).value; }

    @Expect("some new_instance")
    static int aliasPreventsUniting(boolean b, int x) {
        Node one = new Node(x, null), either = b ? one : new Node(1, null);
        either.value += 5;
        return one.value;
    }

    @Expect("0 new_instance")
    static boolean identityIsKnown(int x) { Node one = new Node(x, null); return one == new Node(x, one).next; }

    @Expect("some new_instance")
    static boolean identitySurvivesAMerge(boolean b, boolean c) {
        Node one = new Node(1, null), other = new Node(2, null);
        return (b ? one : other) == (c ? one : other);
    }

    // Loops

    @Expect("0 new_instance")
    static int loopCarriesAFreshObject(int[] a) {
        Node total = new Node(0, null);
        for (int each : a) total = new Node(total.value + each, null);
        return total.value;
    }

    @Expect({"0 new_instance", "0 store_field"})
    static int loopChangesAField(int[] a) {
        Node total = new Node(0, null);
        for (int each : a) total.value += each;
        return total.value;
    }

    @Expect("0 new_instance")
    static int loopSwapsTwoObjects(int[] a) {
        Node one = new Node(0, null), other = new Node(1, null);
        for (int each : a) { Node old = one; one = other; other = old; old.value += each; }
        return one.value - other.value;
    }

    @Expect("some new_instance in loops")
    static int growingListStays(int[] a) {
        Node list = new Node(0, new Node(1, null));
        for (int each : a) list = new Node(each, list);
        return list.next.value;
    }

    @Expect("some new_instance")
    static int twoPhisBecomeOneObject(int[] a) {
        Node one = new Node(0, null), other = new Node(1, null);
        for (int each : a) { one.value++; one = other = new Node(other.value + each, null); }
        return other.value;
    }

    // Cycles

    @Expect("0 new_instance")
    static int cycleVanishesAndIsRebuilt(int x, int y) {
        Node one = new Node(x, null);
        one.next = new Node(2, one);
        return 1 / y + one.next.next.value;
    }

    @Expect("2 new_instance")
    static boolean cycleEscapesWhole(int x) {
        Node one = new Node(x, null);
        one.next = new Node(2, one);
        return valueOf(one) == x && one.next.next == one;
    }

    // Boxes

    @Expect(sameAs = "identity")
    static int boxVanishes(int x) { Integer box = x; return box; }

    @Expect(after = SINK, value = "2 box")
    static boolean cacheDecidesIdentity(int x) { return Integer.valueOf(x) == Integer.valueOf(x); }

    @Expect("0 new_instance")
    static long loopCarriesABox(long[] a) {
        Long total = 1000L;
        for (long each : a) total += each;
        return total;
    }

    @Expect({"0 new_instance", "some virtual_object"})
    static boolean rebuiltBoxComesFromTheCache(int x) {
        Integer box = x;
        Markers.deoptimize();
        return box == Integer.valueOf(x);
    }

    // Locks

    @Expect({"0 monitor_enter", "0 new_instance", "some elided_lock"})
    static boolean rebuiltObjectIsLocked(int x) {
        Node node = new Node(x, null);
        synchronized (node) { Markers.deoptimize(); return Thread.holdsLock(node); }
    }

    @Expect("1 monitor_enter")
    static boolean objectThatEscapesLockedKeepsItsLock(int x) {
        Node node = new Node(x, null);
        synchronized (node) { escaped = node; return Thread.holdsLock(escaped); }
    }

    @Expect("1 monitor_enter")
    static int boxMayBeSharedSoItsLockStays(int x) {
        Object box = x;
        synchronized (box) { return x; }
    }

    // Initializing stores

    @Expect("1 no_card")
    static void initializingStoreMarksNoCard(Object o) { escaped = new Node(1, o instanceof Node n ? n : null); }

    @Expect("1 unzeroed=0x30")
    static int[] filledElementsAreNotZeroed(int x) { return new int[] {x, x, 0}; }

    @Expect({"1 store_element", "0 no_card"})
    static Object[] storeAfterACallMarksItsCard(Object o) {
        Object[] array = new Object[1];
        Markers.blackhole(array);
        array[0] = o;
        return array;
    }
}
