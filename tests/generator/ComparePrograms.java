import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Generates programs, and compares their results on Winnow and on HotSpot; see docs/testing.md.
 * Arguments: the winnow command, this source folder, the first seed, the number of programs, and
 * further options for Winnow. Its properties:
 *
 * <pre>
 * others   how many configurations each batch gets beside the first, in rotation
 * only     the one configuration to run instead
 * shrink   how many failures to shrink
 * </pre>
 */
public final class ComparePrograms {
    private static final int BATCH_SIZE = 500, MOST_CRASHES = 8, LOG_LINES = 25;
    private static final Path FAILURES = Path.of("generated-failures");

    private final Path home;
    private final Grammar grammar;
    private final Map<String, List<String>> commands = new LinkedHashMap<>();
    private final Map<String, Integer> coverage = new TreeMap<>();
    private int failureCount, runCount, shrinksLeft = Integer.getInteger("shrink", 1);

    private ComparePrograms(Path winnow, Path home, List<String> extraOptions) throws IOException {
        this.home = home;
        grammar = new Grammar(home.resolve("programs.grammar"));
        List<String> common = new ArrayList<>(List.of(winnow.toAbsolutePath().toString(),
                "-Xbootclasspath/a:" + winnow.toAbsolutePath().resolveSibling("winnow.jar")));
        for (String line : Files.readAllLines(home.resolve("configurations.txt"))) {
            if (line.isBlank() || line.startsWith("#")) continue;
            List<String> words = List.of(line.split(" +"));
            List<String> options = words.subList(1, words.size());
            if (words.get(0).equals("*")) common.addAll(options);
            else commands.put(words.get(0), Stream.of(common, options, extraOptions).flatMap(List::stream).toList());
        }
    }

    private List<String> configurationsOf(long batchNumber) {
        if (System.getProperty("only") != null) return List.of(System.getProperty("only"));
        List<String> others = new ArrayList<>(commands.keySet());
        List<String> chosen = new ArrayList<>(List.of(others.remove(0)));
        int count = Math.min(others.size(), Integer.getInteger("others", 1));
        for (int i = 0; i < count; i++) chosen.add(others.get((int) ((batchNumber * count + i) % others.size())));
        return chosen;
    }

    /** `trees` lacks the programs that were read from files. */
    private void compare(Map<String, String> sources, Map<String, Tree> trees, List<String> configurations)
            throws IOException, InterruptedException {
        try (Batch batch = new Batch(sources)) {
            for (String configuration : configurations) {
                for (var entry : batch.run(commands.get(configuration), MOST_CRASHES).entrySet()) {
                    String name = entry.getKey();
                    Batch.Outcome outcome = entry.getValue();
                    runCount++;
                    Tree tree = trees.get(name);
                    if (tree != null) outcome.coverage().forEach(word -> coverage.merge(word, 1, Integer::sum));
                    if (batch.isWrong(name, outcome)) report(name, sources.get(name), tree, configuration, outcome);
                }
            }
        }
    }

    private void report(String name, String source, Tree tree, String configuration, Batch.Outcome outcome)
            throws IOException, InterruptedException {
        failureCount++;
        List<String> command = commands.get(configuration);
        Path file = Files.createDirectories(FAILURES).resolve(name + ".java");
        String comment = "// Failed in the configuration \"" + configuration + "\".\n";
        Files.writeString(file, comment + source);
        System.out.printf("FAIL %s in %s: %s; see %s%n", name, configuration, outcome.result(), file);
        outcome.log().lines().limit(LOG_LINES).forEach(line -> System.out.println("    " + line));
        if (tree != null && shrinksLeft-- > 0) {
            Files.writeString(file, comment + new Shrinker(grammar, command).shrink(tree).source(name));
            System.out.printf("Shrank it to %d lines%n", Files.readAllLines(file).size());
        }
    }

    /** The first batch also has the programs that once failed. */
    private void run(long firstSeed, int count) throws IOException, InterruptedException {
        for (long start = firstSeed; start < firstSeed + count; start += BATCH_SIZE) {
            Map<String, String> sources = start == firstSeed ? readRegressions() : new LinkedHashMap<>();
            Map<String, Tree> trees = new LinkedHashMap<>();
            for (long seed = start; seed < Math.min(start + BATCH_SIZE, firstSeed + count); seed++) {
                trees.put("Seed" + seed, new Generator(grammar, seed).program());
            }
            trees.forEach((name, tree) -> sources.put(name, tree.source(name)));
            compare(sources, trees, configurationsOf(start / BATCH_SIZE));
            System.out.printf("%d programs, %d runs, %d failures; %s%n",
                    start - firstSeed + trees.size(), runCount, failureCount, coverage);
        }
    }

    private Map<String, String> readRegressions() throws IOException {
        Map<String, String> sources = new LinkedHashMap<>();
        try (Stream<Path> files = Files.list(home.resolve("regressions"))) {
            for (Path file : files.sorted().toList()) {
                sources.put(file.getFileName().toString().replace(".java", ""), Files.readString(file));
            }
        }
        return sources;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        ComparePrograms comparison = new ComparePrograms(Path.of(arguments[0]), Path.of(arguments[1]),
                List.of(arguments).subList(4, arguments.length));
        comparison.run(Long.parseLong(arguments[2]), Integer.parseInt(arguments[3]));
        System.exit(comparison.failureCount == 0 ? 0 : 1);
    }
}
