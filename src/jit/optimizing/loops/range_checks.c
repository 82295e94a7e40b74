/* Replaces the range checks of a counted loop by one guard before it.
 *
 * An index `scale * counter + offset` is within bounds in every iteration if it is in the first
 * and the last. Those two are computed in longs, so they cannot wrap; the loop's int arithmetic
 * agrees with them modulo 2^32, and so gives the same values. A loop that leaves early may fail the
 * guard without ever being out of bounds, and then keeps its checks. */
#include "jit/optimizing/loops/loops.h"

/* With fewer iterations, the guard costs more than the checks. A plain one costs as much as one. */
static const float MIN_ITERATIONS = 5, MIN_PLAIN_ITERATIONS = 2.5F;

enum {
    MAX_INDEX_DEPTH = 4
};

struct predicate {
    struct emitter *emitter; /* Before the loop. */
    const struct loop *loop;
    struct counted_loop counted;
    struct node *first, *last; /* Values of the counter that pass the loop's test, as longs. */
    struct node *room;         /* Negative if none does. */
    struct node *failure;      /* Negative if some check would fail. */
    enum trap trap;
};

struct linear {
    struct node *scale, *offset;
};

static bool is_linear(const struct predicate *predicate, const struct node *value, int depth)
{
    if (value == predicate->counted.counter || is_invariant(predicate->loop, value))
        return true;
    if (depth == MAX_INDEX_DEPTH || value->input_count != 2)
        return false;
    const struct node *left = value->inputs[0], *right = value->inputs[1];
    bool scales = (value->operation == OP_SHIFT_LEFT && is_invariant(predicate->loop, right)) ||
                  (value->operation == OP_MULTIPLY &&
                   (is_invariant(predicate->loop, left) || is_invariant(predicate->loop, right)));
    return (scales || value->operation == OP_ADD || value->operation == OP_SUBTRACT) &&
           is_linear(predicate, left, depth + 1) && is_linear(predicate, right, depth + 1);
}

static struct linear linear_form(struct predicate *predicate, struct node *value)
{
    struct emitter *emitter = predicate->emitter;
    struct node *zero = int_constant(emitter->graph, 0);
    if (value == predicate->counted.counter)
        return (struct linear){int_constant(emitter->graph, 1), zero};
    if (is_invariant(predicate->loop, value))
        return (struct linear){zero, value};
    struct linear left = linear_form(predicate, value->inputs[0]),
                  right = linear_form(predicate, value->inputs[1]);
    if (value->operation == OP_MULTIPLY && is_invariant(predicate->loop, value->inputs[0]))
        left.scale = left.offset;
    else if (value->operation == OP_MULTIPLY || value->operation == OP_SHIFT_LEFT)
        right.scale = right.offset;
    return (struct linear){EMIT(emitter, value->operation, JAVA_INT, left.scale, right.scale),
                           EMIT(emitter, value->operation, JAVA_INT, left.offset, right.offset)};
}

static struct node *widen(struct predicate *predicate, struct node *value)
{
    return EMIT(predicate->emitter, OP_CONVERT, JAVA_LONG, value);
}

static struct node *difference(struct predicate *predicate, struct node *left, struct node *right)
{
    return EMIT(predicate->emitter, OP_SUBTRACT, JAVA_LONG, left, right);
}

static void require_not_negative(struct predicate *predicate, struct node *value)
{
    if (value->facts.low < 0)
        predicate->failure = EMIT(predicate->emitter, OP_OR, JAVA_LONG, predicate->failure, value);
}

static void find_bounds(struct predicate *predicate)
{
    struct emitter *emitter = predicate->emitter;
    const struct counted_loop *counted = &predicate->counted;
    int64_t sign = counted->step > 0 ? 1 : -1;
    struct node *first = predicate->first = widen(predicate, counted->counter->inputs[0]);
    struct node *last = emit_with_constant(emitter, OP_ADD, widen(predicate, counted->limit),
                                           counted->condition & IF_EQUAL ? 0 : -sign);
    predicate->room =
        sign > 0 ? difference(predicate, last, first) : difference(predicate, first, last);
    if (counted->step != sign)
        last = difference(predicate, last,
                          emit_with_constant(emitter, OP_REMAINDER,
                                             difference(predicate, last, first), counted->step));
    predicate->last = last;
    predicate->failure = long_constant(emitter->graph, 0);
    /* The step after the last must not wrap, or the loop would go on. */
    struct node *edge =
        long_constant(emitter->graph, (sign > 0 ? INT32_MAX : INT32_MIN) - counted->step);
    require_not_negative(predicate, sign > 0 ? difference(predicate, edge, last)
                                             : difference(predicate, last, edge));
}

