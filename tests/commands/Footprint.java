import java.nio.file.Files;
import java.nio.file.Path;

/** Prints the heap's first size in megabytes, and how often the module image is mapped. */
public class Footprint {
    public static void main(String[] args) throws Exception {
        System.out.println(Runtime.getRuntime().totalMemory() >> 20);
        Object.class.getResourceAsStream("Object.class").close();
        System.out.println(
                Files.readAllLines(Path.of("/proc/self/maps")).stream()
                        .filter(line -> line.endsWith("/lib/modules"))
                        .count());
    }
}
