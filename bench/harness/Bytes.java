package harness;

import java.lang.management.ManagementFactory;

/**
 * Usage: {@code harness.Bytes CLASS WARM-UPS ITERATIONS}. Prints the mean heap bytes of the
 * iterations that follow the warm-ups. It does a fixed amount of work, so load cannot change them.
 */
public final class Bytes {
    /** For {@code -XX:EscapeReportStartClass}. */
    private static final class Warm {}

    public static void main(String[] args) throws Exception {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        Workload workload = (Workload) Class.forName(args[0]).getConstructor().newInstance();
        workload.setUp();
        for (int i = Integer.parseInt(args[1]); i > 0; i--) {
            workload.run();
        }
        int iterations = Integer.parseInt(args[2]);
        new Warm();
        long before = Main.heapBytes(threads);
        for (int i = 0; i < iterations; i++) {
            workload.run();
        }
        System.out.println((Main.heapBytes(threads) - before) / iterations);
        System.exit(0);
    }
}
