import winnow.Markers;

/** What the builder knows of the objects that it has just seen built, and the loops over them. */
public final class FreshObjects {
    interface Step { int apply(int x); }
    static final class Add implements Step { public int apply(int x) { return x + 3; } }
    static final class Twice implements Step { public int apply(int x) { return x * 2; } }

    static final class Link {
        Step step;
        Link next;
        int value;

        Link(Step step, Link next) {
            this.step = step;
            this.next = next;
        }
    }

    record Opaque(int value) {
        Opaque(long value) { this((int) value); }
    }

    private static Link shared = new Link(new Add(), null);

    public static void main(String[] names) throws NoSuchMethodException {
        new Twice();
        Harness.VM.testSetDontInlineMethod(Opaque.class.getDeclaredConstructor(long.class), true);
        new Opaque(0);
        Graphs.checkAll(FreshObjects.class, names);
    }

    private static void change(Link link) { Markers.neverInline(); link.value++; }

    private static int applyAll(int x, Step... steps) {
        for (Step step : steps) x = step.apply(x);
        return x;
    }

    @Expect(after = "", value = {"0 load_field", "0 call"})
    static int storedValueNamesTheTarget(int x) {
        Link link = new Link(new Add(), null);
        link.step = new Twice();
        return link.step.apply(x) + link.value;
    }

    @Expect(after = "", value = "1 load_field")
    static int pathsDisagree(int x) {
        Link link = new Link(null, null);
        if (x > 0) link.value = x;
        return link.value;
    }

    @Expect(after = "", value = "1 load_field")
    static int callMayWrite(int x) {
        Link link = new Link(null, null);
        link.value = x;
        change(link);
        return link.value;
    }

    @Expect(after = "", value = "some load_field")
    static int aliasMayWrite(int x) {
        Link link = new Link(null, null), other = x > 0 ? link : new Link(null, null);
        other.value = x;
        return link.value;
    }

    @Expect(after = "", value = "some load_field in loops")
    static int laterIterationMayWrite(byte count) {
        Link link = new Link(null, null);
        for (int i = 0; i < count; i++) link.value += i;
        return link.value;
    }

    @Expect(after = "", value = "1 load_element")
    static int unknownIndexMayWrite(int x) {
        int[] pair = {1, 2};
        pair[x & 1] = x;
        return pair[0];
    }

    @Expect({"1 call", "1 load_field"})
    static int calledConstructorWritesFinalField(int x) { return new Opaque((long) x).value(); }

    @Expect({"0 call", "0 new_instance", "0 phi"})
    static int chainIsUnrolled(int x) {
        for (Link link = new Link(new Add(), new Link(new Twice(), null)); link != null; link = link.next)
            x = link.step.apply(x);
        return x;
    }

    @Expect("some call in loops")
    static int olderPartOfChainStaysLoop(int x) {
        for (Link link = new Link(new Twice(), shared); link != null; link = link.next)
            x = link.step.apply(x);
        return x;
    }

    @Expect({"0 call", "0 new_array", "0 new_instance"})
    static int argumentsAreUnrolled(int x) { return applyAll(x, new Add(), new Twice(), new Add()); }
}
