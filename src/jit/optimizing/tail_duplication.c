/* Tail duplication: copies a small block after a merge into each predecessor, where the value of a
 * phi is known. That decides a branch on an inlined boolean or null result, and keeps a fresh
 * object, such as an Optional, from merging with a shared one before its fields are read.
 *
 * A copied value reaches its uses through new phis. Only the block's children in the dominator
 * tree can need them, and a use takes the phi of the child above it. The old dominators stay in
 * place for this throughout one sweep, in which such a child is not itself duplicated. */
#include "jit/optimizing/passes.h"
#include "jit/optimizing/state_mapper.h"

enum {
    MAX_COPIED_NODES = 60,
    MAX_PREDECESSORS = 6,
    MAX_GRAPH_NODES = 30000
};

/* What the values of a duplicated block have become, at one of its children or in one copy. */
struct translation {
    VECTOR(struct translated {
        struct node *original;
        struct node *value;
    })
    values;
};

struct duplication {
    struct state_mapper mapper;
    struct block *current;
    uint32_t old_block_count;
    bool *is_duplicated;                             /* By block id. */
    SPARSE_ARRAY(struct translation *) translations; /* By block id. */
};

static struct translation **translation_of(struct duplication *duplication,
                                           const struct block *block)
{
    return SPARSE_AT(duplication->mapper.graph->scratch, &duplication->translations, block->id);
}

static bool was_duplicated(const struct duplication *duplication, const struct block *block)
{
    return block && block->id < duplication->old_block_count &&
           duplication->is_duplicated[block->id];
}

static struct node *value_in(struct duplication *duplication, struct node *original,
                             const struct block *block)
{
    struct graph *graph = duplication->mapper.graph;
    if (!was_duplicated(duplication, original->block))
        return original;
    struct block *child = dominator_at(block, original->block->dominator_depth + 1);
    if (!*translation_of(duplication, child))
        *translation_of(duplication, child) = ARENA_NEW(graph->scratch, struct translation);
    struct translation *translation = *translation_of(duplication, child);
    VECTOR_FOR_EACH(known, &translation->values) {
        if (known->original == original)
            return known->value;
    }
    struct node *phi = phi_create(graph, child, original->type);
    phi->facts = original->facts;
    VECTOR_PUSH(graph->scratch, &translation->values, {original, phi});
    VECTOR_FOR_EACH(predecessor, &child->predecessors)
        node_add_input(graph, phi, value_in(duplication, original, *predecessor));
    return phi;
}

static struct node *current_value(struct state_mapper *mapper, struct node *value,
                                  UNUSED bool is_lock)
{
    struct duplication *duplication = (struct duplication *)mapper;
    return value_in(duplication, value, duplication->current);
}

static void translate_uses(struct duplication *duplication, struct node *node)
{
    for (uint32_t i = 0; i < node->input_count; i++)
        node->inputs[i] = value_in(duplication, node->inputs[i], duplication->current);
    node->state = map_state(&duplication->mapper, node->state);
}

static void translate_phi_inputs(struct duplication *duplication, const struct block *from)
{
    if (from->successors.count != 1)
        return;
    struct block *to = from->successors.items[0];
    uint32_t index = block_predecessor_index(to, from);
    for (struct node *phi = to->first; phi->operation == OP_PHI; phi = phi->next)
        phi->inputs[index] = value_in(duplication, phi->inputs[index], from);
}

/* Whether knowing which way control came would simplify `user`. */
static bool gains_from(const struct node *user, const struct node *phi)
{
    uint32_t allocations = 0, constants = 0, exact = 0, non_null = 0;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        const struct node *input = phi->inputs[i];
        allocations += is_allocation(input);
        constants += is_constant(input);
        exact += phi->type == JAVA_REFERENCE && input->facts.is_exact && input->facts.is_non_null;
        non_null += phi->type == JAVA_REFERENCE && input->facts.is_non_null;
    }
    switch (user->operation) {
    case OP_BRANCH:
        return is_constant(user->inputs[1]) &&
               (constants || (non_null && is_null_constant(user->inputs[1])));
    case OP_IS_INSTANCE:
    case OP_LOAD_CLASS:
        return exact && allocations;
    case OP_LOAD_FIELD:
        return allocations && allocations < phi->input_count;
    default:
        return false;
    }
}

