import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Calls every function in the JNI table, through the C files beside this one. The first argument is
 * their library's path; a second one asks for FatalError.
 */
public class JniFunctions {
    static class Base {
        boolean ownBoolean;
        static boolean sharedBoolean;
        byte ownByte;
        static byte sharedByte;
        char ownChar;
        static char sharedChar;
        short ownShort;
        static short sharedShort;
        int ownInt;
        static int sharedInt;
        long ownLong;
        static long sharedLong;
        float ownFloat;
        static float sharedFloat;
        double ownDouble;
        static double sharedDouble;
        Object ownObject;
        static Object sharedObject;

        boolean virtualBoolean(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return z; }
        byte virtualByte(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return b; }
        char virtualChar(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return c; }
        short virtualShort(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return s; }
        int virtualInt(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return i; }
        long virtualLong(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return j; }
        float virtualFloat(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return f; }
        double virtualDouble(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return d; }
        Object virtualObject(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return l; }
        void virtualVoid(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { System.out.println("in Base"); }

        static boolean staticBoolean(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return z; }
        static byte staticByte(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return b; }
        static char staticChar(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return c; }
        static short staticShort(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return s; }
        static int staticInt(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return i; }
        static long staticLong(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return j; }
        static float staticFloat(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return f; }
        static double staticDouble(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return d; }
        static Object staticObject(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return l; }
        static void staticVoid(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { System.out.println(List.of(z, b, (int) c, s, i, j, f, d, l)); }

        Base() {}
        Base(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { ownObject = List.of(z, b, (int) c, s, i, j, f, d, l); }

        @Override public String toString() { return "Base of " + ownObject; }
    }

    static class Derived extends Base {
        boolean virtualBoolean(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return !z; }
        byte virtualByte(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return (byte) -b; }
        char virtualChar(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return 'o'; }
        short virtualShort(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return (short) -s; }
        int virtualInt(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return -i; }
        long virtualLong(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return -j; }
        float virtualFloat(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return -f; }
        double virtualDouble(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return -d; }
        Object virtualObject(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { return "overridden"; }
        void virtualVoid(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) { System.out.println("in Derived"); }
    }

    static class Failing {
        static final int VALUE = Integer.parseInt("not a number");
    }

    static class Bound {
        static native int next(int value);
        static int plain(int value) { return value; }
    }

    static native void table();
    static native void calls(Base object, Class<Base> base);
    static native void fields(Base object);
    static native void primitiveArrays();
    static native void classes(ClassLoader loader, byte[] classFile);
    static native void members();
    static native void strings();
    static native void arraysAndBuffers(ByteBuffer heapBuffer);
    static native void references();
    static native int countReferenceSlots(Object start);
    static native void monitors(Object lock);
    static native void exceptions(Throwable prepared);
    static native void fatalError();
    static native void recurse();
    static native void bind(Class<Bound> bound);
    static native void unbind(Class<Bound> bound);
    static native void attachedThread();
    static native boolean toBoolean(int value);
    static native byte toByte(int value);
    static native char toChar(int value);
    static native short toShort(int value);
    static native float weighFewer(float a, byte b, double c, char d, Object e, long f);
    static native double weigh(boolean a, float b, byte c, double d, char e, float f, short g, double h, int i,
            float j, long k, double l, String m, float n, Object o, double p, byte q, float r);

    /** What the natives print for an object, in ASCII. */
    static String describe(Object value) {
        return Arrays.deepToString(new Object[] {value}).chars()
                .mapToObj(c -> c >= ' ' && c <= '~' ? Character.toString(c) : "<" + c + ">")
                .collect(Collectors.joining());
    }

    static void showFields(Base object) throws IllegalAccessException {
        for (Field field : Base.class.getDeclaredFields())
            System.out.println(field.getName() + describe(field.get(object)));
    }

    static void showOutcome(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException | LinkageError e) {
            System.out.println("caught " + e);
        }
    }

    public static void main(String[] arguments) throws Exception {
        System.load(arguments[0]);
        System.setErr(System.out);
        if (arguments.length > 1)
            fatalError();
        table();
        try {
            recurse();
        } catch (StackOverflowError expected) {
            System.out.println(expected);
        }
        Base object = new Derived();
        calls(object, Base.class);
        fields(object);
        showFields(object);
        primitiveArrays();
        classes(new ClassLoader(null) {},
                JniFunctions.class.getResourceAsStream("JniFunctions$Bound.class").readAllBytes());
        members();
        strings();
        arraysAndBuffers(ByteBuffer.allocate(8));
        references();
        System.out.println("deleted references are reused: " + (countReferenceSlots(object) < 100));
        monitors(new Object());
        RuntimeException prepared = new RuntimeException("prepared");
        showOutcome(() -> exceptions(prepared));
        bind(Bound.class);
        System.out.println(Bound.next(1));
        unbind(Bound.class);
        showOutcome(() -> Bound.next(1));
        attachedThread();
        for (int value : new int[] {2, 0x100, 0x18080})
            System.out.println(List.of(toBoolean(value), toByte(value), (int) toChar(value), toShort(value)));
        for (int i = 0; i < 2; i++) { // The first call binds a method, and later ones take a shorter way.
            System.out.println(weighFewer(1.5f, (byte) -2, 3.25, (char) 0xfffe, null, -6));
            System.out.println(weigh(true, 2, (byte) -3, 4, '\uffff', 6, (short) -7, 8, 9, 10, 1L << 33, 12, "13", 14,
                    null, 16, (byte) -17, 18));
        }
    }
}
