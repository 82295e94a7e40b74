/* Load elimination: a load of a field or element takes the value that an earlier access saw there.
 *
 * Each block passes on a short list of known places. A merge keeps those known on every path, with
 * a phi if the values differ; a loop keeps those that nothing in it can write. */
#include "jit/optimizing/load_elimination.h"
#include "jit/optimizing/writes.h"
#include <string.h>

/* Bounds the cost of each access. The oldest place is forgotten first. */
enum {
    MAX_PLACES = 48
};

struct memory {
    struct place places[MAX_PLACES];
    uint32_t count;
};

static bool is_element(const struct node *access)
{
    return access->operation == OP_LOAD_ELEMENT || access->operation == OP_STORE_ELEMENT;
}

static bool is_same_kind(const struct node *one, const struct node *other)
{
    return one->field == other->field && one->memory_type == other->memory_type;
}

static bool is_same_place(const struct node *one, const struct node *other)
{
    return one->inputs[0] == other->inputs[0] && is_same_kind(one, other) &&
           (!is_element(one) || one->inputs[1] == other->inputs[1]);
}

static bool is_fresh_beside(const struct node *object, const struct node *other)
{
    /* What existed before an allocation is another object. */
    return is_fresh(object) &&
           (is_constant(other) || is_fresh(other) ||
            (other->block != object->block && block_dominates(other->block, object->block)) ||
            other->operation == OP_PARAMETER);
}

/* Into a constant and the rest, which may be null. */
static const struct node *split_index(const struct node *index, int64_t *constant)
{
    bool is_sum = index->operation == OP_ADD && is_constant(index->inputs[1]);
    *constant = is_sum ? index->inputs[1]->integer : is_constant(index) ? index->integer : 0;
    return is_sum ? index->inputs[0] : is_constant(index) ? NULL : index;
}

static bool may_overlap(const struct node *one, const struct node *other)
{
    const struct node *base = one->inputs[0], *other_base = other->inputs[0];
    int64_t constant, other_constant;
    if (!is_same_kind(one, other))
        return false;
    if (is_element(one) &&
        split_index(one->inputs[1], &constant) == split_index(other->inputs[1], &other_constant) &&
        constant != other_constant)
        return false;
    return base == other_base ||
           !(is_fresh_beside(base, other_base) || is_fresh_beside(other_base, base));
}

struct node *find_neighbor(struct known_places known, const struct node *access, int64_t distance)
{
    int64_t wanted = 0, constant = 0;
    const struct node *index = is_element(access) ? split_index(access->inputs[1], &wanted) : NULL;
    for (uint32_t i = known.count; i--;) {
        const struct node *other = known.places[i].access;
        if (other->inputs[0] == access->inputs[0] && is_same_kind(other, access) &&
            (!is_element(other) || split_index(other->inputs[1], &constant) == index) &&
            constant == wanted + distance)
            return node_resolve(known.places[i].value);
    }
    return NULL;
}

static struct node *find_value(struct known_places known, const struct node *access)
{
    for (uint32_t i = known.count; i--;) {
        if (is_same_place(known.places[i].access, access))
            return known.places[i].value;
    }
    return NULL;
}

static void remember(struct memory *memory, const struct node *access, struct node *value)
{
    if (memory->count == MAX_PLACES)
        memmove(memory->places, memory->places + 1, --memory->count * sizeof(struct place));
    memory->places[memory->count++] = (struct place){access, value};
}

/* Forgets what `store` may overwrite, or if it is null, what `writes` may. */
static void forget(struct memory *memory, const struct node *store, const struct writes *writes)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < memory->count; i++) {
        const struct node *access = memory->places[i].access;
        if (store ? !may_overlap(store, access) : !writes_affect(writes, access))
            memory->places[kept++] = memory->places[i];
    }
    memory->count = kept;
}

static void visit(struct graph *graph, struct memory *memory, struct node *node)
{
    for (uint32_t i = 0; i < node->input_count; i++)
        node->inputs[i] = node_resolve(node->inputs[i]);
    bool is_plain = !(node->flags & NODE_VOLATILE);
    if (is_plain && (node->operation == OP_LOAD_FIELD || node->operation == OP_LOAD_ELEMENT)) {
        struct node *value = find_value((struct known_places){memory->places, memory->count}, node);
        if (value)
            node_replace(node, value);
        else
            remember(memory, node, node);
    } else if (is_plain &&
               (node->operation == OP_STORE_FIELD || node->operation == OP_STORE_ELEMENT)) {
        forget(memory, node, NULL);
        remember(memory, node, node->inputs[node->input_count - 1]);
    } else if (!is_plain || node_effects(node) & WRITES) {
        struct writes writes = {0};
        writes_add(graph, &writes, node);
        forget(memory, NULL, &writes);
    }
}

static struct node *merge_value(struct graph *graph, const struct known_places *exits,
                                struct block *block, struct place place)
{
    bool differs = false;
    VECTOR_FOR_EACH(predecessor, &block->predecessors) {
        struct node *value = find_value(exits[(*predecessor)->index], place.access);
        if (!value)
            return NULL;
        differs |= value != place.value;
    }
    if (!differs)
        return place.value;
    struct node *phi = phi_create(graph, block, place.value->type);
    VECTOR_FOR_EACH(predecessor, &block->predecessors)
        node_add_input(graph, phi, find_value(exits[(*predecessor)->index], place.access));
    return phi;
}

static void enter(struct graph *graph, const struct known_places *exits, struct block *block,
                  struct memory *memory)
{
    memory->count = 0;
    if (!block->predecessors.count)
        return;
    struct known_places first = exits[block->predecessors.items[0]->index];
    bool is_merge = block->predecessors.count > 1 && !block_is_loop_header(block);
    for (uint32_t i = 0; i < first.count; i++) {
        struct node *value =
            is_merge ? merge_value(graph, exits, block, first.places[i]) : first.places[i].value;
        if (value)
            remember(memory, first.places[i].access, value);
    }
    if (block_is_loop_header(block) && memory->count) {
        struct writes writes = writes_of_loop(graph, block->loop);
        forget(memory, NULL, &writes);
    }
}

const struct known_places *reuse_known_values(struct graph *graph)
{
    struct known_places *exits =
        ARENA_ARRAY(graph->scratch, struct known_places, graph->blocks.count);
    struct memory memory;
    FOR_EACH_BLOCK(block, graph) {
        enter(graph, exits, block, &memory);
        FOR_EACH_NODE(node, block)
            visit(graph, &memory, node);
        exits[block->index] = (struct known_places){
            arena_copy(graph->scratch, memory.places, memory.count * sizeof(struct place)),
            memory.count};
    }
    return exits;
}

void eliminate_loads(struct graph *graph)
{
    reuse_known_values(graph);
}
