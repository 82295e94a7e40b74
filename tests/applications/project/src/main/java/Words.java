import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The code that the build tools build. */
public class Words {
    private Words() {}

    /**
     * Counts words.
     *
     * @param text words between spaces
     * @return how often each occurs
     */
    public static Map<String, Long> count(String text) {
        return Arrays.stream(text.split(" "))
            .collect(Collectors.groupingBy(word -> word, TreeMap::new, Collectors.counting()));
    }
}
