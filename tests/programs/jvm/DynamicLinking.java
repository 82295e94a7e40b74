import static java.lang.invoke.MethodType.methodType;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.*;
import java.util.*;

/** How method handles resolve and dispatch, and dynamic constants, which javac never emits. */
public class DynamicLinking {
    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    interface Action {
        Object run() throws Throwable;
    }

    interface Named {
        default String name() { return "default"; }
        private String secret() { return "secret"; }
        static String create() { return "static"; }
    }

    abstract static class Plain implements Named, Runnable {
        int count;
        static long total;

        abstract void stop();
    }

    static final class Special extends Plain {
        static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

        @Override public String name() { return "special"; }
        @Override public void run() {}
        @Override void stop() {}
    }

    static void show(Action action) {
        try {
            System.out.println(action.run());
        } catch (Throwable e) {
            System.out.println(e.getClass() + (e.getCause() == null ? "" : " from " + e.getCause().getClass()));
        }
    }

    static void showCall(Action finder, Object... arguments) {
        show(() -> {
            MethodHandle handle = (MethodHandle) finder.run();
            return LOOKUP.revealDirect(handle) + " gives " + handle.invokeWithArguments(arguments);
        });
    }

    static void members() {
        Special object = new Special();
        MethodType text = methodType(String.class);
        showCall(() -> LOOKUP.findVirtual(Named.class, "name", text), object);
        showCall(() -> LOOKUP.findVirtual(Plain.class, "name", text), object);
        showCall(() -> LOOKUP.findVirtual(Special.class, "name", text), object);
        showCall(() -> LOOKUP.findVirtual(Plain.class, "run", methodType(void.class)), object);
        showCall(() -> LOOKUP.findVirtual(Named.class, "secret", text), object);
        showCall(() -> LOOKUP.findVirtual(Named.class, "getClass", methodType(Class.class)), object);
        showCall(() -> LOOKUP.findVirtual(Named.class, "equals", methodType(boolean.class, Object.class)), object, 1);
        showCall(() -> LOOKUP.findVirtual(Named.class, "name", text), (Object) null);
        showCall(() -> LOOKUP.findVirtual(Named.class, "name", text), "not Named");
        showCall(() -> LOOKUP.findVirtual(Named.class, "create", text));
        showCall(() -> LOOKUP.findStatic(Named.class, "create", text));
        showCall(() -> LOOKUP.findStatic(Plain.class, "create", text));
        showCall(() -> LOOKUP.findVirtual(int.class, "name", text));
        showCall(() -> LOOKUP.findVirtual(String.class, "isLatin1", methodType(boolean.class)), "");
        showCall(() -> LOOKUP.findConstructor(Plain.class, methodType(void.class)));
        showCall(() -> LOOKUP.findConstructor(Special.class, methodType(void.class, int.class)));
        showCall(() -> LOOKUP.findSetter(Special.class, "count", int.class), object, 3);
        showCall(() -> LOOKUP.unreflectGetter(Plain.class.getDeclaredField("count")), object);
        showCall(() -> LOOKUP.findStaticGetter(Special.class, "total", long.class));
        showCall(() -> LOOKUP.findGetter(Special.class, "total", long.class), object);
        showCall(() -> LOOKUP.findGetter(Special.class, "count", long.class), object);
        showCall(() -> LOOKUP.unreflect(Named.class.getMethod("name")), object);
        show(() -> Special.LOOKUP.findSpecial(Plain.class, "name", text, Special.class).invoke(object));
        show(() -> Special.LOOKUP.findSpecial(Plain.class, "stop", methodType(void.class), Special.class).invoke(object));
        show(() -> ((int[]) MethodHandles.publicLookup().findVirtual(int[].class, "clone", methodType(Object.class)).invoke(new int[2])).length);
    }

    static Object bootstrap(MethodHandles.Lookup lookup, String name, Class<?> type, Object... arguments) {
        System.out.println("linking " + name + Arrays.toString(arguments));
        return switch (name) {
            case "number" -> (short) -7;
            case "nothing" -> null;
            default -> throw new IllegalStateException();
        };
    }

    /** A constant pool and one method, `static long get()` or `static Object get()`, that loads entry 15. */
    static byte[] classWithConstant(String name, String type, int... arguments) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(0xcafebabe);
        writeShorts(out, 0, 61, 22);
        for (String text : List.of("Constant", "java/lang/Object", "DynamicLinking", "bootstrap",
                methodType(Object.class, MethodHandles.Lookup.class, String.class, Class.class, Object[].class)
                        .toMethodDescriptorString(), name, type))
            writeText(out, text); // 1 to 7
        int[][] entries = {{7, 1}, {7, 2}, {7, 3}, {12, 4, 5}, {10, 10, 11}, {12, 6, 7}, {3, 0, 42}, {17, 0, 13}};
        for (int[] entry : entries) { // 8 to 15
            out.writeByte(entry[0]);
            writeShorts(out, Arrays.copyOfRange(entry, 1, entry.length));
        }
        out.write(new byte[] {15, 6, 0, 12}); // 16, the bootstrap method's handle
        out.write(new byte[] {16, 0, 19}); // 17, a MethodType
        for (String text : List.of("get", "()" + type, "Code", "BootstrapMethods"))
            writeText(out, text); // 18 to 21
        writeShorts(out, 0x21, 8, 9, 0, 0, 1, 9, 18, 19, 1, 20, 0, 16, 2, 0, 0, 4);
        out.write(type.equals("J") ? new byte[] {20, 0, 15, (byte) 173} : new byte[] {19, 0, 15, (byte) 176});
        writeShorts(out, 0, 0, 1, 21, 0, 6 + 2 * arguments.length, 1, 16, arguments.length);
        writeShorts(out, arguments);
        return bytes.toByteArray();
    }

    static void writeText(DataOutputStream out, String text) throws IOException {
        out.writeByte(1);
        out.writeUTF(text);
    }

    static void writeShorts(DataOutputStream out, int... values) throws IOException {
        for (int value : values)
            out.writeShort(value);
    }

    static void loadTwice(String name, String type, int... arguments) throws Exception {
        Class<?> holder = LOOKUP.defineHiddenClass(classWithConstant(name, type, arguments), true).lookupClass();
        for (int i = 0; i < 2; i++)
            show(() -> holder.getMethod("get").invoke(null));
    }

    public static void main(String[] arguments) throws Exception {
        members();
        loadTwice("number", "J");
        loadTwice("number", "Ljava/lang/Short;", 14);
        loadTwice("number", "Ljava/lang/String;");
        loadTwice("nothing", "Ljava/lang/Object;", 14, 9, 16, 17);
        loadTwice("failure", "J");
        loadTwice("itself", "J", 15);
    }
}
