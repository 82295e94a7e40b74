import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.function.IntUnaryOperator;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

/** The bytecodes for arrays, objects, calls, control, exceptions and locks. */
final class Bytecodes implements Opcodes {
    interface Shape {
        int sides();

        default String describe() {
            return "sides: " + sides();
        }
    }

    record Triangle() implements Shape {
        public int sides() {
            return 3;
        }
    }

    static class Box implements Shape {
        boolean z; byte b; short s; char c; int i; long j; float f; double d; Object o;
        volatile long shared;

        public int sides() {
            return 4;
        }

        synchronized int locked(int divisor) {
            return sides() / divisor;
        }

        @Override
        public String toString() {
            return getClass().getSimpleName();
        }
    }

    static final class Cube extends Box {
        @Override
        public int sides() {
            return super.sides() + 2;
        }
    }

    static final class Broken {
        static int value = Integer.parseInt("none");
    }

    private static final Box SHARED = new Box();
    private static byte staticByte;
    private static long staticLong;
    private static volatile double staticDouble;
    private static Object staticObject;

    public static void main(String[] names) throws IllegalAccessException {
        try {
            Broken.value++;
        } catch (ExceptionInInitializerError expected) {
            // From now on it always fails in the same way.
        }
        new Harness()
                .withoutTraps("unreached", "profiled class")
                .withValues(Shape.class, null, new Triangle(), new Box(), new Cube())
                .withValues(Box.class, null, new Box(), new Cube())
                .checkAll(Bytecodes.class, names)
                .checkAll(assemble(), names)
                .withThreads(4)
                .checkAll(Bytecodes.class, "contended", "newArrays", "locks")
                .finish();
    }

    /** What javac does not write: swap, nop, subroutines, and a loop with two entries. */
    private static Class<?> assemble() throws IllegalAccessException {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V1_5, ACC_FINAL, "Assembled", null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(ACC_STATIC, "unusual", "(II)I", null, null);
        Label first = new Label(), second = new Label(), subroutine = new Label();
        code.visitVarInsn(ILOAD, 0);
        code.visitJumpInsn(IFLT, second);
        code.visitLabel(first);
        code.visitJumpInsn(JSR, subroutine);
        code.visitLabel(second);
        code.visitVarInsn(ILOAD, 1);
        for (int opcode : new int[] {ICONST_2, IUSHR, DUP, NOP}) {
            code.visitInsn(opcode);
        }
        code.visitVarInsn(ISTORE, 1);
        code.visitJumpInsn(IFNE, first);
        code.visitVarInsn(ILOAD, 0);
        for (int opcode : new int[] {ICONST_5, SWAP, ISUB, IRETURN}) {
            code.visitInsn(opcode);
        }
        code.visitLabel(subroutine);
        code.visitVarInsn(ASTORE, 300);
        code.visitIincInsn(0, 3);
        code.visitVarInsn(RET, 300);
        code.visitMaxs(0, 0);
        return MethodHandles.lookup().defineClass(writer.toByteArray());
    }

    static boolean booleans(boolean[] array, int index) {
        return array[index] ^= true;
    }

    static int bytes(byte[] array, int index) {
        return array[index]++ + array[index + 1];
    }

    static int shorts(short[] array, int index) {
        return (array[index] += 40000) + array[0];
    }

    static int chars(char[] array, int index) {
        return array[index]-- + array[array.length - 1];
    }

    static int ints(int[] array, int index) {
        return array[index - 1] = array[index] + array[index & 1];
    }

    static long longs(long[] array, int index) {
        return array[index] <<= 3;
    }

    static float floats(float[] array, int index) {
        return array[index] *= 2;
    }

    static double doubles(double[] array, int index) {
        return array[index]--;
    }

    static Object references(Object[] array, Object value) {
        Object former = array[1];
        array[2] = value;
        return former;
    }

    static int aliases(int[] array, int a, int b) {
        array[a & 1] = 5;
        array[b & 1] = 6;
        return array[a & 1];
    }

    static Object[] newArrays(byte length) {
        return new Object[] {new boolean[length], new byte[length], new short[length],
                new char[length], new int[length], new long[length], new float[length],
                new double[length], new String[length], new int[length][]};
    }

    static Object multiArrays(byte a, byte b) {
        return new Object[] {new long[a % 3][b % 4], new String[b & 1][2][a % 2][]};
    }

    static Object[] fields(int a, long b) {
        Box box = new Box();
        box.z = a > 0;
        box.b = (byte) a;
        box.s = (short) a;
        box.c = (char) a;
        box.f = box.i = a;
        box.d = box.shared = box.j = b;
        box.o = box;
        return new Object[] {box.z, box.b++, box.s, (int) box.c, box.i++, box.j++, box.f, box.d,
                box.o, box.shared, box.b, box.j};
    }

    static Object[] statics(int a, Object b) {
        staticDouble = staticLong = staticByte = (byte) a;
        staticObject = b;
        return new Object[] {staticByte, staticLong--, staticDouble, staticObject, staticLong};
    }

