import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Runs seeded methods in which `finally` is compiled to jsr and ret, as javac did until 1.4: nested,
 * within loops, switches and handlers, and left by exceptions, `continue` and `return`.
 */
public class Subroutines {
    static final int NOP = 0, ACONST_NULL = 1, SIPUSH = 17, ILOAD = 21, ALOAD = 25, ISTORE = 54, ASTORE = 58,
            POP = 87, IINC = 132, IFEQ = 153, IFLT = 155, GOTO = 167, JSR = 168, RET = 169, TABLESWITCH = 170,
            LOOKUPSWITCH = 171, RETURN = 177, INVOKESTATIC = 184, ATHROW = 191;
    static final int STEP_ENTRY = 10, MAX_DEPTH = 4;

    static long digest;

    /** Records that the code came by, and chooses its way: 0, 1 or 2. */
    public static int step(int place) {
        digest = digest * 6364136223846793005L + place;
        if (digest % 4001 == 0) System.gc();
        return (int) ((digest >>> 33) % 3);
    }

    static final class Label { int bci; }

    /** A loop to continue, or a subroutine to call on the way out. */
    record Exit(Label label, boolean isLoop, Exit outer) {}

    final Random random;
    final ByteBuffer code = ByteBuffer.allocate(1 << 16), handlers = ByteBuffer.allocate(1 << 16);
    final List<Runnable> patches = new ArrayList<>();

    Subroutines(int seed) { random = new Random(seed * 7919L); }

    void emit(int... bytes) { for (int each : bytes) code.put((byte) each); }

    Label place(Label label) {
        label.bci = code.position();
        return label;
    }

    void jump(int opcode, Label target) {
        int bci = code.position();
        emit(opcode, 0, 0);
        patches.add(() -> code.putShort(bci + 1, (short) (target.bci - bci)));
    }

    void choose() { emit(SIPUSH, random.nextInt(128), random.nextInt(256), INVOKESTATIC, 0, STEP_ENTRY); }

    /** Emits a guarded body and the start of its handler. */
    void guard(int depth, Exit exits, Runnable afterBody) {
        int start = code.position();
        block(depth, exits);
        int end = code.position();
        afterBody.run();
        handlers.putChar((char) start).putChar((char) end).putChar((char) code.position()).putChar('\0');
    }

    void tryFinally(int depth, Exit exits, Label done) {
        Label subroutine = new Label();
        int exception = 2 * depth, address = exception + 1;
        guard(depth, new Exit(subroutine, false, exits), () -> {
            emit(SIPUSH, 0, 1, ISTORE, exception); // The local's type differs between the callers.
            jump(JSR, subroutine);
            emit(ILOAD, exception, POP);
            jump(GOTO, done);
        });
        emit(ASTORE, exception);
        jump(JSR, subroutine);
        emit(ALOAD, exception, ATHROW);
        place(subroutine);
        emit(ASTORE, address);
        block(depth, exits);
        emit(RET, address);
    }

    void loop(int depth, Exit exits, Label done) {
        emit(SIPUSH, 0, 3, ISTORE, 2 * depth);
        Label head = place(new Label());
        emit(IINC, 2 * depth, -1, ILOAD, 2 * depth);
        jump(IFLT, done);
        block(depth, new Exit(head, true, exits));
        jump(GOTO, head);
    }

    void oneCaseSwitch(int depth, Exit exits, Label done) {
        choose();
        int bci = code.position();
        emit(random.nextBoolean() ? TABLESWITCH : LOOKUPSWITCH);
        int operands = code.position() + 3 & ~3;
        code.position(operands).putInt(0).putInt(1).putInt(1).putInt(operands + 16 - bci); // Fits both kinds.
        patches.add(() -> code.putInt(operands, done.bci - bci));
        block(depth, exits);
    }

    void leave(Exit exits) {
        boolean continues = random.nextInt(3) > 0;
        for (; exits != null && !(continues && exits.isLoop); exits = exits.outer)
            if (!exits.isLoop) jump(JSR, exits.label);
        if (exits == null) emit(RETURN);
        else jump(GOTO, exits.label);
    }

