import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Programs that are compiled together in a temporary folder, and run in one process. */
final class Batch implements AutoCloseable {
    /** A program's hash, or "crash" or "hang"; what the compiler did with it; what else was printed. */
    record Outcome(String result, List<String> coverage, String log) {}

    private static final List<String> HOTSPOT = List.of(
            System.getProperty("java.home") + "/bin/java", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");
    private static final int SECONDS_OF_SILENCE = Integer.getInteger("patience", 60);

    private final Path folder = Files.createTempDirectory("winnow-programs");
    private final String classPath = System.getProperty("java.class.path") + File.pathSeparator + folder;
    private final Map<String, Outcome> expected;

    /** Compiles the sources, which are given by class name, and runs them on HotSpot. */
    Batch(Map<String, String> sources) throws IOException, InterruptedException {
        List<String> arguments = new ArrayList<>(List.of("-d", folder.toString(), "-cp", classPath, "-proc:none",
                "-nowarn", "-XDstringConcat=inline"));
        for (Map.Entry<String, String> source : sources.entrySet()) {
            arguments.add(Files.writeString(folder.resolve(source.getKey() + ".java"), source.getValue()).toString());
        }
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)) != 0) {
            throw new IllegalStateException("the programs in " + folder + " do not compile");
        }
        expected = run(HOTSPOT, new ArrayList<>(sources.keySet()), Integer.MAX_VALUE);
    }

    /** Stops after `mostCrashes` processes have died. */
    Map<String, Outcome> run(List<String> vm, int mostCrashes) throws IOException, InterruptedException {
        return run(vm, new ArrayList<>(expected.keySet()), mostCrashes);
    }

    boolean isWrong(String name, Outcome outcome) {
        return !outcome.result.equals(expected.get(name).result);
    }

    /** A death is charged to the first program with no result. A new process runs the rest. */
    private Map<String, Outcome> run(List<String> vm, List<String> waiting, int mostCrashes)
            throws IOException, InterruptedException {
        Map<String, Outcome> outcomes = new LinkedHashMap<>();
        for (int crashes = 0; !waiting.isEmpty() && crashes < mostCrashes; crashes++) {
            List<String> command = new ArrayList<>(vm);
            command.addAll(List.of("-cp", classPath, "Runner"));
            command.addAll(waiting);
            Path output = folder.resolve("output");
            boolean hasEnded = execute(command, output.toFile());
            StringBuilder log = new StringBuilder();
            for (String line : Files.readAllLines(output, StandardCharsets.ISO_8859_1)) {
                List<String> words = List.of(line.split(" "));
                if (words.size() > 2 && words.get(0).equals("result") && waiting.remove(words.get(1))) {
                    List<String> coverage = words.subList(3, words.size());
                    outcomes.put(words.get(1), new Outcome(words.get(2), coverage, log.toString()));
                    log.setLength(0);
                } else {
                    log.append(line).append('\n');
                }
            }
            if (waiting.isEmpty()) break;
            outcomes.put(waiting.remove(0), new Outcome(hasEnded ? "crash" : "hang", List.of(), log.toString()));
        }
        return outcomes;
    }

    /** False if it fell silent and had to be killed. */
    private boolean execute(List<String> command, File output) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).directory(folder.toFile())
                .redirectErrorStream(true).redirectOutput(output).start();
        for (long printed = 0; !process.waitFor(SECONDS_OF_SILENCE, TimeUnit.SECONDS); printed = output.length()) {
            if (output.length() == printed) {
                process.destroyForcibly().waitFor();
                return false;
            }
        }
        return true;
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) Files.delete(path);
        }
    }
}
