// flags: -Djava.security.manager=allow
import java.io.IOException;
import java.io.InputStream;
import java.security.Permission;
import java.security.ProtectionDomain;
import java.util.concurrent.Callable;

/** The VM asks the security manager about packages, even if a class's loader does not. */
@SuppressWarnings("removal")
public class RestrictedPackages {
    public static class Resolves implements Callable<Object> {
        public Object call() {
            return java.util.zip.CRC32[].class;
        }
    }

    public static class LooksUp implements Callable<Object> {
        public Object call() throws Exception {
            return Class.forName("java.util.zip.Adler32");
        }
    }

    public static class Extends extends java.util.zip.ZipException {}

    public static class Innocent implements Callable<Object> {
        public Object call() {
            return java.util.BitSet.class;
        }
    }

    static class Loader extends ClassLoader {
        Loader() {
            super(null);
        }

        Class<?> define(String name) throws IOException {
            try (InputStream in = RestrictedPackages.class.getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length, new ProtectionDomain(null, null));
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        System.setSecurityManager(new SecurityManager() {
            @Override
            public void checkPermission(Permission permission) {}

            @Override
            public void checkPackageAccess(String name) {
                if (name.equals("java.util.zip")) {
                    throw new SecurityException(name);
                }
            }
        });
        for (String name : new String[] {"Resolves", "LooksUp", "Extends", "Innocent"}) {
            try {
                Class<?> type = new Loader().define("RestrictedPackages$" + name);
                System.out.println(((Callable<?>) type.getConstructor().newInstance()).call());
            } catch (SecurityException refusal) {
                System.out.println(name + ": " + refusal);
            }
        }
    }
}
