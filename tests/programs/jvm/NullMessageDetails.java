/** The corners of NullPointerException's messages: locals, parameters, depth, merges and names. */
public class NullMessageDetails {
    static class Link {
        Link next;
        Link[] links;
        int value;

        Link none(StringBuilder text, String[] names, Object[][] grid, Integer number, long wide) { return null; }
        void clear() { next.next = null; }
    }

    static Link chain(int length) {
        Link link = new Link();
        link.links = new Link[1000];
        if (length > 1) link.next = link.links[0] = chain(length - 1);
        return link;
    }

    static int zero() { return 0; }

    static int parameter(long wide, Link link) { return link.value; }

    int instanceParameter(double wide, int narrow, Link link) { return link.value; }

    static int overwritten(Link link) {
        link = link.next;
        return link.value;
    }

    static int overwrittenOnOnePath(Link link, boolean advances) {
        if (advances) link = link.next;
        return link.value;
    }

    static int overwrittenOnFirstPath(Link link, boolean advances) {
        if (advances) link = link.next;
        else zero();
        return link.value;
    }

    static int overwrittenLater(Link link) {
        int sum = 0;
        while (true) {
            sum += link.value;
            link = link.next;
        }
    }

    static int overwrittenBeforeHandler(Link link) {
        link = null;
        try {
            throw new IllegalStateException();
        } catch (IllegalStateException e) {
            return link.value;
        }
    }

    static int incremented(Link[] links, int index) {
        index++;
        return links[index].value;
    }

    static void show(Runnable action) {
        try {
            action.run();
            throw new AssertionError("nothing was null");
        } catch (NullPointerException e) {
            System.out.println(e.getMessage());
        }
    }

    public static void main(String[] args) {
        Link one = chain(1), seven = chain(7);
        int[] indices = {1, 2, 1};
        show(() -> parameter(0, null));
        show(() -> new NullMessageDetails().instanceParameter(0, 0, null));
        show(() -> overwritten(one));
        show(() -> overwrittenOnOnePath(null, false));
        show(() -> overwrittenOnFirstPath(null, false));
        show(() -> overwrittenLater(one));
        show(() -> overwrittenBeforeHandler(one));
        show(() -> incremented(one.links, 0));
        show(one::clear);
        show(() -> seven.next.next.next.next.next.next.next.value++);
        show(() -> seven.links[0].links[0].links[0].links[1].value++);
        show(() -> one.links[indices[indices[indices[indices[indices[indices[0]]]]]]].value++);
        show(() -> one.links[zero()].value++);
        show(() -> one.links[zero() + 1].value++);
        show(() -> one.links[100].value++);
        show(() -> one.links[999].value++);
        show(() -> chain(1).next.value++);
        show(() -> new Link().next.value++);
        show(() -> (new Link[1])[0].value++);
        show(() -> (zero() == 0 ? one.next : seven).value++);
        show(() -> ((Link) (Object) one.next).value++);
        show(() -> ((Link) null).value++);
        show(() -> one.none(null, null, null, null, 0).none(null, null, null, null, 0));
        show(() -> ((StringBuilder) null).append(""));
        show(() -> ((String) null).length());
        show(() -> ((int[]) null).clone());
        show(() -> ((String[]) null).clone());
        show(() -> { boolean[] none = null; none[0] = true; });
        show(() -> { byte[] none = null; none[0]++; });
        show(() -> { char[] none = null; none[0]++; });
        show(() -> { short[] none = null; none[0] = 1; });
        show(() -> { float[] none = null; none[0]++; });
        show(() -> { double[] none = null; none[0] = 1; });
        show(() -> { Object[] none = null; none[0] = one; });
        show(() -> System.arraycopy(null, 0, null, 0, 0));
    }
}
