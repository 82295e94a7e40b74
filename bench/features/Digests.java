package features;

import harness.Workload;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Random;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** Computes checksums and digests, and encodes Base64. */
public final class Digests implements Workload {
    private final byte[] data = new byte[100_000];

    @Override
    public void setUp() { new Random(3).nextBytes(data); }

    @Override
    public long run() throws Exception {
        long sum = 0;
        for (int i = 0; i < 20; i++) {
            CRC32 crc = new CRC32();
            CRC32C castagnoli = new CRC32C();
            crc.update(data);
            castagnoli.update(data);
            sum += crc.getValue() + castagnoli.getValue();
            sum += MessageDigest.getInstance("SHA-256").digest(data)[i];
            sum += Base64.getDecoder().decode(Base64.getEncoder().encode(data))[i];
        }
        return sum;
    }
}
