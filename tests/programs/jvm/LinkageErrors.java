import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The errors of loading, linking, access, modules and loader constraints, with their messages.
 *
 * javac would refuse these programs, so a loader changes them afterwards: it takes X_later for X where
 * there is one, puts classes called q_X in the package q and all others in p, and dissolves the nest.
 */
public class LinkageErrors {
    // ---- Members that change ----

    public static class Members {
        public int gone, becomesStatic, becomesPrivate, becomesFinal;
        public static int becomesInstance;
        public Members() { }
        public Members(int gone) { }
        public void gone(int[] a, String b) { }
        public void becomesStatic() { }
        public static void becomesInstance() { }
        public void becomesPrivate() { }
    }
    public static class Members_later extends WithConstructor {
        public static int becomesStatic;
        private int becomesPrivate;
        public final int becomesFinal = 1;
        public int becomesInstance;
        public Members_later() { super(0); }
        public static void becomesStatic() { }
        public void becomesInstance() { }
        private void becomesPrivate() { }
    }
    public static class WithConstructor { public WithConstructor(int x) { } }

    public static class NoField { public static void run() { new Members().gone++; } }
    public static class StaticField { public static void run() { new Members().becomesStatic++; } }
    public static class InstanceField { public static void run() { Members.becomesInstance++; } }
    public static class PrivateField { public static void run() { new Members().becomesPrivate++; } }
    public static class FinalField { public static void run() { new Members().becomesFinal++; } }
    public static class NoMethod { public static void run() { new Members().gone(null, null); } }
    public static class NoConstructor { public static void run() { new Members(1); } }
    public static class StaticMethod { public static void run() { new Members().becomesStatic(); } }
    public static class InstanceMethod { public static void run() { Members.becomesInstance(); } }
    public static class PrivateMethod { public static void run() { new Members().becomesPrivate(); } }

    // ---- Classes that change ----

    public static class Missing { }
    public static class WasClass { public static void make() { } public void use() { } }
    public interface WasClass_later { static void make() { } void use(); }
    public interface WasInterface { static void make() { } default void use() { } }
    public static class WasInterface_later { public static void make() { } public void use() { } }
    public static class Final { }
    public static final class Final_later { }
    public static class FinalMethod { public void use() { } }
    public static class FinalMethod_later { public final void use() { } }
    public static class Sealed { }
    public static sealed class Sealed_later permits Permitted { }
    public interface SealedInterface { }
    public sealed interface SealedInterface_later permits Permitted { }
    public static final class Permitted extends Sealed_later implements SealedInterface_later { }
    public static class Egg { }
    public static class Egg_later extends Hen { }
    public static class Hen extends Egg { }

    public static class NoClass { public static void run() { new Missing(); } }
    public static class NoArrayClass { public static void run() { Missing[][] none = new Missing[1][]; } }
    public static class NoSuperclass extends Missing { }
    public static class VirtualOnInterface { public static void run() { ((WasClass) null).use(); } }
    public static class StaticOnInterface { public static void run() { WasClass.make(); } }
    public static class InterfaceOnClass { public static void run() { ((WasInterface) null).use(); } }
    public static class StaticOnClass { public static void run() { WasInterface.make(); } }
    public static class ExtendsInterface extends WasClass { }
    public static class ImplementsClass implements WasInterface { }
    public static class ExtendsFinal extends Final { }
    public static class OverridesFinal extends FinalMethod { public void use() { } }
    public static class ExtendsSealed extends Sealed { }
    public static class ImplementsSealed implements SealedInterface { }
    public interface ExtendsSealedInterface extends SealedInterface { }

    // ---- Selection ----

