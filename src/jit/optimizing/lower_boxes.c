/* Turns each box that is really needed into what valueOf does: a look in the cache, or else a new
 * object. Runs after the passes that can remove a box whatever its value. */
#include "jit/optimizing/passes.h"

static struct block *add_side(struct graph *graph, struct block *from)
{
    struct block *side = block_create(graph);
    side->probability = 0.5F;
    block_link(graph, from, side);
    return side;
}

static struct node *append(struct block *block, struct node *node, const struct node *box)
{
    node->position = box->position;
    node_append(block, node);
    return node;
}

static struct node *load_cached(struct graph *graph, struct block *block, const struct node *box,
                                struct node *index)
{
    if (index->type == JAVA_LONG)
        index = append(block, NODE(graph, OP_CONVERT, JAVA_INT, index), box);
    struct node *cached = append(block,
                                 NODE(graph, OP_LOAD_ELEMENT, JAVA_REFERENCE,
                                      root_constant(graph, box->allocation->cache), index),
                                 box);
    cached->memory_type = JAVA_REFERENCE;
    cached->facts = box->facts;
    return cached;
}

static struct node *allocate(struct graph *graph, struct block *block, const struct node *box)
{
    struct node *fresh = append(block, node_copy(graph, box), box);
    fresh->operation = OP_NEW_INSTANCE;
    fresh->input_count = 1;
    struct node *store =
        append(block, NODE(graph, OP_STORE_FIELD, JAVA_VOID, fresh, box->inputs[1]), box);
    allocation_list_fields(graph, box->allocation);
    store->field = box->allocation->fields[0];
    store->memory_type = store->field->type;
    return fresh;
}

static void lower_box(struct graph *graph, struct node *box)
{
    struct block *head = box->block, *tail = block_split_before(graph, box);
    struct node *value = box->inputs[1];
    struct node *index = append(head,
                                NODE(graph, OP_ADD, value->type, value,
                                     constant_of(graph, value->type, -box->allocation->cache_low)),
                                box);
    struct node *length = constant_of(graph, value->type, array_length(*box->allocation->cache));
    append(head, NODE(graph, OP_BRANCH, JAVA_VOID, index, length), box)->condition = IF_BELOW;
    struct block *inside = add_side(graph, head), *outside = add_side(graph, head);
    struct node *phi = phi_create(graph, tail, JAVA_REFERENCE);
    phi->facts = box->facts;
    node_add_input(graph, phi, load_cached(graph, inside, box, index));
    node_add_input(graph, phi, allocate(graph, outside, box));
    block_jump(graph, inside, tail);
    block_jump(graph, outside, tail);
    node_replace(box, phi);
}

void lower_boxes(struct graph *graph)
{
    FOR_EACH_BLOCK(block, graph) {
        FOR_EACH_NODE(node, block) {
            if (node->operation == OP_BOX)
                lower_box(graph, node);
        }
    }
}
