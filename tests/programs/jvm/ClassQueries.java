// flags: -ea:ClassQueries$Checked
import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.RandomAccess;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** What a Class says of itself, subtyping, field layout, constants, interning, and threads that race to load. */
public class ClassQueries {
    sealed interface Shape<T extends Comparable<T>> permits Dot, Kind { }
    private record Dot(int x) implements Shape<String>, Cloneable { }
    protected enum Kind implements Shape<Kind> { PLAIN, SPECIAL { } }
    static class Checked { }
    static class Template { static Object self() { return new Template(); } }

    // Deeper than the table of primary supertypes, with fields that leave and fill gaps.
    static class D1 { byte a = 1; }
    static class D2 extends D1 { long b = 2; Object c = "3"; }
    static class D3 extends D2 implements RandomAccess { short d = 4; Object e = "5"; }
    static class D4 extends D3 { byte f = 6; double g = 7; }
    static class D5 extends D4 { Object h = "8", i = "9"; char j = 'A'; }
    static class D6 extends D5 { int k = 11; boolean l = true; }
    static class D7 extends D6 { Object m = "13"; }
    static class D8 extends D7 implements Serializable { float n = 14; }
    static class D9 extends D8 { Object o = "15"; byte p = 16; }

    static class Constants {
        static final boolean Z = true;
        static final byte B = -2;
        static final char C = '\u20ac';
        static final short S = -300;
        static final int I = 1 << 20;
        static final long J = -1L << 40;
        static final float F = 1.5f;
        static final double D = -2.25;
        static final String T = "\0 \u00e9 \u20ac \ud83d\ude00";
    }

    static final AtomicInteger initializations = new AtomicInteger();
    static class Slow { static final int NUMBER = initializations.incrementAndGet(); static { Thread.yield(); } }

    static void describe(Class<?> c) {
        System.out.println(Arrays.asList(c.getName(), c.getSimpleName(), c.getCanonicalName(), c.toGenericString(), c.getModifiers(),
                c.getSuperclass(), Arrays.toString(c.getGenericInterfaces()), c.getComponentType(), c.getDeclaringClass(),
                c.getEnclosingClass(), c.getEnclosingMethod(), c.getNestHost(), c.getNestMembers().length,
                Arrays.toString(c.getPermittedSubclasses()), c.getDeclaredClasses().length, c.isRecord(), c.isEnum(), c.isHidden(),
                c.getModule().getName(), c.getPackageName(), c.getSigners(), c.desiredAssertionStatus(),
                c.getProtectionDomain().getCodeSource() == null));
    }

    static void subtyping() {
        List<Class<?>> classes = new ArrayList<>();
        for (Class<?> each : List.of(int.class, long.class, Object.class, Cloneable.class, Serializable.class, RandomAccess.class, Iterable.class,
                List.class, AbstractList.class, ArrayList.class, D1.class, D5.class, D6.class, D7.class, D8.class, D9.class))
            for (int dimensions = 0; dimensions < 4; dimensions++, each = each.arrayType()) classes.add(each);
        for (Class<?> sub : classes) {
            StringBuilder row = new StringBuilder();
            for (Class<?> sup : classes) row.append(sup.isAssignableFrom(sub) ? '#' : '.');
            System.out.println(row + " " + sub.getSimpleName());
        }
        Class<?> deepest = Array.newInstance(int.class, new int[255]).getClass();
        try {
            Array.newInstance(deepest, 1);
        } catch (IllegalArgumentException e) {
            System.out.println("256 dimensions: " + e);
        }
    }

    static void fields(Class<?> c, Object instance) throws Exception {
        for (; c != null; c = c.getSuperclass())
            for (var field : c.getDeclaredFields()) System.out.print(field.getName() + "=" + field.get(instance).hashCode() + " ");
        System.out.println();
    }

    static void interning() {
        System.out.println("interned " + (new String(Constants.T.toCharArray()).intern() == Constants.T));
        String fresh = "fresh".repeat(2);
        System.out.println("first wins " + (fresh.intern() == fresh) + " " + ("fresh".repeat(2).intern() == fresh));
        WeakReference<String> dropped = new WeakReference<>("dropped".repeat(2).intern());
        for (int i = 0; i < 30_000; i++) {
            Integer.toString(i).intern();
            if (i % 10_000 == 0) System.gc();
        }
        System.out.println("weak " + dropped.refersTo(null) + ", kept " + ("fresh".repeat(2).intern() == fresh));
    }

    static void hidden() throws Exception {
        byte[] bytes = ClassQueries.class.getResourceAsStream("ClassQueries$Template.class").readAllBytes();
        for (var options : new MethodHandles.Lookup.ClassOption[][] {{}, MethodHandles.Lookup.ClassOption.values()}) {
            Class<?> c = MethodHandles.lookup().defineHiddenClass(bytes, false, options).lookupClass();
            String names = c.getName() + " " + c.arrayType().getName() + " " + c.descriptorString();
            System.out.println(names.replaceAll("0x[0-9a-f]{16}", "ADDRESS") + " " + (c.getNestHost() == ClassQueries.class) + " "
                    + (c.getDeclaredMethod("self").invoke(null).getClass() == c));
        }
    }

    static void race() throws Exception {
        String[] names = {"java.util.concurrent.Phaser", "java.sql.Timestamp", "java.util.concurrent.ConcurrentSkipListSet",
                "[[Ljava.util.BitSet;", "ClassQueries$Slow"};
        Class<?>[][] found = new Class<?>[4][names.length];
        CyclicBarrier start = new CyclicBarrier(found.length);
        List<Thread> threads = Stream.of(found).map(row -> new Thread(() -> {
            try {
                for (int i = 0; i < names.length; i++) {
                    start.await();
                    row[i] = Class.forName(names[i]);
                }
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        })).toList();
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.println("distinct outcomes " + Stream.of(found).map(List::of).distinct().count() + ", initializations " + initializations);
    }

    public static void main(String[] args) throws Exception {
        class Local { }
        for (Class<?> c : List.of(ClassQueries.class, Shape.class, Dot.class, Dot[][].class, Kind.class, Kind.SPECIAL.getClass(), Local.class,
                new Object() { }.getClass(), Checked.class, int.class, void.class, byte[].class, Object.class, java.util.Map.Entry.class,
                java.sql.Date.class))
            describe(c);
        subtyping();
        D9 deep = new D9();
        System.gc();
        fields(D9.class, deep);
        fields(Constants.class, null);
        interning();
        hidden();
        race();
        System.out.println(String.class.getPackage() + " " + Stream.of(Package.getPackages()).anyMatch(p -> p.getName().equals("java.util")));
    }
}
