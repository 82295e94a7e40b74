// flags: --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/jdk.internal.reflect=ALL-UNNAMED
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;

/** Reads every entry of a constant pool with every getter of the JDK's internal ConstantPool. */
public class ConstantPoolReading {
    static class Sample {
        int field;

        Object constants(List<String> list) {
            return new Object[] {100000, 1L << 40, 1.5f, 2.5, "text", field, list.size()};
        }
    }

    public static void main(String[] arguments) throws Exception {
        Method getPool = Class.class.getDeclaredMethod("getConstantPool");
        getPool.setAccessible(true);
        Object pool = getPool.invoke(new Sample().getClass()); // HotSpot needs the class linked.
        int size = (int) pool.getClass().getMethod("getSize").invoke(pool);
        // Each IfLoaded getter comes after the one that loads.
        for (String kind : List.of("TagAt", "IntAt", "LongAt", "FloatAt", "DoubleAt", "UTF8At", "StringAt", "ClassAt",
                "ClassAtIfLoaded", "MethodAt", "MethodAtIfLoaded", "FieldAt", "FieldAtIfLoaded", "ClassRefIndexAt",
                "NameAndTypeRefIndexAt", "MemberRefInfoAt", "NameAndTypeRefInfoAt")) {
            Method getter = pool.getClass().getMethod("get" + kind, int.class);
            for (int index = 0; index <= size; index++) {
                try {
                    System.out.println(kind + index + Arrays.deepToString(new Object[] {getter.invoke(pool, index)}));
                } catch (InvocationTargetException e) {
                    if (index <= 1 || index == size)
                        System.out.println(kind + index + " " + e.getCause());
                }
            }
        }
    }
}
