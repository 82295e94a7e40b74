import winnow.Markers;

/** Unrolling, invariant motion, hoisting of range checks, carried loads, and polls. */
public final class LoopPasses {
    static final class Holder {
        int[] data;

        @Override
        public String toString() { return "holder"; }
    }

    private static int factor = 3, total;
    private static volatile int shared = 1;

    public static void main(String[] names) {
        Holder holder = new Holder();
        holder.data = new int[2];
        Graphs graphs = new Graphs();
        graphs.harness.withValues(Object[].class, null, new Object[] {1}, new Holder[] {holder}, new String[] {"a"});
        graphs.check(LoopPasses.class, names).finish();
    }

    private static void unknown() { Markers.neverInline(); }

    // Unrolling

    @Expect(after = "unroll_short_loops simplify", value = {"0 phi", "3 load_element"})
    static int shortLoopUnrolls(int[] a) {
        int sum = 0;
        for (int i = 0; i < 3; i++) sum += a[i];
        return sum;
    }

    @Expect("1 load_element in loops")
    static int longLoopStays(int[] a) {
        int sum = 0;
        for (int i = 0; i < 40; i++) sum += a[i];
        return sum;
    }

    @Expect("0 phi")
    static int unrolledPhisSwap(int x, int y) {
        for (int i = 5; i > 0; i -= 2) { int old = x; x = y; y = old; }
        return x - y;
    }

    @Expect("0 phi")
    static int unrolledCounterWraps(int x) {
        for (int i = Integer.MIN_VALUE; i - 1 > Integer.MAX_VALUE - 3; i--) x *= 3;
        return x;
    }

    @Expect("1 load_element in loops")
    static int loopWithASecondExitStays(int[] a) {
        for (int i = 0; i < 3; i++) if (a[i] < 0) return i;
        return -1;
    }

    @Expect("5 multiply in loops")
    static int longLoopGetsFourCopies(int x, byte from, byte to) {
        for (int i = from; Markers.iterations(100, i <= to); i += 3) x = x * x + i;
        return x;
    }

    @Expect("5 multiply in loops")
    static int copiesStopShortOfTheLeastInt(int x, byte count) {
        int to = Integer.MIN_VALUE + (count & 7);
        for (int i = Integer.MIN_VALUE; Markers.iterations(100, i < to); i++) x = x * x + i;
        return x;
    }

    @Expect({"5 multiply in loops", "2 poll"})
    static long fourCopiesPollOnce(long x, byte count) {
        for (long i = count; Markers.iterations(100, i > -9); i--) x = x * x + i;
        return x;
    }

    @Expect("5 store_element in loops")
    static int exitBeforeAStoreIsCopied(int[] a, byte limit) {
        int i = 0, last = 0;
        for (; Markers.iterations(200, i < a.length) && Markers.probability(0.995, a[i] != limit + 'z'); i++) a[i] = last += i;
        return i * last;
    }

    @Expect("1 store_element in loops")
    static int exitAfterAStoreIsNotCopied(int[] a) {
        int i = 0;
        while (Markers.iterations(200, i < a.length) && Markers.probability(0.995, a[i]++ != 'z')) i++;
        return i;
    }

    // Invariant motion

    @Expect(after = "", value = "1 multiply in loops")
    @Expect(after = "hoist_invariants", value = "0 multiply in loops")
    static void productMoves(int[] a, int x) {
        for (int i = 0; i < a.length; i++) a[i] = x * x;
    }

    @Expect({"0 load_field in loops", "0 guard in loops"})
    static void loadAndNullCheckMove(int[] a) {
        for (int i = 0; i < a.length; i++) a[i] *= factor;
    }

    @Expect("1 load_field in loops")
    static void callKeepsALoad(int[] a) {
        for (int i = 0; i < a.length; i++) { a[i] = factor; unknown(); }
    }

    @Expect("1 load_field in loops")
    static void volatileLoadStays(int[] a) {
        for (int i = 0; i < a.length; i++) a[i] = shared;
    }

    @Expect("1 load_element in loops")
    static void storeKeepsALoad(int[] a) {
        for (int i = 0; i < a.length; i++) a[i] = a[0] + 1;
    }

