import java.security.AccessControlContext;
import java.security.AccessControlException;
import java.security.AccessController;
import java.security.Permission;
import java.security.Permissions;
import java.security.Policy;
import java.security.PrivilegedAction;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.function.Consumer;

/** A permission needs every domain on the stack, down to doPrivileged, and the inherited ones. */
@SuppressWarnings("removal")
public class SecurityStacks {
    static final Permission SECRET = new RuntimePermission("secret");
    static final ProtectionDomain NO_RIGHTS = new ProtectionDomain(null, new Permissions());

    /** Defined a second time, in a domain without rights. */
    public static class Relay implements Consumer<Runnable> {
        public void accept(Runnable action) {
            action.run();
        }
    }

    static class UntrustedLoader extends ClassLoader {
        @SuppressWarnings("unchecked")
        Consumer<Runnable> createRelay() throws Exception {
            byte[] bytes = getResourceAsStream("SecurityStacks$Relay.class").readAllBytes();
            Class<?> relay = defineClass(null, bytes, 0, bytes.length, NO_RIGHTS);
            return (Consumer<Runnable>) relay.getConstructor().newInstance();
        }
    }

    static class Manager extends SecurityManager {
        void printContext() {
            System.out.println(Arrays.toString(getClassContext()));
        }
    }

    static boolean isAllowed() {
        try {
            AccessController.checkPermission(SECRET);
            return true;
        } catch (AccessControlException e) {
            return false;
        }
    }

    static boolean isAllowedWithPrivilege(AccessControlContext limit) {
        return AccessController.doPrivileged(
                (PrivilegedAction<Boolean>) SecurityStacks::isAllowed, limit);
    }

    static void report(String place) {
        AccessControlContext limit = new AccessControlContext(new ProtectionDomain[] {NO_RIGHTS});
        int[] allowed = new int[3];
        for (int i = 0; i < 3000; i++) { // Often enough to be compiled.
            allowed[0] += isAllowed() ? 1 : 0;
            allowed[1] += isAllowedWithPrivilege(null) ? 1 : 0;
            allowed[2] += isAllowedWithPrivilege(limit) ? 1 : 0;
        }
        System.out.println(place + ": " + Arrays.toString(allowed));
    }

    public static void main(String[] arguments) throws Exception {
        Consumer<Runnable> untrusted = new UntrustedLoader().createRelay();
        Policy.setPolicy(new Policy() {
            @Override
            public boolean implies(ProtectionDomain domain, Permission permission) {
                return true;
            }
        });
        report("trusted");
        untrusted.accept(() -> report("below untrusted code"));
        Thread[] heir = new Thread[1];
        untrusted.accept(() -> heir[0] = new Thread(() -> report("in its thread")));
        heir[0].start();
        heir[0].join();
        Manager.class.getDeclaredMethod("printContext").invoke(new Manager());
    }
}