    public interface Task { void work(); }
    public static class Idle implements Task { public void work() { } }
    public abstract static class Plain { }
    public static class Idle_later extends Plain { }
    public interface Grows { default void work() { } }
    public interface Grows_later { void work(); }
    public static class Behind implements Grows { }
    public static class Concrete { public void work() { } }
    public abstract static class Concrete_later { public abstract void work(); }
    public static class Heir extends Concrete { void viaSuper() { super.work(); } }
    public static class TaskHeir extends Concrete implements Task { }
    public static class Shy { public void work() { } }
    public static class Shy_later { void work() { } }
    public static class ShyHeir extends Shy implements Task { }
    public interface Left { default void work() { } }
    public interface Right { }
    public interface Right_later { default void work() { } }
    public static class Both implements Left, Right { }
    public static class BothHeir extends Both { void viaSuper() { super.work(); } }
    public interface Again extends Left { }
    public interface Again_later extends Left { void work(); }
    public static class Reabstracted implements Again { }

    public static class NotImplemented { public static void run() { Task task = new Idle(); task.work(); } }
    public static class AbstractInInterface { public static void run() { Grows grows = new Behind(); grows.work(); } }
    public static class AbstractInherited { public static void run() { new Behind().work(); } }
    public static class AbstractInClass { public static void run() { new Heir().work(); } }
    public static class AbstractSelected { public static void run() { Task task = new TaskHeir(); task.work(); } }
    public static class Base { public void work() { } }
    public static class Middle extends Base { }
    public abstract static class Middle_later extends Base { public abstract void work(); }
    public static class Leaf extends Middle { }
    public static class AbstractOverride { public static void run() { Base base = new Leaf(); base.work(); } }
    public static class AbstractSuper { public static void run() { new Heir().viaSuper(); } }
    public static class AbstractNew { public static void run() { new Concrete(); } }
    public static class NotPublic { public static void run() { Task task = new ShyHeir(); task.work(); } }
    public static class Conflict {
        public static String run() {
            Left left = new Both();
            try { left.work(); } catch (IncompatibleClassChangeError e) { return "refused"; } // HotSpot throws a subclass
            return "chosen";
        }
    }
    public static class ConflictVirtual { public static void run() { new Both().work(); } }
    public static class ConflictSuper { public static void run() { new BothHeir().viaSuper(); } }
    public static class AbstractAgain { public static void run() { Left left = new Reabstracted(); left.work(); } }

    // ---- Packages ----

    static class q_Secret { }
    interface q_SecretInterface { }
    public static class q_Open {
        protected int guarded;
        protected static void shared() { }
        protected void guarded() { }
        static void local() { }
    }
    public static class Sibling extends q_Open { }

    public static class HiddenClass { public static void run() { new q_Secret(); } }
    public static class HiddenElement { public static void run() { q_Secret[][] none = new q_Secret[1][]; } }
    public static class HiddenSuperclass extends q_Secret { }
    public static class HiddenSuperinterface implements q_SecretInterface { }
    public static class PackageMethod { public static void run() { q_Open.local(); } }
    public static class ProtectedField { public static void run() { new q_Open().guarded++; } }
    public static class ProtectedSibling extends q_Open { public static void run() { new Sibling().guarded(); } }
    public static class ProtectedStatic extends q_Open { public static void run() { Sibling.shared(); } }

    /** Only a method of its own package overrides a package-private one, unless another widens it first. */
    public static class First { String who() { return "First"; } static String ask(First first) { return first.who(); } }
    public static class q_Second extends First { String who() { return "Second"; } public static String askHere(q_Second second) { return second.who(); } }
    public static class Third extends q_Second { String who() { return "Third"; } }
    public static class Widened extends First { public String who() { return "Widened"; } }
    public static class q_Fourth extends Widened { public String who() { return "Fourth"; } }
    public static class Overriding {
        public static String run() {
            return First.ask(new q_Second()) + First.ask(new Third()) + q_Second.askHere(new Third()) + First.ask(new q_Fourth());
        }
    }

    // ---- Initialization ----

    public static class Throws { static int value = Integer.parseInt("none"); }
    public static class FailedInitializer { public static void run() { Throws.value++; } }

    // ---- Two loaders: the second defines q, and has a Token of its own ----

