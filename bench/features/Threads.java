package features;

import harness.Parts;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;

/** Locks with and without contention, and handing work to other threads. */
public final class Threads extends Parts {
    private final ExecutorService pool = Executors.newFixedThreadPool(2);
    private final Object plain = new Object(), inflated = new Object(), contended = new Object();
    private final ReentrantLock lock = new ReentrantLock();
    private long count;
    private int turn;

    private long increment(Object monitor) { synchronized (monitor) { count++; } return 1; }

    private long incrementLocked() {
        lock.lock();
        try { count++; } finally { lock.unlock(); }
        return 1;
    }

    private synchronized long takeTurn(int player) throws InterruptedException {
        while (turn != player) wait();
        turn = 1 - player;
        notifyAll();
        return 1;
    }

    private static long repeat(int times, Operation operation, int argument) {
        try {
            for (int i = 0; i < times; i++) operation.apply(argument);
            return times;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    /** The operation's argument tells which of the two threads runs it. */
    private void inTwoThreads(String name, int times, Operation operation) {
        part(name, i -> {
            Future<Long> other = pool.submit(() -> repeat(times, operation, 1));
            return repeat(times, operation, 0) + other.get();
        });
    }

    @Override
    public void setUp() throws Exception {
        synchronized (inflated) { inflated.wait(1); }
        part("monitor", i -> increment(plain));
        part("monitor-nested", i -> { synchronized (plain) { return increment(plain); } });
        part("monitor-inflated", i -> increment(inflated));
        part("notify-nobody", i -> { synchronized (plain) { plain.notifyAll(); return Thread.holdsLock(plain) ? 1 : 0; } });
        part("lock", i -> incrementLocked());
        ThreadLocal<int[]> local = ThreadLocal.withInitial(() -> new int[1]);
        part("thread-local", i -> local.get().length);
        part("interrupted", i -> Thread.interrupted() || !Thread.currentThread().isAlive() ? 1 : 0);
        part("spin-wait", i -> { Thread.onSpinWait(); return 1; });
        part("park-permitted", i -> { LockSupport.unpark(Thread.currentThread()); LockSupport.park(); return 1; });
        AtomicBoolean flag = new AtomicBoolean();
        LongAdder adder = new LongAdder();
        part("atomics", i -> { adder.increment(); return flag.compareAndSet(false, false) ? 1 : 0; });
        part("future-chain", i -> CompletableFuture.completedFuture(i).thenApply(x -> x + 1).thenCompose(CompletableFuture::completedFuture).join());
        inTwoThreads("contended-monitor", 10_000, i -> increment(contended));
        inTwoThreads("contended-lock", 10_000, i -> incrementLocked());
        inTwoThreads("wait-notify", 20, this::takeTurn);
        BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(64);
        inTwoThreads("queue", 500, i -> { if (i == 0) return queue.take(); queue.put(i); return 0; });
        part("executor", i -> CompletableFuture.supplyAsync(() -> i, pool).get());
        part("parallel-stream", i -> IntStream.range(0, 1000).parallel().sum());
        part("thread-start", i -> { Thread thread = new Thread(() -> {}); thread.start(); thread.join(); return 1; });
    }
}
