import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.util.Arrays;

/** Defines classes that come to nothing, and prints by how many megabytes the C heap has grown. */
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

    static int failures;

    static long usedBytes() {
        return ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed();
    }

    public static void main(String[] arguments) throws Throwable {
        byte[] whole;
        try (InputStream in = ClassMemory.class.getResourceAsStream("ClassMemory.class")) {
            whole = in.readAllBytes();
        }
        byte[] cut = Arrays.copyOf(whole, whole.length - 1);
        Loader lasting = new Loader();
        long before = usedBytes();
        for (int i = 0; i < 20_000; i++) {
            switch (arguments[0]) {
                case "malformed" -> lasting.tryToDefine(cut);
                case "duplicate" -> lasting.tryToDefine(whole);
                case "loaders" -> new Loader().tryToDefine(whole);
                default -> customize(i);
            }
        }
        System.out.println((usedBytes() - before) >> 20);
    }

    /** A handle that is called often gets a hidden class of the boot loader to itself. */
    static void customize(int value) throws Throwable {
        MethodHandle handle = MethodHandles.constant(int.class, value);
        for (int call = 0; call < 3; call++) {
            failures += (int) handle.invokeExact() - value;
        }
    }
}
