/**
 * Scopes that feedback closes and opens again while their frames run: stores that pin them in every
 * iteration, then garbage that overflows the chunk, and a recursion that stores from far above.
 */
public class PinnedScopes {
    static final class Node {
        Node next;
        final long[] values;

        Node(int seed) {
            values = new long[1 + seed % 5];
            values[0] = seed;
        }
    }

    static long garbage(int seed) {
        return new Node(seed).values[0];
    }

    static long phases(int length) {
        Node head = new Node(1), other = new Node(2);
        long sum = 0;
        for (int i = 0; i < length; i++) {
            sum += garbage(i) + new Node(i + 1).values.length;
            if (i / 3000 % 8 == 0) {
                Node kept = new Node(i);
                kept.next = i % 7 == 0 ? null : head.next;
                head.next = kept;
            }
            for (Node each = head; each != null; each = each.next) sum += each.values[0];
            other.next = head.next;
        }
        return sum + other.next.values[0];
    }

    static long descend(Node[] table, Node value, int depth) {
        long[] scratch = new long[1 + depth % 3];
        scratch[0] = depth;
        table[depth % table.length] = depth % 100 == 0 ? new Node(depth) : value;
        long below = depth == 0 ? 0 : descend(table, value, depth - 1);
        return below + scratch[0] + table[depth % table.length].values[0];
    }

    static long recurse(int seed) {
        Node[] table = new Node[7 + seed % 3];
        return descend(table, new Node(seed), seed % 1000);
    }

    public static void main(String[] arguments) {
        long sum = 0;
        for (int i = 0; i < 6000; i++) sum = sum * 31 + phases(i % 1000 == 999 ? 200_000 : 5) + recurse(i);
        System.out.println(sum);
    }
}
