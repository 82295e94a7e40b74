import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.Modifier;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Library methods that the VM replaces, at every short length and often enough to be compiled. */
public class LibraryIntrinsics {
    interface Check {
        void run() throws Exception;
    }

    static final Random random = new Random(1);
    static long hash;

    static void note(long value) { hash = hash * 31 + value; }

    static void note(byte[] bytes) { note(Arrays.hashCode(bytes)); }

    static void repeat(String name, int times, Check check) throws Exception {
        for (int i = 0; i < times; i++) check.run();
        System.out.println(name + " " + hash);
    }

    /** Mostly short. Some are all ones, which makes the most carries. */
    static byte[] bytes(int longest) {
        byte[] bytes = new byte[random.nextInt(random.nextInt(8) == 0 ? longest : Math.min(longest, 150))];
        if (random.nextInt(8) == 0) Arrays.fill(bytes, (byte) -1);
        else random.nextBytes(bytes);
        return bytes;
    }

    static void coding() {
        char[] chars = new char[random.nextInt(100)];
        int limit = random.nextInt(4) == 0 ? 260 : random.nextBoolean() ? 256 : 129;
        for (int i = 0; i < chars.length; i++) chars[i] = (char) random.nextInt(limit);
        int from = random.nextInt(chars.length + 1);
        String text = new String(chars, from, chars.length - from), whole = new String(chars);
        char[] copy = new char[110];
        text.getChars(0, text.length(), copy, random.nextInt(10));
        byte[] bytes = whole.getBytes(UTF_8);
        System.arraycopy(bytes, from / 2, bytes, from / 3, bytes.length - from / 2);
        note(Arrays.hashCode(copy) + new String(bytes, US_ASCII).hashCode());
        note(text.getBytes(ISO_8859_1));
        note(US_ASCII.encode(text).hashCode());
        for (int i = 0; i < text.length(); i++) hash += text.charAt(i);
        String word = "abcdefghijk".substring(0, from % 12) + "cx".substring(0, chars.length % 3);
        if (word.equals("abc") || "abcdefghijkc".equals(word) || word.equals("abcdefgh")) hash++;
        if (word.equals("") || whole.equals(text)) hash += 7;
    }

    /** Few letters make near misses common, and these share their bytes. */
    static char letter(int kinds) { return "a\0\u00e1\u6100\u6161".charAt(random.nextInt(8) == 0 ? random.nextInt(kinds) : 0); }

    static String text(int longest) {
        StringBuilder text = new StringBuilder();
        int kinds = random.nextBoolean() ? 3 : 5;
        for (int left = random.nextInt(longest); left > 0; left--) text.append(letter(kinds));
        return text.toString();
    }

    static void searching() {
        String text = text(100), other = text.substring(0, random.nextInt(text.length() + 1)) + text(4);
        int from = random.nextInt(text.length() + 5) - 2, letter = random.nextInt(3) == 0 ? 'a' : "\0\u00e1\u6100b".charAt(random.nextInt(4));
        note(text.compareTo(other) + 3 * other.compareTo(text));
        note(text.indexOf(letter, from) + 200 * text.lastIndexOf(letter, from));
        note(text.indexOf(text(12), from) + 200 * text.indexOf(other.substring(other.length() / 2)));
        note(new StringBuilder(text).append('a').indexOf(text(6), from));
        note((text.startsWith(other) ? 1 : 0) + (text.startsWith(text(4), from) ? 2 : 0));
        note(Arrays.mismatch(text.toCharArray(), other.toCharArray()));
        ByteBuffer direct = DIRECT.clear().put(text.getBytes(UTF_8)).flip();
        note(direct.mismatch(ByteBuffer.wrap(other.getBytes(UTF_8))));
        note(Arrays.mismatch(text.getBytes(UTF_8), other.getBytes(UTF_8)));
    }

    static final ByteBuffer DIRECT = ByteBuffer.allocateDirect(10_000);

    static void checksums() {
        byte[] bytes = bytes(DIRECT.capacity());
        int from = random.nextInt(bytes.length / 4 + 1);
        for (Checksum sum : new Checksum[] {new CRC32(), new CRC32C(), new Adler32()}) {
            sum.update(bytes, from, bytes.length - from);
            sum.update(from - 300);
            sum.update(DIRECT.clear().put(bytes).flip().position(from));
            note(sum.getValue());
        }
    }

