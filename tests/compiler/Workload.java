/** Enough work to take two methods and a loop to level 4. */
final class Workload {
    static int square(int x) {
        return x < 0 ? 0 : x * x;
    }

    static synchronized int mix(int sum, int x) {
        return sum * 31 + square(x);
    }

    public static void main(String[] arguments) {
        int sum = 0;
        for (int i = 0; i < 200_000; i++) {
            sum = mix(sum, i);
        }
        System.out.println("sum " + sum);
    }
}
