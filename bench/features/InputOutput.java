package features;

import harness.Parts;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Files, a loopback socket, buffers and serialization. */
public final class InputOutput extends Parts {
    private final byte[] bytes = new byte[4096];

    private void buffer(String kind, ByteBuffer buffer) {
        int[] ints = new int[1024];
        part(kind + "-relative", i -> {
            buffer.clear();
            for (int k = 0; k < 100; k++) buffer.putInt(k).put((byte) k).putLong(i).putShort((short) k);
            long sum = 0;
            for (buffer.flip(); buffer.hasRemaining(); ) sum += buffer.getInt() + buffer.get() + buffer.getLong() + buffer.getShort();
            return sum;
        });
        part(kind + "-absolute", i -> { long sum = 0; buffer.clear(); for (int k = 0; k < 1000; k++) sum += buffer.put(k, (byte) i).get(k / 2); return sum; });
        part(kind + "-bulk-short", i -> buffer.clear().put(bytes, 0, 24).flip().get(bytes, 0, 24).position());
        part(kind + "-bulk", i -> buffer.clear().put(bytes).flip().get(bytes).position());
        part(kind + "-swapped", i -> buffer.clear().order(ByteOrder.BIG_ENDIAN).asIntBuffer().get(ints).position());
    }

    @Override
    public void setUp() throws Exception {
        buffer("heap", ByteBuffer.allocate(bytes.length));
        buffer("direct", ByteBuffer.allocateDirect(bytes.length));
        File file = File.createTempFile("lines", null);
        file.deleteOnExit();
        Files.writeString(file.toPath(), "a line of some length, like most\n".repeat(200));
        RandomAccessFile open = new RandomAccessFile(file, "r");
        ByteBuffer direct = ByteBuffer.allocateDirect(512);
        part("file-read", i -> { open.seek(0); return open.read(bytes, 0, 512); });
        part("file-channel", i -> open.getChannel().read(direct.clear(), 0));
        part("file-status", i -> file.length() + Files.size(file.toPath()));
        part("file-lines", i -> { try (BufferedReader in = Files.newBufferedReader(file.toPath())) { return in.lines().count(); } });
        PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream());
        part("println", i -> { nowhere.println("line " + i); return 1; });
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Socket near = new Socket(server.getInetAddress(), server.getLocalPort()), far = server.accept();
            near.setTcpNoDelay(true);
            part("socket", i -> { near.getOutputStream().write(bytes, 0, 100); return far.getInputStream().readNBytes(bytes, 0, 100); });
        }
        Object value = new ArrayList<>(List.of(1, 2.5, "three", new TreeMap<>(Map.of("k", 4L)), new int[20], new double[20]));
        part("serialize", i -> {
            var stored = new ByteArrayOutputStream();
            try (var out = new ObjectOutputStream(stored)) { out.writeObject(value); }
            return ((List<?>) new ObjectInputStream(new ByteArrayInputStream(stored.toByteArray())).readObject()).size();
        });
    }
}
