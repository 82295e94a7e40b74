import java.lang.reflect.Modifier;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.CRC32C;

/** Library methods that the VM replaces, at every short length and often enough to be compiled. */
public class LibraryIntrinsics {
    static long strings(Random random) {
        char[] chars = new char[random.nextInt(40)];
        int limit = random.nextInt(20) == 0 ? 400 : random.nextBoolean() ? 256 : 128;
        for (int i = 0; i < chars.length; i++) chars[i] = (char) random.nextInt(limit);
        int from = random.nextInt(chars.length + 1);
        String text = new String(chars, from, chars.length - from), whole = new String(chars);
        char[] copy = new char[50];
        text.getChars(0, text.length(), copy, random.nextInt(10));
        byte[] bytes = whole.getBytes(StandardCharsets.UTF_8);
        System.arraycopy(bytes, from / 2, bytes, from / 3, bytes.length - from / 2);
        long hash = Arrays.hashCode(copy) + 3L * Arrays.hashCode(bytes) + whole.compareTo(text);
        hash = hash * 31 + whole.indexOf(random.nextInt(limit), from) + whole.indexOf(text);
        hash = hash * 31 + new String(bytes, StandardCharsets.US_ASCII).hashCode();
        for (int i = 0; i < text.length(); i++) hash += text.charAt(i);
        String word = "abcdefghijk".substring(0, from % 12) + "cx".substring(0, chars.length % 3);
        if (word.equals("abc") || "abcdefghijkc".equals(word) || word.equals("abcdefgh")) hash++;
        if (word.equals("") || whole.equals(text)) hash += 7;
        CRC32C crc = new CRC32C();
        crc.update(bytes, from, bytes.length - from);
        return hash + crc.getValue() + Arrays.hashCode(text.getBytes(StandardCharsets.ISO_8859_1));
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(1);
        long hash = 0;
        for (int i = 0; i < 60_000; i++) hash = hash * 31 + strings(random);
        System.out.println(hash);
        for (int bits = 2; bits < 1100; bits += 13) {
            BigInteger modulus = new BigInteger(bits, random).setBit(0).setBit(bits - 1);
            BigInteger base = new BigInteger(bits, random);
            hash = hash * 31 + base.modPow(new BigInteger(300, random), modulus).hashCode();
        }
        System.out.println(hash);
        byte[] data = new byte[1_000_003];
        random.nextBytes(data);
        for (String name : new String[] {"SHA-256", "SHA-224"}) {
            System.out.println(Arrays.toString(MessageDigest.getInstance(name).digest(data)));
        }
        double[] edges = {0.0, -0.0, 1, -1, 2, Double.NaN, 1 / 0.0, -1 / 0.0};
        for (double x : edges) {
            for (double y : edges) System.out.print(Math.pow(x, y) + " " + Math.fma(x, y, x) + " ");
            System.out.printf("%.12f %.12f %.12f %.12f %.12f%n",
                    Math.sin(x), Math.cos(x), Math.tan(x), Math.exp(x), Math.log(x));
        }
        System.out.println(Modifier.toString(Math.class.getMethod("sin", double.class).getModifiers()));
    }
}