static bool is_worth_duplicating(const struct duplication *duplication, const struct block *block)
{
    uint32_t size = 0, ways = block->predecessors.count;
    bool gains = false;
    if (ways < 2 || ways > MAX_PREDECESSORS || block_is_loop_header(block) ||
        was_duplicated(duplication, block->dominator) ||
        duplication->mapper.graph->node_count > MAX_GRAPH_NODES ||
        block->last->operation == OP_SWITCH || block->last->operation == OP_CATCH)
        return false;
    if (block->successors.count == 1 && block_is_loop_header(block->successors.items[0]) &&
        !loop_contains(block->successors.items[0]->loop, block))
        return false;
    FOR_EACH_NODE(node, block) {
        const struct node *first = node->input_count ? node->inputs[0] : NULL;
        size += node->operation == OP_CALL
                    ? 10
                    : node->operation != OP_PHI && node->operation != OP_CHECKPOINT;
        gains = gains || (first && first->operation == OP_PHI && first->block == block &&
                          gains_from(node, first));
    }
    return gains && size * (ways - 1) <= MAX_COPIED_NODES;
}

/* A block on an edge out of a copy. As a child of the original, it knows that copy's values. */
static struct block *add_edge_block(struct duplication *duplication, struct block *original,
                                    struct translation *translation)
{
    struct block *edge = block_create(duplication->mapper.graph);
    block_set_dominator(edge, original);
    *translation_of(duplication, edge) = translation;
    return edge;
}

static void copy_into(struct duplication *duplication, struct block *block, uint32_t way)
{
    struct graph *graph = duplication->mapper.graph;
    struct block *host = block->predecessors.items[way];
    struct translation *translation = ARENA_NEW(graph->scratch, struct translation);
    duplication->current = add_edge_block(duplication, block, translation);
    duplication->mapper.version++;
    node_remove(host->last);
    host->successors.count = 0;
    FOR_EACH_NODE(node, block) {
        struct node *value = node->operation == OP_PHI ? node->inputs[way] : node_copy(graph, node);
        if (node->operation != OP_PHI) {
            translate_uses(duplication, value);
            node_append(host, value);
        }
        VECTOR_PUSH(graph->scratch, &translation->values, {node, value});
    }
    VECTOR_FOR_EACH(each, &block->successors) {
        struct block *successor = *each, *edge = add_edge_block(duplication, block, translation);
        uint32_t index = block_predecessor_index(successor, block);
        edge->probability = successor->probability;
        block_link(graph, host, edge);
        block_jump(graph, edge, successor);
        for (struct node *phi = successor->first; phi->operation == OP_PHI; phi = phi->next)
            node_add_input(graph, phi, value_in(duplication, phi->inputs[index], edge));
    }
}

static void duplicate(struct duplication *duplication, struct block *block)
{
    duplication->is_duplicated[block->id] = true;
    for (uint32_t way = 0; way < block->predecessors.count; way++)
        copy_into(duplication, block, way);
    VECTOR_FOR_EACH(successor, &block->successors)
        block_remove_predecessor(*successor, block_predecessor_index(*successor, block));
    duplication->mapper.graph->is_unchanged = false;
}

void duplicate_tails(struct graph *graph)
{
    struct duplication duplication = {.mapper = {.graph = graph, .map = current_value},
                                      .old_block_count = graph->block_count,
                                      .is_duplicated =
                                          ARENA_ARRAY(graph->scratch, bool, graph->block_count)};
    graph->is_unchanged = true;
    FOR_EACH_BLOCK(block, graph) {
        duplication.current = block;
        duplication.mapper.version++;
        for (struct node *node = block->first; node && !graph->is_unchanged; node = node->next) {
            if (node->operation != OP_PHI)
                translate_uses(&duplication, node);
        }
        translate_phi_inputs(&duplication, block);
        if (is_worth_duplicating(&duplication, block))
            duplicate(&duplication, block);
    }
}
