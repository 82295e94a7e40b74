/** Asks for more than the largest heap, and says so if it survives. */
public class FillHeap {
    public static void main(String[] arguments) {
        try {
            System.out.println(new long[(int) (Runtime.getRuntime().maxMemory() / 4)].length);
        } catch (OutOfMemoryError expected) {
            System.out.println("survived");
        }
    }
}
