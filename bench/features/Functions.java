package features;

import harness.Workload;

/** Calls the transcendental functions. Rounding hides their last bits. */
public final class Functions implements Workload {
    @Override
    public long run() {
        double sum = 0;
        for (int i = 1; i < 300_000; i++) {
            double x = i / 1000.0;
            sum += Math.sin(x) + Math.cos(x) + Math.log(x) + Math.exp(-x) + Math.pow(x, 0.3);
            sum += Math.pow(x, 2) / 1e5 + Math.fma(x, 0.5, 1) / 100;
        }
        return Math.round(sum);
    }
}
