/* Recognizing the shape of a loop. */
#include "jit/optimizing/loops.h"
#include "jit/method_record.h"

int64_t induction_step(const struct node *phi, bool *may_wrap)
{
    int64_t step = 0;
    *may_wrap = false;
    for (uint32_t i = 1; i < phi->input_count && is_integer_type(phi->type); i++) {
        const struct node *next = node_resolve(phi->inputs[i]);
        if (next->operation != OP_ADD || node_resolve(next->inputs[0]) != phi ||
            !is_constant(next->inputs[1]) || (step && step != next->inputs[1]->integer))
            return 0;
        step = next->inputs[1]->integer;
        struct facts all = facts_unknown(phi->type);
        *may_wrap |= next->facts.low == all.low && next->facts.high == all.high;
    }
    return step;
}

bool runs_every_iteration(const struct loop *loop, const struct block *block)
{
    for (uint32_t i = 1; i < loop->header->predecessors.count; i++) {
        if (!block_dominates(block, loop->header->predecessors.items[i]))
            return false;
    }
    return true;
}

struct node *loop_guard_state(const struct loop *loop, enum trap trap)
{
    struct node *node = loop_preheader(loop)->last;
    while (node && node->operation != OP_LOOP_ENTRY)
        node = node->previous;
    return node && !has_trapped(node->state->position->method, node->state->position->bci, trap)
               ? node->state
               : NULL;
}

static bool match_counter(const struct loop *loop, struct comparison stays,
                          struct counted_loop *counted)
{
    bool is_sum = stays.left->operation == OP_ADD && is_constant(stays.left->inputs[1]), may_wrap;
    struct node *counter = is_sum ? stays.left->inputs[0] : stays.left;
    if (counter->operation != OP_PHI || counter->block != loop->header ||
        counter->type != JAVA_INT || !is_invariant(loop, stays.right))
        return false;
    counted->counter = counter;
    counted->step = induction_step(counter, &may_wrap);
    counted->offset = is_sum ? stays.left->inputs[1]->integer : 0;
    counted->condition = stays.condition;
    counted->limit = stays.right;
    return counted->step &&
           (stays.condition & ~IF_EQUAL) == (counted->step > 0 ? IF_LESS : IF_GREATER);
}

bool find_counted_loop(const struct graph *graph, const struct loop *loop,
                       struct counted_loop *counted)
{
    for (uint32_t i = loop->header->index; i <= loop->last_index; i++) {
        struct block *block = graph->blocks.items[i];
        if (block->loop != loop || block->last->operation != OP_BRANCH ||
            !runs_every_iteration(loop, block))
            continue;
        counted->test = block;
        counted->exit = loop_contains(loop, block->successors.items[0]);
        if (loop_contains(loop, block->successors.items[counted->exit]))
            continue;
        struct comparison stays = counted->exit ? comparison_of(block->last)
                                                : comparison_negate(comparison_of(block->last));
        if (match_counter(loop, stays, counted) ||
            match_counter(
                loop,
                (struct comparison){stays.right, condition_mirror(stays.condition), stays.left},
                counted))
            return true;
    }
    return false;
}
