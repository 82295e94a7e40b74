import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;

/** Takes locks at every depth near the end of the stack, and prints how often one stayed held. */
public class LocksAtTheLimit {
    static int depthsLeft;

    static void descend(Lock lock) {
        try {
            descend(lock);
        } catch (StackOverflowError expected) {
            depthsLeft = 100;
        }
        if (depthsLeft-- > 0) {
            try {
                lock.lock();
                lock.unlock();
            } catch (StackOverflowError error) {
                overflows++;
            }
        }
    }

    static int overflows, held;

    static void check(Lock taken, Lock excluded) throws InterruptedException {
        descend(taken);
        Thread other = new Thread(() -> {
            if (excluded.tryLock()) {
                excluded.unlock();
            } else {
                held++;
            }
        });
        other.start();
        other.join();
    }

    public static void main(String[] arguments) throws InterruptedException {
        for (int round = 0; round < 30; round++) {
            Lock plain = new ReentrantLock(round % 2 == 0);
            check(plain, plain);
            ReentrantReadWriteLock pair = new ReentrantReadWriteLock();
            check(pair.readLock(), pair.writeLock());
            check(pair.writeLock(), pair.readLock());
            Lock stamped = new StampedLock().asWriteLock();
            check(stamped, stamped);
        }
        System.out.println(held + " held, " + overflows + " overflows");
    }
}
