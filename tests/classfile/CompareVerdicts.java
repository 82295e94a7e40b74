import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Runs {@link Verdicts} on HotSpot and on Winnow, and fails if they differ on whether a class is
 * refused or with which error. Arguments: the winnow program, then those of Verdicts.
 */
public final class CompareVerdicts {
    private static final List<String> OWN_ERRORS = List.of("ClassFormatError", "VerifyError");
    private static final List<String> LOADING_ERRORS = List.of("NoClassDefFoundError", "IllegalAccessError",
            "IncompatibleClassChangeError", "ClassCircularityError");

    private record Verdict(String title, String outcome, String message) {
        static Verdict of(String line) {
            String[] parts = line.split("\t", 3);
            return new Verdict(parts[0], parts[1], parts[2]);
        }
    }

    private static Process start(String vm, List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(vm, "-Xverify:all", "--add-modules=ALL-DEFAULT",
                "-cp", System.getProperty("java.class.path"), "Verdicts"));
        command.addAll(arguments);
        return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    }

    private static boolean meetsOtherFaultFirst(Verdict first, Verdict second) {
        return LOADING_ERRORS.contains(first.outcome) && OWN_ERRORS.contains(second.outcome);
    }

    /** Null for a difference that needs mending. */
    private static String classify(Verdict hotspot, Verdict winnow) {
        if (hotspot.outcome.equals(winnow.outcome)) return hotspot.outcome;
        if (hotspot.outcome.equals("linked")) return null;
        // Winnow needs no such rule: only the boot loader's MagicAccessorImpl has any power there.
        if (hotspot.message.contains("cannot access jdk/internal/reflect superclass"))
            return "refused by a rule of HotSpot's own: a copy of jdk.internal.reflect";
        // The specification leaves open when a loader may object to a name.
        if (winnow.outcome.equals("SecurityException")) return "refused by both: a reserved name and another fault";
        // HotSpot decodes its private opcodes, then blames the tables. Section 4.9.1 forbids them.
        if (winnow.message.endsWith("<illegal>") && hotspot.outcome.equals("ClassFormatError"))
            return "refused by both: an opcode that is not in the specification";
        // HotSpot loads interfaces before it has checked the format, unlike section 5.3.5, and it
        // verifies the methods in an order of its own.
        if (meetsOtherFaultFirst(hotspot, winnow) || meetsOtherFaultFirst(winnow, hotspot))
            return "refused by both: a faulty class that also needs one that cannot be loaded";
        return null;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        List<String> arguments = List.of(args).subList(1, args.length);
        Process hotspot = start(Path.of(System.getProperty("java.home"), "bin", "java").toString(), arguments);
        Process winnow = start(args[0], arguments);
        BufferedReader expected = hotspot.inputReader(StandardCharsets.UTF_8);
        BufferedReader actual = winnow.inputReader(StandardCharsets.UTF_8);
        Map<String, Integer> counts = new TreeMap<>();
        int failures = 0;
        for (String line; (line = expected.readLine()) != null;) {
            String own = actual.readLine();
            if (own == null) {
                System.out.println("Winnow stopped at: " + line);
                hotspot.destroy();
                System.exit(1);
            }
            String kind = classify(Verdict.of(line), Verdict.of(own));
            if (kind != null) {
                counts.merge(kind, 1, Integer::sum);
            } else {
                System.out.println("HotSpot: " + line + "\nWinnow:  " + own);
                failures++;
            }
        }
        counts.forEach((kind, count) -> System.out.printf("%7d %s%n", count, kind));
        System.out.printf("%7d unexplained differences%n", failures);
        if (hotspot.waitFor() != 0) winnow.destroy();
        System.exit(winnow.waitFor() == 0 && hotspot.exitValue() == 0 && failures == 0 ? 0 : 1);
    }
}
