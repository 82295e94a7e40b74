package features;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import harness.Parts;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.time.LocalDate;
import java.util.Locale;
import java.util.regex.Pattern;

/** Strings in both of their encodings: searching, converting, building and formatting. */
public final class Text extends Parts {
    private static final String WORDS = "the quick brown fox, 12 jumps over the lazy dog; ";
    private static final Pattern PAIR = Pattern.compile("(\\w+), (\\d+)");

    private void strings(String kind, String text) {
        String twin = new String(text.toCharArray()), end = text.substring(text.length() - 6), upper = text.toUpperCase();
        String wider = text + "\u20ac";
        char[] chars = text.toCharArray();
        byte[] utf8 = text.getBytes(UTF_8);
        part(kind + "-equals", i -> text.equals(twin) ? 1 : 0);
        part(kind + "-compare", i -> text.compareTo(twin));
        part(kind + "-compare-wider", i -> text.compareTo(wider) - wider.compareTo(text));
        part(kind + "-ignore-case", i -> text.equalsIgnoreCase(upper) ? 1 : 0);
        part(kind + "-starts-with", i -> text.startsWith(twin) ? 1 : 0);
        part(kind + "-find-char", i -> text.indexOf('!'));
        part(kind + "-find-text", i -> text.indexOf(end));
        part(kind + "-find-latin", i -> text.indexOf("the end"));
        part(kind + "-find-last", i -> text.lastIndexOf('#'));
        part(kind + "-hash", i -> new String(chars).hashCode());
        part(kind + "-to-chars", i -> text.toCharArray()[i & 7]);
        part(kind + "-from-chars", i -> new String(chars).charAt(i & 7));
        part(kind + "-substring", i -> text.substring(i & 7).charAt(3));
        part(kind + "-encode", i -> text.getBytes(UTF_8)[i & 7]);
        part(kind + "-decode", i -> new String(utf8, UTF_8).charAt(i & 7));
        part(kind + "-encoder", i -> UTF_8.encode(CharBuffer.wrap(chars)).remaining());
        part(kind + "-decoder", i -> UTF_8.decode(ByteBuffer.wrap(utf8)).remaining());
        part(kind + "-other-charsets", i -> text.getBytes(ISO_8859_1).length + text.getBytes(UTF_16LE).length);
        part(kind + "-upper", i -> text.toUpperCase(Locale.ROOT).length());
        part(kind + "-replace", i -> text.replace('o', '0').replace("fox", "wolf").length());
        part(kind + "-split", i -> text.split(" ").length);
        part(kind + "-append-chars", i -> new StringBuilder(end).append(chars).length());
        part(kind + "-regex", i -> PAIR.matcher(text).results().count());
    }

    @Override
    public void setUp() {
        strings("short", "a fox the end!");
        strings("latin", WORDS.repeat(20) + "the end!");
        strings("utf16", (WORDS + "\u0416").repeat(20) + "the end\u0416!");
        String[] names = {"alpha", "beta", "gamma", "a longer name than those"};
        part("concat", i -> (names[i & 3] + ":" + i + '/' + names[i >> 2 & 3]).hashCode());
        part("builder-chain", i -> new StringBuilder().append(names[i & 3]).append(':').append(i).append(names[i >> 2 & 3]).toString().charAt(5));
        part("buffer-chain", i -> new StringBuffer().append(names[i & 3]).append(':').append(i).toString().charAt(5));
        part("join", i -> String.join(", ", names).length());
        part("format", i -> String.format("%s %5d %.2f", names[i & 3], i, i * 0.5).length());
        part("print-numbers", i -> Long.toString(i * 1234567L).length() + Integer.toHexString(i).length());
        part("print-double", i -> Double.toString(i * 0.37).length());
        part("parse-double", i -> (long) Double.parseDouble(i % 2 == 0 ? "123.456" : "1.7976931e30"));
        part("intern", i -> new String(names[i & 3]).intern().length());
        part("dates", i -> LocalDate.parse(LocalDate.ofEpochDay(i & 0xfff).toString()).getDayOfYear());
    }
}
