import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.reflect.Method;
import java.util.concurrent.Semaphore;

/** A new class or call-site target invalidates code while frames of it wait for their callees. */
public class InvalidatedFrames {
    static class Scale { int factor() { return 1; } }
    static class DoubleScale extends Scale { @Override int factor() { return 2; } }
    static class Guest { boolean holds(Object lock) { return true; } }
    static class CuriousGuest extends Guest { @Override boolean holds(Object lock) { return Thread.holdsLock(lock); } }

    static volatile Scale scale = new Scale();
    static volatile Guest guest = new Guest();
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 10));
    static final MethodHandle TARGET = SITE.dynamicInvoker();

    static final Semaphore waiting = new Semaphore(0), released = new Semaphore(0);
    static final int[] PERMITS = {0};

    /** The same path whether it waits or not, so that waiting springs no trap in the callers. */
    static void pause() {
        waiting.release();
        released.acquireUninterruptibly(PERMITS[0]);
    }

    static long wide() { pause(); return 1L << 50; }
    static double real() { pause(); return 0.1; }
    static float single() { pause(); return 0.3f; }
    static String text() { pause(); return new String("fresh"); }
    static int thrower() { pause(); throw new Failure(); }

    static class Failure extends RuntimeException { Failure() { super(null, null, false, false); } }

    static Object afterLong() { return wide() * scale.factor(); }
    static Object afterDouble() { return real() * scale.factor(); }
    static Object afterFloat() { return single() * scale.factor(); }
    static Object afterReference() { return text().repeat(scale.factor()); }
    static Object afterCallSite() throws Throwable { pause(); return (int) TARGET.invokeExact(); }

    static Object afterException() {
        try {
            return thrower();
        } catch (Failure e) {
            return -scale.factor();
        }
    }

    static Object withLock() {
        Object lock = new Object();
        boolean inside;
        synchronized (lock) {
            pause();
            inside = guest.holds(lock);
        }
        return inside & (guest.holds(lock) == (scale.factor() == 1));
    }

    static Object spinning() {
        long rounds = 0;
        while (scale.factor() == 1) rounds++;
        return rounds >= 0;
    }

    static Object create(String name) throws Exception {
        return Class.forName("InvalidatedFrames$" + name).getDeclaredConstructor().newInstance();
    }

    static Object call(Method method) {
        try {
            return method.invoke(null);
        } catch (ReflectiveOperationException e) {
            return e.getCause();
        }
    }

    public static void main(String[] args) throws Throwable {
        String[] names = {"afterLong", "afterDouble", "afterFloat", "afterReference", "afterCallSite", "afterException", "withLock", "spinning"};
        int pausing = names.length - 1;
        Method[] methods = new Method[names.length];
        for (int i = 0; i < names.length; i++) methods[i] = InvalidatedFrames.class.getDeclaredMethod(names[i]);
        for (int i = 0; i < pausing; i++)
            for (int round = 0; round < 20_000; round++) call(methods[i]);

        waiting.drainPermits();
        PERMITS[0] = 1;
        Object[] results = new Object[names.length];
        Thread[] threads = new Thread[names.length];
        for (int i = 0; i < names.length; i++) {
            int index = i;
            threads[i] = new Thread(() -> results[index] = call(methods[index]));
            threads[i].start();
        }
        waiting.acquire(pausing);
        Thread.sleep(100);
        guest = (Guest) create("CuriousGuest");
        System.gc();
        scale = (Scale) create("DoubleScale");
        SITE.setTarget(MethodHandles.constant(int.class, 20));
        System.gc();
        released.release(pausing);
        for (int i = 0; i < names.length; i++) {
            threads[i].join();
            System.out.println(names[i] + ": " + results[i]);
        }
    }
}
