/* Puts an unrolled copy before a small counted loop that runs long, to spare most of its tests and
 * jumps. The loop itself does the last iterations, so code after it still uses its values.
 *
 * Another way out of the copy also leads to the loop, which repeats that iteration and then leaves.
 * So such an exit must come before the iteration's first store. */
#include "jit/compilation.h"
#include "jit/optimizing/loop_copy.h"

enum {
    COPIES = 4,
    MAX_NODES = 16, /* In a larger loop, the test and the jump hardly count. */
    MAX_STEP = 1 << 16
};

static const float MIN_ITERATIONS = 32;

static bool is_worth_unrolling(const struct loop_copy *copy)
{
    const struct loop *loop = copy->loop;
    int size = 0;
    bool has_stored = false;
    if (copy->counted.offset || copy->counted.step > MAX_STEP || copy->counted.step < -MAX_STEP)
        return false;
    FOR_EACH_LOOP_BLOCK(block, loop)
    {
        FOR_EACH_NODE(node, block) {
            enum operation operation = node->operation;
            bool stores = operation == OP_STORE_ELEMENT || operation == OP_STORE_FIELD;
            bool is_simple = stores || operation == OP_GUARD || operation == OP_BRANCH ||
                             operation == OP_JUMP || operation == OP_POLL ||
                             !(node_effects(node) & ~(PURE | COMMUTES | GUARDED | READS));
            has_stored |= stores;
            size += operation != OP_JUMP && operation != OP_PHI;
            if (!is_simple || node->flags & NODE_VOLATILE || size > MAX_NODES)
                return false;
        }
        VECTOR_FOR_EACH(successor, &block->successors) {
            if (has_stored && !loop_contains(loop, *successor) && block->last != copy->counted.test)
                return false;
        }
    }
    return !loop_can_be_vectorized(loop->header->graph, loop);
}

static struct node *append(struct block *block, struct node *node)
{
    node_append(block, node);
    return node;
}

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

/* Gives `block` a phi for each of the header's, with the same facts, and returns them in order. */
static node_list mirror_phis(const struct loop *loop, struct block *block)
{
    node_list phis = {0};
    for (const struct node *phi = loop->header->first; phi->operation == OP_PHI; phi = phi->next) {
        VECTOR_PUSH(block->graph->arena, &phis, phi_create(block->graph, block, phi->type));
        VECTOR_LAST(&phis)->facts = phi->facts;
    }
    return phis;
}

static node_list current_values(const struct loop_copy *copy)
{
    node_list values = {0};
    for (const struct node *phi = copy->loop->header->first; phi->operation == OP_PHI;
         phi = phi->next)
        VECTOR_PUSH(copy->mapper.graph->arena, &values, copy->values[phi->id]);
    return values;
}

static void jump_with(struct block *from, node_list phis, node_list values)
{
    block_jump(from->graph, from, phis.items[0]->block);
    for (uint32_t i = 0; i < phis.count; i++)
        node_add_input(from->graph, phis.items[i], values.items[i]);
}

/* Ends the header of the unrolled loop, and returns its body. */
static struct block *add_test(struct block *header, struct comparison stays, float iterations)
{
    struct graph *graph = header->graph;
    struct block *body = block_create(graph), *exit = block_create(graph);
    node_set_comparison(append(header, node_create(graph, OP_BRANCH, JAVA_VOID, 2)), stays);
    block_link(graph, header, body);
    block_link(graph, header, exit);
    exit->probability = COPIES / iterations;
    body->probability = 1 - exit->probability;
    return body;
}

/* Each copy adds to the first one's counter, so that none waits, and addresses can hold the sums.
 */
static void rebase_counter(const struct loop_copy *copy, struct node *base, int done)
{
    struct node *next = copy->values[copy->counted.counter->id];
    next->inputs[0] = base;
    next->inputs[1] = constant_of(copy->mapper.graph, base->type, copy->counted.step * done);
}

static void unroll(struct loop_copy *copy)
{
    const struct loop *loop = copy->loop;
    const struct counted_loop *counted = &copy->counted;
    struct graph *graph = copy->mapper.graph;
    float iterations = loop_iterations(loop);
    struct block *entry = open_loop_entry(loop), *header = block_create(graph),
                 *rest = block_create(graph);
    struct node *limit = early_limit(counted, entry);
    node_list phis = mirror_phis(loop, header), leftovers = mirror_phis(loop, rest), firsts = {0};
    struct node *phi = loop->header->first;
    for (uint32_t i = 0; i < phis.count; i++, phi = phi->next) {
        VECTOR_PUSH(graph->arena, &firsts, phi->inputs[0]);
        copy->values[phi->id] = phis.items[i];
        phi->inputs[0] = leftovers.items[i];
    }
    jump_with(entry, phis, firsts);
    struct node *counter = copy->values[counted->counter->id];
    struct block *end = add_test(
        header, (struct comparison){counter, counted->condition & ~IF_EQUAL, limit}, iterations);
    jump_with(header->successors.items[1], leftovers, phis);
    for (int done = 1; done <= COPIES; done++) {
        node_list values = current_values(copy);
        copy->keeps_poll = done == 1;
        end = copy_iteration(copy, end);
        rebase_counter(copy, counter, done);
        VECTOR_FOR_EACH(exit, &copy->exits)
            jump_with(*exit, leftovers, values);
    }
    jump_with(end, phis, current_values(copy));
    close_loop_entry(loop, rest);
    if (counted->test->operation != OP_BRANCH)
        return;
    struct block **ways = counted->test->block->successors.items;
    ways[counted->exit]->probability = 1.0F / COPIES;
    ways[!counted->exit]->probability = 1 - 1.0F / COPIES;
}

void unroll_long_loops(struct graph *graph)
{
    struct loop_copy copy = {0};
    graph->is_unchanged = true;
    VECTOR_FOR_EACH(each, &graph->loops) {
        const struct loop *loop = *each;
        if (loop_iterations(loop) < MIN_ITERATIONS || loop->header->frequency < MIN_ITERATIONS ||
            !loop_copy_match(&copy, loop) || !is_worth_unrolling(&copy))
            continue;
        loop_copy_begin(&copy);
        unroll(&copy);
        graph->is_unchanged = false;
    }
}
