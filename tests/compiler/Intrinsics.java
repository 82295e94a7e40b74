import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** The library methods that the compiler knows, or that reach those it knows. */
final class Intrinsics {
    private static final VarHandle BYTES = MethodHandles.arrayElementVarHandle(byte[].class);
    private static final VarHandle REFERENCES = MethodHandles.arrayElementVarHandle(Object[].class);
    private static final VarHandle LONG_VIEW =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    public static void main(String[] names) {
        Harness harness = new Harness();
        // An intrinsic takes effect in its caller, which may lie deep within the library.
        Harness.VM.addCompilerDirective("""
                { match: "Intrinsics::*", c2: {
                inline : [
                    "-*::*Error", "-*::checkB*", "+java.lang.String::*",
                    "+java.lang.StringLatin1::*", "+java.lang.StringUTF16::*",
                    "+java.util.Arrays::*", "+jdk.internal.util.ArraysSupport::*",
                    "+java.lang.Math::*", "+sun.nio.cs.*::encode*", "+java.nio.charset.*::encode"
                ]
            } }""");
        harness.checkAll(Intrinsics.class, names).finish();
    }

    static int[] intBits(int a, int b) {
        return new int[] {Integer.bitCount(a), Integer.numberOfLeadingZeros(a),
            Integer.numberOfTrailingZeros(a), Integer.reverseBytes(a), Integer.reverse(a),
            Integer.rotateLeft(a, b), Integer.rotateRight(a, b), Integer.highestOneBit(a),
            Integer.compare(a, b), Integer.compareUnsigned(a, b), Integer.signum(a), Math.abs(a),
            Math.min(a, b), Math.max(a, b), Short.reverseBytes((short) a),
            Character.reverseBytes((char) a)};
    }

    static long[] longBits(long a, long b) {
        return new long[] {Long.bitCount(a), Long.numberOfLeadingZeros(a),
                Long.numberOfTrailingZeros(a), Long.reverseBytes(a), Long.reverse(a),
                Long.rotateLeft(a, (int) b), Long.rotateRight(a, (int) b), Long.compare(a, b),
                Long.compareUnsigned(a, b), Long.signum(a), Math.abs(a), Math.min(a, b),
                Math.max(a, b), Math.multiplyHigh(a, b)};
    }

    static long[] divisions(long a, long b) {
        return new long[] {Math.floorDiv(a, b), Math.floorMod(a, b), Long.divideUnsigned(a, b),
            Long.remainderUnsigned(a, b), Integer.divideUnsigned((int) a, (int) b | 1)};
    }

    static int exactInts(byte kind, int a, int b) {
        return switch (kind) {
            case 0 -> Math.addExact(a, b);
            case 1 -> Math.subtractExact(a, b);
            case -1 -> Math.multiplyExact(a, b);
            case 127 -> Math.negateExact(a);
            default -> Math.incrementExact(a) ^ Math.decrementExact(b);
        };
    }

    static long exactLongs(byte kind, long a, long b) {
        return switch (kind) {
            case 0 -> Math.addExact(a, b);
            case 1 -> Math.subtractExact(a, b);
            case -1 -> Math.multiplyExact(a, b);
            case 127 -> Math.negateExact(a);
            default -> Math.incrementExact(a) ^ Math.toIntExact(b);
        };
    }

    static double[] doubleMath(double a, double b) {
        return new double[] {Math.abs(a), Math.min(a, b), Math.max(a, b), Math.sqrt(a), Math.floor(a),
            Math.ceil(a), Math.rint(a), Math.round(a), Math.signum(a), Math.copySign(a, b),
            Double.compare(a, b), Double.isNaN(a) ? 1 :
                0, Double.isInfinite(a) ? 1 : 0
        };
    }

    static float[] floatMath(float a, float b) {
        return new float[] {Math.abs(a), Math.min(a, b), Math.max(a, b), Math.round(a),
                Math.signum(a), Math.copySign(a, b), Float.compare(a, b)};
    }

    static double[] fused(double a, float b) {
        return new double[] {Math.fma(a, b, -1), Math.fma(b, b, -b), Math.fma(0.1, 10, a)};
    }

