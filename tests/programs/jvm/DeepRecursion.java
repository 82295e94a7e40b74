import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.Callable;

/** StackOverflowError by every kind of call: it has a trace, frees its locks, and can be survived. */
public class DeepRecursion {
    static final Object LOCK = new Object();
    static MethodHandle handle;
    static int depth;

    static int plain() {
        depth++;
        return plain() + 1;
    }

    static synchronized int locked() {
        synchronized (LOCK) {
            return locked() + 1;
        }
    }

    static int reflected() throws Exception {
        try {
            return (Integer) DeepRecursion.class.getDeclaredMethod("reflected").invoke(null);
        } catch (InvocationTargetException e) {
            throw (Error) e.getCause();
        }
    }

    static int throughHandle() {
        try {
            return (int) handle.invokeExact() + 1;
        } catch (Throwable e) {
            throw (Error) e;
        }
    }

    /** Allocates, copies and throws at the very end of the stack. */
    static int recovering() {
        try {
            return recovering();
        } catch (StackOverflowError e) {
            int[] array = new int[3].clone();
            try {
                return array[3];
            } catch (ArrayIndexOutOfBoundsException expected) {
                return array.length;
            }
        }
    }

    static void overflow(String title, Callable<Integer> recursion) throws Exception {
        for (int round = 0; round < 3; round++) {
            try {
                recursion.call();
            } catch (StackOverflowError e) {
                boolean holdsLock = Thread.holdsLock(LOCK) || Thread.holdsLock(DeepRecursion.class);
                System.out.println(title + " " + e + " " + e.getStackTrace().length + " " + holdsLock);
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        handle = MethodHandles.lookup().findStatic(DeepRecursion.class, "throughHandle",
                                                   MethodType.methodType(int.class));
        overflow("plain", DeepRecursion::plain);
        System.out.println("ten thousand frames fit: " + (depth / 3 > 10_000));
        overflow("locked", DeepRecursion::locked);
        overflow("reflected", DeepRecursion::reflected);
        overflow("handle", DeepRecursion::throughHandle);
        new ArrayIndexOutOfBoundsException();
        System.out.println(recovering());
    }
}
