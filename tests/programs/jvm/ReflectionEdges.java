import java.lang.annotation.*;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;

/** The conversions and failures of reflective calls and arrays, and what reflection reports. */
public class ReflectionEdges {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE_USE, ElementType.PARAMETER, ElementType.RECORD_COMPONENT})
    @interface Mark {
        long count() default 1L << 40;
    }

    record Pair<@Mark T>(@Mark(count = 2) List<@Mark T> items, int size) {
        Pair {}
    }

    static class Failing {
        static final int VALUE = Integer.parseInt("no");

        static void run() {}
    }

    static class Echo {
        static boolean of(boolean value) { return value; }
        static byte of(byte value) { return value; }
        static char of(char value) { return value; }
        static short of(short value) { return value; }
        static int of(int value) { return value; }
        static long of(long value) { return value; }
        static float of(float value) { return value; }
        static double of(double value) { return value; }
        static Number of(Number value) { return value; }
    }

    static final Class<?>[] TYPES = {boolean.class, byte.class, char.class, short.class, int.class, long.class,
        float.class, double.class, Number.class};
    static final Object[] VALUES = {true, (byte) -1, 'c', (short) -300, 1 << 30, Long.MAX_VALUE, 1.5f, 2.5, "s", null};

    static void show(Callable<Object> action) {
        try {
            System.out.println(Arrays.deepToString(new Object[] {action.call()}));
        } catch (Throwable e) {
            System.out.println(e + (e.getCause() == null ? "" : " from " + e.getCause()));
        }
    }

    static Object arrayOfThree(Class<?> type) {
        return Array.newInstance(type, 3);
    }

    static void conversions() throws Exception {
        for (Class<?> type : TYPES) {
            Object array = arrayOfThree(type);
            for (Object value : VALUES) {
                System.out.println(type + " from " + value);
                show(() -> Echo.class.getDeclaredMethod("of", type).invoke(null, value));
                show(() -> { Array.set(array, 1, value); return Array.get(array, 1); });
            }
            show(() -> Array.getBoolean(array, 1));
            show(() -> Array.getShort(array, 1));
            show(() -> Array.getDouble(array, 1));
            show(() -> { Array.setByte(array, 2, (byte) -5); return array; });
            show(() -> { Array.setLong(array, 0, 7); return array; });
            show(() -> Array.get(array, 3));
            show(() -> { Array.set(array, -1, "s"); return array; });
        }
    }

    static void arrays() {
        show(() -> Array.getLength("s"));
        show(() -> Array.get("s", 0));
        show(() -> Array.getInt("s", 0));
        show(() -> Array.getLength(null));
        show(() -> Array.newInstance(void.class, 1));
        show(() -> Array.newInstance(null, 1));
        show(() -> Array.newInstance(int.class, -2));
        show(() -> Array.newInstance(int[].class, 2, 1));
        show(() -> Array.newInstance(int.class, 0, -3));
        show(() -> Array.newInstance(int.class, new int[0]));
        show(() -> Array.newInstance(int.class, new int[256]));
        show(() -> Array.newInstance(int[].class, new int[255]));
        show(() -> Array.newInstance(Array.newInstance(int.class, new int[255]).getClass(), 1));
    }

    static void calls() throws Exception {
        Method length = CharSequence.class.getMethod("length");
        length.setAccessible(true); // So that a null receiver reaches the VM.
        show(() -> length.invoke(new StringBuilder("four")));
        show(() -> length.invoke(null));
        show(() -> length.invoke(1));
        show(() -> length.invoke("s", 1));
        show(() -> Object.class.getMethod("getClass").invoke(new int[0]));
        show(() -> Integer.class.getMethod("parseInt", String.class).invoke(null, "x"));
        show(() -> Failing.class.getDeclaredMethod("run").invoke(null));
        show(() -> ArrayList.class.getConstructor(int.class).newInstance(-1));
        show(() -> ArrayList.class.getConstructor(int.class).newInstance());
        show(() -> Number.class.getConstructor().newInstance());
        MethodHandle constant = MethodHandles.constant(int.class, 1);
        show(() -> MethodHandle.class.getMethod("invokeExact", Object[].class).invoke(constant, (Object) null));
        show(() -> MethodHandle.class.getMethod("invoke", Object[].class).invoke(constant, (Object) null));
        VarHandle element = MethodHandles.arrayElementVarHandle(int[].class);
        show(() -> VarHandle.class.getMethod("get", Object[].class).invoke(element, (Object) null));
    }

    static void descriptions() throws Exception {
        for (RecordComponent component : Pair.class.getRecordComponents()) {
            show(() -> List.of(component, component.getAccessor(), component.getAnnotatedType()));
            show(component::getAnnotations);
        }
        Constructor<?> constructor = Pair.class.getDeclaredConstructors()[0];
        show(constructor::getParameters);
        show(constructor::getParameterAnnotations);
        show(constructor::getAnnotatedParameterTypes);
        show(() -> Pair.class.getTypeParameters()[0].getAnnotations());
        show(() -> Pair.class.getDeclaredField("items").getAnnotatedType());
        show(() -> Mark.class.getMethod("count").getDefaultValue());
        show(() -> Object.class.getMethod("wait").getExceptionTypes());
        show(() -> List.of(int.class.getDeclaredMethods().length, int[].class.getDeclaredFields().length));
        Field size = Pair.class.getDeclaredField("size");
        size.setAccessible(true);
        show(() -> { size.set(new Pair<>(null, 1), 2); return "changed"; });
    }

    public static void main(String[] arguments) throws Exception {
        conversions();
        arrays();
        calls();
        descriptions();
    }
}
