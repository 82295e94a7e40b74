// flags: -XX:+UseSerialGC
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

/** What metrics libraries read about each collection. */
public class CollectionListeners {
    static final int SIZE = 20 << 20;
    static byte[] ballast;

    static long total(Map<String, MemoryUsage> pools) {
        return pools.values().stream().mapToLong(MemoryUsage::getUsed).sum();
    }

    public static void main(String[] arguments) throws InterruptedException {
        BlockingQueue<GarbageCollectionNotificationInfo> heard = new LinkedBlockingQueue<>();
        var collectors = ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class);
        for (GarbageCollectorMXBean collector : collectors) {
            ((NotificationEmitter) collector).addNotificationListener((notification, unused) -> {
                var data = (CompositeData) notification.getUserData();
                var notice = GarbageCollectionNotificationInfo.from(data);
                if (notice.getGcCause().equals("System.gc()")) {
                    heard.add(notice);
                }
            }, null, null);
        }
        ballast = new byte[SIZE];
        System.gc();
        long kept = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .map(MemoryPoolMXBean::getCollectionUsage).mapToLong(MemoryUsage::getUsed).sum();
        System.out.println("kept: " + (kept >= SIZE));
        ballast = null;
        System.gc();

        GcInfo first = heard.take().getGcInfo();
        GarbageCollectionNotificationInfo notice = heard.take();
        GcInfo second = notice.getGcInfo();
        System.out.println(notice.getGcAction());
        System.out.println("in order: " + (first.getId() < second.getId()) + " "
            + (first.getEndTime() <= second.getStartTime()));
        long freed = total(second.getMemoryUsageBeforeGc()) - total(second.getMemoryUsageAfterGc());
        System.out.println("freed: " + (freed > SIZE / 2));
        for (GarbageCollectorMXBean collector : collectors) {
            if (collector.getName().equals(notice.getGcName())) {
                System.out.println("last: " + (collector.getLastGcInfo().getId() >= second.getId()));
            }
        }
    }
}
