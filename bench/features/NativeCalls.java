// native: native_calls.c
package features;

import harness.Parts;
import java.nio.file.Path;

/** Calls through JNI, and what native code most often does there. */
public final class NativeCalls extends Parts {
    private int field = 5;

    private static native int add(int a, int b);
    private static native double mix(int a, long b, double c, int d, int e, int f, float g, int h);
    private native Object same(Object object);
    private native int readField();
    private native int callBack(int value);
    private static native int textLength(String text);
    private static native String newText();
    private static native int sumRegion(int[] array);
    private static native int sumCritical(int[] array);
    private static native int sumElements(int[] array);
    private static native byte[] newBytes();
    private static native int references(Object object);
    private native int lookUp();

    private int twice(int value) { return 2 * value; }

    @Override
    public void setUp() throws Exception {
        System.load(Path.of(getClass().getResource("/native_calls.so").toURI()).toString());
        int[] array = new int[16];
        part("add", i -> add(i, 1));
        part("many-arguments", i -> (long) mix(i, 2, 3, 4, 5, 6, 7, 8));
        part("object", i -> same(array) == array ? 1 : 0);
        part("field", i -> readField());
        part("callback", this::callBack);
        part("read-text", i -> textLength("a name of middling length"));
        part("new-text", i -> newText().length());
        part("array-region", i -> sumRegion(array));
        part("array-critical", i -> sumCritical(array));
        part("array-elements", i -> sumElements(array));
        part("new-array", i -> newBytes().length);
        part("references", i -> references(array));
        part("look-up", i -> lookUp());
    }
}
