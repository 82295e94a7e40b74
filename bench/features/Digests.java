package features;

import harness.Parts;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.security.Signature;
import java.util.Arrays;
import java.util.Base64;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Checksums, digests, ciphers and Base64. */
public final class Digests extends Parts {
    private final byte[] data = new byte[8192], output = new byte[2 * data.length];
    private final SecretKeySpec key = new SecretKeySpec(new byte[16], "AES");
    private long nonce;

    private void checksum(String name, Checksum sum) {
        ByteBuffer direct = ByteBuffer.allocateDirect(data.length).put(data);
        part(name, i -> { sum.reset(); sum.update(data); return sum.getValue(); });
        part(name + "-short", i -> { sum.reset(); sum.update(data, 0, 20); sum.update(i); return sum.getValue(); });
        part(name + "-direct", i -> { sum.reset(); sum.update(direct.clear()); return sum.getValue(); });
    }

    private void cipher(String mode, int direction) throws Exception {
        Cipher cipher = Cipher.getInstance("AES/" + mode + "/NoPadding");
        cipher.init(direction, key, mode.equals("ECB") ? null : new IvParameterSpec(new byte[16]));
        part("aes-" + mode + "-" + direction, i -> cipher.doFinal(data, 0, data.length, output) + output[8000]);
    }

    @Override
    public void setUp() throws Exception {
        new Random(3).nextBytes(data);
        checksum("crc32", new CRC32());
        checksum("crc32c", new CRC32C());
        checksum("adler32", new Adler32());
        for (String name : new String[] {"MD5", "SHA-1", "SHA-256", "SHA-512", "SHA3-256"}) {
            MessageDigest digest = MessageDigest.getInstance(name);
            part(name, i -> digest.digest(data)[i & 7]);
        }
        byte[] encoded = Base64.getEncoder().encode(data);
        part("base64-encode", i -> Base64.getEncoder().encode(data, output));
        part("base64-decode", i -> Base64.getDecoder().decode(encoded, output));
        for (String mode : new String[] {"ECB", "CBC", "CTR"}) cipher(mode, Cipher.ENCRYPT_MODE);
        for (String mode : new String[] {"ECB", "CBC"}) cipher(mode, Cipher.DECRYPT_MODE);
        Cipher gcm = Cipher.getInstance("AES/GCM/NoPadding");
        part("aes-GCM", i -> {
            gcm.init(Cipher.ENCRYPT_MODE, key, new GCMParameterSpec(128, ByteBuffer.allocate(12).putLong(nonce++).array()));
            return gcm.doFinal(data, 0, data.length, output);
        });
        for (String kind : new String[] {"RSA", "EC"}) {
            KeyPairGenerator generator = KeyPairGenerator.getInstance(kind);
            generator.initialize(kind.equals("RSA") ? 1024 : 256, new SecureRandom());
            KeyPair pair = generator.generateKeyPair();
            Signature signature = Signature.getInstance(kind.equals("RSA") ? "SHA256withRSA" : "SHA256withECDSA");
            signature.initSign(pair.getPrivate());
            part("sign-" + kind, i -> Integer.signum(signature.sign().length));
        }
        part("gzip", i -> {
            var packed = new ByteArrayOutputStream();
            try (var out = new GZIPOutputStream(packed)) { out.write(encoded, 0, 1000); }
            try (var in = new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray()))) {
                return Arrays.hashCode(in.readAllBytes());
            }
        });
    }
}
