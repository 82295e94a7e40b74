import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.util.Arrays;

/**
 * Defines classes that come to nothing, and prints by how many kilobytes the C heap has grown.
 * Some kinds make new names in every round, and collect now and then.
 */
public class ClassMemory {
    static class Loader extends ClassLoader {
        void tryToDefine(byte[] bytes) {
            try {
                defineClass(null, bytes, 0, bytes.length);
            } catch (LinkageError expected) {
                failures++;
            }
        }
    }

    /** Its class file is patched to extend {@link Closed}, whose method it may not override. */
    static class Heir extends Opened {
        void act() {}
    }

    static class Opened {}

    public static class Closed {
        public final void act() {}
    }

    /** Its class file is patched to have new names each time. */
    public static class Guest implements Runnable {
        static Object kept;

        void take(Absent000000000000000000000000000000000000000000000000000000000000[] absent) {}

        @Override
        public void run() {
            take(null);
            kept = new Object[] {new Guest[0], new int[1], new long[1], new char[1], new byte[1]};
        }
    }

    static class Absent000000000000000000000000000000000000000000000000000000000000 {}

    static int failures;

    static byte[] bytesOf(Class<?> type) throws IOException {
        try (InputStream in = type.getResourceAsStream(type.getName() + ".class")) {
            return in.readAllBytes();
        }
    }

    static byte[] patch(byte[] bytes, String old, String fresh) {
        return new String(bytes, ISO_8859_1).replace(old, fresh).getBytes(ISO_8859_1);
    }

    static void runGuest(byte[] bytes, int number) throws ReflectiveOperationException {
        byte[] fresh = patch(bytes, "Absent000000", "Absent" + (100_000 + number));
        Class<?> guest = MethodHandles.lookup().defineHiddenClass(fresh, true).lookupClass();
        ((Runnable) guest.getConstructor().newInstance()).run();
    }

    static void lookForNothing(int number) {
        try {
            Class.forName("absent" + number + ".Name".repeat(50), false, null);
        } catch (ClassNotFoundException expected) {
            failures++;
        }
    }

    static long usedBytes() {
        return ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed();
    }

    public static void main(String[] arguments) throws Throwable {
        byte[] whole = bytesOf(ClassMemory.class), guest = bytesOf(Guest.class);
        byte[] heir = patch(bytesOf(Heir.class), "$Opened", "$Closed");
        byte[] cut = Arrays.copyOf(whole, whole.length - 1);
        Loader lasting = new Loader();
        boolean collects = arguments.length > 1;
        long before = usedBytes();
        for (int i = 0; i < 20_000; i++) {
            switch (arguments[0]) {
                case "malformed" -> lasting.tryToDefine(cut);
                case "duplicate" -> lasting.tryToDefine(whole);
                case "loaders" -> new Loader().tryToDefine(whole);
                case "refused" -> lasting.tryToDefine(heir);
                case "absent" -> lookForNothing(i);
                case "hidden" -> runGuest(guest, i);
                case "proxies" -> Proxy.newProxyInstance(
                    new Loader(), new Class<?>[] {Runnable.class}, (self, method, values) -> null);
                default -> customize(i);
            }
            if (collects && i % 500 == 499) {
                System.gc();
                before = i < 5000 ? usedBytes() : before;
            }
        }
        System.out.println((usedBytes() - before) >> 10);
    }

    /** A handle that is called often gets a hidden class of the boot loader to itself. */
    static void customize(int value) throws Throwable {
        MethodHandle handle = MethodHandles.constant(int.class, value);
        for (int call = 0; call < 3; call++) {
            failures += (int) handle.invokeExact() - value;
        }
    }
}
