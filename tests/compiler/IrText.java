import java.lang.reflect.Method;

/** Graphs written as text: passes on them, the parser's errors and the verifier's. */
public final class IrText {
    private static final Harness HARNESS = new Harness();
    private static final Method HOST = Harness.method(IrText.class, "host");
    /** Most cases continue from here, on line 4. */
    private static final String START = "b0:\n v0:int = parameter 0\n v1:object = parameter 1\n";

    int field;

    private static int host(int number, IrText object) {
        return number;
    }

    /** A slash between spaces ends a line. */
    private static String graph(String lines) {
        return START + lines.replace(" / ", "\n");
    }

    private static String shapeAfter(String text, String passes) {
        return Graphs.shape(Graphs.after(HOST, text, passes));
    }

    private static void becomes(String before, String passes, String after) {
        HARNESS.requireEqual(shapeAfter(graph(after), ""), shapeAfter(graph(before), passes), before);
    }

    private static void malformed(String lines, String message) {
        HARNESS.requireEqual(message, Graphs.rejection(HOST, graph(lines), ""), lines);
    }

    private static void broken(String lines, String fault) {
        String message = Graphs.rejection(HOST, graph(lines), "");
        HARNESS.require(message.startsWith("in b") && message.endsWith(": " + fault), lines + ": " + message);
    }

    private static void passes() {
        becomes("v2:int = add v0 #0 / return v2", "simplify", "return v0");
        becomes("v2:int = multiply v0 v0 / return v0", "remove_dead_code", "return v0");
        becomes("v2:int = load_field IrText.field v1 volatile / return v0", "remove_dead_code",
                "v2:int = load_field IrText.field v1 volatile / return v0");
        becomes("store_field IrText.field v1 v0 / v2:int = load_field IrText.field v1 / return v2",
                "eliminate_loads", "store_field IrText.field v1 v0 / return v0");
        becomes("guard < v0 #5 [s0 @0 v0 _ ] / guard < v0 #9 [s0 ] / return v0", "simplify",
                "guard < v0 #5 [s0 @0 v0 _ ] / return v0");
        becomes("guard < v0 v0 [s0 @0 v0 _ ] / return v0", "simplify", "deoptimize [s0 @0 v0 _ ]");
        becomes("switch #7 case=7:1 to b1 b2 / b1: / return #1 / b2: / return #2", "simplify", "return #2");
        becomes("branch < v0 #0 to b1 b2 / b1: / jump to b3 / b2: / jump to b3 / b3: from b2 b1"
                + " / v2:int = phi #0 #1 / return v2",
                "convert_to_selects simplify", "v2:int = select < v0 #0 #1 #0 / return v2");
        becomes("v2:object = new_instance IrText #0 exact_class=IrText non_null [s0 @0 v0 _ ]"
                + " / v3:int = is_instance v2 #class(IrText) / return v3", "remove_allocations", "return #1");
    }

