import java.util.Arrays;
import java.util.function.IntFunction;

/** Stack traces stay right while the frames under them are compiled, inlined and thrown away. */
public class RepeatedTraces {
    interface Step {
        Throwable take(int path);
    }

    static Step last = path -> new Throwable();

    static Throwable left(int path) { return descend(path >> 1); }

    static Throwable right(int path) {
        IntFunction<Throwable> next = RepeatedTraces::descend;
        return next.apply(path >> 1);
    }

    static Throwable descend(int path) {
        if (path <= 1) return last.take(path);
        if (path % 2 == 0) return left(path);
        return right(path);
    }

    static Throwable deep(int depth) { return depth == 0 ? descend(77) : deep(depth - 1); }

    static int digest(Throwable trace) {
        return Arrays.stream(trace.getStackTrace()).mapToInt(each -> each.getMethodName().hashCode() + each.getLineNumber())
                .reduce(0, (hash, each) -> hash * 31 + each);
    }

    public static void main(String[] args) throws InterruptedException {
        for (Step step : new Step[] {last, path -> new Exception(), path -> new Error() {}}) {
            last = step;
            long[] hashes = new long[2];
            Thread[] threads = new Thread[hashes.length];
            for (int t = 0; t < threads.length; t++) {
                int own = t;
                threads[t] = new Thread(() -> {
                    for (int i = 0; i < 8000; i++) {
                        Throwable trace = i % 100 == 0 ? deep(960 + i / 100) : descend(i + own);
                        if (i % 5 == 0) hashes[own] = hashes[own] * 31 + digest(trace);
                    }
                });
                threads[t].start();
            }
            for (Thread thread : threads) thread.join();
            System.out.println(Arrays.toString(hashes));
        }
    }
}
