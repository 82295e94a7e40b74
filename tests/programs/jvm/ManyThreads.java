import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** Thousands of live threads, tiny stacks, and a thread that the system refuses. */
public class ManyThreads {
    /** In a child process, because HotSpot also logs the failure on standard output. */
    static class Refused {
        public static void main(String[] arguments) throws InterruptedException {
            Thread huge = new Thread(null, () -> {}, "huge", 1L << 50);
            try {
                huge.start();
            } catch (OutOfMemoryError e) {
                System.err.println(e + "; alive " + huge.isAlive());
            }
            Thread next = new Thread(() -> System.err.println("the next one runs"));
            next.start();
            next.join();
        }
    }

    static void allAtOnce(int count) throws InterruptedException {
        CountDownLatch release = new CountDownLatch(1);
        AtomicInteger finished = new AtomicInteger();
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            int[] own = {1};
            threads[i] = new Thread(() -> {
                try {
                    release.await();
                    finished.addAndGet(own[0]);
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            });
            threads[i].start();
        }
        System.gc();
        System.out.println("live: " + Thread.activeCount());
        release.countDown();
        for (Thread thread : threads) thread.join();
        System.out.println("finished: " + finished);
    }

    static int recurse(int depth) {
        return recurse(depth + 1) + 1;
    }

    static void overflow() {
        try {
            recurse(0);
        } catch (StackOverflowError e) {
            System.out.println("overflowed in " + Thread.currentThread().getName());
        }
    }

    public static void main(String[] arguments) throws Exception {
        allAtOnce(5000);
        for (long size : new long[] {1, 100_000, 4_000_000}) {
            Thread thread = new Thread(null, ManyThreads::overflow, size + " bytes", size);
            thread.start();
            thread.join();
        }
        Process child = new ProcessBuilder(System.getProperty("java.home") + "/bin/java", "-cp",
                System.getProperty("java.class.path"), Refused.class.getName())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
        child.getErrorStream().transferTo(System.out);
        System.out.println("status " + child.waitFor());
    }
}
