/* Graphs, their constants, and the edges and dominators of their blocks. */
#include "base/hash_table.h"
#include "jit/compilation.h"
#include "jit/facts.h"
#include "vm/loader.h"
#include "vm/mm/roots.h"
#include <string.h>

struct constant_table {
    struct hash_table primitives;
    node_list objects; /* Searched in turn: objects move, and hashing them would change them. */
    struct node *null;
};

struct graph *graph_create(struct compilation *compilation, struct method *method)
{
    struct graph *graph = ARENA_NEW(&compilation->arena, struct graph);
    graph->compilation = compilation;
    graph->arena = &compilation->arena;
    graph->scratch = &compilation->scratch;
    graph->method = method;
    graph->signature = method ? method->signature : NULL;
    graph->constants = ARENA_NEW(graph->arena, struct constant_table);
    graph->constants->primitives.arena = graph->arena;
    graph->constants->null = node_create(graph, OP_CONSTANT, JAVA_REFERENCE, 0);
    graph->entry = block_create(graph);
    return graph;
}

struct constant_key {
    enum java_type type;
    int64_t bits;
};

static bool constant_matches(const void *item, const void *key)
{
    const struct node *node = item;
    const struct constant_key *wanted = key;
    return node->type == wanted->type && node->integer == wanted->bits;
}

struct node *constant_of(struct graph *graph, enum java_type type, int64_t bits)
{
    if (type == JAVA_REFERENCE)
        return graph->constants->null;
    struct constant_key key = {type, java_types[type].slots == 1 ? (int32_t)bits : bits};
    uint32_t hash = hash_word((uint64_t)key.bits * JAVA_TYPE_COUNT + type);
    struct node *node =
        hash_table_find(&graph->constants->primitives, hash, &key, constant_matches);
    if (!node) {
        node = node_create(graph, OP_CONSTANT, type, 0);
        node->integer = key.bits;
        if (!is_floating_type(type))
            node->facts = facts_range(key.bits, key.bits);
        hash_table_add(&graph->constants->primitives, hash, node);
    }
    return node;
}

struct node *int_constant(struct graph *graph, int32_t value)
{
    return constant_of(graph, JAVA_INT, value);
}

struct node *long_constant(struct graph *graph, int64_t value)
{
    return constant_of(graph, JAVA_LONG, value);
}

struct node *address_constant(struct graph *graph, const void *address)
{
    return long_constant(graph, (intptr_t)address);
}

static struct node *find_object(struct graph *graph, const struct object *object)
{
    if (!object)
        return graph->constants->null;
    VECTOR_FOR_EACH(known, &graph->constants->objects) {
        if (*(*known)->object == object)
            return *known;
    }
    return NULL;
}

struct node *root_constant(struct graph *graph, root object)
{
    struct node *node = find_object(graph, handle_get(object));
    if (!node) {
        node = node_create(graph, OP_CONSTANT, JAVA_REFERENCE, 0);
        node->object = object;
        node->facts = facts_exact(object_class(*object));
        compilation_use_loader(graph->compilation, node->facts.class->loader);
        VECTOR_PUSH(graph->arena, &graph->constants->objects, node);
    }
    return node;
}

struct node *object_constant(struct graph *graph, struct loader *loader, struct object *object)
{
    struct node *known = find_object(graph, object);
    if (known)
        return known;
    root slot = root_create(graph->compilation->thread, loader->roots, object);
    VECTOR_PUSH(graph->arena, &graph->compilation->roots, slot);
    compilation_use_loader(graph->compilation, loader);
    return root_constant(graph, slot);
}

struct block *block_create(struct graph *graph)
{
    struct block *block = ARENA_NEW(graph->arena, struct block);
    block->graph = graph;
    block->id = graph->block_count++;
    graph->needs_order = true;
    block->probability = 1;
    block->far_dominator = block;
    return block;
}

void block_link(struct graph *graph, struct block *from, struct block *to)
{
    graph->needs_order = true;
    VECTOR_PUSH(graph->arena, &from->successors, to);
    VECTOR_PUSH(graph->arena, &to->predecessors, from);
}

void block_jump(struct graph *graph, struct block *from, struct block *to)
{
    node_append(from, node_create(graph, OP_JUMP, JAVA_VOID, 0));
    block_link(graph, from, to);
}

void block_remove_predecessor(struct block *block, uint32_t index)
{
    block->graph->needs_order = true;
    size_t following = --block->predecessors.count - index;
    memmove(&block->predecessors.items[index], &block->predecessors.items[index + 1],
            following * sizeof(struct block *));
    for (struct node *phi = block->first; phi && phi->operation == OP_PHI; phi = phi->next) {
        memmove(&phi->inputs[index], &phi->inputs[index + 1], following * sizeof(struct node *));
        phi->input_count--;
    }
}

struct node *block_after_definitions(const struct block *block)
{
    struct node *node = block->first;
    while (node->operation == OP_PHI || node->operation == OP_PARAMETER ||
           node->operation == OP_RESULT_REGION || node->operation == OP_EXCEPTION)
        node = node->next;
    return node;
}

uint32_t block_predecessor_index(const struct block *block, const struct block *predecessor)
{
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        if (block->predecessors.items[i] == predecessor)
            return i;
    }
    FATAL("b%u does not precede b%u", predecessor->id, block->id);
}

struct block *block_split_before(struct graph *graph, struct node *node)
{
    struct block *head = node->block, *tail = block_create(graph);
    tail->first = node;
    tail->last = head->last;
    head->last = node->previous;
    *(node->previous ? &node->previous->next : &head->first) = NULL;
    node->previous = NULL;
    FOR_EACH_NODE(moved, tail)
        moved->block = tail;
    tail->successors = head->successors;
    head->successors = (block_list){0};
    VECTOR_FOR_EACH(successor, &tail->successors)
        (*successor)->predecessors.items[block_predecessor_index(*successor, head)] = tail;
    return tail;
}

/* The shortcuts form a skew-binary ladder, as in Myers's random-access stack. */
void block_set_dominator(struct block *block, struct block *dominator)
{
    struct block *far = dominator->far_dominator;
    bool equal_steps = dominator->dominator_depth - far->dominator_depth ==
                       far->dominator_depth - far->far_dominator->dominator_depth;
    block->dominator = dominator;
    block->dominator_depth = dominator->dominator_depth + 1;
    block->far_dominator = equal_steps ? far->far_dominator : dominator;
}

struct block *dominator_at(const struct block *block, uint32_t depth)
{
    while (block->dominator_depth > depth)
        block = block->far_dominator->dominator_depth >= depth ? block->far_dominator
                                                               : block->dominator;
    return (struct block *)block;
}

bool block_dominates(const struct block *above, const struct block *below)
{
    return dominator_at(below, above->dominator_depth) == above;
}

struct block *common_dominator(struct block *left, struct block *right)
{
    left = dominator_at(left, right->dominator_depth);
    right = dominator_at(right, left->dominator_depth);
    while (left != right) {
        bool can_leap = left->far_dominator != right->far_dominator;
        left = can_leap ? left->far_dominator : left->dominator;
        right = can_leap ? right->far_dominator : right->dominator;
    }
    return left;
}
