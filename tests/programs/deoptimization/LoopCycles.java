// flags: -Xss256k
/** One long loop that calls into the VM. Under stress its frame keeps leaving compiled code. */
public class LoopCycles {
    static final Object LOCK = new Object();

    static synchronized String loop(int rounds) {
        long sum = 0;
        double half = 0;
        int[] counts = new int[3];
        synchronized (LOCK) {
            for (int i = 0; i < rounds; i++) {
                sum += Runtime.getRuntime().maxMemory() > 0 ? i : 0;
                half += 0.5;
                counts[i % 3]++;
            }
        }
        return sum + " " + half + " " + counts[2] + " " + new Throwable().getStackTrace().length;
    }

    public static void main(String[] args) {
        System.out.println(loop(400_000) + " " + Thread.holdsLock(LOCK));
    }
}
