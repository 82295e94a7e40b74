/* A loop that ends when its counter equals the limit, as a list's iterator does, becomes a counted
 * one, given that the counter starts on the near side. */
#include "jit/optimizing/loops/loops.h"

void bound_counters(struct graph *graph)
{
    graph->is_unchanged = true;
    VECTOR_FOR_EACH(loop, &graph->loops) {
        struct counted_loop counted;
        if (!find_loop_to_equality(*loop, &counted) || !loop_guard_state(*loop, TRAP_LOOP_RANGE))
            continue;
        struct comparison stays = {counted.counter, counted.step > 0 ? IF_LESS : IF_GREATER,
                                   counted.limit};
        guard_loop(*loop,
                   (struct comparison){counted.counter->inputs[0], stays.condition | IF_EQUAL,
                                       counted.limit},
                   TRAP_LOOP_RANGE);
        node_set_comparison(counted.test, counted.exit ? stays : comparison_negate(stays));
        graph->is_unchanged = false;
    }
}
