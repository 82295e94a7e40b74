package features;

import harness.Parts;
import java.io.Serializable;
import java.lang.ref.Cleaner;
import java.lang.ref.SoftReference;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.Map;
import java.util.RandomAccess;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/** What the VM does for objects whose classes the compiler cannot know, and its odd jobs. */
public final class ObjectServices extends Parts {
    private static class Cell implements Cloneable {
        long first, second;
        Object next;

        Cell copy() throws CloneNotSupportedException { return (Cell) clone(); }
    }

    private final Cell[] cells = {new Cell(), new Cell() {}, new Cell() {}, new Cell() {}};
    private final Object[] mixed = {new ArrayList<>(), new LinkedList<>(), new TreeMap<>(), new ArrayDeque<>(), "", 1, new int[0], TimeUnit.DAYS};
    private final Object[] unnamed = {cells[0], cells[1], cells[2], cells[3], String.class, new int[0], Thread.currentThread(), "text"};
    private final Object[] arrays = {new int[8], new String[8], new double[8], new byte[8]};
    private Object kept;

    private long keep(Object object) { kept = object; return 1; }

    private static int descend(int depth) { return descend(depth + 1) + 1; }

    @Override
    public void setUp() {
        Map<Object, Integer> map = new HashMap<>();
        for (Object key : unnamed) map.put(key, 1);
        part("hash-code", i -> unnamed[i & 7].hashCode() == 0 ? 0 : 1);
        part("hash-map", i -> map.get(unnamed[i & 7]));
        part("to-string", i -> keep(cells[i & 3].toString()));
        part("clone", i -> keep(cells[i & 3].copy()));
        part("interfaces", i -> {
            Object object = mixed[i & 7];
            return (object instanceof Collection ? 1 : 0) + (object instanceof RandomAccess ? 2 : 0) + (object instanceof Serializable ? 4 : 0);
        });
        Object[] comparables = new Comparable<?>[4];
        part("array-store", i -> keep(comparables[i & 3] = mixed[4 + (i & 1)]));
        part("array-new", i -> keep(Array.newInstance(arrays[i & 3].getClass().getComponentType(), 8)));
        part("array-length", i -> Array.getLength(arrays[i & 3]));
        part("array-get-set", i -> { Array.set(arrays[i & 3], 1, Array.get(arrays[i & 3], 0)); return 1; });
        part("array-copy", i -> { System.arraycopy(arrays[i & 3], 0, arrays[i & 3], 1, 7); return 1; });
        part("matrix", i -> keep(new double[20 + (i & 1)][20]));
        part("intern-new", i -> Integer.toString(i & 0xffff).intern().length());
        SoftReference<Object> soft = new SoftReference<>(this);
        part("soft-reference", i -> soft.get() == this ? 1 : 0);
        Cleaner cleaner = Cleaner.create();
        part("cleaner", i -> { cleaner.register(new Object(), () -> {}).clean(); return 1; });
        part("direct-buffer", i -> ByteBuffer.allocateDirect(256).capacity());
        part("missing-class", i -> { try { return keep(Class.forName("no.Such")); } catch (ClassNotFoundException e) { return 0; } });
        part("stack-overflow", i -> { try { return descend(0); } catch (StackOverflowError e) { return 0; } });
        part("processors", i -> Integer.signum(Runtime.getRuntime().availableProcessors()));
        part("free-memory", i -> Long.signum(Runtime.getRuntime().freeMemory() + 1));
        part("instant", i -> Long.signum(Instant.now().getEpochSecond()));
        part("uuid", i -> UUID.randomUUID().version());
        part("yield", i -> { Thread.yield(); return 1; });
        part("thread-stack", i -> Integer.signum(Thread.currentThread().getStackTrace().length));
        part("collect", i -> { System.gc(); return 1; });
    }
}
