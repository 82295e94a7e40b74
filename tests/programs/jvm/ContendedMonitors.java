import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;

/** Monitors exclude, nest and hand over while other threads inflate them and collections deflate. */
public class ContendedMonitors {
    static final int THREADS = 6;

    static class Counter {
        long value;
    }

    static void inParallel(IntConsumer work) throws InterruptedException {
        AtomicBoolean done = new AtomicBoolean();
        Thread collector = new Thread(() -> {
            for (int i = 0; i < 10 && !done.get(); i++) System.gc();
        });
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) {
            int number = i;
            threads[i] = new Thread(() -> work.accept(number));
            threads[i].start();
        }
        collector.start();
        for (Thread thread : threads) thread.join();
        done.set(true);
        collector.join();
    }

    /** Takes the locks from `index` on, then the first again, which is no longer the newest. */
    static void nest(Counter[] locks, int index) {
        if (index == locks.length) {
            synchronized (locks[0]) {
                for (Counter lock : locks) lock.value += Thread.holdsLock(lock) ? 1 : 0;
            }
            return;
        }
        synchronized (locks[index]) {
            synchronized (locks[index]) {
                nest(locks, index + 1);
            }
        }
    }

    static void exclusion() throws InterruptedException {
        Counter counter = new Counter();
        inParallel(number -> {
            for (int i = 0; i < 50_000; i++) {
                synchronized (counter) {
                    long seen = counter.value;
                    if (i % 5000 == number) Thread.yield();
                    counter.value = seen + 1;
                }
            }
        });
        System.out.println("count " + counter.value);
    }

    static void nesting(int depth) throws InterruptedException {
        Counter[] locks = new Counter[depth];
        for (int i = 0; i < depth; i++) locks[i] = new Counter();
        int hash = locks[0].hashCode();
        inParallel(number -> {
            for (int i = 0; i < 1000; i++) nest(locks, 0);
        });
        System.out.println("depth " + depth + ": " + locks[depth - 1].value + ", held "
                + Thread.holdsLock(locks[0]) + ", same hash " + (hash == locks[0].hashCode()));
    }

    static void await(Object lock) {
        try {
            lock.wait();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static void boundedQueue() throws InterruptedException {
        ArrayDeque<Integer> queue = new ArrayDeque<>();
        Counter sum = new Counter();
        inParallel(number -> {
            boolean produces = number % 2 == 0;
            for (int i = 0; i < 2000; i++) {
                synchronized (queue) {
                    synchronized (queue) {
                        while (queue.size() == (produces ? 2 : 0)) await(queue);
                    }
                    if (produces) queue.add(i);
                    else sum.value += queue.remove();
                    queue.notifyAll();
                }
            }
        });
        System.out.println("sum " + sum.value);
    }

    static void awaitState(Thread thread, Thread.State state) {
        while (thread.getState() != state) Thread.yield();
    }

    static void notifyWakesOne() throws InterruptedException {
        Object lock = new Object();
        Thread[] waiters = new Thread[3];
        for (int i = 0; i < waiters.length; i++) {
            waiters[i] = new Thread(() -> {
                synchronized (lock) {
                    await(lock);
                }
            });
            waiters[i].start();
            awaitState(waiters[i], Thread.State.WAITING);
        }
        synchronized (lock) {
            lock.notify();
            for (Thread waiter : waiters) System.out.println(waiter.getState());
            lock.notifyAll();
        }
        for (Thread waiter : waiters) waiter.join();
    }

    interface Action {
        void run() throws Exception;
    }

    static void attempt(Action action) {
        try {
            action.run();
            System.out.println("returned");
        } catch (Exception e) {
            System.out.println(e + ", interrupted " + Thread.interrupted());
        }
    }

    static void misuse() {
        Object lock = new Object();
        attempt(lock::wait);
        attempt(lock::notify);
        attempt(() -> Thread.holdsLock(null));
        attempt(() -> Thread.sleep(-1));
        synchronized (lock) {
            attempt(() -> lock.wait(-1));
            attempt(() -> lock.wait(1));
            Thread.currentThread().interrupt();
            attempt(() -> lock.wait(Long.MAX_VALUE));
            Thread.currentThread().interrupt();
            attempt(() -> Thread.sleep(Long.MAX_VALUE));
            System.out.println("still held " + Thread.holdsLock(lock));
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        exclusion();
        nesting(2);
        nesting(12);
        boundedQueue();
        notifyWakesOne();
        misuse();
    }
}
