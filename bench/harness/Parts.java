package harness;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A workload of small named operations, which can be timed one by one, so that a slow one cannot
 * hide among the others.
 *
 * <p>Usage: {@code harness.Parts CLASS SECONDS [REGEX]}. Runs each operation, or each whose name
 * contains REGEX, for that long. Prints "checksum nanoseconds name", from its fastest batch of calls.
 */
public abstract class Parts implements Workload {
    /** The result depends only on {@code i}, which is not negative. */
    public interface Operation {
        long apply(int i) throws Throwable;
    }

    private static final int CALLS_PER_RUN = 100;
    private static final long BATCH_NANOSECONDS = 300_000;

    private final Map<String, Operation> operations = new LinkedHashMap<>();

    protected final void part(String name, Operation operation) { operations.put(name, operation); }

    private static long repeat(Operation operation, int calls) {
        long sum = 0;
        try {
            for (int i = 0; i < calls; i++) sum += operation.apply(i);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
        return sum;
    }

    @Override
    public final long run() {
        return operations.values().stream().mapToLong(each -> repeat(each, CALLS_PER_RUN)).sum();
    }

    private static double fastestCall(Operation operation, double seconds) {
        long deadline = System.nanoTime() + (long) (seconds * 1e9);
        double fastest = Double.MAX_VALUE;
        for (int calls = 8; System.nanoTime() < deadline || fastest == Double.MAX_VALUE; ) {
            long start = System.nanoTime();
            repeat(operation, calls);
            long nanoseconds = System.nanoTime() - start;
            if (nanoseconds < BATCH_NANOSECONDS) calls *= 2;
            else fastest = Math.min(fastest, (double) nanoseconds / calls);
        }
        return fastest;
    }

    public static void main(String[] args) throws Exception {
        Parts parts = (Parts) Class.forName(args[0]).getConstructor().newInstance();
        parts.setUp();
        // Otherwise the first operation would be inlined into the loop, and the later ones not.
        Operation[] others = {i -> 1, i -> 2, i -> 3, i -> 4, i -> 5, i -> 6, i -> 7, i -> 8};
        for (int i = 0; i < 20_000; i++) repeat(others[i % others.length], 8);
        parts.operations.forEach((name, operation) -> {
            if (args.length > 2 && !name.matches(".*(" + args[2] + ").*")) return;
            long checksum = repeat(operation, 8);
            System.out.println(checksum + " " + fastestCall(operation, Double.parseDouble(args[1])) + " " + name);
        });
        System.exit(0);
    }
}
