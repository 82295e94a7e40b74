import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** What most programs do early. The classes that it loads are those of the start-up snapshot. */
public class Typical {
    public static void main(String[] arguments) {
        System.out.println("printing");
        Supplier<Integer> lambda = () -> arguments.length;
        List<String> lines = new ArrayList<>();
        lines.add("concatenating " + lambda.get() + " and " + arguments.length);
        lines.add(String.format("%s %d", "formatting", arguments.length));
        lines.forEach(System.out::println);
    }
}
