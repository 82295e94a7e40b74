import java.security.AccessControlContext;
import java.security.AccessController;
import java.security.Permissions;
import java.security.PrivilegedAction;
import java.security.ProtectionDomain;
import java.util.Arrays;

/** Compiled code may skip making an exception only if nothing looks at it. */
@SuppressWarnings("removal")
public class IgnoredExceptions {
    static final Object[] OBJECTS = {"a", null, 1, "b"};
    static final Object LOCK = new Object();
    static int cleanups;

    static int fail(int i) {
        Object[] texts = new String[1];
        texts[0] = OBJECTS[i % 7 == 0 ? 2 : 0];
        int[][] rows = new int[2][i % 11 - 1];
        rows[1][0] = i;
        return ((String) OBJECTS[i % 5]).length() + 100 / (i % 3) + rows[0][0] + rows[1].length;
    }

    static synchronized int failLocked(int i) { return OBJECTS[i % 5].hashCode() & 1; }

    static int ignoring(int i) {
        try {
            return fail(i);
        } catch (NullPointerException | ArrayStoreException e) {
            return -1;
        } catch (IndexOutOfBoundsException e) {
            return -2;
        } catch (RuntimeException e) {
            return -3;
        }
    }

    static int locked(int i) {
        try {
            synchronized (LOCK) { cleanups += 1 / (i % 4); }
            return failLocked(i);
        } catch (RuntimeException e) {
            return Thread.holdsLock(LOCK) || Thread.holdsLock(IgnoredExceptions.class) ? 1000 : -1;
        }
    }

    /** One handler looks only rarely, and one exception passes through a finally block first. */
    static int looking(int i) {
        try {
            try {
                return fail(i);
            } catch (ArithmeticException e) {
                return i == 59_985 ? e.getMessage().length() + e.getStackTrace().length : -1;
            } catch (ClassCastException e) {
                return -2;
            } finally {
                cleanups++;
            }
        } catch (NegativeArraySizeException e) {
            return e.getMessage().hashCode();
        } catch (RuntimeException e) {
            return -3;
        }
    }

    /** Access control reads the context from a frame, which here is compiled and inlined. */
    static int privileged(int i) {
        ProtectionDomain[] nothing = {new ProtectionDomain(null, new Permissions())};
        AccessControlContext context = i % 2 == 0 ? null : new AccessControlContext(nothing);
        PrivilegedAction<AccessControlContext> action = AccessController::getContext;
        AccessControlContext seen = AccessController.doPrivileged(action, context);
        return seen.equals(AccessController.doPrivileged(action)) ? 1 : 2;
    }

    public static void main(String[] args) {
        long[] hashes = new long[4];
        for (int i = 0; i < 60_000; i++) {
            int[] results = {ignoring(i), locked(i), looking(i), privileged(i)};
            for (int k = 0; k < hashes.length; k++) hashes[k] = hashes[k] * 31 + results[k];
        }
        System.out.println(Arrays.toString(hashes) + " " + cleanups);
    }
}