    static double[] transcendental(double a) {
        return new double[] {Math.sin(a), Math.cos(a), Math.tan(a), Math.log(a), Math.log10(a),
            Math.exp(a), Math.pow(a, 2), Math.pow(a, 0.5), Math.pow(a, -1), Math.atan2(a, 2),
            Math.asin(a), Math.acos(a), Math.atan(a), Math.sinh(a), Math.cosh(a), Math.tanh(a),
            Math.expm1(a), Math.log1p(a)};
    }

    static double power(double a, double b) {
        return Math.pow(a, b);
    }

    static Object[] floatingBits(long a) {
        double wide = Double.longBitsToDouble(a);
        float narrow = Float.intBitsToFloat((int) a);
        return new Object[] {wide, narrow, Double.doubleToLongBits(wide),
                Float.floatToIntBits(narrow), Double.doubleToRawLongBits(wide),
                Float.floatToRawIntBits(narrow)};
    }

    static boolean[] boxes(int a) {
        return new boolean[] {Integer.valueOf(a) == Integer.valueOf(a),
                Long.valueOf(a) == Long.valueOf(a),
                Character.valueOf((char) a) == Character.valueOf((char) a),
                Integer.valueOf(a).equals(a), Short.valueOf((short) a) == Short.valueOf((short) a),
                Boolean.valueOf(a > 0) == Boolean.TRUE,
                Byte.valueOf((byte) a) == Byte.valueOf((byte) a),
                Double.valueOf(a) == Double.valueOf(a)};
    }

    static long indexChecks(int index, int length) {
        return Objects.checkIndex(index, length) + Objects.checkIndex(index * 2L, length * 2L);
    }

    static Object[] objects(Object value) {
        int identity = System.identityHashCode(value);
        Object fresh = new Object();
        return new Object[] {identity == System.identityHashCode(value),
                value == null == (identity == 0),
                fresh.hashCode() == System.identityHashCode(fresh),
                Thread.currentThread().getName(), new WeakReference<>(value).get(),
                new WeakReference<>(value).refersTo(null), value.getClass()};
    }

    static Object[] classes(Class<?> type) {
        return new Object[] {type.isArray(), type.isInterface(), type.isPrimitive(),
                type.isHidden(), type.getSuperclass(), type.getModifiers(),
                type.getComponentType()};
    }

    static boolean assignable(Class<?> a, Class<?> b) {
        return a.isAssignableFrom(b);
    }

    static Object[] instances(Object value, Class<?> type) {
        return new Object[] {type.isInstance(value), type.cast(value)};
    }

    static Object reflectiveArray(byte length, Class<?> type) {
        Object array = Array.newInstance(type, length);
        return array.getClass() + " " + Array.getLength(array);
    }

    static int reflectiveLength(Object value) {
        return Array.getLength(value);
    }

    static Object[] clones(int[] ints, Object[] references) {
        Object[] copy = references.clone();
        return new Object[] {ints.clone(), copy, copy.getClass(), copy != references};
    }

    static void copyBytes(byte[] array, byte from, byte to, int count) {
        System.arraycopy(array, from, array, to * 3, count);
    }

    static void copyLongs(long[] source, long[] target, int count) {
        System.arraycopy(source, 1, target, 0, count);
    }

    static void copyReferences(Object[] source, Object[] target, int count) {
        System.arraycopy(source, 0, target, 0, count);
    }

    static void copyAnything(Object source, Object target, byte count) {
        System.arraycopy(source, 0, target, 0, count);
    }

    static Object[] copiesOf(char[] chars, Object[] references, byte length) {
        return new Object[] {Arrays.copyOf(chars, length), Arrays.copyOf(references, length),
                Arrays.copyOfRange(references, 1, length),
                Arrays.copyOf(references, length, String[].class)};
    }

    static int[] compareArrays(byte[] a, byte[] b) {
        return new int[] {Arrays.equals(a, b) ? 1 : 0, Arrays.hashCode(a), Arrays.compare(a, b),
            Arrays.mismatch(a, b)};
    }

