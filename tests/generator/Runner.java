import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.LongBinaryOperator;

/**
 * Runs the generated programs that its arguments name, in the VM under test, and prints a line
 * "result NAME HASH" for each. Its properties:
 *
 * <pre>
 * threads    how many programs run at once
 * shared     all are in the application's class loader; otherwise each has its own, and so
 *            inherits no profile from the others
 * coverage   also print what the compiler did; see {@link Coverage}
 * </pre>
 */
public final class Runner {
    /** The phase of each stretch of rounds. Phase 0 warms up, and later lets methods recompile. */
    private static final String PHASES = "000000001200000000030123";
    private static final int ROUNDS_IN_STRETCH = 4;

    private static final class OwnLoader extends ClassLoader {
        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("generated.")) return super.loadClass(name, resolve);
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) return loaded;
            try (InputStream input = Runner.class.getModule().getResourceAsStream(name.replace('.', '/') + ".class")) {
                byte[] bytes = input.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException cause) {
                throw new ClassNotFoundException(name, cause);
            }
        }
    }

    private static String run(String name) throws ReflectiveOperationException {
        ClassLoader loader = Boolean.getBoolean("shared") ? Runner.class.getClassLoader() : new OwnLoader();
        Class<?> type = loader.loadClass("generated." + name);
        LongBinaryOperator program = (LongBinaryOperator) type.getConstructor().newInstance();
        long hash = 0;
        for (int round = 0; round < PHASES.length() * ROUNDS_IN_STRETCH; round++) {
            hash = program.applyAsLong(PHASES.charAt(round / ROUNDS_IN_STRETCH) - '0', round);
        }
        return hash + (Boolean.getBoolean("coverage") ? Coverage.of(type) : "");
    }

    private static void report(String name) {
        String result;
        try {
            result = run(name);
        } catch (ReflectiveOperationException | RuntimeException | Error thrown) {
            thrown.printStackTrace();
            result = thrown.getClass().getName();
        }
        System.out.println("result " + name + " " + result);
    }

    public static void main(String[] names) {
        ExecutorService threads = Executors.newFixedThreadPool(Integer.getInteger("threads", 1));
        for (String name : names) threads.execute(() -> report(name));
        threads.shutdown();
    }
}
