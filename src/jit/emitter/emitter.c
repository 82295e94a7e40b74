/* Placing nodes, and value numbering. */
#include "jit/emitter/emitter.h"
#include "jit/compilation.h"

/* A value that many branches each compute would make every search for it longer. */
enum {
    MAX_EQUAL_VALUES = 16
};

struct emitter emitter_create(struct graph *graph)
{
    return (struct emitter){.graph = graph, .block = graph->entry, .values.arena = graph->scratch};
}

static uint32_t value_hash(const struct node *node)
{
    uint64_t hash = (uint64_t)node->integer * 31 + node->operation;
    for (uint32_t i = 0; i < node->input_count; i++)
        hash = hash * 1000003 + node->inputs[i]->id;
    return hash_word(hash);
}

struct value_key {
    const struct node *node;
    const struct block *block;
    struct misses {
        uint32_t count;
        const struct node *first;
    } * misses; /* The equal values that are not available in that block. */
};

static bool value_matches(const void *item, const void *context)
{
    const struct value_key *key = context;
    const struct node *known = item, *node = key->node;
    if (known->operation != node->operation || known->type != node->type ||
        known->integer != node->integer || known->memory_type != node->memory_type ||
        known->condition != node->condition || known->flags != node->flags)
        return false;
    for (uint32_t i = 0; i < node->input_count; i++) {
        if (known->inputs[i] != node->inputs[i])
            return false;
    }
    if (known->block && block_dominates(known->block, key->block))
        return true;
    if (!key->misses->count++)
        key->misses->first = known;
    return false;
}

struct node *find_equal(const struct emitter *emitter, const struct node *node)
{
    return hash_table_find(&emitter->values, value_hash(node),
                           &(struct value_key){node, emitter->block, &(struct misses){0}},
                           value_matches);
}

/* Returns an equal value that is available, or remembers this one. */
static struct node *number_value(struct emitter *emitter, struct node *node)
{
    uint32_t hash = value_hash(node);
    struct misses misses = {0};
    struct node *known = hash_table_find(
        &emitter->values, hash, &(struct value_key){node, emitter->block, &misses}, value_matches);
    if (known)
        return known;
    if (misses.count >= MAX_EQUAL_VALUES)
        hash_table_remove(&emitter->values, hash, misses.first);
    hash_table_add(&emitter->values, hash, node);
    return node;
}

static void order_operands(struct node *node)
{
    struct node *left = node->inputs[0], *right = node->inputs[1];
    if (!is_constant(right) && (is_constant(left) || left->id < right->id)) {
        node->inputs[0] = right;
        node->inputs[1] = left;
    }
}

struct node *emit_again(struct emitter *emitter, struct node *node)
{
    unsigned effects = operations[node->operation].effects;
    if (!(effects & (PURE | READS)) && node->operation != OP_BOX)
        return node;
    if (effects & COMMUTES && !is_floating_type(node->type))
        order_operands(node);
    bool is_arithmetic = node->operation >= OP_ADD && node->operation <= OP_SELECT;
    struct node *folded =
        is_arithmetic ? fold_arithmetic(emitter, node) : fold_memory(emitter, node);
    if (folded)
        return folded;
    if (!(effects & PURE) && !(node->flags & NODE_IMMUTABLE))
        return node;
    return number_value(emitter, node);
}

struct node *place(struct emitter *emitter, struct node *node)
{
    node->position = emitter->position;
    if (emitter->before)
        node_insert_before(emitter->before, node);
    else if (emitter->block)
        node_append(emitter->block, node);
    return node;
}

struct node *emit(struct emitter *emitter, struct node *node)
{
    struct node *value = emitter->block ? emit_again(emitter, node) : node;
    return value == node ? place(emitter, node) : value;
}

struct node *emit_with_constant(struct emitter *emitter, enum operation operation,
                                struct node *value, int64_t constant)
{
    bool is_shift = operation >= OP_SHIFT_LEFT && operation <= OP_ROTATE_LEFT;
    return EMIT(emitter, operation, value->type, value,
                constant_of(emitter->graph, is_shift ? JAVA_INT : value->type, constant));
}

struct node *emit_narrow(struct emitter *emitter, enum java_type type, struct node *value)
{
    if (type == JAVA_BOOLEAN)
        return emit_with_constant(emitter, OP_AND, value, 1);
    if (type == java_types[type].on_stack)
        return value;
    struct node *node = NODE(emitter->graph, OP_NARROW, JAVA_INT, value);
    node->memory_type = type;
    return emit(emitter, node);
}

struct node *emit_raw_load(struct emitter *emitter, enum java_type type, struct node *base,
                           int64_t offset, unsigned flags)
{
    struct graph *graph = emitter->graph;
    bool is_object = base->type == JAVA_REFERENCE;
    struct node *node = NODE(graph, OP_LOAD_RAW, java_types[type].on_stack,
                             is_object ? base : root_constant(graph, NULL),
                             is_object ? long_constant(graph, offset)
                                       : emit_with_constant(emitter, OP_ADD, base, offset));
    node->memory_type = type;
    node->flags = flags;
    node->facts = facts_unknown(type);
    return emit(emitter, node);
}

struct node *emit_select(struct emitter *emitter, struct comparison comparison,
                         struct node *if_true, struct node *if_false)
{
    struct node *node = NODE(emitter->graph, OP_SELECT, if_true->type, comparison.left,
                             comparison.right, if_true, if_false);
    node->condition = comparison.condition;
    return emit(emitter, node);
}

struct node *emit_truth(struct emitter *emitter, struct comparison comparison)
{
    return emit_select(emitter, comparison, int_constant(emitter->graph, 1),
                       int_constant(emitter->graph, 0));
}

struct node *class_constant(struct graph *graph, struct class *class)
{
    compilation_use_loader(graph->compilation, class->loader);
    return address_constant(graph, class);
}
