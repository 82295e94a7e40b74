import winnow.Markers;

/** Folding, ranges, checks, value numbering, load elimination, selects and tail duplication. */
public final class ValuePasses {
    static final class Cell {
        int value, other;
        volatile int shared;
    }

    record Fixed(int value) {}

    private static final int[] TABLE = new int[16];
    private static final Fixed FIXED = new Fixed(7);
    private static final Cell CELL = new Cell();
    private static Cell first = new Cell(), second = first;
    private static Fixed someFixed = FIXED;

    public static void main(String[] names) {
        Graphs.checkAll(ValuePasses.class, names);
    }

    private static void unknown() { Markers.neverInline(); }
    private static int identity(int x) { return x; }
    private static int plusSeven(int x) { return x + 7; }
    private static int timesEight(int x) { return x << 3; }

    // Folding

    @Expect(sameAs = "plusSeven")
    static int constantsCombine(int x) { return x + 10 - 3; }

    @Expect(sameAs = "identity")
    static int neutralOperandsVanish(int x) { return ((x * 1 | 0) & -1) << 32; }

    @Expect(sameAs = "timesEight")
    static int multiplicationShifts(int x) { return x * 8; }

    @Expect("1 rotate_left")
    static int oppositeShiftsRotate(int x) { return x << 5 | x >>> 27; }

    @Expect("0 rotate_left")
    static int signedShiftDoesNotRotate(int x) { return x << 5 | x >> 27; }

    @Expect("1 add")
    static double addingZeroChangesNegativeZero(double x) { return x + 0.0; }

    @Expect("1 subtract")
    static float differenceWithItselfMayBeNaN(float x) { return x - x; }

    @Expect("0 divide")
    static double divisionByPowerOfTwoMultiplies(double x) { return x / 4; }

    @Expect("1 divide")
    static double inexactReciprocalStillDivides(double x) { return x / 3; }

    @Expect(after = "simplify", value = "1 divide")
    @Expect(after = "simplify_and_expand", value = "0 divide")
    static long divisionByConstantExpandsLast(long x) { return x / 7; }

    @Expect(sameAs = "plusSeven")
    static int fieldOfConstantRecordIsConstant(int x) { return x + FIXED.value(); }

    @Expect("1 load_field")
    static int mutableFieldOfConstantIsLoaded() { return CELL.other; }

    // Ranges and checks

    @Expect({"0 branch", "0 select"})
    static boolean rangeDecidesComparison(int x) { return (x & 7) + 1 < 9; }

    @Expect("1 select")
    static boolean sumMayWrap(int x) { return x + 1 > x; }

    @Expect("0 remainder")
    static int remainderOfPositiveIsMask(char x) { return x % 8; }

    @Expect(after = "simplify", value = "1 remainder")
    static int remainderOfSignedIsNoMask(int x) { return x % 8; }

    @Expect("0 guard")
    static int maskedIndexIsInBounds(int x) { return TABLE[x & 15]; }

    @Expect("1 guard u<")
    static int widerMaskIsChecked(int x) { return TABLE[x & 31]; }

    @Expect("0 guard u<")
    static int testedIndexIsInBounds(int[] a, int i) { return i >= 0 && i < a.length ? a[i] : 0; }

    @Expect("1 guard u<")
    static int upperTestAloneIsNotEnough(int[] a, int i) { return i < a.length ? a[i] : 0; }

    @Expect("1 guard u<")
    static int predecessorOfIndexMayWrap(int[] a, int i) { return i <= a.length ? a[i - 1] : 0; }

    @Expect("1 #null trap=\"null pointer\"")
    static int nullIsCheckedOnce(int[] a) { return a[0] + a[1]; }

    @Expect("2 #null trap=\"null pointer\"")
    static int checkOnOnePathDoesNotCount(int[] a, boolean b) { return (b ? a[0] : 0) + a.length; }

    @Expect({"1 is_instance", "0 guard"})
    static Object castAfterTestIsFree(Object o) { return o instanceof Number ? (Number) o : null; }

    @Expect("2 is_instance")
    static Object castToSubclassIsChecked(Object o) { return o instanceof Number ? (Long) o : null; }

    @Expect("0 guard")
    static int positiveDivisorIsNotChecked(int x, int y) { return y > 0 ? x / y : 0; }

    @Expect("0 branch")
    static Object noObjectIsOfAPrimitiveClass(Object o) { return o.getClass() == int.class ? o : "other"; }

    @Expect({"0 branch", "0 call"})
    static int noObjectIsOfAnInterface(Object o) { return o.getClass() == Runnable.class ? o.hashCode() : 0; }

    @Expect("1 select")
    static boolean anObjectMayBeOfAnArrayClass(Object o) { return o.getClass() == int[].class; }

    @Expect("0 is_instance")
    static Object onlyNullCastsToAPrimitive(Object o, boolean b) { return b ? "other" : int.class.cast(o); }

    // Value numbering

    @Expect("1 multiply")
    static int operandOrderDoesNotMatter(int x, int y) { return x * y + y * x; }

    @Expect("2 subtract")
    static int subtractionDoesNotCommute(int x, int y) { return (x - y) ^ (y - x); }

    @Expect("2 divide")
    static int siblingsShareNoValue(int x, int y) { return x > 0 ? x / y : -(x / y); }

