// flags: -Xmx24m -Xss512k
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Proxy;
import java.security.AccessController;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** The stack and the heap run out inside each of the VM's services, which then still work. */
@SuppressWarnings("removal")
public class Exhaustion {
    public static class Guest implements Callable<Object> {
        static final int[] TABLE = new int[100];

        public Object call() {
            return TABLE.length;
        }
    }

    static class Loader extends ClassLoader {
        Object runGuest() throws Exception {
            Class<?> guest = defineClass(null, guestBytes, 0, guestBytes.length);
            return ((Callable<?>) guest.getConstructor().newInstance()).call();
        }
    }

    interface Service {
        Object use() throws Throwable;
    }

    static byte[] guestBytes;
    static Object[] ballast;
    static int counter;

    static synchronized int lockedSquare(int number) {
        return number * number;
    }

    static List<Service> services() throws Exception {
        MethodHandle square = MethodHandles.lookup().findStatic(Exhaustion.class, "lockedSquare",
            MethodType.methodType(int.class, int.class));
        Callable<?> proxy = (Callable<?>) Proxy.newProxyInstance(null,
            new Class<?>[] {Callable.class}, (self, method, values) -> method.getName());
        PrivilegedExceptionAction<Object> action = proxy::call;
        return List.of(
            () -> new Loader().runGuest(),
            () -> Exhaustion.class.getDeclaredMethod("lockedSquare", int.class).invoke(null, 3),
            () -> (int) square.invokeExact(4),
            () -> AccessController.doPrivileged(action),
            () -> StackWalker.getInstance().walk(frames -> frames.limit(3).count()),
            () -> new Error().getStackTrace()[0].getClassName(),
            () -> ("text" + counter++).intern().substring(0, 4),
            () -> new long[3][4][5].clone()[2].length,
            () -> Thread.currentThread().getStackTrace().length > 0);
    }

    /** Overflows, and then tries the service at each depth on the way back until it succeeds. */
    static Object withFullStack(Service service) throws Throwable {
        try {
            return withFullStack(service);
        } catch (StackOverflowError full) {
            return service.use();
        }
    }

    /** Fills the heap, and then frees a little at a time until the service succeeds. */
    static Object withFullHeap(Service service) throws Throwable {
        for (int size = 1 << 16; size > 0; size /= 16) {
            try {
                while (true) {
                    ballast = new Object[] {ballast, new byte[size]};
                }
            } catch (OutOfMemoryError full) {
                // Smaller pieces fill what is left.
            }
        }
        for (int pieces = 1; ; pieces *= 2) {
            try {
                Object result = service.use();
                ballast = null;
                return result;
            } catch (Throwable failure) {
                if (ballast == null) {
                    throw failure;
                }
                for (int i = 0; i < pieces && ballast != null; i++) {
                    ballast = (Object[]) ballast[0];
                }
            }
        }
    }

    static Object unwrapped(Service service) throws Throwable {
        try {
            return service.use();
        } catch (Exception | LinkageError failure) {
            throw failure.getCause() instanceof StackOverflowError cause ? cause : failure;
        }
    }

    public static void main(String[] arguments) throws Throwable {
        try (InputStream in = Exhaustion.class.getResourceAsStream("Exhaustion$Guest.class")) {
            guestBytes = in.readAllBytes();
        }
        for (Service service : services()) {
            for (int i = 0; i < 200; i++) {
                unwrapped(service); // A class whose initializer fails would stay unusable.
            }
            List<Object> results = new ArrayList<>();
            results.add(withFullStack(() -> unwrapped(service)));
            results.add(withFullHeap(service));
            results.add(service.use());
            System.out.println(results);
        }
    }
}
