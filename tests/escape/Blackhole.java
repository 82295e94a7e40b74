// flags: -XX:CompileCommand=blackhole,Blackhole::sink
/** The arguments of a black hole escape, though its body is empty. */
public class Blackhole {
    static void sink(Object object) {}

    static void ignore(Object object) {}

    static void feed() {
        sink(new Object()); // ESCAPE_GLOBAL,
        ignore(new Object()); // ESCAPE_METHOD,
    }

    public static void main(String[] arguments) {
        for (int i = 0; i < 20_000; i++) feed();
    }
}