    @Expect("1 divide in loops")
    static void divisionStaysBehindItsTest(int[] a, int x) {
        for (int i = 0; i < a.length; i++) if (x != 0) a[i] = 100 / x;
    }

    @Expect("0 guard in loops")
    static int movedCheckDoesNotThrowEarly(int[] a, byte count) {
        int sum = 0;
        for (int i = 0; i < count; i++) sum += a[2];
        return sum;
    }

    @Expect("1 array_length in loops")
    static int loadStaysBehindAClassTest(Object o, byte count) {
        int sum = o.hashCode() * 0;
        for (int i = 0; i < count; i++) if (o instanceof int[] a) sum += a.length;
        return sum;
    }

    /** Only an array's class has an element class. */
    @Expect("1 trap=\"array store\" in loops")
    static void storeCheckStaysBehindAClassTest(Object o, Object value, byte count) {
        o.getClass();
        for (int i = 0; i < count; i++) if (o instanceof Object[] a) a[0] = value;
    }

    /** The second load of the element is the first, whose class only the array's test shows. */
    @Expect("1 load_field in loops")
    static int loadStaysBehindATestOfItsArray(Object[] a, byte count) {
        int sum = a[0] == null ? 1 : 0;
        for (int i = 0; i < count && a instanceof Holder[] holders; i++) sum += holders[0].data.length;
        return sum;
    }

    @Expect("0 load_field in loops")
    static int loadOfAKnownClassMovesPastAnyTest(Object[] a, byte count) {
        int sum = 0;
        for (int i = 0; i < count && a instanceof String[]; i++) sum += factor;
        return sum;
    }

    @Expect({"1 load_element in loops", "some trap=\"loop guess\""})
    static int loadMovesFromAFrequentBranch(int[] a, int[] b, byte k) {
        int sum = 0;
        for (int i = 0; Markers.iterations(20, i < a.length); i++) if (a[i] > 'a') sum += b[k];
        return sum;
    }

    @Expect({"1 load_element in loops", "0 trap=\"loop guess\""})
    static int loadStaysBehindAnInvariantTest(int[] a, byte k, byte count) {
        int sum = 0;
        for (int i = 0; Markers.iterations(12, i < count); i++) if (k > 0) sum += a[k - 1];
        return sum;
    }

    @Expect(after = "simplify hoist_invariants", value = "1 load_element in loops")
    @Expect(after = "simplify hoist_invariants hoist_past_stores", value = "0 load_element in loops")
    static void loadMovesPastStoresToAnotherArray(int[] a, int[] b, boolean isSame) {
        int[] from = isSame ? a : b;
        for (int i = 0; Markers.iterations(20, i < a.length); i++) a[i] = from[1] + 1;
    }

    // Unswitching

    @Expect({"2 branch in loops", "2 store_element in loops"})
    static int eachOutcomeGetsALoop(int[] a, boolean doubles) {
        int sum = 0;
        for (int i = 0; Markers.iterations(20, i < a.length); i++) {
            if (doubles) sum += a[i] *= 2;
            else a[i] = sum++;
        }
        return sum;
    }

    @Expect("3 poll in loops")
    static long copiesKeepThePollAndTheExits(int[] a, byte from, float x) {
        long i = from, sum = 0;
        for (; Markers.iterations(20, i <= 40) && Markers.probability(0.999, a[(int) i] != 'z'); i++)
            sum = x < 1 ? sum + a[1] : sum * 3;
        return sum + i;
    }

    // Carried loads

    @Expect({"0 load_element in loops", "1 store_element in loops"})
    static void lastElementIsCarried(int[] a, byte from) {
        for (int i = from; Markers.iterations(20, i < a.length); i++) a[i] = a[i - 1] * 3;
    }

    @Expect("0 load_element in loops")
    static void elementIsCarriedThroughBranches(int[] a, byte offset) {
        for (int i = 20; Markers.iterations(20, i >= 0); i -= 2) {
            int above = a[offset + i + 2];
            if (above > 'k') a[offset + i] = above / 3;
            else a[offset + i] = above * 7;
        }
    }

    @Expect({"0 load_field in loops", "1 store_field in loops"})
    static int fieldIsCarried(byte count) {
        total = count;
        unknown();
        for (int i = 0; Markers.iterations(20, i < count); i++) total = total * 3 + i;
        return total;
    }

