/* Puts an unrolled copy before a small counted loop that runs long, to spare most of its tests and
 * jumps. The loop itself does the last iterations. */
#include "jit/compilation.h"
#include "jit/optimizing/loops/loop_versions.h"

enum {
    COPIES = 4,
    MAX_NODES = 16, /* In a larger loop, the test and the jump hardly count. */
    MAX_STEP = 1 << 16
};

static const float MIN_ITERATIONS = 32;

/* A counter that is short of this is short of the limit in all the copies. It cannot wrap. */
static struct node *early_limit(const struct counted_loop *counted, struct block *block)
{
    struct graph *graph = block->graph;
    int64_t margin = counted->step * (COPIES - 1);
    struct facts all = facts_unknown(counted->counter->type);
    struct node *edge =
        constant_of(graph, counted->counter->type, (margin > 0 ? all.low : all.high) + margin);
    struct emitter emitter = emitter_create(graph);
    emitter.block = block;
    struct comparison is_safe = {counted->limit, margin > 0 ? IF_AT_LEAST : IF_AT_MOST, edge};
    struct node *limit = emit_select(&emitter, is_safe, counted->limit, edge);
    return emit_with_constant(&emitter, OP_ADD, limit, -margin);
}

static void unroll(struct loop_versions *versions)
{
    const struct counted_loop *counted = &versions->copy.counted;
    struct block *entry = loop_versions_begin(versions);
    add_loop_version(versions, entry, COPIES, counted->condition & ~IF_EQUAL,
                     early_limit(counted, entry));
    if (counted->test->operation != OP_BRANCH)
        return;
    struct block **ways = counted->test->block->successors.items;
    ways[counted->exit]->probability = 1.0F / COPIES;
    ways[!counted->exit]->probability = 1 - 1.0F / COPIES;
}

void unroll_long_loops(struct graph *graph)
{
    struct loop_versions versions = {0};
    const struct counted_loop *counted = &versions.copy.counted;
    graph->is_unchanged = true;
    VECTOR_FOR_EACH(each, &graph->loops) {
        const struct loop *loop = *each;
        if (loop_iterations(loop) >= MIN_ITERATIONS && loop->header->frequency >= MIN_ITERATIONS &&
            loop_versions_match(&versions, loop, MAX_NODES) && counted->step <= MAX_STEP &&
            counted->step >= -MAX_STEP && !loop_can_be_vectorized(graph, loop))
            unroll(&versions);
    }
}
