package features;

import harness.Workload;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;

/** Constructs objects, calls their methods and sets their fields, all by reflection. */
public final class Reflection implements Workload {
    public static class Counter {
        public int count;

        public int add(int amount) { return count += amount; }
    }

    @Override
    public long run() throws Exception {
        Constructor<Counter> constructor = Counter.class.getConstructor();
        Method add = Counter.class.getMethod("add", int.class);
        Field count = Counter.class.getField("count");
        long sum = 0;
        for (int i = 0; i < 1_000_000; i++) {
            Object counter = constructor.newInstance();
            count.setInt(counter, i);
            sum += (Integer) add.invoke(counter, 1000) + count.getInt(counter);
            sum += counter.getClass().getSuperclass() == Object.class ? 1 : 0;
        }
        return sum;
    }
}
