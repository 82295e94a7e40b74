import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.util.concurrent.locks.LockSupport;

/** A ThreadInfo says which frame holds each monitor, in interpreted and compiled code alike. */
public class LockedFrames {
    record Outer() {}

    record Inner() {}

    static final Object OUTER = new Outer(), INNER = new Inner();
    static final LockedFrames INSTANCE = new LockedFrames();
    static volatile boolean waits;

    static void innermost() {
        synchronized (LockedFrames.class) {
            while (waits) {
                LockSupport.park();
            }
        }
    }

    synchronized void middle() {
        innermost();
    }

    static void outermost() {
        synchronized (OUTER) {
            synchronized (INNER) {
                INSTANCE.middle();
            }
        }
    }

    static void show() throws InterruptedException {
        waits = true;
        Thread thread = new Thread(LockedFrames::outermost);
        thread.start();
        while (thread.getState() != Thread.State.WAITING) {
            Thread.sleep(1);
        }
        long[] ids = {thread.getId()};
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(ids, true, false)[0];
        java.util.Arrays.stream(info.getLockedMonitors()).map(LockedFrames::describe).sorted()
            .forEach(System.out::println);
        waits = false;
        LockSupport.unpark(thread);
        thread.join();
    }

    static String describe(MonitorInfo monitor) {
        return monitor.getLockedStackDepth() + " " + monitor.getLockedStackFrame().getMethodName()
            + " " + monitor.getClassName();
    }

    public static void main(String[] arguments) throws InterruptedException {
        for (int round = 0; round < 3; round++) {
            show();
            for (int i = 0; i < 100_000; i++) {
                outermost();
            }
        }
    }
}
