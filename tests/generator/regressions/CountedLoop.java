// A local that a loop changes only by `iinc` needs a phi too.
package generated;

public final class CountedLoop extends Support {
    int run(int input) {
        for (int i = 0; i < 3; i++) see(i);
        return input;
    }
}
