import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.SynchronousQueue;
import sun.misc.Signal;

/** Handlers in Java, and a child that is dumped by SIGQUIT and jcmd, then ended by SIGTERM. */
public class SignalsAndAttach {
    static final String TOOLS = System.getProperty("java.home") + "/bin/";

    static class Child {
        public static void main(String[] arguments) throws InterruptedException {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook ran")));
            synchronized (Child.class) {
                System.out.println("ready");
                Thread.sleep(Long.MAX_VALUE);
            }
        }
    }

    static void handlers() throws InterruptedException {
        SynchronousQueue<Signal> received = new SynchronousQueue<>();
        Signal.handle(new Signal("USR1"), signal -> {
            try {
                received.put(signal);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
        Signal.raise(new Signal("USR1"));
        System.out.println("received " + received.take());
        for (String name : new String[] {"QUIT", "SEGV", "KILL", "NONESUCH"}) {
            try {
                Signal.handle(new Signal(name), signal -> {});
            } catch (IllegalArgumentException e) {
                System.out.println(e);
            }
        }
    }

    static String run(String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes());
        if (process.waitFor() != 0) throw new AssertionError(output);
        return output;
    }

    static String skipTo(BufferedReader reader, String text) throws IOException {
        String line;
        do line = reader.readLine();
        while (!line.contains(text));
        return line;
    }

    public static void main(String[] arguments) throws Exception {
        handlers();
        Process child = new ProcessBuilder(TOOLS + "java", "-cp", System.getProperty("java.class.path"),
                Child.class.getName()).redirectError(Redirect.INHERIT).start();
        try {
            String pid = Long.toString(child.pid());
            BufferedReader output = child.inputReader();
            skipTo(output, "ready");
            run("sh", "-c", "kill -QUIT " + pid);
            System.out.println(skipTo(output, "Child.main").replaceAll(":\\d+", ""));

            String dump = run(TOOLS + "jcmd", pid, "Thread.print");
            System.out.println("dump: " + dump.contains("TIMED_WAITING (sleeping)") + " "
                    + dump.contains("- locked <"));
            Path socket = Path.of("/tmp/.java_pid" + pid);
            for (String malformed : new String[] {"", "1\0jcmd", "x".repeat(5000)})
                try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
                    channel.write(ByteBuffer.wrap(malformed.getBytes()));
                }
            System.out.println("help: " + run(TOOLS + "jcmd", pid, "help").contains("GC.run"));
            System.out.println(PosixFilePermissions.toString(Files.getPosixFilePermissions(socket)));

            child.toHandle().destroy();
            System.out.println(skipTo(output, "hook") + ", status " + child.waitFor());
            System.out.println("socket left: " + Files.exists(socket));
        } finally {
            child.destroyForcibly();
        }
    }
}
