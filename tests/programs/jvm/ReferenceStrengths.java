import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.concurrent.Semaphore;

/** The order in which references are settled, in young and in full collections. */
public class ReferenceStrengths {
    static final Semaphore finalized = new Semaphore(0);
    static volatile Object revived, garbage;

    static class Phoenix implements Cloneable {
        final int[] payload = {42};

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            revived = this;
            finalized.release();
        }

        Phoenix copy() throws CloneNotSupportedException {
            return (Phoenix) clone();
        }
    }

    static void fillEden() {
        WeakReference<Object> witness = new WeakReference<>(new Object());
        while (!witness.refersTo(null)) garbage = new byte[4096];
    }

    static void check(Runnable collect) throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Phoenix phoenix = new Phoenix();
        WeakReference<Object> weak = new WeakReference<>(phoenix);
        PhantomReference<Object> phantom = new PhantomReference<>(phoenix, queue);
        SoftReference<Object> soft = new SoftReference<>(new Object());
        WeakReference<Object> softlyHeld = new WeakReference<>(soft.get());
        phoenix = null;
        collect.run();
        finalized.acquire();
        System.out.println("weak cleared " + weak.refersTo(null));
        System.out.println("phantom kept " + phantom.refersTo(revived));
        System.out.println("softly held kept " + (soft.get() != null && softlyHeld.refersTo(soft.get())));
        System.out.println("payload " + ((Phoenix) revived).payload[0]);

        Phoenix copy = ((Phoenix) revived).copy();
        revived = null;
        do System.gc();
        while (queue.remove(10) != phantom);
        System.out.println("finalized once " + (finalized.availablePermits() == 0) + copy.payload[0]);
        copy = null;
        System.gc();
        finalized.acquire();
        System.out.println("the clone was finalized too");
    }

    public static void main(String[] args) throws Exception {
        check(ReferenceStrengths::fillEden);
        check(System::gc);
    }
}
