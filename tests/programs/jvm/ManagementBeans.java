import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.ThreadMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.ThreadInfo;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.RuntimeMBeanException;

/** The platform's beans, in the facts that do not depend on the VM. */
public class ManagementBeans {
    static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    static final int MEGABYTE = 1 << 20;
    static volatile Object sink;

    static void show(String fact, Object value) {
        System.out.println(fact + ": " + value);
    }

    static void usage() throws InterruptedException {
        long id = Thread.currentThread().getId();
        long own = THREADS.getCurrentThreadAllocatedBytes();
        long total = THREADS.getTotalThreadAllocatedBytes();
        long started = THREADS.getTotalStartedThreadCount();
        sink = new byte[3 * MEGABYTE];
        Thread other = new Thread(() -> sink = new byte[5 * MEGABYTE]);
        other.start();
        other.join();
        long[] each = THREADS.getThreadAllocatedBytes(new long[] {id, other.getId()});
        show("own megabytes", (THREADS.getThreadAllocatedBytes(id) - own) / MEGABYTE);
        show("by array", (each[0] - own) / MEGABYTE + " " + each[1]);
        show("total has the ended thread", THREADS.getTotalThreadAllocatedBytes() - total > 7 * MEGABYTE);
        show("started", THREADS.getTotalStartedThreadCount() > started);
        show("peak", THREADS.getPeakThreadCount() >= THREADS.getThreadCount());
        show("non-daemons", THREADS.getThreadCount() - THREADS.getDaemonThreadCount());
        show("processor time", THREADS.getThreadCpuTime(id) > 0 && THREADS.getThreadUserTime(id) >= 0);
        show("of an ended thread", THREADS.getThreadCpuTime(other.getId()));
        show("its info", THREADS.getThreadInfo(other.getId()));
    }

    static Thread startDaemon(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void meet(CyclicBarrier barrier) {
        try {
            barrier.await();
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    static void deadlock() {
        show("deadlocked at first", THREADS.findDeadlockedThreads());
        Object monitor = new StringBuilder();
        ReentrantLock lock = new ReentrantLock();
        CyclicBarrier barrier = new CyclicBarrier(2);
        Thread first = startDaemon("first", () -> {
            synchronized (monitor) {
                meet(barrier);
                lock.lock();
            }
        });
        Thread second = startDaemon("second", () -> {
            lock.lock();
            meet(barrier);
            synchronized (monitor) {
                sink = monitor;
            }
        });
        while (THREADS.findDeadlockedThreads() == null) Thread.yield();
        show("deadlocked", THREADS.findDeadlockedThreads().length);
        show("on monitors alone", THREADS.findMonitorDeadlockedThreads());
        for (ThreadInfo info : THREADS.getThreadInfo(new long[] {first.getId(), second.getId()}, true, true))
            show(info.getThreadName(), info.getThreadState() + " on " + info.getLockInfo().getClassName()
                    + " of " + info.getLockOwnerName() + ", holding " + info.getLockedMonitors().length
                    + " and " + info.getLockedSynchronizers().length);
        show("frames when limited", THREADS.getThreadInfo(first.getId(), 2).getStackTrace().length);
    }

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
    }

    static long heapPeak() {
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getPeakUsage().getUsed()).sum();
    }

    static void memory() {
        long before = collections();
        sink = new byte[20 * MEGABYTE];
        show("used", ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() > 20 * MEGABYTE);
        sink = null;
        System.gc();
        show("collected", collections() > before);
        show("peak remembered", heapPeak() > 20 * MEGABYTE);
        ManagementFactory.getMemoryPoolMXBeans().forEach(MemoryPoolMXBean::resetPeakUsage);
        show("peak reset", heapPeak() < 20 * MEGABYTE);
    }

    static void flags() {
        HotSpotDiagnosticMXBean bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String name : new String[] {"ObjectAlignmentInBytes", "UseCompressedOops", "ThreadStackSize", "Absent"}) {
            try {
                show(name, bean.getVMOption(name).getValue());
            } catch (IllegalArgumentException e) {
                show(name, e);
            }
        }
    }

    static void everyAttribute() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        int count = 0;
        for (ObjectName name : server.queryNames(null, null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                    count++;
                } catch (RuntimeMBeanException e) {
                    if (!(e.getCause() instanceof UnsupportedOperationException)) throw e;
                }
            }
        }
        show("read over 100 attributes", count > 100);
    }

    public static void main(String[] arguments) throws Exception {
        usage();
        deadlock();
        memory();
        flags();
        show("pid", ManagementFactory.getRuntimeMXBean().getPid() == ProcessHandle.current().pid());
        show("started earlier", ManagementFactory.getRuntimeMXBean().getStartTime() <= System.currentTimeMillis());
        show("classes", ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() > 400);
        everyAttribute();
    }
}
