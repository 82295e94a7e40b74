/* Building the copies of a loop that run before it. */
#include "jit/optimizing/loops/loop_versions.h"

bool loop_versions_match(struct loop_versions *versions, const struct loop *loop, int size)
{
    struct loop_copy *copy = &versions->copy;
    bool has_stored = false;
    if (!loop_copy_match(copy, loop) || copy->counted.offset)
        return false;
    FOR_EACH_LOOP_BLOCK(block, loop) {
        FOR_EACH_NODE(node, block) {
            enum operation operation = node->operation;
            bool stores = operation == OP_STORE_ELEMENT || operation == OP_STORE_FIELD;
            bool is_simple = stores || operation == OP_GUARD || operation == OP_BRANCH ||
                             operation == OP_JUMP ||
                             (operation == OP_POLL && block == loop->header &&
                              node->previous->operation == OP_PHI) ||
                             !(node_effects(node) & ~(PURE | COMMUTES | GUARDED | READS));
            has_stored |= stores;
            size -= operation != OP_JUMP && operation != OP_PHI;
            if (!is_simple || node->flags & NODE_VOLATILE || size < 0)
                return false;
        }
        VECTOR_FOR_EACH(successor, &block->successors) {
            if (has_stored && !loop_contains(loop, *successor) && block->last != copy->counted.test)
                return false;
        }
    }
    return true;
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
    ASSERT(phis.count && phis.count == values.count, "a counted loop has a phi");
    block_jump(from->graph, from, phis.items[0]->block);
    for (uint32_t i = 0; i < phis.count; i++)
        node_add_input(from->graph, phis.items[i], values.items[i]);
}

/* Ends the header of a copy, and returns its body. */
static struct block *add_test(struct block *header, struct comparison stays, float iterations)
{
    struct graph *graph = header->graph;
    struct block *body = block_create(graph), *exit = block_create(graph);
    node_append(header, node_create(graph, OP_BRANCH, JAVA_VOID, 2));
    node_set_comparison(header->last, stays);
    block_link(graph, header, body);
    block_link(graph, header, exit);
    exit->probability = 1 / iterations;
    body->probability = 1 - exit->probability;
    return body;
}

/* Each copy adds to the first one's counter, so none waits, and addresses can hold the sums. */
static void rebase_counter(const struct loop_copy *copy, struct node *base, int done)
{
    struct node *next = copy->values[copy->counted.counter->id];
    next->inputs[0] = base;
    next->inputs[1] = constant_of(copy->mapper.graph, base->type, copy->counted.step * done);
}

struct block *loop_versions_begin(struct loop_versions *versions)
{
    const struct loop *loop = versions->copy.loop;
    struct graph *graph = loop->header->graph;
    float frequency = loop_preheader(loop)->frequency;
    struct block *entry = open_loop_entry(loop), *rest = block_create(graph);
    rest->frequency = frequency;
    loop_copy_begin(&versions->copy);
    versions->leftovers = mirror_phis(loop, rest);
    versions->firsts.count = 0;
    struct node *phi = loop->header->first;
    VECTOR_FOR_EACH(leftover, &versions->leftovers) {
        VECTOR_PUSH(graph->arena, &versions->firsts, phi->inputs[0]);
        phi->inputs[0] = *leftover;
        phi = phi->next;
    }
    close_loop_entry(loop, rest);
    graph->is_unchanged = false;
    return entry;
}

void add_loop_version(struct loop_versions *versions, struct block *entry, int count,
                      enum condition condition, struct node *limit)
{
    struct loop_copy *copy = &versions->copy;
    const struct loop *loop = copy->loop;
    struct block *header = block_create(entry->graph);
    node_list phis = mirror_phis(loop, header);
    const struct node *phi = loop->header->first;
    for (uint32_t i = 0; i < phis.count; i++, phi = phi->next)
        copy->values[phi->id] = phis.items[i];
    jump_with(entry, phis, versions->firsts);
    struct node *counter = copy->values[copy->counted.counter->id];
    struct block *end = add_test(header, (struct comparison){counter, condition, limit},
                                 loop_iterations(loop) / (float)count);
    jump_with(header->successors.items[1], versions->leftovers, phis);
    for (int done = 1; done <= count; done++) {
        node_list values = current_values(copy);
        copy->poll_before = done == 1 ? header->last : NULL;
        end = copy_iteration(copy, end);
        rebase_counter(copy, counter, done);
        VECTOR_FOR_EACH(exit, &copy->exits)
            jump_with(*exit, versions->leftovers, values);
    }
    jump_with(end, phis, current_values(copy));
}
