/** Makes a method hot, and prints its process id last. */
public class OwnProcess {
    static int work(int x) { return x % 3 == 0 ? x / 3 : x * 5 + 1; }

    public static void main(String[] args) {
        int x = 0;
        for (int i = 0; i < 20_000; i++) x += work(i);
        System.out.println(x + " " + ProcessHandle.current().pid());
    }
}
