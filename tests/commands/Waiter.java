/** Lives until its input ends. */
public class Waiter {
    public static void main(String[] arguments) throws java.io.IOException {
        System.in.readAllBytes();
    }
}