    void statement(int depth, Exit exits) {
        Label done = new Label();
        switch (random.nextInt(depth == MAX_DEPTH ? 3 : 9)) {
            case 0 -> emit(NOP);
            case 1, 2 -> {
                Label taken = new Label();
                choose();
                jump(IFEQ, taken);
                jump(GOTO, done);
                place(taken);
                if (random.nextBoolean()) emit(ACONST_NULL, ATHROW);
                else leave(exits);
            }
            case 3 -> loop(depth + 1, exits, done);
            case 4 -> oneCaseSwitch(depth + 1, exits, done);
            case 5 -> {
                guard(depth + 1, exits, () -> jump(GOTO, done));
                emit(POP);
            }
            default -> tryFinally(depth + 1, exits, done);
        }
        place(done);
    }

    void block(int depth, Exit exits) {
        for (int count = 1 + random.nextInt(2); count > 0; count--) {
            choose();
            emit(POP);
            statement(depth, exits);
        }
    }

    /** One subroutine so long that its two copies need jumps beyond 32 KB. */
    void longSubroutine() {
        Label subroutine = new Label(), done = new Label();
        choose();
        jump(IFEQ, done);
        jump(JSR, subroutine);
        jump(JSR, subroutine);
        place(done);
        emit(RETURN);
        place(subroutine);
        emit(ASTORE, 0);
        block(2, null);
        code.position(code.position() + 20_000);
        emit(RET, 0);
    }

    byte[] classFile(int version) throws IOException {
        patches.forEach(Runnable::run);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(0xcafebabe);
        writeShorts(out, 0, version, 15);
        int nameEntry = -1;
        for (String name : List.of("Generated", "java/lang/Object", "Subroutines")) {
            writeText(out, name);
            out.write(7);
            writeShorts(out, nameEntry += 2);
        }
        writeText(out, "step");
        writeText(out, "(I)I");
        out.write(new byte[] {12, 0, 7, 0, 8, 10, 0, 6, 0, 9});
        for (String text : List.of("run", "()V", "Code", "LineNumberTable")) writeText(out, text);
        writeShorts(out, 0x21, 2, 4, 0, 0, 1, /* the method: */ 9, 11, 12, 1, 13);
        int lines = code.position() / 16 + 1;
        out.writeInt(12 + code.position() + handlers.position() + 8 + 4 * lines);
        writeShorts(out, 2, 2 * MAX_DEPTH + 2, 0, code.position());
        out.write(code.array(), 0, code.position());
        writeShorts(out, handlers.position() / 8);
        out.write(handlers.array(), 0, handlers.position());
        writeShorts(out, 1, 14, 0, 2 + 4 * lines, lines);
        for (int line = 0; line < lines; line++) writeShorts(out, Math.min(16 * line, code.position() - 1), line);
        writeShorts(out, 0);
        return bytes.toByteArray();
    }

    static void writeText(DataOutputStream out, String text) throws IOException {
        out.write(1);
        out.writeUTF(text);
    }

    static void writeShorts(DataOutputStream out, int... values) throws IOException {
        for (int value : values) out.writeShort(value);
    }

    static void run(byte[] bytes) throws ReflectiveOperationException {
        Method method = new ClassLoader(Subroutines.class.getClassLoader()) {
            Class<?> define() { return defineClass(null, bytes, 0, bytes.length); }
        }.define().getMethod("run");
        for (int i = 0; i < 10; i++) {
            try {
                method.invoke(null);
            } catch (java.lang.reflect.InvocationTargetException e) {
                step(((NullPointerException) e.getCause()).getStackTrace()[0].getLineNumber());
            }
        }
    }

    public static void main(String[] args) throws Exception {
        int refused = 0;
        for (int seed = 1; seed <= 300; seed++) {
            Subroutines generator = new Subroutines(seed);
            if (seed % 100 == 0) generator.longSubroutine();
            else generator.block(0, null);
            generator.emit(RETURN);
            try {
                run(generator.classFile(46 + seed % 5));
            } catch (VerifyError e) { // Inference cannot follow every way out of a subroutine.
                refused++;
            }
            if (seed % 20 == 0) System.out.println(seed + " methods, " + refused + " refused, digest " + digest);
        }
    }
}
