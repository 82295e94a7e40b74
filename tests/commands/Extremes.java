import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Goes beyond what the system or the C stack allows, and carries on. */
public class Extremes {
    /** Serves the types T0, T1 and so on, each a subtype of the one before. */
    static class Chain extends ClassLoader {
        final boolean ofInterfaces;

        Chain(boolean ofInterfaces) {
            this.ofInterfaces = ofInterfaces;
        }

        @Override
        protected Class<?> findClass(String name) {
            int number = Integer.parseInt(name.substring(1));
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (DataOutputStream out = new DataOutputStream(bytes)) {
                out.writeLong(0xcafebabe0000003dL);
                String[] names = {name, "java/lang/Object", "T" + Math.max(number - 1, 0)};
                out.writeShort(2 * names.length + 1);
                for (int i = 0; i < names.length; i++) {
                    out.writeByte(1);
                    out.writeUTF(names[i]);
                    out.writeByte(7);
                    out.writeShort(2 * i + 1);
                }
                out.writeShort(ofInterfaces ? 0x601 : 0x21);
                out.writeShort(2);
                out.writeShort(ofInterfaces || number == 0 ? 4 : 6);
                if (ofInterfaces && number > 0) {
                    out.writeShort(1);
                }
                out.writeShort(ofInterfaces && number > 0 ? 6 : 0);
                out.write(new byte[6]);
            } catch (IOException impossible) {
                throw new AssertionError(impossible);
            }
            return defineClass(name, bytes.toByteArray(), 0, bytes.size());
        }
    }

    static void useDeepHierarchy(boolean ofInterfaces, int depth) throws Exception {
        Chain chain = new Chain(ofInterfaces);
        chain.loadClass("T0");
        try {
            chain.loadClass("T" + depth);
        } catch (StackOverflowError expected) {
            System.out.println("too deep to load at once");
        }
        for (int i = 0; i < depth; i++) {
            chain.loadClass("T" + i);
        }
        try {
            Class.forName("T" + depth, true, chain);
        } catch (StackOverflowError allowed) {
            // It depends on the size of the VM's own frames.
        }
        System.out.println(Class.forName("T3", true, new Chain(ofInterfaces)));
    }

    static void startTooManyThreads() throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        try {
            while (true) {
                Thread thread = new Thread(() -> {
                    while (!Thread.interrupted()) {
                        LockSupport.park();
                    }
                });
                thread.start();
                threads.add(thread);
            }
        } catch (OutOfMemoryError refusal) {
            System.out.println(refusal.getMessage().split(":")[0]);
        }
        for (Thread thread : threads) {
            thread.interrupt();
            thread.join();
        }
        new Thread(() -> System.out.println("one more")).start();
    }

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "classes" -> useDeepHierarchy(false, 10_000);
            case "interfaces" -> useDeepHierarchy(true, 2000);
            default -> startTooManyThreads();
        }
    }
}
