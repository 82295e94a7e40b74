package features;

import harness.Workload;
import java.math.BigInteger;
import java.util.Random;

/** Multiplies, divides and raises large integers. */
public final class BigNumbers implements Workload {
    @Override
    public long run() {
        Random random = new Random(2);
        BigInteger modulus = new BigInteger(1024, random).setBit(0), value = BigInteger.TEN;
        for (int i = 0; i < 20; i++) value = value.modPow(new BigInteger(1024, random), modulus);
        for (int i = 0; i < 5000; i++) value = value.multiply(value.add(modulus)).mod(modulus);
        return value.longValue();
    }
}