    static int fieldOf(Box box, Box other) {
        box.i = 1;
        other.i = 2;
        return box.i;
    }

    static int failedClass(boolean uses) {
        return uses ? Broken.value : 0;
    }

    static boolean[] typeTests(Object value) {
        return new boolean[] {value instanceof String, value instanceof Number,
                value instanceof List, value instanceof Serializable, value instanceof int[],
                value instanceof Object[], value instanceof Comparable[],
                value instanceof Object[][], value instanceof Enum, value instanceof Cloneable,
                value == null, value != "text", value == Thread.State.NEW};
    }

    static Object casts(Object value, byte kind) {
        return kind == 0 ? (Number) value : kind == 1 ? (Comparable<?>) value
                : kind < 0 ? (Object[]) value : (String) value;
    }

    static String interfaceCalls(Shape shape) {
        return shape.sides() + shape.describe();
    }

    static int virtualCalls(Box box, int divisor) {
        return box.locked(divisor) + box.sides();
    }

    static String dynamicCalls(int a, String b) {
        IntUnaryOperator add = x -> x + a;
        return b + add.andThen(Math::abs).applyAsInt(1) + Box.class;
    }

    static int recursion(byte depth) {
        return depth <= 0 ? depth : 1 + recursion((byte) (depth - 1));
    }

    static int tableSwitch(int key) {
        return switch (key) {
            case -2 -> 10;
            case -1, 1 -> 11;
            case 0 -> 12;
            case 2 -> key * 7;
            case 3 -> 13;
            case 5 -> 14;
            default -> -key;
        };
    }

    static int lookupSwitch(int key) {
        int result = 0;
        switch (key) {
            case Integer.MIN_VALUE: result++;
            case -7: result++; break;
            case 31: case 32: case 33: result = key; break;
            case 65536: result--;
            default: result -= 2;
            case Integer.MAX_VALUE: result *= 3;
        }
        return result;
    }

    static int switchAtTheEdge(int key) {
        return switch (key) {
            case Integer.MAX_VALUE - 3 -> 1;
            case Integer.MAX_VALUE - 2 -> 2;
            case Integer.MAX_VALUE - 1 -> 3;
            case Integer.MAX_VALUE -> 4;
            default -> 5;
        };
    }

    static long countedLoop(int[] array, int from, int to) {
        long sum = 0;
        for (int i = from; i < to; i++) {
            sum += array[i]++;
        }
        return sum;
    }

    static long downwardLoop(byte[] array, int from, byte step) {
        long sum = 0;
        for (int i = from, rounds = 0; i >= 0 && rounds < 50; i -= step, rounds++) {
            sum = sum * 31 + array[i];
        }
        return sum;
    }

    static int wrappingLoop(int from, int to) {
        int rounds = 0;
        for (int i = from; i <= to && rounds < 40; i += 1 << 28) {
            rounds++;
        }
        return rounds;
    }

    static int nestedLoops(byte a, byte b) {
        int sum = 0;
        outer:
        for (int i = 0; i < a; i++) {
            for (int k = i; k < b; k += 9) {
                if (k % 11 == 7) {
                    continue outer;
                } else if (sum > 9000) {
                    break outer;
                }
                sum += i ^ k;
            }
        }
        return sum;
    }

    static String handlers(int[] array, int index) {
        String trail = "a";
        try {
            try {
                trail += 10 / index;
                trail += array[index];
            } catch (ArithmeticException e) {
                trail += e.getMessage();
                throw array == null ? null : new IllegalStateException(trail);
            } finally {
                trail += "f";
            }
        } catch (IndexOutOfBoundsException | IllegalStateException e) {
            trail += e;
        }
        return trail;
    }

    static int handlerInLoop(Object[] values) {
        int sum = 0;
        for (int i = 0; i < 5; i++) {
            try {
                sum += ((Number) values[i]).intValue();
            } catch (RuntimeException e) {
                sum = sum * 7 + e.getClass().getName().length();
            }
        }
        return sum;
    }

    static String locks(Object lock, byte divisor) {
        Object own = new Object();
        try {
            synchronized (own) {
                synchronized (lock) {
                    synchronized (own) {
                        return Thread.holdsLock(lock) + " " + Thread.holdsLock(own) + 1 / divisor;
                    }
                }
            }
        } catch (ArithmeticException e) {
            return Thread.holdsLock(lock) + " " + Thread.holdsLock(own);
        }
    }

    static synchronized boolean lockedClass(byte divisor) {
        return Thread.holdsLock(Bytecodes.class) && 1 / divisor > 0;
    }

    static int contended(int value) {
        int seen = 0;
        for (int i = 0; i < 200; i++) {
            synchronized (SHARED) {
                SHARED.i = value;
                SHARED.shared++;
                seen += SHARED.i;
            }
        }
        return seen;
    }
}