    public static class Token { }
    public static class Service { public static Token token; public static void take(Token token) { } public void serve(Token token) { } }
    public interface Port { void serve(Token token); }

    public static class q_MethodConstraint { public static void run() { Service.take(new Token()); } }
    public static class q_FieldConstraint { public static void run() { Service.token = new Token(); } }
    public static class q_OverridingConstraint extends Service { public void serve(Token token) { } }
    public static class q_InterfaceConstraint implements Port { public void serve(Token token) { } }
    public static class q_LaterConstraint { public static void run() { Service.take(null); new Token(); } }

    // ---- Modules: p and q ----

    public static class UsesOpen { public static void run() { new q_Open(); } }
    public static class ExtendsOpen extends q_Open { }

    static void constrained(String name, boolean loadsTokenFirst) throws Exception {
        Changing first = new Changing("first", null, each -> true);
        Changing second = new Changing("second", first, each -> each.startsWith("q.") || each.equals("p.Token"));
        first.loadClass("p.Token");
        if (loadsTokenFirst) second.loadClass("p.Token");
        attempt(second, "q." + name);
    }

    static ModuleLayer.Controller layer(ClassLoader loader, ModuleDescriptor.Builder builder) {
        ModuleReference reference = new ModuleReference(builder.build(), null) {
            @Override public ModuleReader open() { throw new UnsupportedOperationException(); }
        };
        ModuleFinder finder = new ModuleFinder() {
            @Override public Optional<ModuleReference> find(String name) { return Optional.of(reference).filter(each -> each.descriptor().name().equals(name)); }
            @Override public Set<ModuleReference> findAll() { return Set.of(reference); }
        };
        Configuration configuration = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), Set.of(reference.descriptor().name()));
        return ModuleLayer.defineModules(configuration, List.of(ModuleLayer.boot()), name -> loader);
    }

    static void modules(String name, boolean userIsNamed, boolean ownerIsNamed, boolean reads, boolean exports) {
        System.out.println("user named " + userIsNamed + ", owner named " + ownerIsNamed + ", reads " + reads + ", exports " + exports);
        Changing loader = new Changing("modular", null, each -> true);
        ModuleLayer.Controller users = layer(loader, ModuleDescriptor.newModule("user").version("1.2").packages(Set.of(userIsNamed ? "p" : "r")));
        ModuleLayer.Controller owners = layer(loader, ModuleDescriptor.newModule("owner").packages(Set.of(ownerIsNamed ? "q" : "s")));
        Module user = userIsNamed ? users.layer().findModule("user").get() : loader.getUnnamedModule();
        Module owner = ownerIsNamed ? owners.layer().findModule("owner").get() : loader.getUnnamedModule();
        if (userIsNamed) users.addExports(user, "p", LinkageErrors.class.getModule());
        if (reads && userIsNamed) users.addReads(user, owner);
        if (exports && ownerIsNamed) owners.addExports(owner, "q", user);
        attempt(loader, "p." + name);
    }

    static void definitions() throws Exception {
        Changing loader = new Changing("definer", null, each -> true);
        byte[] bytes = Changing.read("p.Token");
        report("wrong name", () -> loader.define("p.Other", bytes));
        report("no name", () -> loader.define(null, bytes).getName());
        report("duplicate", () -> loader.define("p.Token", bytes));
        report("package taken", () -> layer(loader, ModuleDescriptor.newModule("late").packages(Set.of("p"))));
        for (String name : List.of("p.Missing", "[Lp.Missing;", "[[Lp.Token;", "[V", "[L[I;", "int", "no.Such", "p/Token"))
            for (ClassLoader each : new ClassLoader[] {loader, null})
                report("forName " + name, () -> Class.forName(name, false, each).getName());
    }

    public static void main(String[] args) throws Exception {
        Changing loader = new Changing("changing", null, each -> true);
        String names = """
                NoField StaticField InstanceField PrivateField FinalField NoMethod NoConstructor StaticMethod InstanceMethod PrivateMethod
                NoClass NoClass NoArrayClass NoSuperclass VirtualOnInterface StaticOnInterface InterfaceOnClass StaticOnClass
                ExtendsInterface ImplementsClass ExtendsFinal OverridesFinal ExtendsSealed ImplementsSealed ExtendsSealedInterface Hen
                NotImplemented AbstractInInterface AbstractInherited AbstractInClass AbstractSelected AbstractOverride AbstractSuper AbstractNew NotPublic
                Conflict ConflictVirtual ConflictSuper AbstractAgain
                HiddenClass HiddenClass HiddenElement HiddenSuperclass HiddenSuperinterface PackageMethod ProtectedField ProtectedSibling
                ProtectedStatic Overriding FailedInitializer FailedInitializer""";
        for (String name : names.split("\\s+")) attempt(loader, "p." + name);
        System.out.println("requests for the missing class " + loader.missingRequests);

        for (String name : List.of("MethodConstraint", "FieldConstraint", "OverridingConstraint", "InterfaceConstraint"))
            constrained(name, true);
        constrained("LaterConstraint", false);

        for (int choice = 0; choice < 16; choice++)
            modules("UsesOpen", (choice & 8) != 0, (choice & 4) != 0, (choice & 2) != 0, (choice & 1) != 0);
        modules("ExtendsOpen", true, true, true, false);
        modules("HiddenClass", true, true, true, true);
        definitions();
    }

    // ---- Support ----

    interface Action { Object run() throws Exception; }

    static void attempt(ClassLoader loader, String name) {
        report(name, () -> Class.forName(name, true, loader).getMethod("run").invoke(null));
    }

    static void report(String name, Action action) {
        String outcome;
        try {
            outcome = "gives " + action.run();
        } catch (Exception | Error thrown) {
            Throwable error = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
            outcome = error + (error.getCause() == null ? "" : " caused by " + error.getCause());
        }
        System.out.println(name + ": " + outcome.replaceAll("@(0x)?[0-9a-f]{3,}", "@HASH"));
    }

    static class Changing extends ClassLoader {
        final Predicate<String> defines;
        int missingRequests;

        Changing(String name, ClassLoader parent, Predicate<String> defines) {
            super(name, parent);
            this.defines = defines;
        }

        Class<?> define(String name, byte[] bytes) { return defineClass(name, bytes, 0, bytes.length); }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.equals("p.Missing")) missingRequests++;
            if (name.equals("p.Missing") || !name.matches("[pq]\\..*") || !defines.test(name)) return super.loadClass(name, resolve);
            Class<?> loaded = findLoadedClass(name);
            try {
                return loaded != null ? loaded : define(name, read(name));
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }

        static byte[] read(String name) throws IOException {
            String stem = "LinkageErrors$" + (name.startsWith("q.") ? "q_" : "") + name.substring(2);
            InputStream later = LinkageErrors.class.getResourceAsStream(stem + "_later.class");
            try (DataInputStream in = new DataInputStream(later != null ? later : LinkageErrors.class.getResourceAsStream(stem + ".class"))) {
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                DataOutputStream out = new DataOutputStream(bytes);
                out.writeLong(in.readLong());
                int count = in.readUnsignedShort();
                out.writeShort(count);
                for (int index = 1; index < count; index++) {
                    int tag = in.readByte();
                    out.write(tag);
                    switch (tag) {
                        case 1 -> out.writeUTF(in.readUTF().replace("_later", "").replace("NestHost", "Ignored")
                                .replace("LinkageErrors$q_", "q/").replace("LinkageErrors$", "p/"));
                        case 7, 8, 16 -> out.writeShort(in.readShort());
                        case 15 -> out.write(in.readNBytes(3));
                        default -> out.writeInt(in.readInt());
                    }
                }
                in.transferTo(out);
                return bytes.toByteArray();
            }
        }
    }
}
