import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What is true of a method's graph, built without a profile, after some passes. */
@Retention(RetentionPolicy.RUNTIME)
@Repeatable(Expectations.class)
@interface Expect {
    /** Counts of lines with given words, as in "1 load_field", "0 guard u< in loops" or "some phi". */
    String[] value() default {};

    /** Names of passes. Empty is the graph as it is built. */
    String after() default "optimize";

    /** Another method, whose graph has the same shape after those passes. */
    String sameAs() default "";
}

@Retention(RetentionPolicy.RUNTIME)
@interface Expectations {
    Expect[] value();
}

/** Looks at the compiler's graphs, as text. */
public final class Graphs {
    private static final Pattern NAME = Pattern.compile("(?<=^|[\\s\\[#])(v|s|b|object)\\d+");
    private static final Pattern DETAILS =
            Pattern.compile("  \\[s.*| \\w+=(\".*?\"|\\S+)| non_null| unwinds");

    public final Harness harness = new Harness();

    /** Checks each method's expectations and then its results; given names, only those methods'. */
    public static void checkAll(Class<?> type, String... names) {
        new Graphs().check(type, names).finish();
    }

    public Harness check(Class<?> type, String... names) {
        List<Method> cases = Arrays.stream(type.getDeclaredMethods())
                .filter(each -> each.getAnnotationsByType(Expect.class).length > 0)
                .filter(each -> names.length == 0 || List.of(names).contains(each.getName()))
                .sorted(Comparator.comparing(Method::getName)).toList();
        cases.forEach(harness::interpret);
        cases.forEach(this::checkGraphs);
        cases.forEach(harness::check);
        return harness;
    }

    /** The graph after the passes. Without a text, it is built from the method. */
    public static String after(Method method, String text, String passes) {
        String[] stages = stages(method, text, passes);
        return stages[stages.length - 1];
    }

    private static String[] stages(Method method, String text, String passes) {
        return Harness.VM.runCompilerPasses(method, text, passes).split("\n\n");
    }

    /** Without comments, and with names numbered in the order of appearance. */
    public static String canonical(String graph) {
        Map<String, String> names = new HashMap<>();
        return NAME.matcher(graph.replaceAll("  ;.*", "").strip()).replaceAll(
                name -> names.computeIfAbsent(name.group(), unused -> name.group(1) + names.size()));
    }

    /** The same, also without states, facts and probabilities. */
    public static String shape(String graph) {
        return canonical(DETAILS.matcher(graph).replaceAll(""));
    }

    /** The lines that have these words; with the ending " in loops", only those within one. */
    public static int count(String graph, String query) {
        String words = query.replace(" in loops", "");
        boolean isInLoop = false;
        int count = 0;
        for (String line : graph.split("\n")) {
            isInLoop = line.startsWith("b") ? !line.endsWith("loop depth 0") : isInLoop;
            if ((line + " ").contains(" " + words + " ") && (isInLoop || words.equals(query))) {
                count++;
            }
        }
        return count;
    }

    /** Why the compiler rejects the text, or the passes; "accepted" if it does not. */
    public static String rejection(Method method, String text, String passes) {
        try {
            Harness.VM.runCompilerPasses(method, text, passes);
            return "accepted";
        } catch (IllegalArgumentException e) {
            return e.getMessage().lines().findFirst().orElseThrow();
        }
    }

    private void checkGraphs(Method method) {
        for (Expect expect : method.getAnnotationsByType(Expect.class)) {
            String[] stages = stages(method, null, expect.after() + " reparse");
            String graph = stages[stages.length - 2];
            String place = method.getName() + " after \"" + expect.after() + "\": ";
            for (String claim : expect.value()) {
                String[] parts = claim.split(" ", 2);
                int count = count(graph, parts[1]);
                harness.require(parts[0].equals("some") ? count > 0 : count == Integer.parseInt(parts[0]),
                        place + "expected " + claim + " but found " + count + "\n" + graph);
            }
            if (!expect.sameAs().isEmpty()) {
                Method model = Harness.method(method.getDeclaringClass(), expect.sameAs());
                harness.requireEqual(shape(after(model, null, expect.after())), shape(graph), place);
            }
            harness.requireEqual(canonical(graph),
                    canonical(stages[stages.length - 1]), place + "printed and parsed");
        }
    }
}
