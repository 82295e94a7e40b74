// flags: -Xmx24m -Xmn1m
import java.util.Random;
import java.util.zip.CRC32;
import java.util.zip.Deflater;

/** Threads that rewire a shared graph and use critical sections while a small heap collects. */
public class CrowdedHeap {
    static final class Node {
        final long value;
        final int hash = System.identityHashCode(this);
        final Node next;
        final byte[] filling;

        Node(long value, Node next, int size) {
            this.value = value;
            this.next = next;
            filling = new byte[size];
        }
    }

    static final Node[][] lists = new Node[4][2000];
    static Node hoard;

    static long rewire(Node[] list, Random random) {
        CRC32 checksum = new CRC32();
        Deflater deflater = new Deflater();
        for (int step = 0; step < 100_000; step++) {
            int index = random.nextInt(list.length);
            Node next = random.nextInt(3) == 0 ? null : list[index];
            list[index] = new Node(random.nextLong(), next, random.nextInt(200));
            if (step % 5000 != 0) continue;
            byte[] input = new byte[1000], output = new byte[600_000];
            random.nextBytes(input);
            deflater.reset();
            deflater.setInput(input);
            deflater.finish();
            checksum.update(output, 0, deflater.deflate(output) + 100);
        }
        long sum = checksum.getValue();
        for (Node node : list)
            for (; node != null; node = node.next)
                sum = sum * 31 + node.value + node.hash - System.identityHashCode(node);
        return sum;
    }

    /** Fills the heap to its last bytes. */
    static boolean exhaust() {
        int count = 0;
        try {
            for (; ; count++) hoard = new Node(count, hoard, 100);
        } catch (OutOfMemoryError e) {
            hoard = null;
        }
        return count > 80_000;
    }

    public static void main(String[] args) throws InterruptedException {
        long[] sums = new long[lists.length];
        Thread[] threads = new Thread[lists.length];
        for (int i = 0; i < threads.length; i++) {
            int index = i;
            threads[i] = new Thread(() -> sums[index] = rewire(lists[index], new Random(index)));
            threads[i].start();
        }
        for (int i = 0; i < threads.length; i++) {
            threads[i].join();
            System.out.println(sums[i]);
        }
        System.out.println(exhaust() + " " + exhaust());
        Runtime runtime = Runtime.getRuntime();
        System.out.println(runtime.freeMemory() <= runtime.totalMemory() && runtime.totalMemory() <= runtime.maxMemory());
    }
}
