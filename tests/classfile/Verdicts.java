import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Defines and links classes and mutants of them, and prints what this VM makes of each: the case,
 * the error's class or "linked", and the message, between tabs. None of their code runs.
 *
 * <p>Arguments: STRIDE MUTANTS SOURCE..., where a source is a jar, or the name of a module of the
 * JDK, or "image" for all of them. Of the intact classes, every STRIDEth is tried.
 */
public final class Verdicts {
    private static final int LARGEST_MUTANT = 10_000;
    private static final Map<String, Path> files = new TreeMap<>();
    private static final PrintWriter out = new PrintWriter(System.out);

    /** Defines all that it may, so that a class can use what is private to its package or module. */
    private static final class FreshLoader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (isReserved(name) || !files.containsKey(name)) return super.loadClass(name, resolve);
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : define(read(name));
        }
    }

    private interface Definition { Class<?> run() throws ClassNotFoundException; }

    private static boolean isReserved(String name) {
        return name.startsWith("java.");
    }

    private static byte[] read(String name) {
        try {
            return Files.readAllBytes(files.get(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void addClasses(Path root) throws IOException {
        try (Stream<Path> paths = Files.walk(root)) {
            paths.forEach(path -> {
                String name = root.relativize(path).toString();
                if (name.endsWith(".class") && !name.endsWith("module-info.class"))
                    files.putIfAbsent(name.substring(0, name.lastIndexOf('.')).replace('/', '.'), path);
            });
        }
    }

    private static void addSource(String source) throws IOException {
        Path modules = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules");
        if (source.endsWith(".jar")) {
            addClasses(FileSystems.newFileSystem(Path.of(source)).getPath("/"));
        } else if (source.equals("image")) {
            try (Stream<Path> all = Files.list(modules)) {
                for (Path module : all.sorted().toList()) addClasses(module);
            }
        } else {
            addClasses(modules.resolve(source));
        }
    }

    private static void report(String title, Definition definition) {
        String verdict = "linked\t";
        try {
            definition.run().getFields(); // Reflection links a class without initializing it.
        } catch (LinkageError | SecurityException | ClassNotFoundException e) {
            String message = String.valueOf(e.getMessage());
            verdict = e.getClass().getSimpleName() + "\t" + message.replace('\n', ' ').replace('\r', ' ');
        }
        out.println(title + "\t" + verdict);
        out.flush();
    }

    public static void main(String[] args) throws IOException {
        int stride = Integer.parseInt(args[0]), mutants = Integer.parseInt(args[1]);
        for (int i = 2; i < args.length; i++) addSource(args[i]);
        List<String> names = new ArrayList<>(files.keySet());

        FreshLoader shared = new FreshLoader();
        for (int i = 0; i < names.size(); i += stride) {
            String name = names.get(i);
            report(name, () -> shared.loadClass(name, false));
            // The image's own copy is trusted; this one is parsed with every check, then refused.
            if (isReserved(name)) report(name + " anew", () -> new FreshLoader().define(read(name)));
        }

        names.removeIf(Verdicts::isReserved);
        Random random = new Random(1);
        for (int count = 0; count < mutants;) {
            String name = names.get(random.nextInt(names.size()));
            byte[] bytes = read(name);
            if (bytes.length > LARGEST_MUTANT) continue;
            byte[] mutant = Mutator.mutate(bytes, random);
            report(name + " mutant " + ++count, () -> new FreshLoader().define(mutant));
        }
    }
}
