// flags: -Xbatch -XX:CompileCommand=quiet -XX:CompileCommand=exclude,HalfCompiled::interpreted
/** A recursion that alternates between interpreted and compiled code gets as deep as any other. */
public class HalfCompiled {
    static int interpreted(int depth) {
        return depth == 0 ? 0 : compiled(depth - 1) + 1;
    }

    static int compiled(int depth) {
        return depth == 0 ? 0 : interpreted(depth - 1) + 1;
    }

    public static void main(String[] arguments) {
        for (int depth : new int[] {10, 6000}) {
            long sum = 0;
            for (int round = 0; round < 120_000 / depth; round++)
                sum += compiled(depth);
            System.out.println(sum);
        }
    }
}