    private static void text() {
        String full = """
                b0:
                    v1:double = select !=? #0.10000000000000001d #-0d #infd #1.5d
                    v2:float = add #0.100000001f #-inff
                    v3:long = call (LI)J #8L #0 #null #-1 range=-1..1 trap="exception"  \
                [s4 @0 ( v5 = virtual_object [Ljava.lang.Object; v5 _ ) | v2 | ( v6 = elided_lock v5 ) ]  \
                [s7 java.lang.String::indexOf(I)I @3 in_call v5 | | ]
                    deoptimize trap="null pointer"  [s4 ]
                """;
        for (String text : new String[] {full, "\ufeff; a comment's line\r\n\r\n" + full.replace("\n", "\r\n")}) {
            HARNESS.requireEqual(Graphs.canonical(full),
                    Graphs.canonical(Graphs.after(HOST, text, "reparse")), "round trip");
        }
        HARNESS.requireEqual("line 1: there is no block", Graphs.rejection(HOST, "", ""), "no text");
        HARNESS.requireEqual("no pass is called polish", Graphs.rejection(HOST, null, "polish"), "pass");
        malformed("leap v0", "line 4: leap is not an operation");
        malformed("return v0 v9", "line 4: v9 is never defined");
        malformed("jump to b7", "line 4: b7 is never defined");
        malformed("v0:int = negate v0", "line 4: v0 is already defined on line 2");
        malformed("v2:byte = negate v0", "line 4: byte is not the type of a value");
        malformed("v2:int negate v0", "line 4: expected = but found negate");
        malformed("return #4294967296", "line 4: 4294967296 is not a number from -2147483648 to 2147483647");
        malformed("guard <> v0 v0", "line 4: <> is not a condition");
        malformed("deoptimize trap=bored", "line 4: bored is not a trap");
        malformed("deoptimize [s0 @0 v0", "line 4: expected ] before the end of the line");
        malformed("deoptimize [s0 ]", "line 4: s0 is not defined above");
        malformed("v2:int = load_field Missing.x v1", "line 4: cannot load the class Missing");
        malformed("v2:int = load_field IrText.x v1", "line 4: IrText declares no field x");
        malformed("call IrText::x", "line 4: IrText declares no method x");
        malformed("return v0 quickly", "line 4: unexpected quickly");
        malformed("jump to b0", "line 4: nothing may jump to the first block");
        malformed("return v0 / b1: / return v0", "line 5: nothing jumps to b1");
        malformed("jump to b1 / b1: from b1 / return v0", "line 5: these are not the blocks that jump to b1");
    }

    private static void verifier() {
        String fork = "branch < v0 #0 to b1 b2 / ";
        String diamond = fork + "b1: / v2:int = negate v0 / jump to b3 / b2: / jump to b3 / b3: / ";
        broken("return _", "an input is missing");
        broken("v2:int = negate v3 / v3:int = negate v0 / return v2", "an input comes after its use");
        broken(diamond + "return v2", "an input does not dominate its use");
        broken(diamond + "v3:int = phi v0 v2 / return v3", "an input does not dominate its use");
        broken(diamond + "deoptimize [s0 @0 ( v3 = virtual_object IrText v2 ) ]", "an input does not dominate its use");
        broken(diamond + "v3:int = phi v2 / return v3", "a phi has an input for each predecessor");
        broken(diamond + "fence / v3:int = phi v0 v0 / return v3", "phis come first");
        broken("return ( v2 = virtual_object IrText _ )", "an input is in no live block");
        broken("v2:object = elided_lock v1 / return v0", "it is misplaced");
        broken("v2:int = add v0 / return v2", "wrong number of inputs");
        broken("v2:int = add v0 #1L / return v2", "an input has another type");
        broken("guard == v0 v1 [s0 @0 ] / return v0", "it compares different types");
        broken("store_field IrText.field v1 v1 / return v0", "it stores another type");
        broken("v2:int = array_length v0 / return v2", "it needs an object");
        broken("poll / return v0", "it has no state");
        broken("deoptimize [s0 @0 ] [s1 @0 ]", "a caller's state is not in a call");
        broken("fence", "only the last node ends a block");
        broken("return v0 / return v0", "only the last node ends a block");
        broken("jump to b1 / b1:", "the block is empty");
        broken("branch < v0 #0 to b1 / b1: / return v0", "wrong number of successors");
        broken("switch v0 case=1:1 to b1 / b1: / return v0", "wrong number of successors");
        broken("catch to b1 b2 / b1: / return v0 / b2: / return v0", "a catch follows a call");
        broken(fork + "b1: / jump to b2 / b2: / return v0", "an edge is critical");
        broken("jump to b1 / b1: from b1 b0 / jump to b1", "a loop has one entry, which comes first");
        broken(fork + "b1: / jump to b3 / b2: / jump to b4 / b3: / jump to b4 / b4: / jump to b3",
                "a loop is irreducible");
    }

    public static void main(String[] arguments) {
        passes();
        text();
        verifier();
        HARNESS.finish();
    }
}
