import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntToLongFunction;

/**
 * Soak SECONDS: mixes threads, class loading and deoptimization. It fails on a wrong result, or if
 * the process is larger in the last quarter of the run than in the second.
 */
public class Soak {
    static final int SAMPLES = 20, CALLS = 100_000;
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 0));
    static final MethodHandle CURRENT = SITE.dynamicInvoker();
    static final AtomicLong ROUNDS = new AtomicLong();
    static byte[] guestBytes;

    /** Each copy is compiled, traps late in its run, and is unloaded. */
    public static class Guest implements IntToLongFunction {
        static Object published;

        long step(int number, boolean isRare) {
            int[] pair = {number, 1};
            StringBuilder text = new StringBuilder();
            synchronized (pair) {
                if (isRare) {
                    published = pair;
                    text.append(number).setLength(0);
                }
                return pair[0] + pair[1] + text.length();
            }
        }

        @Override
        public long applyAsLong(int count) {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                sum += step(i, i > count - 100);
            }
            return sum;
        }
    }

    static class Loader extends ClassLoader {
        Class<?> defineGuest() {
            return defineClass(null, guestBytes, 0, guestBytes.length);
        }
    }

    interface Round {
        void run(int number) throws Throwable;
    }

    static void check(long actual, long expected) {
        if (actual != expected) {
            throw new AssertionError(actual + " instead of " + expected);
        }
    }

    static void runGuest(Class<?> type) throws ReflectiveOperationException {
        IntToLongFunction guest = (IntToLongFunction) type.getConstructor().newInstance();
        check(guest.applyAsLong(CALLS), (long) CALLS * (CALLS + 1) / 2);
    }

    static void loadClasses(int number) throws ReflectiveOperationException {
        Loader loader = new Loader();
        runGuest(loader.defineGuest());
        runGuest(MethodHandles.lookup().defineHiddenClass(guestBytes, true).lookupClass());
        Object proxy = Proxy.newProxyInstance(loader, new Class<?>[] {Runnable.class},
            (self, method, values) -> number);
        check(proxy.hashCode(), number);
    }

    static void retarget(int number) throws Throwable {
        SITE.setTarget(MethodHandles.constant(int.class, number));
        long sum = 0;
        for (int i = 0; i < 10 * CALLS; i++) {
            sum += (int) CURRENT.invokeExact();
        }
        check(sum, 10L * CALLS * number);
    }

    static void contend(int number) throws InterruptedException {
        List<String> shared = new ArrayList<>();
        Thread[] threads = new Thread[8];
        Arrays.setAll(threads, index -> new Thread(() -> {
            for (int i = 0; i < 1000; i++) {
                synchronized (shared) {
                    shared.add((number + ":" + i).intern());
                }
            }
        }));
        for (Thread thread : threads) {
            thread.start();
        }
        ManagementFactory.getThreadMXBean().dumpAllThreads(true, true);
        for (Thread thread : threads) {
            thread.join();
        }
        check(shared.size(), 1000L * threads.length);
    }

    static void repeat(Round round) {
        Thread thread = new Thread(() -> {
            try {
                for (int number = 0; ; number++) {
                    round.run(number);
                    ROUNDS.incrementAndGet();
                }
            } catch (Throwable failure) {
                failure.printStackTrace();
                System.exit(1);
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    static long residentMegabytes() throws Exception {
        return Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]) >> 8;
    }

    public static void main(String[] arguments) throws Exception {
        try (InputStream in = Soak.class.getResourceAsStream("Soak$Guest.class")) {
            guestBytes = in.readAllBytes();
        }
        repeat(Soak::loadClasses);
        repeat(Soak::retarget);
        repeat(Soak::contend);
        long[] peaks = new long[4];
        for (int i = 0; i < SAMPLES; i++) {
            Thread.sleep(Long.parseLong(arguments[0]) * 1000 / SAMPLES);
            System.gc();
            long size = residentMegabytes();
            int quarter = i * peaks.length / SAMPLES;
            peaks[quarter] = Math.max(peaks[quarter], size);
            System.out.printf("%d MB resident, %d rounds, %d classes unloaded%n", size, ROUNDS.get(),
                ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount());
        }
        boolean isFlat = peaks[3] <= peaks[1] * 1.1;
        System.out.println((isFlat ? "Flat" : "Growing") + ": " + Arrays.toString(peaks));
        System.exit(isFlat ? 0 : 1);
    }
}
