package features;

import harness.Workload;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** Calls method handles that are constant, and others that are not. */
public final class Handles implements Workload {
    private static final MethodHandle TWICE = find("twice");
    private final MethodHandle[] steps = {
        find("twice"), find("next"), MethodHandles.filterReturnValue(find("next"), find("twice"))
    };

    private static int twice(int value) { return 2 * value; }
    private static int next(int value) { return value + 1; }

    private static MethodHandle find(String name) {
        try {
            MethodType type = MethodType.methodType(int.class, int.class);
            return MethodHandles.lookup().findStatic(Handles.class, name, type);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public long run() {
        long sum = 0;
        try {
            for (int i = 0; i < 3_000_000; i++) {
                sum += (int) TWICE.invokeExact(i) + (int) steps[i % 3].invokeExact(i);
                sum += (long) steps[i & 1].invoke(i);
            }
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
        return sum;
    }
}
