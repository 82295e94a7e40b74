package features;

import harness.Parts;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.ByteOrder;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Reflection, handles, proxies and class loading. */
public final class Introspection extends Parts {
    public static final class Cell {
        public int value = 1;

        public int plus(int other) { return value + other; }
    }

    private static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private final Class<?>[] classes = {String.class, ArrayList.class, int[].class, List.class};
    private final Object[] objects = {"", new ArrayList<>(), new int[0], 1};

    @Override
    public void setUp() throws Exception {
        Cell cell = new Cell();
        Method method = Cell.class.getMethod("plus", int.class);
        Field field = Cell.class.getField("value");
        Constructor<Cell> constructor = Cell.class.getConstructor();
        part("invoke", i -> (int) method.invoke(cell, i));
        part("field", i -> { field.setInt(cell, 1); return (int) field.get(cell); });
        part("construct", i -> constructor.newInstance().value);
        part("find-method", i -> Cell.class.getMethod("plus", int.class).getParameterCount());
        part("list-methods", i -> ArrayList.class.getDeclaredMethods().length);
        part("for-name", i -> Class.forName("java.util.ArrayList").getModifiers());
        part("subtypes", i -> (classes[i & 3].isInstance(objects[i >> 2 & 3]) ? 1 : 0) + (classes[i & 3].isAssignableFrom(classes[i >> 2 & 3]) ? 2 : 0));
        part("class-facts", i -> classes[i & 3].getModifiers() + (classes[i & 3].getSuperclass() == null ? 1 : 0) + classes[i & 3].getSimpleName().length());
        part("class-relations", i -> classes[i & 3].getInterfaces().length + (classes[i & 3].getEnclosingClass() == null ? 1 : 0));
        part("annotation", i -> Runnable.class.isAnnotationPresent(FunctionalInterface.class) ? 1 : 0);
        MethodHandle handle = MethodHandles.lookup().unreflect(method);
        VarHandle variable = MethodHandles.lookup().unreflectVarHandle(field);
        byte[] bytes = new byte[64];
        part("handle-exact", i -> (int) handle.invokeExact(cell, i));
        part("handle-adapted", i -> (Integer) handle.invoke((Object) cell, (Object) i));
        part("handle-spread", i -> (Integer) handle.invokeWithArguments(cell, i));
        part("handle-find", i -> MethodHandles.lookup().findVirtual(Cell.class, "plus", MethodType.methodType(int.class, int.class)).type().parameterCount());
        part("variable", i -> (int) variable.getAndAdd(cell, 0));
        part("variable-view", i -> { LONGS.set(bytes, i & 31, (long) i); return (long) LONGS.get(bytes, i & 31); });
        var proxy = (IntUnaryOperator) Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {IntUnaryOperator.class}, (self, called, arguments) -> arguments[0]);
        part("proxy", proxy::applyAsInt);
        part("privileged", i -> AccessController.doPrivileged((PrivilegedAction<Integer>) () -> i));
        part("access-context", i -> AccessController.getContext() == null ? 0 : 1);
        byte[] file = Cell.class.getResourceAsStream("Introspection$Cell.class").readAllBytes();
        part("define-class", i -> new Loader().define(file).getConstructor().newInstance() == cell ? 0 : 1);
    }
}
