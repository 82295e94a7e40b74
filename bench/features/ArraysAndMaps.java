package features;

import harness.Parts;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.WeakHashMap;

/** What java.util.Arrays does, and the maps that need the VM's help. */
public final class ArraysAndMaps extends Parts {
    private Object kept;

    private long keep(Object object) { kept = object; return 1; }

    private void arrays(int length) {
        int[] ints = new Random(1).ints(length).toArray(), sameInts = ints.clone(), scratch = ints.clone();
        byte[] bytes = new byte[length], sameBytes = bytes.clone();
        char[] chars = new char[length], sameChars = chars.clone();
        String[] texts = Arrays.stream(ints).mapToObj(Integer::toString).toArray(String[]::new), slots = texts.clone();
        List<String> list = new ArrayList<>(List.of(texts));
        String[][] shuffles = new String[256][]; // So many that the processor cannot learn them.
        Arrays.setAll(shuffles, i -> texts.clone());
        Random random = new Random(2);
        for (String[] each : shuffles) Collections.shuffle(Arrays.asList(each), random);
        part("equal-bytes-" + length, i -> Arrays.equals(bytes, sameBytes) ? 1 : 0);
        part("equal-chars-" + length, i -> Arrays.equals(chars, sameChars) ? 1 : 0);
        part("compare-ints-" + length, i -> Arrays.compare(ints, sameInts));
        part("hash-" + length, i -> Arrays.hashCode(ints) + Arrays.hashCode(bytes));
        part("fill-" + length, i -> { Arrays.fill(scratch, i); Arrays.fill(bytes, (byte) 0); return scratch[3]; });
        part("fill-objects-" + length, i -> { Arrays.fill(slots, texts[i & 7]); return 1; });
        part("copy-ints-" + length, i -> keep(Arrays.copyOf(ints, length + (i & 3))));
        part("copy-objects-" + length, i -> keep(Arrays.copyOf(texts, length + (i & 3))));
        part("move-objects-" + length, i -> { System.arraycopy(slots, 0, slots, 1, length - 1); return 1; });
        part("to-array-" + length, i -> keep(list.toArray(new String[0])));
        part("clone-" + length, i -> keep(texts.clone()) + keep(ints.clone()));
        part("new-" + length, i -> keep(new long[length + (i & 1)]));
        part("sort-ints-" + length, i -> { int[] copy = ints.clone(); Arrays.sort(copy); return copy[1]; });
        part("sort-texts-" + length, i -> { String[] copy = shuffles[i & 255].clone(); Arrays.sort(copy); return copy[1].length(); });
        part("reflect-" + length, i -> Array.getLength(i % 2 == 0 ? ints : texts) + (int) Array.get(ints, i & 7));
    }

    @Override
    public void setUp() {
        arrays(12);
        arrays(1000);
        part("new-matrix", i -> keep(new int[4][4 + (i & 1)]));
        BitSet bits = BitSet.valueOf(new Random(2).longs(200).toArray()), others = (BitSet) bits.clone();
        part("bit-set", i -> { others.or(bits); return others.cardinality(); });
        Object[] keys = new Object[256];
        Arrays.setAll(keys, i -> new Object());
        Map<Object, Integer> weak = new WeakHashMap<>(), identical = new IdentityHashMap<>();
        part("first-hash", i -> System.identityHashCode(new Object()) >>> 31);
        part("weak-map", i -> weak.merge(keys[i & 255], 1, Math::max));
        part("identity-map", i -> identical.merge(keys[i & 255], 1, Math::max));
        part("weak-reference", i -> keep(new WeakReference<>(keys[i & 255])));
    }
}
