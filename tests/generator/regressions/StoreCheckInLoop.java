// The check of an array store must stay below the test that the object is an array.
package generated;

public final class StoreCheckInLoop extends Support {
    static void store(Object value, int input) {
        Object target = input % 8 == 7 ? new Node(1) : input % 2 == 0 ? new Object[2] : new Node[2];
        for (int i = 0; i < 20 + input; i++) {
            if (target instanceof Object[] array) array[i & 1] = value;
        }
        see(digest(target));
    }

    int run(int input) {
        store(kept, input);
        return input;
    }
}
