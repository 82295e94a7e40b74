import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Warms up, initializes Start, runs each method ROUNDS times, and prints its own heap bytes. */
public class Counted {
    static final int ROUNDS = 200_000;
    static Object last;
    static long sum;
    static final Object SHARED = new Object();

    record Point(int x, int y) {}

    record Hit(int ray) {}

    record Made(int ray) {}

    record Key(int ray) {}

    static class Start {
        static void now() {}
    }

    static void removed(int i) {
        Point point = new Point(i, i + 1);
        sum += point.x() + point.y();
    }

    static void rare(int i) {
        Point point = new Point(i, i);
        if (i % 100 == 0)
            last = point;
    }

    static void rewound(int i) {
        int[] values = new int[3 + i % 2];
        values[i % 3] = i;
        sum += values[i % 2];
    }

    static void escaping(int i) {
        Hit hit = new Hit(i); // the allocation
        last = hit; // the store
    }

    static Made factory(int i) {
        return new Made(i);
    }

    static void callers(int i) {
        sum += factory(i).ray();
        last = factory(i);
    }

    static void hashed(int i) {
        last = new Key(i);
        sum += System.identityHashCode(last);
    }

    static void library(int i) {
        last = Integer.toHexString(i); // the call
    }

    static void locks(int i) {
        synchronized (new Object()) {
            sum += i;
        }
        synchronized (SHARED) {
            sum += i;
        }
    }

    static void 𝒜é() {
        last = new long[1 << 20];
    }

    static void run() {
        for (int i = 0; i < ROUNDS; i++) {
            removed(i);
            rare(i);
            rewound(i);
            escaping(i);
            callers(i);
            hashed(i);
            library(i);
            locks(i);
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        run();
        System.out.println(threads.getCurrentThreadAllocatedBytes());
        Start.now();
        long before = threads.getCurrentThreadAllocatedBytes();
        run();
        𝒜é();
        System.out.println(threads.getCurrentThreadAllocatedBytes() - before);
        if (arguments.length > 0)
            Thread.sleep(Long.MAX_VALUE);
    }
}
