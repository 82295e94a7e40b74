/** Allocates as many megabytes as its argument says, half of them in a thread that ends. */
public class KnownBytes {
    static volatile byte[] latest;

    static void allocate(int megabytes) {
        for (int i = 0; i < 16 * megabytes; i++) {
            latest = new byte[64 * 1024];
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        int half = Integer.parseInt(arguments[0]) / 2;
        Thread thread = new Thread() {
            @Override
            public void run() {
                allocate(half);
            }
        };
        thread.start();
        thread.join();
        allocate(half);
        if (half > 0) {
            System.exit(0);
        }
    }
}
