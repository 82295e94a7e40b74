import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Compiled code, and code that has inlined it, lets a class go, but not while it has a frame. */
public class UnloadedCode {
    public static class Plugin implements IntUnaryOperator {
        static int calls;

        @Override public int applyAsInt(int x) { return step(x); }

        static int step(int x) {
            if (++calls == 15_000) System.gc();
            return x * 3 + calls;
        }
    }

    static class Isolated extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static int apply(IntUnaryOperator operator, int x) { return operator.applyAsInt(x) >> 1; }

    static WeakReference<Class<?>> run(byte[] bytes, boolean hidden) throws Exception {
        Class<?> plugin = hidden ? MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass() : new Isolated().define(bytes);
        IntUnaryOperator operator = (IntUnaryOperator) plugin.getConstructor().newInstance();
        int x = 0;
        for (int i = 0; i < 20_000; i++) x = apply(operator, x);
        System.out.println(x);
        return new WeakReference<>(plugin);
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes;
        try (InputStream in = UnloadedCode.class.getResourceAsStream("UnloadedCode$Plugin.class")) {
            bytes = in.readAllBytes();
        }
        List<WeakReference<Class<?>>> plugins = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            plugins.add(run(bytes, i % 2 == 1));
            System.gc();
        }
        // A compilation that is under way may still hold the last.
        for (int tries = 0; tries < 100 && !plugins.isEmpty(); tries++) {
            Thread.sleep(10);
            System.gc();
            plugins.removeIf(plugin -> plugin.get() == null);
        }
        System.out.println(plugins.size() + " still loaded");
    }
}
