import java.lang.module.ModuleDescriptor;
import java.nio.charset.Charset;
import java.nio.file.FileSystems;
import java.nio.file.spi.FileSystemProvider;
import java.util.*;
import java.util.stream.Stream;

/** Prints what a start-up snapshot could get wrong, or with an argument one random order. */
public class StartUp {
    public static void main(String[] arguments) throws Exception {
        if (arguments.length > 0) {
            System.out.println(Set.of(arguments[0].split("")));
            return;
        }
        System.out.println("hashes " + new Object().hashCode() + " " + new Object().hashCode());
        printThisRun();
        ModuleLayer.boot().modules().stream().sorted(Comparator.comparing(Module::getName))
                .forEach(StartUp::printModule);
        printIdentities();
        printAccess();
    }

    static void printThisRun() {
        Map<Object, Object> properties = new TreeMap<>(System.getProperties());
        Object folder = properties.remove("user.dir");
        properties.forEach((key, value) -> System.out.println(key + "=" + value));
        System.out.println("folder " + folder.equals(System.getenv("PWD")));
        System.out.println("variable " + System.getenv("GREETING"));
        System.out.println("locale " + Locale.getDefault() + " " + Charset.defaultCharset());
        Runtime runtime = Runtime.getRuntime();
        System.out.println("machine " + runtime.availableProcessors() + " " + runtime.maxMemory());
        System.out.println("loader " + ClassLoader.getSystemClassLoader().getName());
    }

    static List<String> sorted(Stream<?> items) {
        return items.map(String::valueOf).sorted().toList();
    }

    static void printModule(Module module) {
        ModuleDescriptor descriptor = module.getDescriptor();
        ClassLoader loader = module.getClassLoader();
        Set<Module> all = module.getLayer().modules();
        System.out.println(descriptor.toNameAndVersion() + " of " + (loader == null ? null : loader.getName())
                + " reads " + sorted(all.stream().filter(module::canRead))
                + " exports " + sorted(module.getPackages().stream().filter(module::isExported))
                + " to " + all.stream().mapToLong(other -> module.getPackages().stream()
                        .filter(name -> module.isExported(name, other)).count()).sum()
                + " requires " + sorted(descriptor.requires().stream().map(each -> each.name()
                        + each.modifiers().contains(ModuleDescriptor.Requires.Modifier.TRANSITIVE)))
                + " provides " + sorted(descriptor.provides().stream()));
    }

    static void printIdentities() {
        ModuleLayer boot = ModuleLayer.boot();
        Module base = Object.class.getModule();
        System.out.println("identities " + (boot.parents().get(0) == ModuleLayer.empty())
                + (boot.configuration().parents().get(0) == java.lang.module.Configuration.empty())
                + (base == boot.findModule("java.base").get()) + (base.getName() == "java.base")
                + (base.getDescriptor().requires() == Set.<ModuleDescriptor.Requires>of()));
    }

    static void printAccess() throws Exception {
        System.out.println("services " + sorted(FileSystemProvider.installedProviders().stream()
                .map(FileSystemProvider::getScheme)) + FileSystems.getDefault().getSeparator());
        System.out.println("trace " + Optional.of(1).map(x -> new Throwable().getStackTrace()[1]).get());
        System.out.println("resource " + Object.class.getResource("Object.class"));
        try {
            System.out.println("opened " + String.class.getDeclaredField("value").trySetAccessible());
            System.out.println("platform " + Class.forName("java.sql.Date").getModule());
        } catch (SecurityException | ClassNotFoundException refusal) {
            System.out.println("refused " + refusal);
        }
    }

    /** For -Djava.system.class.loader. */
    public static class Loader extends ClassLoader {
        public Loader(ClassLoader parent) {
            super("custom", parent);
        }
    }
}
