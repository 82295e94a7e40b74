import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** Thread.stop reaches a thread whatever it is doing, and its handlers and locks are honoured. */
@SuppressWarnings("deprecation")
public class StoppedThreads {
    static final Object LOCK = new Object();
    static volatile long progress;

    interface Work {
        void run() throws Exception;
    }

    static void spin() {
        synchronized (LOCK) {
            for (long count = 0; ; count++) {
                progress = count;
            }
        }
    }

    static int recurse(int depth) {
        return depth == 0 ? (int) ++progress : recurse(depth - 1) + recurse(depth - 1);
    }

    static void stop(String name, boolean isBusy, Work work) throws Exception {
        CountDownLatch started = new CountDownLatch(1);
        progress = 0;
        Thread thread = new Thread(() -> {
            try {
                started.countDown();
                work.run();
            } catch (Throwable thrown) {
                System.out.println(name + ": " + thrown + ", holds " + Thread.holdsLock(LOCK));
            }
        });
        thread.start();
        started.await();
        while (isBusy ? progress < 20_000_000 : thread.getState() == Thread.State.RUNNABLE) {
            Thread.sleep(1);
        }
        thread.stop();
        thread.join();
    }

    public static void main(String[] arguments) throws Exception {
        stop("loop", true, StoppedThreads::spin);
        stop("calls", true, () -> recurse(60));
        stop("sleep", false, () -> Thread.sleep(Long.MAX_VALUE));
        stop("park", false, () -> {
            while (true) {
                LockSupport.park();
            }
        });
        stop("wait", false, () -> {
            synchronized (LOCK) {
                LOCK.wait();
            }
        });
        try {
            Thread.currentThread().stop();
        } catch (ThreadDeath death) {
            System.out.println("itself, interrupted " + Thread.interrupted());
        }
        Thread unborn = new Thread(() -> System.out.println("ran"));
        unborn.stop();
        unborn.start();
        unborn.join();
        unborn.stop();
        System.out.println(unborn.getState());
    }
}