    static void base64() {
        int kind = random.nextInt(3);
        byte[] text = (kind == 0 ? Base64.getEncoder() : kind == 1 ? Base64.getUrlEncoder() : Base64.getMimeEncoder()).encode(bytes(500));
        note(text);
        if (text.length > 0 && random.nextInt(4) == 0) text[random.nextInt(text.length)] = (byte) random.nextInt();
        byte[] roomy = new byte[text.length + 3];
        try {
            note((kind == 0 ? Base64.getDecoder() : kind == 1 ? Base64.getUrlDecoder() : Base64.getMimeDecoder()).decode(text, roomy));
            note(roomy);
        } catch (IllegalArgumentException e) {
            note(e.getMessage().hashCode());
        }
    }

    /** In two parts, of which the second is done in place. A counter may be about to carry. */
    static void crypt(Cipher cipher, String mode) throws Exception {
        byte[] key = Arrays.copyOf(bytes(40), 16 + 8 * random.nextInt(3)), start = Arrays.copyOf(bytes(40), 16), data = bytes(1500);
        if (mode.equals("GCM")) ByteBuffer.wrap(start).putLong(random.nextLong());
        for (int direction : new int[] {Cipher.ENCRYPT_MODE, Cipher.DECRYPT_MODE}) {
            cipher.init(direction, new SecretKeySpec(key, "AES"),
                    mode.equals("ECB") ? null : mode.equals("GCM") ? new GCMParameterSpec(128, start) : new IvParameterSpec(start));
            byte[] output = new byte[data.length + 48];
            int split = random.nextInt(data.length + 1), done = cipher.update(data, 0, split, output);
            System.arraycopy(data, split, output, done, data.length - split);
            data = Arrays.copyOf(output, done + cipher.doFinal(output, done, data.length - split, output, done));
            note(data);
        }
    }

    static void products() {
        BigInteger left = new BigInteger(1, bytes(2500)), right = new BigInteger(1, bytes(300));
        note(left.multiply(right).hashCode() + 3L * right.multiply(left).hashCode() + right.multiply(right).hashCode());
        note(right.shiftLeft(random.nextInt(70)).hashCode() + 3L * right.negate().shiftRight(random.nextInt(70)).hashCode());
        note(left.modPow(BigInteger.valueOf(random.nextInt(40)), right.setBit(0)).hashCode());
    }

    static void exactProducts() {
        long left = random.nextLong() >> random.nextInt(64), right = random.nextLong() >> 24 + random.nextInt(40);
        try {
            note(Math.multiplyExact(random.nextInt(50) == 0 ? Long.MIN_VALUE : left, right));
        } catch (ArithmeticException e) {
            note(e.getMessage().hashCode());
        }
        note(Double.hashCode(Math.fma(left, 1.0 / 3, -right)) + Float.hashCode(Math.fma(left, 1f / 3, -right)));
    }

    public static void main(String[] args) throws Exception {
        repeat("coding", 15_000, LibraryIntrinsics::coding);
        repeat("searching", 15_000, LibraryIntrinsics::searching);
        repeat("checksums", 5000, LibraryIntrinsics::checksums);
        repeat("base64", 5000, LibraryIntrinsics::base64);
        repeat("products", 3000, LibraryIntrinsics::products);
        repeat("exact products", 10_000, LibraryIntrinsics::exactProducts);
        for (String name : new String[] {"MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512"}) {
            MessageDigest digest = MessageDigest.getInstance(name);
            repeat(name, 1000, () -> {
                digest.update(bytes(70));
                note(digest.digest(bytes(2000)));
            });
        }
        for (String mode : new String[] {"ECB/PKCS5Padding", "CBC/PKCS5Padding", "CTR/NoPadding", "GCM/NoPadding", "CFB/NoPadding"}) {
            Cipher cipher = Cipher.getInstance("AES/" + mode);
            repeat(mode, 1500, () -> crypt(cipher, mode.substring(0, 3)));
        }
        Cipher other = Cipher.getInstance("DES/CBC/PKCS5Padding");
        other.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[8], "DES"), new IvParameterSpec(new byte[8]));
        repeat("DES", 100, () -> note(other.doFinal(bytes(100))));
        double[] edges = {0.0, -0.0, 1, -1, 2, Double.NaN, 1 / 0.0, -1 / 0.0};
        for (double x : edges) {
            for (double y : edges) System.out.print(Math.pow(x, y) + " " + Math.fma(x, y, x) + " ");
            System.out.printf("%.12f %.12f %.12f %.12f %.12f%n",
                    Math.sin(x), Math.cos(x), Math.tan(x), Math.exp(x), Math.log(x));
        }
        System.out.println(Modifier.toString(Math.class.getMethod("sin", double.class).getModifiers()));
    }
}
