import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Prints the heap bytes for each element, once warm, of pipelines that share the library's code. */
public class Pipelines {
    record Point(int x, int y) {}

    static long shortSum(List<Integer> list) {
        return list.stream().filter(x -> x % 3 != 0).map(x -> new Point(x, 1)).mapToInt(Point::x).sum();
    }

    static long shortMatch(List<Integer> list) {
        return list.stream().map(x -> new Point(x, x)).anyMatch(p -> p.x() + p.y() == 10) ? 1 : 0;
    }

    static long optional(List<Integer> list) {
        return Optional.of(list).map(each -> new Point(each.size(), 2)).map(Point::x).orElse(0);
    }

    static long hash(List<Integer> list) {
        return Objects.hash(new Point(list.size(), 1), list.size() * 1000L);
    }

    static long longSum(List<Integer> list) {
        return list.stream().map(x -> new Point(x, 2)).filter(p -> p.x() > 5).mapToLong(Point::x).sum();
    }

    static long longMaximum(List<Integer> list) {
        return list.stream().map(x -> new Point(3, x)).map(p -> new Point(p.y(), p.x()))
                .mapToInt(Point::x).reduce(0, Math::max);
    }

    static void measure(String name, int length, ToLongFunction<List<Integer>> pipeline) {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        List<Integer> list = new ArrayList<>();
        IntStream.range(0, length).forEach(list::add);
        int elements = 400_000;
        long bytes = 0;
        for (int round = 0; round < 3; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int done = 0; done < elements; done += length) pipeline.applyAsLong(list);
            bytes = threads.getCurrentThreadAllocatedBytes() - before;
        }
        System.out.println(name + " " + bytes / elements);
    }

    public static void main(String[] arguments) {
        measure("shortSum", 8, Pipelines::shortSum);
        measure("shortMatch", 8, Pipelines::shortMatch);
        measure("optional", 8, Pipelines::optional);
        measure("hash", 8, Pipelines::hash);
        measure("longSum", 20_000, Pipelines::longSum);
        measure("longMaximum", 20_000, Pipelines::longMaximum);
    }
}