    static int[] compareWideArrays(char[] chars, int[] ints, byte from) {
        return new int[] {Arrays.equals(chars, chars.clone()) ? 1 : 0,
            Arrays.mismatch(ints, from, ints.length, ints, 0, ints.length)};
    }

    static void fills(int[] array, int from, int to) {
        Arrays.fill(array, from, to, -5);
    }

    static int[] compareStrings(String a, String b) {
        return new int[] {a.equals(b) ? 1 : 0, a.hashCode(), a.compareTo(b), a.indexOf(b),
            a.lastIndexOf(b), a.startsWith(b) ? 1 : 0, a.compareToIgnoreCase(b), a.indexOf(b, 2)};
    }

    static int[] searchStrings(String text, char wanted, int from) {
        return new int[] {text.indexOf(wanted), text.indexOf(wanted, from), text.indexOf('d', from),
            text.indexOf('\u20ac', from), text.lastIndexOf(wanted, from)};
    }

    static int characters(String text, int index) {
        return text.charAt(index);
    }

    static Object[] convertStrings(String text) {
        byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
        return new Object[] {encoded, new String(encoded, StandardCharsets.UTF_8),
                text.toCharArray(), new String(text.toCharArray()),
                text.getBytes(StandardCharsets.ISO_8859_1),
                text.getBytes(StandardCharsets.US_ASCII), text.toUpperCase()};
    }

    static void inflate(String text, char[] target, byte from, byte to) {
        text.getChars(from & 3, to & 15, target, from);
    }

    static String compress(char[] chars, int from, int count) {
        return new String(chars, from, count);
    }

    static String decode(byte[] bytes, byte from, int count) {
        return new String(bytes, from, count, StandardCharsets.UTF_8);
    }

    static byte[][] encode(String text) {
        return new byte[][] {StandardCharsets.ISO_8859_1.encode(text).array(),
            StandardCharsets.UTF_8.encode(CharBuffer.wrap(text.toCharArray())).array()};
    }

    static String buildStrings(String text, char next, long number) {
        return new StringBuilder().append(text).append(next).append(number).reverse().substring(1);
    }

    static Object[] atomics(int a, long b) {
        AtomicInteger ints = new AtomicInteger(a);
        AtomicLong longs = new AtomicLong(b);
        AtomicReference<String> text = new AtomicReference<>("a");
        return new Object[] {ints.getAndAdd(a), ints.compareAndSet(2, 9),
                ints.compareAndExchange(0, 4), ints.getAndSet(-a), ints.get(), longs.addAndGet(b),
                longs.compareAndSet(2, b), longs.compareAndExchange(-2, 1), longs.getAndSet(a),
                longs.get(), text.compareAndSet(a > 0 ? "a" : null, "b"),
                text.compareAndExchange("a", "c"), text.getAndSet(null), text.get()};
    }

    static Object[] byteHandles(byte[] array, int index) {
        return new Object[] {(byte) BYTES.getAndAdd(array, index, (byte) 200),
            BYTES.compareAndSet(array, index, (byte) 72, (byte) -1),
            (byte) BYTES.getVolatile(array, index), (long) LONG_VIEW.get(array, index)};
    }

    static Object referenceHandles(Object[] array, Object value) {
        REFERENCES.setRelease(array, 1, value);
        VarHandle.fullFence();
        return REFERENCES.getAndSet(array, 0, REFERENCES.getAcquire(array, 1));
    }

    static Object[] buffers(boolean isDirect, long value, byte index) {
        ByteBuffer buffer = isDirect ? ByteBuffer.allocateDirect(16) : ByteBuffer.allocate(16);
        buffer.putLong(index, value).order(ByteOrder.LITTLE_ENDIAN).putShort(9, (short) value);
        return new Object[] {buffer.get(1), buffer.getShort(2), (int) buffer.getChar(7),
                buffer.getInt(3), buffer.getLong(3), buffer.getFloat(1), buffer.getDouble(0)};
    }

    static String bigNumbers(long a, long b) {
        BigInteger left = BigInteger.valueOf(a).pow(5), right = BigInteger.valueOf(b).shiftLeft(70);
        return left.multiply(right).add(left.multiply(left)).shiftRight(3).toString(16);
    }
}
