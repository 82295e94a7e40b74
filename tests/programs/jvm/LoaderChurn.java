// flags: -Xmx32m
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Threads define, link and drop classes while collections unload them; what is still used survives. */
public class LoaderChurn {
    public interface Unloaded { }
    public interface Part { int weigh(Unloaded never); default int twice() { return 2 * weigh(null); } }

    public static class Piece implements Part {
        static final Object[][] SHELF = new Piece[1][1];

        @Override public int weigh(Unloaded never) { return "piece".length() + SHELF.length; }

        public static int viaLambda() { Supplier<Part> make = () -> new Piece(); return make.get().twice(); }
    }

    static class Once extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static final List<WeakReference<Class<?>>> dropped = new CopyOnWriteArrayList<>();
    static final List<Part> kept = new CopyOnWriteArrayList<>();

    static int round(int number, byte[] bytes) {
        try {
            boolean isHidden = number % 2 == 0;
            Class<?> piece = isHidden ? MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass() : new Once().define(bytes);
            Part part = (Part) piece.getConstructor().newInstance();
            int sum = part.twice();
            if (number % 20 == 1) {
                Method method = piece.getMethod("viaLambda");
                for (int i = 0; i < 20; i++) sum += (int) method.invoke(null); // Enough for a generated accessor.
                kept.add(part);
            } else if (number % 20 == 2) {
                kept.add(part);
            } else {
                dropped.add(new WeakReference<>(piece));
            }
            if (number % 50 == 0) System.gc();
            return sum;
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = LoaderChurn.class.getResourceAsStream("LoaderChurn$Piece.class").readAllBytes();
        System.out.println("sum " + IntStream.range(0, 600).parallel().map(number -> round(number, bytes)).sum());
        for (int i = 0; i < 100 && !dropped.stream().allMatch(each -> each.refersTo(null)); i++) System.gc();
        System.out.println("left " + dropped.stream().filter(each -> !each.refersTo(null)).count() + " of " + dropped.size());
        System.out.println("kept " + kept.stream().mapToInt(Part::twice).sum());
    }
}