    @Expect({"0 load_field in loops", "1 load_element in loops"})
    static void carriedIndexIsNotInvariant(int[] a, byte count) {
        total = 0;
        unknown();
        for (int i = 0; Markers.iterations(20, i < count); i++) {
            int index = total;
            a[index] += i;
            total = index ^ i & 1;
        }
    }

    @Expect("1 load_element in loops")
    static void storeThatMayOverlapStopsACarry(int[] a, boolean isSame) {
        int[] b = isSame ? a : a.clone();
        for (int i = 1; Markers.iterations(20, i < a.length); i++) { a[i] = a[i - 1] + 1; b[i] = i; }
    }

    // Range checks

    @Expect({"0 guard in loops", "0 poll"})
    static int loopThatEndsOnEqualityIsCounted(int[] a, byte from, byte to) {
        int x = 0;
        for (int i = from; Markers.iterations(20, i != to); i++) x = x * x + a[i];
        return x;
    }

    @Expect("0 guard in loops")
    static void accessThatTheDataChoosesIsCheckedOnce(int[] a, int[] b) {
        for (int i = 0; Markers.iterations(20, i < a.length); i++) if (a[i] > 'k') b[i + 1] = i;
    }

    @Expect(after = "simplify", value = "0 guard u<")
    static int walkOverAnArrayNeedsNoCheck(int[] a) {
        int sum = 0;
        for (int i = 0; i < a.length; i++) sum += a[i];
        return sum;
    }

    @Expect("1 trap=\"loop range\"")
    static int oneStepTooFarIsChecked(int[] a) {
        int sum = 0;
        for (int i = 0; Markers.iterations(100, i <= a.length); i++) sum += a[i];
        return sum;
    }

    @Expect({"1 trap=\"loop range\"", "0 guard in loops"})
    static void linearIndexIsCheckedOnce(int[] a, byte count, int scale, int offset) {
        for (int i = 0; Markers.iterations(100, i < count); i++) a[scale * i + offset] = i;
    }

    @Expect({"1 trap=\"loop range\"", "0 guard in loops"})
    static void fallingIndexIsCheckedOnce(int[] a, int from, int to) {
        for (int i = from; Markers.iterations(100, i >= to); i -= 3) a[i] = i;
    }

    @Expect("0 guard in loops")
    static void counterThatWrapsStillThrows(int[] a, int to) {
        int start = Integer.MAX_VALUE - 2;
        for (int i = start; Markers.iterations(100, i <= to); i++) a[i - start]++;
    }

    @Expect("1 guard u< in loops")
    static void fewIterationsKeepTheirChecks(int[] a, int count) {
        for (int i = 0; Markers.iterations(2, i < count); i++) a[i + 1] = i;
    }

    @Expect("some guard u< in loops")
    static void squaredIndexKeepsItsCheck(int[] a, int count) {
        for (int i = 0; Markers.iterations(100, i < count); i++) a[i * i] = i;
    }

    @Expect("some guard u< in loops")
    static void conditionalAccessKeepsItsCheck(int[] a, byte count) {
        for (int i = 0; Markers.iterations(100, i < count); i++) if (i < 3) a[i] = i;
    }

    // Polls

    @Expect("0 poll")
    static int countedLoopDoesNotPoll(byte count) {
        int x = 1;
        for (int i = 0; i < count; i++) x *= 3;
        return x;
    }

    @Expect("1 poll")
    static int counterThatMayWrapPolls(byte count) {
        int x = 1;
        for (int i = -400; i != 2 * count; i += 2) x *= 3;
        return x;
    }

    @Expect("1 poll in loops")
    static int loopThatSeldomRepeatsStillPolls(int x) {
        while (Markers.probability(0.1, x > 9)) x /= 3;
        return x;
    }

    @Expect("1 poll")
    static int longCounterPolls(byte count) {
        int x = 1;
        for (long i = 0; i < count; i++) x *= 3;
        return x;
    }

    @Expect("1 poll")
    static int outerLoopPolls(byte count) {
        int x = 1;
        for (int i = 0; i < count; i++) for (int k = 0; k < i; k++) x *= 3;
        return x;
    }
}
