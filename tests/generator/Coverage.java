import java.lang.reflect.Method;
import java.util.Set;
import java.util.TreeSet;
import jdk.test.whitebox.WhiteBox;

/** Asks Winnow what its compiler did with a program's own methods. */
final class Coverage {
    /** Each word follows a space. */
    static String of(Class<?> program) {
        WhiteBox box = WhiteBox.getWhiteBox();
        Set<String> words = new TreeSet<>();
        for (Method method : program.getDeclaredMethods()) {
            if (box.getMethodOptimizationCount(method) == 0) continue;
            words.add(" reached-level-4");
            if (box.getMethodRemovedAllocationCount(method) > 0) words.add(" removed-an-object");
            if (box.getMethodRewindCount(method) > 0) words.add(" rewound");
            if (box.getMethodTrapCount(method) > 0) words.add(" deoptimized");
        }
        return String.join("", words);
    }
}
