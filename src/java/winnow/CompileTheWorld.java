package winnow;

import java.io.IOException;
import java.lang.module.ModuleReader;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/** What -XX:+CompileTheWorld runs in place of a program: it finds the classes to compile. */
final class CompileTheWorld {
    private int classes, skipped;
    /** The VM adds to these. */
    private final int[] compilationsAndFailures = new int[2];

    /** Links the class, resolves what it names, and compiles its methods. */
    private static native void compile(Class<?> type, int[] compilationsAndFailures);

    private static void run() throws IOException {
        String[] names = System.getProperty("sun.java.command", "").trim().split(" +");
        List<URL> jars = new ArrayList<>();
        for (String name : names) {
            if (ModuleLayer.boot().findModule(name).isPresent()) {
                continue;
            }
            if (!Files.isRegularFile(Path.of(name))) {
                System.err.println("winnow: -XX:+CompileTheWorld takes modules and jars in place of"
                        + " a main class, and \"" + name + "\" is neither");
                System.exit(1);
            }
            jars.add(Path.of(name).toUri().toURL());
        }
        CompileTheWorld world = new CompileTheWorld();
        ClassLoader jarLoader = new URLClassLoader(jars.toArray(URL[]::new));
        for (String name : names) {
            Module module = ModuleLayer.boot().findModule(name).orElse(null);
            for (String entry : module == null ? jarEntries(name) : moduleEntries(name)) {
                world.compileEntry(entry, module == null ? jarLoader : module.getClassLoader());
            }
        }
        world.exit();
    }

    private static List<String> jarEntries(String path) throws IOException {
        try (JarFile jar = new JarFile(path)) {
            return jar.stream().map(JarEntry::getName).toList();
        }
    }

    private static List<String> moduleEntries(String name) throws IOException {
        try (ModuleReader reader = ModuleLayer.boot().configuration().findModule(name).orElseThrow()
                .reference().open()) {
            return reader.list().sorted().toList();
        }
    }

    private void compileEntry(String entry, ClassLoader loader) {
        // A hyphen marks module-info, package-info and META-INF.
        if (!entry.endsWith(".class") || entry.contains("-")) {
            return;
        }
        String name = entry.substring(0, entry.lastIndexOf('.')).replace('/', '.');
        try {
            compile(Class.forName(name, false, loader), compilationsAndFailures);
            classes++;
        } catch (ClassNotFoundException | LinkageError | SecurityException e) {
            System.out.println("Skipping " + name + ": " + e);
            skipped++;
        }
    }

    private void exit() {
        int failures = compilationsAndFailures[1];
        System.out.printf("CompileTheWorld: %d classes, %d skipped, %d compilations, %d failed%n",
                classes, skipped, compilationsAndFailures[0], failures);
        System.exit(failures == 0 ? 0 : 1);
    }
}
