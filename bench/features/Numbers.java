package features;

import harness.Parts;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Random;

/** The functions of Math and of the boxes, and long numbers. */
public final class Numbers extends Parts {
    private static double x(int i) { return 0.1 + (i & 1023) * 0.01; }

    private void integers(int bits) {
        Random random = new Random(bits);
        BigInteger a = new BigInteger(bits, random), b = new BigInteger(bits, random).setBit(0), product = a.multiply(b);
        String digits = a.toString();
        part("add-" + bits, i -> a.add(b).subtract(a).intValue());
        part("multiply-" + bits, i -> a.multiply(b).intValue());
        part("square-" + bits, i -> a.multiply(a).intValue());
        part("divide-" + bits, i -> product.divide(b).intValue());
        part("shift-" + bits, i -> a.shiftLeft(7).shiftRight(11).intValue());
        part("print-" + bits, i -> a.toString().length());
        part("parse-" + bits, i -> new BigInteger(digits).intValue());
        part("power-" + bits, i -> a.modPow(BigInteger.valueOf(65537), b).intValue());
    }

    @Override
    public void setUp() {
        part("sin-cos", i -> (long) (1e3 * (Math.sin(x(i)) + Math.cos(x(i)))));
        part("tan", i -> (long) (1e3 * Math.tan(x(i))));
        part("exp-log", i -> (long) (1e3 * (Math.exp(x(i)) + Math.log(x(i)))));
        part("log10", i -> (long) (1e3 * Math.log10(x(i))));
        part("pow", i -> (long) (1e3 * Math.pow(x(i), 1.7)));
        part("atan2", i -> (long) (1e3 * Math.atan2(x(i), 2)));
        part("cbrt-hypot", i -> (long) (1e3 * Math.hypot(Math.cbrt(x(i)), 2)));
        part("round", i -> Math.round(x(i)) + Math.round((float) x(i)));
        part("sign", i -> (long) (Math.signum(x(i) - 5) + Math.copySign(3, x(i) - 4)));
        part("fma", i -> { double y = x(i); for (int k = 0; k < 16; k++) y = Math.fma(y, 0.5, k); return (long) y; });
        part("remainder", i -> (long) (1e3 * (x(i) * 1000 % 6.28)));
        part("exact", i -> { long y = i; for (int k = 0; k < 16; k++) y = Math.addExact(Math.multiplyExact(y, 3L), Math.multiplyExact(k, k)); return y; });
        part("floor-mod", i -> Math.floorMod(-i, 7 + (i & 3)) + Math.floorDiv(-i, 7L));
        part("unsigned", i -> Long.divideUnsigned(-i, 10 + (i & 3)) + Long.reverse(i));
        part("clock", i -> Long.signum(System.currentTimeMillis()));
        for (int bits : new int[] {128, 2048}) integers(bits);
        BigDecimal price = new BigDecimal("1234.56"), rate = new BigDecimal("1.0725");
        part("decimal-small", i -> price.multiply(rate).add(BigDecimal.valueOf(i, 2)).longValue());
        part("decimal-divide", i -> price.divide(rate, MathContext.DECIMAL128).multiply(rate, MathContext.DECIMAL128).scale());
    }
}
