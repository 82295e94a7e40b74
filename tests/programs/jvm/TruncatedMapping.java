import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Touching a mapped buffer beyond the end of its file throws InternalError, soon afterwards. */
public class TruncatedMapping {
    static final int SIZE = 1 << 16;
    static long sink; // A compiler may drop a read whose result is unused.

    static long sum(MappedByteBuffer buffer) {
        long sum = 0;
        for (int i = 0; i < SIZE; i += 64) {
            sum += buffer.getLong(i) + buffer.get(i + 8);
        }
        return sum;
    }

    static void attempt(String name, Runnable access) {
        try {
            access.run();
            for (int i = 0; i < 100; i++) {
                Thread.sleep(10); // HotSpot throws when it next leaves its own code.
            }
            System.out.println(name + " succeeded");
        } catch (InternalError | InterruptedException error) {
            System.out.println(name + ": " + error.getClass().getName());
        }
    }

    public static void main(String[] arguments) throws Exception {
        Path file = Files.createTempFile("mapped", null);
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ,
                StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            MappedByteBuffer buffer = channel.map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
            buffer.put(8, (byte) 1);
            long total = 0;
            for (int i = 0; i < 5000; i++) {
                total += sum(buffer);
            }
            channel.truncate(4096);
            attempt("read", () -> sink = buffer.getInt(SIZE - 4));
            attempt("write", () -> buffer.putDouble(SIZE - 8, 1));
            attempt("copy", () -> buffer.get(0, new byte[SIZE]));
            attempt("hot loop", () -> sink = sum(buffer));
            System.out.println(total + " " + buffer.get(8));
        }
    }
}