static void absorb_check(struct predicate *predicate, struct node *check)
{
    struct emitter *emitter = predicate->emitter;
    if (!predicate->failure)
        find_bounds(predicate);
    struct linear index = linear_form(predicate, check->inputs[0]);
    struct node *greatest =
        emit_with_constant(emitter, OP_ADD, widen(predicate, check->inputs[1]), -1);
    /* With a known direction, each end can cross only one bound. */
    int direction = !is_constant(index.scale)                                     ? 0
                    : (index.scale->integer > 0) == (predicate->counted.step > 0) ? 1
                                                                                  : -1;
    for (int end = -1; end <= 1; end += 2) {
        struct node *scaled =
            EMIT(emitter, OP_MULTIPLY, JAVA_LONG, end < 0 ? predicate->first : predicate->last,
                 widen(predicate, index.scale));
        struct node *value =
            EMIT(emitter, OP_ADD, JAVA_LONG, scaled, widen(predicate, index.offset));
        if (end * direction <= 0)
            require_not_negative(predicate, value);
        if (end * direction >= 0)
            require_not_negative(predicate, difference(predicate, greatest, value));
    }
}

static bool is_range_check(const struct predicate *predicate, const struct node *node)
{
    return node->operation == OP_GUARD && node->inputs[0]->type == JAVA_INT &&
           (node->condition == IF_BELOW ||
            (node->condition == IF_LESS && node->inputs[0]->facts.low >= 0)) &&
           is_invariant(predicate->loop, node->inputs[1]) &&
           is_linear(predicate, node->inputs[0], 0);
}

/* Whether it is enough that the loop's limit is at most the length. */
static bool is_plain(const struct counted_loop *counted, const struct node *check)
{
    return check->inputs[0] == counted->counter && counted->counter->facts.low >= 0 &&
           counted->step == 1 && counted->condition == IF_LESS;
}

static void absorb_checks(struct predicate *predicate, struct block *block)
{
    const struct loop *loop = predicate->loop;
    const struct counted_loop *counted = &predicate->counted;
    if (!block_dominates(counted->test->block, block))
        return;
    enum trap trap = runs_every_iteration(loop, block) ? TRAP_LOOP_RANGE : TRAP_LOOP_GUESS;
    if (trap == TRAP_LOOP_GUESS && !is_worth_a_guess(loop, block))
        return;
    bool follows_test = block != counted->test->block;
    FOR_EACH_NODE(node, block) {
        bool is_check = follows_test && is_range_check(predicate, node);
        follows_test |= node == counted->test;
        if (!is_check)
            continue;
        if (is_plain(counted, node)) {
            guard_loop(loop, (struct comparison){counted->limit, IF_AT_MOST, node->inputs[1]},
                       trap);
        } else if (loop_iterations(loop) >= MIN_ITERATIONS) {
            absorb_check(predicate, node);
            predicate->trap = trap == TRAP_LOOP_GUESS ? trap : predicate->trap;
        } else {
            continue;
        }
        node_remove(node);
        block->graph->is_unchanged = false;
    }
}

static void hoist_from(struct emitter *emitter, const struct loop *loop)
{
    struct predicate predicate = {.emitter = emitter, .loop = loop, .trap = TRAP_LOOP_RANGE};
    struct node *state = loop_guard_state(loop, TRAP_LOOP_RANGE);
    if (!state || loop_iterations(loop) < MIN_PLAIN_ITERATIONS ||
        !find_counted_loop(loop, &predicate.counted) || predicate.counted.offset ||
        predicate.counted.counter->type != JAVA_INT)
        return;
    emitter->block = loop_preheader(loop);
    emitter->before = emitter->block->last;
    emitter->position = state->position;
    FOR_EACH_LOOP_BLOCK(block, loop)
        absorb_checks(&predicate, block);
    if (!predicate.failure)
        return;
    struct node *runs = emit_with_constant(emitter, OP_XOR, predicate.room, -1);
    guard_loop(loop,
               (struct comparison){EMIT(emitter, OP_AND, JAVA_LONG, predicate.failure, runs),
                                   IF_AT_LEAST, long_constant(emitter->graph, 0)},
               predicate.trap);
}

void hoist_range_checks(struct graph *graph)
{
    struct emitter emitter = emitter_create(graph);
    graph->is_unchanged = true;
    VECTOR_FOR_EACH(loop, &graph->loops)
        hoist_from(&emitter, *loop);
}
