/* Spares the stores that fill a new object their barriers, and the allocation the zeroing of what
 * they fill. It runs after placement and all code motion: see vm/mm/local_heap.h for the rules. */
#include "jit/optimizing/passes.h"
#include "vm/mm/allocation_site.h"

enum {
    WORD_SIZE = 4,
    MASK_WORDS = 32,
    SEARCH_LIMIT = 100,
    SMALL_ARRAY_LENGTH = 16
};

static bool is_sure_to_ask(const struct node *allocation, int64_t request)
{
    return is_constant(allocation->inputs[0]) && allocation->inputs[0]->integer == request;
}

/* Nothing outside the local heap points into it. */
static bool is_never_local(const struct node *value, int depth)
{
    enum {
        MAX_DEPTH = 4
    };
    if (is_constant(value) || value->operation == OP_CURRENT_THREAD ||
        value->operation == OP_LOAD_HANDLE)
        return value->operation != OP_LOAD_HANDLE || value->flags & NODE_IMMUTABLE;
    if (is_allocation(value))
        return is_sure_to_ask(value, REQUEST_HEAP);
    bool is_load = value->operation == OP_LOAD_FIELD || value->operation == OP_LOAD_ELEMENT;
    return is_load && depth < MAX_DEPTH && is_never_local(value->inputs[0], depth + 1);
}

/* The offset at which `node` stores into `object`, or 0. */
static int64_t offset_filled(const struct node *node, const struct node *object)
{
    if (node->operation == OP_STORE_FIELD && node->inputs[0] == object)
        return node->field->offset;
    if (node->operation == OP_STORE_ELEMENT && node->inputs[0] == object &&
        is_constant(node->inputs[1]))
        return ARRAY_DATA_OFFSET + node->inputs[1]->integer * java_types[node->memory_type].size;
    return 0;
}

static bool ends_initialization(const struct node *node, const struct node *object)
{
    if (node->state || node_effects(node) & (EFFECT | CLOBBERS | ENDS_BLOCK))
        return true;
    /* The site in a header is stored raw. Any other store may take the barrier. */
    if (node->operation == OP_STORE_RAW && node->inputs[0] == object &&
        node->memory_type == JAVA_INT && is_constant(node->inputs[1]) && !node->inputs[1]->integer)
        return false;
    return node_effects(node) & WRITES ||
           (node_effects(node) & READS && node->input_count && node->inputs[0] == object);
}

static void trim(struct node *object)
{
    bool is_small =
        object->operation == OP_NEW_INSTANCE || object->inputs[1]->facts.high <= SMALL_ARRAY_LENGTH;
    struct node *node = object->next;
    for (int i = 0; i < SEARCH_LIMIT && is_small; i++, node = node->next) {
        int64_t offset = offset_filled(node, object), size = java_types[node->memory_type].size;
        if (!offset && ends_initialization(node, object))
            return;
        if (offset > 0 && size >= WORD_SIZE && offset + size <= (int64_t)WORD_SIZE * MASK_WORDS)
            object->unzeroed_words |= (size == WORD_SIZE ? 1U : 3U) << offset / WORD_SIZE;
        if (offset && node->memory_type == JAVA_REFERENCE)
            node->flags |= NODE_NO_CARD |
                           (is_sure_to_ask(object, REQUEST_PROVED_LOCAL) ? NODE_NO_LOCAL_CHECK : 0);
    }
}

void trim_initialization(struct graph *graph)
{
    graph->is_unchanged = true;
    FOR_EACH_BLOCK(block, graph) {
        FOR_EACH_NODE(node, block) {
            bool is_store =
                node->operation == OP_STORE_FIELD || node->operation == OP_STORE_ELEMENT;
            if (is_allocation(node))
                trim(node);
            else if (is_store && node->memory_type == JAVA_REFERENCE &&
                     is_never_local(node->inputs[node->input_count - 1], 0))
                node->flags |= NODE_NO_LOCAL_CHECK;
        }
    }
}