    // Load elimination

    @Expect(after = "", value = "2 load_element")
    @Expect(after = "eliminate_loads", value = "1 load_element")
    static int secondLoadIsTheFirst(int[] a) { return a[0] * a[0]; }

    @Expect("0 load_element")
    static int loadTakesTheStoredValue(byte[] a, int x) { a[0] = (byte) x; return a[0]; }

    @Expect("0 load_element")
    static int neighboursDoNotOverlap(int[] a, int i) { a[i] = 1; a[i + 1] = 2; return a[i]; }

    @Expect("1 load_element")
    static int unrelatedIndicesMayOverlap(int[] a, int i, int k) { a[i] = 1; a[k] = 2; return a[i]; }

    @Expect("1 load_field ValuePasses$Cell.value")
    static int otherObjectMayBeTheSame(int x) { first.value = 1; second.value = x; return first.value; }

    @Expect("0 load_field ValuePasses$Cell.value")
    static int otherFieldIsApart(int x) { first.value = x; second.other = 0; return first.value; }

    @Expect({"0 load_element", "1 phi"})
    static int storesOnBothPathsMeet(int[] a, boolean b) {
        if (b) a[0] = 1; else a[0] = 2;
        return a[0];
    }

    @Expect("1 load_element")
    static int storeOnOnePathIsNotEnough(int[] a, boolean b) {
        if (b) a[0] = 1;
        return a[0];
    }

    @Expect("2 load_element")
    static int callMayWrite(int[] a) { int x = a[0]; unknown(); return x + a[0]; }

    @Expect("1 load_field ValuePasses$Fixed.value")
    static int callCannotWriteARecord() { Fixed f = someFixed; int x = f.value; unknown(); return x + f.value; }

    @Expect("2 load_element")
    static int volatileLoadAcquires(int[] a) { return a[0] + CELL.shared + a[0]; }

    @Expect("2 load_field")
    static int volatileLoadsRepeat() { return CELL.shared + CELL.shared; }

    @Expect("2 load_element")
    static int lockingAcquires(int[] a) {
        int x = a[0];
        synchronized (CELL) { return x + a[0]; }
    }

    @Expect("1 load_element")
    static Object copyOverwritesReferences(Object[] a) {
        a[0] = null;
        System.arraycopy(a, 1, a, 0, 1);
        return a[0];
    }

    @Expect("1 load_element")
    static boolean copyOverwritesBooleans(boolean[] a) {
        a[0] = true;
        System.arraycopy(a, 1, a, 0, 1);
        return a[0];
    }

    // Selects

    @Expect(after = "convert_to_selects", value = {"1 select", "0 branch"})
    static int cheapArmsBecomeASelect(int x, int y) { return x < y ? x + 1 : y; }

    @Expect("1 branch")
    static int predictableBranchStays(int x, int y) { return Markers.probability(0.01, x < y) ? x + 1 : y; }

    @Expect("0 select")
    static int divisionStaysBehindItsTest(int x, int y) { return y != 0 ? x / y : 0; }

    @Expect("2 select")
    static boolean movedValueForgetsItsRange(int x) { return (x < 100 ? x + 1 : 0) + (x + 1) > 200; }

    // Tail duplication

    private static int[] orNull(int[] a, int i) { return a[i] > 0 ? TABLE : null; }

    @Expect(after = "", value = "2 branch")
    @Expect(after = "duplicate_tails simplify", value = "1 branch")
    static int copyDecidesTheSecondTest(int[] a, int i) { return orNull(a, i) == null ? a[0] : a[1]; }

    @Expect(after = "duplicate_tails simplify", value = "2 branch")
    static int nothingIsCopiedWithoutAGain(int x, int y) { return (x > 0 ? x : y) > 5 ? x / y : 1; }

    // Range tests, divisibility and casts

    @Expect(after = "simplify merge_range_tests", value = "1 branch")
    static int twoTestsOfARangeAreOne(int x, int y) { return x > -2 && x <= 32 ? y / x : y; }

    @Expect(after = "simplify merge_range_tests", value = "1 branch")
    static int twoTestsOutsideARangeAreOne(int x, int y) { return x >= 64 || x < 3 ? y : y / x; }

    @Expect(after = "simplify merge_range_tests", value = "2 branch")
    static int testsWithDifferentOutcomesStay(int x) { return x < 3 ? 1 : x > 8 ? 2 : 3; }

    @Expect("0 guard")
    static char mergedTestStillShowsTheRange(int x) {
        char[] table = new char[33 + (x & 1)];
        table[x & 31] = 'x';
        return x >= 7 && x <= 32 ? table[x] : '?';
    }

    @Expect({"0 remainder", "0 shift_right"})
    static int divisibilityNeedsNoQuotient(int x, long y) {
        return (x % 7 == 0 ? 1 : 0) + (x % 24 != 0 ? 2 : 0) + (x % 8 == 0 ? 4 : 0) + (y % 10 == 0 ? 8 : 0)
                + (y % 3 != 0 ? 16 : 0) + (x % Integer.MAX_VALUE == 0 ? 32 : 0);
    }

    @Expect("1 is_instance")
    static int nullCheckGoesBeforeTheCast(Object o) { return (Integer) o; }
}
