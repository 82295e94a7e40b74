/* Fails the compilation of a test whose code was to be optimized away, and is still there. */
#include "jit/builder/runtime_functions.h"
#include "jit/compilation.h"
#include "jit/optimizing/passes.h"

void check_markers(struct graph *graph)
{
    graph->is_unchanged = true;
    FOR_EACH_BLOCK(block, graph) {
        FOR_EACH_NODE(node, block) {
            if (node->operation == OP_CALL_RUNTIME &&
                node->function == &runtime_must_be_optimized_away)
                bail_out(graph->compilation, BAILOUT_PERMANENT,
                         arena_format(graph->arena, "the marker at %s was not optimized away",
                                      position_text(graph->arena, node->position)));
        }
    }
}
