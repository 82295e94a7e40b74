import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import sun.misc.Unsafe;

/** Unsafe reaches fields, statics, elements and C memory, and its stores survive collections. */
@SuppressWarnings("deprecation")
public class UnsafeAccess {
    static Unsafe unsafe;
    static Object shared;
    boolean flag;
    byte small;
    char letter;
    long large = 7;
    double real;
    Object reference;

    static long offset(String name) throws NoSuchFieldException {
        return unsafe.objectFieldOffset(UnsafeAccess.class.getDeclaredField(name));
    }

    static void fields() throws ReflectiveOperationException {
        UnsafeAccess object = (UnsafeAccess) unsafe.allocateInstance(UnsafeAccess.class);
        System.gc(); // Makes it old, so that the stores below need the barrier.
        unsafe.putBooleanVolatile(object, offset("flag"), true);
        unsafe.putByte(object, offset("small"), (byte) -3);
        unsafe.putChar(object, offset("letter"), '\uffee');
        unsafe.putDoubleVolatile(object, offset("real"), -0.5);
        System.out.println(object.flag + " " + unsafe.getByte(object, offset("small")) + " "
                + (int) unsafe.getCharVolatile(object, offset("letter")) + " " + object.real);
        System.out.println(unsafe.compareAndSwapLong(object, offset("large"), 7, 1) + " "
                + unsafe.compareAndSwapLong(object, offset("large"), 0, 1L << 40) + " " + object.large);
        unsafe.compareAndSwapObject(object, offset("reference"), null, new StringBuilder("young"));
        Field field = UnsafeAccess.class.getDeclaredField("shared");
        unsafe.putObject(unsafe.staticFieldBase(field), unsafe.staticFieldOffset(field),
                new StringBuilder("static"));
        byte[][] garbage = new byte[1][];
        for (int i = 0; i < 3000; i++) garbage[0] = new byte[20_000];
        System.out.println(object.reference + " " + shared);
    }

    static void memory() {
        long address = unsafe.reallocateMemory(unsafe.allocateMemory(4), 16);
        unsafe.setMemory(address, 16, (byte) 1);
        unsafe.putInt(address + 1, 0x05040302);
        byte[] bytes = new byte[7];
        unsafe.copyMemory(null, address, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, bytes.length);
        unsafe.freeMemory(address);
        System.out.println(Arrays.toString(bytes));

        ByteBuffer swapped = ByteBuffer.allocateDirect(64).order(ByteOrder.BIG_ENDIAN);
        swapped.asShortBuffer().put(new short[] {1, 2, 3, 4, 5, 6, 7, 8});
        int[] ints = new int[4];
        long[] longs = new long[2];
        swapped.asIntBuffer().get(ints);
        swapped.asLongBuffer().get(longs);
        System.out.println(Arrays.toString(ints) + Arrays.toString(longs));
    }

    static void refusals() {
        for (Class<?> type : new Class<?>[] {Runnable.class, Number.class, int[].class, int.class, Class.class}) {
            try {
                unsafe.allocateInstance(type);
            } catch (Exception e) {
                System.out.println(e);
            }
        }
    }

    /** None of these may block. */
    static void parking() {
        LockSupport.unpark(Thread.currentThread());
        LockSupport.park();
        LockSupport.parkNanos(1000);
        LockSupport.parkUntil(0);
        LockSupport.parkUntil(System.currentTimeMillis() + 2);
        LockSupport.unpark(new Thread());
        Thread.currentThread().interrupt();
        LockSupport.park();
        LockSupport.parkNanos(Long.MAX_VALUE);
        System.out.println("still interrupted " + Thread.interrupted());
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        unsafe = (Unsafe) instance.get(null);
        fields();
        memory();
        refusals();
        parking();
    }
}
