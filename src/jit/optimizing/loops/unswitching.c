/* Unswitching: a small counted loop with a branch on invariants gets a copy for each outcome, in
 * which simplification then decides that branch. The loop itself is left to make its last test. */
#include "jit/optimizing/loops/loop_versions.h"

enum {
    MAX_NODES = 48
};

static const float MIN_ITERATIONS = 16;

static struct node *invariant_branch(const struct loop *loop)
{
    struct node *found = NULL;
    FOR_EACH_LOOP_BLOCK(block, loop) {
        struct node *branch = block->last;
        if (!found && branch->operation == OP_BRANCH && runs_every_iteration(loop, block) &&
            is_invariant(loop, branch->inputs[0]) && is_invariant(loop, branch->inputs[1]))
            found = branch;
    }
    return found;
}

static void unswitch(struct loop_versions *versions, const struct node *branch, struct node *state)
{
    const struct counted_loop *counted = &versions->copy.counted;
    struct block *entry = loop_versions_begin(versions);
    struct graph *graph = entry->graph;
    bool has_other_exits = false;
    node_append(entry, node_copy(graph, branch));
    VECTOR_FOR_EACH(way, &branch->block->successors) {
        struct block *side = block_create(graph);
        side->probability = (*way)->probability;
        block_link(graph, entry, side);
        node_append(side, node_create(graph, OP_LOOP_ENTRY, JAVA_VOID, 0));
        side->last->state = state;
        side->last->position = state->position;
        add_loop_version(versions, side, 1, counted->condition, counted->limit);
        has_other_exits |= versions->copy.exits.count;
    }
    if (counted->test->operation == OP_BRANCH && !has_other_exits)
        keep_only_successor(graph, counted->test->block, counted->exit);
}

void unswitch_loops(struct graph *graph)
{
    struct loop_versions versions = {0};
    graph->is_unchanged = true;
    VECTOR_FOR_EACH(each, &graph->loops) {
        const struct loop *loop = *each;
        if (loop->has_inner_loops || loop_iterations(loop) < MIN_ITERATIONS ||
            loop->header->frequency < MIN_ITERATIONS)
            continue;
        const struct node *branch = invariant_branch(loop);
        struct node *state = loop_guard_state(loop, TRAP_LOOP_PREDICATE);
        if (branch && state && loop_versions_match(&versions, loop, MAX_NODES))
            unswitch(&versions, branch, state);
    }
}
