// flags: -XX:CompileThresholdScaling=0.05
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** Code is invalidated, reclaimed and replaced while other threads run, lock and throw in it. */
public class ChangingTargets {
    static final int WORKERS = 3, LAST = 60;
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 0));
    static final MethodHandle TARGET = SITE.dynamicInvoker();
    static final AtomicIntegerArray seen = new AtomicIntegerArray(WORKERS);
    static volatile int published;

    static int read(int depth, int[] path) throws Throwable {
        int[] step = {path[0] + 1};
        synchronized (step) {
            if (depth > 0) return read(depth - 1, step) + step[0] - path[0] - 1;
            return (int) TARGET.invokeExact();
        }
    }

    static String work(int worker) throws Throwable {
        for (int round = 1, value = 0; value < LAST; round++) {
            int least = Math.max(value, published);
            value = read(round % 7, new int[] {round});
            if (value < least) return "saw the stale target " + value + " after " + least;
            if (round % 2000 == 0) {
                seen.set(worker, value);
                Thread.yield();
            }
        }
        return "done";
    }

    public static void main(String[] args) throws Exception {
        Thread[] threads = new Thread[WORKERS];
        for (int i = 0; i < WORKERS; i++) {
            int worker = i;
            threads[i] = new Thread(() -> {
                try {
                    System.out.println(work(worker));
                } catch (Throwable e) {
                    System.out.println(e);
                }
                seen.set(worker, LAST);
            });
            threads[i].start();
        }
        for (int value = 1; value <= LAST; value++) {
            SITE.setTarget(MethodHandles.constant(int.class, value));
            published = value;
            for (int i = 0; i < WORKERS; i++)
                while (seen.get(i) < value) Thread.sleep(1);
        }
    }
}
