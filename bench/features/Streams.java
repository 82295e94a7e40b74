package features;

import harness.Workload;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes and reads a file through buffers, as text and as numbers. */
public final class Streams implements Workload {
    @Override
    public long run() throws Exception {
        Path file = Files.createTempFile("streams", ".txt");
        long sum = 0;
        try (BufferedWriter out = Files.newBufferedWriter(file)) {
            for (int i = 0; i < 100_000; i++) out.write("line " + i + " of " + i % 7 + "\n");
        }
        ByteBuffer numbers = ByteBuffer.allocateDirect(400_000);
        try (BufferedReader in = Files.newBufferedReader(file)) {
            for (String line; (line = in.readLine()) != null; ) numbers.putInt(line.hashCode());
        }
        Files.delete(file);
        for (numbers.flip(); numbers.hasRemaining(); ) sum += numbers.getInt();
        return sum;
    }
}
