import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.TreeSet;

/** Valid bytecode that javac never writes: unbalanced locks, values that need narrowing, odd loops. */
public class UnusualBytecode {
    static final int ACONST_NULL = 1, ICONST_0 = 3, ICONST_1 = 4, ICONST_2 = 5, ICONST_3 = 6,
        ICONST_4 = 7, BIPUSH = 16, SIPUSH = 17, ILOAD = 21, ILOAD_1 = 27, ALOAD_0 = 42, BALOAD = 51,
        ISTORE = 54, ISTORE_1 = 60, BASTORE = 84, DUP = 89, DUP_X1 = 90, DUP_X2 = 91,
        DUP2 = 92, DUP2_X1 = 93, DUP2_X2 = 94, SWAP = 95, IADD = 96, IMUL = 104, IINC = 132,
        IFNE = 154, LOOKUPSWITCH = 171, IRETURN = 172, GETSTATIC = 178, PUTSTATIC = 179,
        NEWARRAY = 188, ATHROW = 191, CHECKCAST = 192, INSTANCEOF = 193, MONITORENTER = 194,
        MONITOREXIT = 195, WIDE = 196, LDC = 18;
    static final int T_BOOLEAN = 4, T_BYTE = 8;
    static final int STATIC = 0x9, SYNCHRONIZED = 0x29;
    /** Pool entries: the class itself, one that does not exist, and the static field. */
    static final int SELF = 2, MISSING = 6, FIELD = 13;

    /** A class with a static field of the given type, and the method `TYPE run(Object)`. */
    static byte[] assemble(String type, int access, int[] code) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(0xcafebabe);
        shorts(out, 0, 49, 14);
        int index = 1;
        for (String name : new String[] {"Made", "java/lang/Object", "Missing"}) {
            text(out, name);
            out.write(7);
            shorts(out, index);
            index += 2;
        }
        for (String word : new String[] {"run", "(Ljava/lang/Object;)" + type, "Code", "field", type})
            text(out, word);
        out.write(12);
        shorts(out, 10, 11);
        out.write(9);
        shorts(out, SELF, 12);
        shorts(out, 0x21, SELF, 4, 0, 1, STATIC, 10, 11, 0, 1, access, 7, 8, 1, 9);
        out.writeInt(12 + code.length);
        shorts(out, 8, 300);
        out.writeInt(code.length);
        for (int each : code)
            out.write(each);
        shorts(out, 0, 0, 0);
        return bytes.toByteArray();
    }

    static void text(DataOutputStream out, String text) throws IOException {
        out.write(1);
        out.writeUTF(text);
    }

    static void shorts(DataOutputStream out, int... values) throws IOException {
        for (int value : values)
            out.writeShort(value);
    }

    /** Runs the code often enough for it to be compiled, and prints each distinct outcome. */
    static void run(String title, String type, int access, int... code) throws Exception {
        byte[] bytes = assemble(type, access, code);
        Method method = new ClassLoader() {
            Class<?> made = defineClass("Made", bytes, 0, bytes.length);
        }.made.getMethod("run", Object.class);
        TreeSet<String> outcomes = new TreeSet<>();
        for (int i = 0; i < 1000; i++) {
            try {
                Object result = method.invoke(null, new Object());
                outcomes.add(result instanceof Character c ? "" + (int) c : "" + result);
            } catch (InvocationTargetException e) {
                outcomes.add(e.getCause().getClass().getName());
            }
        }
        System.out.println(title + ": " + outcomes);
    }

    /** Pushes 1 to 4, shuffles them, and returns the stack as decimal digits. */
    static void shuffle(String title, int opcode, int depth) throws Exception {
        int[] code = new int[6 + 5 * (depth - 1)];
        int end = 0;
        for (int each : new int[] {ICONST_1, ICONST_2, ICONST_3, ICONST_4, opcode})
            code[end++] = each;
        for (int i = 1; i < depth; i++)
            for (int each : new int[] {BIPUSH, 10, IMUL, SWAP, IADD})
                code[end++] = each;
        code[end] = IRETURN;
        run(title, "I", STATIC, code);
    }

    public static void main(String[] arguments) throws Exception {
        for (String type : new String[] {"Z", "B", "C", "S"}) {
            run("return " + type, type, STATIC, SIPUSH, 0x81, 0x82, DUP, IMUL, IRETURN);
            run("field " + type, type, STATIC, SIPUSH, 0x81, 0x82, DUP, IMUL, PUTSTATIC, 0, FIELD,
                GETSTATIC, 0, FIELD, BIPUSH, 3, IMUL, IRETURN);
        }
        for (int element : new int[] {T_BOOLEAN, T_BYTE})
            run("bastore " + element, "I", STATIC, ICONST_1, NEWARRAY, element, DUP, ICONST_0, SIPUSH,
                1, 0x83, BASTORE, ICONST_0, BALOAD, IRETURN);

        shuffle("swap", SWAP, 4);
        shuffle("dup_x1", DUP_X1, 5);
        shuffle("dup_x2", DUP_X2, 5);
        shuffle("dup2", DUP2, 6);
        shuffle("dup2_x1", DUP2_X1, 6);
        shuffle("dup2_x2", DUP2_X2, 6);
        run("wide", "I", STATIC, ICONST_1, WIDE, ISTORE, 1, 0, WIDE, IINC, 1, 0, 0x80, 0, WIDE, ILOAD,
            1, 0, IRETURN);
        run("loop with a stack", "I", STATIC, SIPUSH, 1, 0, ISTORE_1, ICONST_0, ILOAD_1, IADD, IINC, 1,
            -1, ILOAD_1, IFNE, -1, -6, IRETURN);
        run("loop through a switch", "I", STATIC, BIPUSH, 100, ISTORE_1, IINC, 1, -1, ILOAD_1,
            LOOKUPSWITCH, -1, -1, -1, -4, 0, 0, 0, 1, 0, 0, 0, 7, 0, 0, 0, 17, ILOAD_1, IRETURN);

        run("null as a missing class", "I", STATIC, ACONST_NULL, CHECKCAST, 0, MISSING, INSTANCEOF, 0,
            MISSING, IRETURN);
        run("object as a missing class", "I", STATIC, ALOAD_0, INSTANCEOF, 0, MISSING, IRETURN);

        run("return while locked", "I", STATIC, ALOAD_0, MONITORENTER, ICONST_1, IRETURN);
        run("throw while locked", "I", STATIC, ALOAD_0, MONITORENTER, ACONST_NULL, ATHROW);
        run("unlock unlocked", "I", STATIC, ALOAD_0, MONITOREXIT, ICONST_1, IRETURN);
        run("unlock the method's lock", "I", SYNCHRONIZED, LDC, SELF, MONITOREXIT, ICONST_1, IRETURN);
        run("unlock out of order", "I", STATIC, ALOAD_0, MONITORENTER, LDC, SELF, MONITORENTER, ALOAD_0,
            MONITOREXIT, LDC, SELF, MONITOREXIT, ICONST_1, IRETURN);
    }
}
