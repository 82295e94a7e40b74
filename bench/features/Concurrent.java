package features;

import harness.Workload;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.LongAdder;

/** Uses the concurrent collections and a thread-local, without contention. */
public final class Concurrent implements Workload {
    private final ThreadLocal<LongAdder> total = ThreadLocal.withInitial(LongAdder::new);

    @Override
    public long run() throws InterruptedException {
        var counts = new ConcurrentHashMap<Integer, Integer>();
        var sorted = new ConcurrentSkipListMap<Integer, Integer>();
        var linked = new ConcurrentLinkedQueue<Integer>();
        var bounded = new ArrayBlockingQueue<Integer>(16);
        for (int i = 0; i < 300_000; i++) {
            linked.add(counts.merge(i * 31 % 5000, 1, Integer::sum));
            sorted.put(i % 200, i);
            bounded.put(linked.poll());
            total.get().add(bounded.take());
        }
        return total.get().sumThenReset() + sorted.lastEntry().getValue();
    }
}
