// flags: -Xbatch
import java.util.Random;

/** Compiled code has its own asin and acos, which must agree with StrictMath's in every bit. */
public class ArcFunctions {
    static final double[] EDGES = {0, 0x1p-57, 0x1p-27, 0.5, 0x1.f3333p-1, 1, 2, Double.POSITIVE_INFINITY, Double.NaN};

    static long mix(long hash, double x) {
        hash = hash * 31 + Double.doubleToLongBits(StrictMath.asin(x));
        return hash * 31 + Double.doubleToLongBits(Math.acos(x));
    }

    public static void main(String[] args) {
        Random random = new Random(3);
        long hash = 0;
        for (int i = 0; i < 60_000; i++) {
            double x = Math.scalb(random.nextDouble(), i % 2 * -random.nextInt(60));
            hash = mix(mix(hash, x), x - 1);
        }
        System.out.println(hash);
        for (double edge : EDGES) {
            for (double x : new double[] {Math.nextDown(edge), edge, Math.nextUp(edge)}) System.out.println(mix(mix(0, x), -x));
        }
    }
}
