// A state that a way out of a loop shares with code inside it keeps its objects alive in both.
package generated;

import java.util.*;
import java.util.function.*;

public final class SharedStateAfterLoop extends Support {
    static int v0b(int v0c, Node v0d) {
        if ((phase > 0 && (v0c & 1) == 0)) System.arraycopy((new Object[] {keptObject, keptObject}), 0, keptNodes.clone(), 1, 1);
        return 1;
    }
    int run(int v148b) {
        int v149b = v148b;
        Node v149c = new Node(v148b);
        Node v151b = new Node(1);
        {
            Pair v169d = Pair.NONE;
            v169b: for (int v169c = 0; v169c < (2 + phase); v169c++) {
                Node v178b = new Node(v149b);
                Node v207b = v178b;
                int v214b = 1;
                Node v214c = v178b;
                IntUnaryOperator v214d = v214e -> v214c.value *= v214e + v214b;
                if ((phase > 0 && (v149b & 1) == 0)) throw new Failure(kept);
                see(v0b(v207b.value, v207b));
                see(v214c.value);
                v169d = (phase == 3) ? Pair.NONE : (phase >= 0) ? v169d : new Pair(v151b, v169d.number() + 1);
            }
            see(v169d.number());
            if (phase == 2) see(v169d == Pair.NONE ? 1 : 2);
        }
        see(v151b.value);
        return 1;
    }
}
