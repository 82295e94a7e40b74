/* Recognizing the shape of a loop, and guarding guesses before it. */
#include "jit/optimizing/loops/loops.h"
#include "jit/method_record.h"

enum {
    MAX_GUESS_DEPTH = 12 /* In the dominator tree, below the header. */
};

/* For each run of the loop: a guess that fails costs a compilation. */
static const float MIN_GUESSED_RUNS = 3;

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

static bool varies_with_data(const struct loop *loop, const struct node *value)
{
    bool may_wrap;
    while ((value->operation == OP_ADD || value->operation == OP_SUBTRACT) &&
           !is_invariant(loop, value) &&
           (is_invariant(loop, value->inputs[0]) || is_invariant(loop, value->inputs[1])))
        value = value->inputs[is_invariant(loop, value->inputs[0])];
    return !is_invariant(loop, value) &&
           !(value->operation == OP_PHI && value->block == loop->header &&
             induction_step(value, &may_wrap));
}

bool is_worth_a_guess(const struct loop *loop, const struct block *block)
{
    if (block->frequency < MIN_GUESSED_RUNS * loop_preheader(loop)->frequency ||
        block->dominator_depth > loop->header->dominator_depth + MAX_GUESS_DEPTH)
        return false;
    for (; !runs_every_iteration(loop, block); block = block->dominator) {
        const struct node *test = block->dominator->last;
        for (uint32_t i = 0; block->predecessors.count == 1 && i < test->input_count; i++) {
            if (!is_constant(test->inputs[i]) && !varies_with_data(loop, test->inputs[i]) &&
                (!is_invariant(loop, test->inputs[i]) ||
                 !varies_with_data(loop, test->inputs[test->input_count - 1 - i])))
                return false;
        }
    }
    return loop_guard_state(loop, TRAP_LOOP_GUESS);
}

void guard_loop(const struct loop *loop, struct comparison comparison, enum trap trap)
{
    struct node *guard = node_create(loop->header->graph, OP_GUARD, JAVA_VOID, 2);
    node_set_comparison(guard, comparison);
    guard->trap = trap;
    guard->state = loop_guard_state(loop, trap);
    guard->position = guard->state->position;
    node_insert_before(loop_preheader(loop)->last, guard);
}

static bool match_counter(const struct loop *loop, struct comparison stays, bool by_equality,
                          struct counted_loop *counted)
{
    bool is_sum = stays.left->operation == OP_ADD && is_constant(stays.left->inputs[1]), may_wrap;
    struct node *counter = is_sum ? stays.left->inputs[0] : stays.left;
    if (counter->operation != OP_PHI || counter->block != loop->header ||
        !is_invariant(loop, stays.right))
        return false;
    counted->counter = counter;
    counted->step = induction_step(counter, &may_wrap);
    counted->offset = is_sum ? stays.left->inputs[1]->integer : 0;
    counted->condition = stays.condition;
    counted->limit = stays.right;
    if (by_equality)
        return stays.condition == IF_NOT_EQUAL && !is_sum &&
               (counted->step == 1 || counted->step == -1);
    return counted->step &&
           (stays.condition & ~IF_EQUAL) == (counted->step > 0 ? IF_LESS : IF_GREATER);
}

static bool match_test(const struct loop *loop, struct node *test, bool by_equality,
                       struct counted_loop *counted)
{
    const block_list *ways = &test->block->successors;
    counted->test = test;
    counted->exit = test->operation == OP_GUARD || loop_contains(loop, ways->items[0]);
    if (test->operation == OP_BRANCH && loop_contains(loop, ways->items[counted->exit]))
        return false;
    struct comparison stays =
        counted->exit ? comparison_of(test) : comparison_negate(comparison_of(test));
    struct comparison mirrored = {stays.right, condition_mirror(stays.condition), stays.left};
    return match_counter(loop, stays, by_equality, counted) ||
           match_counter(loop, mirrored, by_equality, counted);
}

static bool find_test(const struct loop *loop, enum operation operation, bool by_equality,
                      struct counted_loop *counted)
{
    FOR_EACH_LOOP_BLOCK(block, loop) {
        if (block->loop != loop || !runs_every_iteration(loop, block))
            continue;
        FOR_EACH_NODE(node, block) {
            if (node->operation == operation && match_test(loop, node, by_equality, counted))
                return true;
        }
    }
    return false;
}

bool find_counted_loop(const struct loop *loop, struct counted_loop *counted)
{
    return find_test(loop, OP_BRANCH, false, counted) || find_test(loop, OP_GUARD, false, counted);
}

bool find_loop_to_equality(const struct loop *loop, struct counted_loop *counted)
{
    return find_test(loop, OP_BRANCH, true, counted);
}
