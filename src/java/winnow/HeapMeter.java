package winnow;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Counts an unmodified program's heap bytes for winnow-matrix, on any JVM.
 *
 * <p>At exit it appends the line "BYTES PATH-OF-LIBJVM" to the file that the property
 * winnow.meter.file names. It is named as the system class loader, since that starts it before a
 * class, a jar, a module or a source file alike, and needs no agent. It loads nothing itself.
 */
public final class HeapMeter extends ClassLoader implements Runnable {
    static {
        registerAsParallelCapable();
    }

    private final String file = System.getProperty("winnow.meter.file");

    public HeapMeter(ClassLoader applicationLoader) {
        super(applicationLoader);
        Runtime.getRuntime().addShutdownHook(new Thread(this, "Heap meter"));
    }

    @Override
    public void run() {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        // The first calls may allocate. All that this thread has allocated is the meter's own.
        threads.getTotalThreadAllocatedBytes();
        long own = threads.getCurrentThreadAllocatedBytes();
        long bytes = threads.getTotalThreadAllocatedBytes() - own;
        try {
            Files.writeString(Path.of(file), bytes + " " + virtualMachine() + "\n",
                    StandardCharsets.ISO_8859_1, StandardOpenOption.APPEND);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Latin-1 keeps the path's bytes as they are. */
    private static String virtualMachine() throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/maps"), StandardCharsets.ISO_8859_1)) {
            if (line.endsWith("/libjvm.so")) {
                return line.substring(line.indexOf('/'));
            }
        }
        return "";
    }
}
