/* Other ways to say what a node computes, in terms that vectors have. The graph is not changed. */
#include "jit/x86_64/vector_planner.h"

/* A node that is in no block's list, but counts as being beside `original`. */
static struct node *stand_in(struct graph *graph, const struct node *original,
                             enum operation operation, struct node *left, struct node *right)
{
    struct node *node = NODE(graph, operation, original->type, left, right);
    node->block = original->block;
    return node;
}

struct node *as_extreme(struct graph *graph, struct node *node)
{
    struct node **in = node->inputs;
    int order = node->condition & ~IF_EQUAL;
    if (node->operation != OP_SELECT || node->type != JAVA_INT ||
        (order != IF_LESS && order != IF_GREATER))
        return node;
    bool takes_left = in[2] == in[0] && in[3] == in[1],
         takes_right = in[2] == in[1] && in[3] == in[0];
    if (!takes_left && !takes_right)
        return node;
    return stand_in(graph, node, (order == IF_LESS) == takes_left ? OP_MINIMUM : OP_MAXIMUM, in[0],
                    in[1]);
}

struct node *in_simpler_terms(struct graph *graph, struct node *node)
{
    bool negates = node->operation == OP_NEGATE;
    if (node->operation == OP_NARROW) {
        struct node *count = int_constant(graph, 32 - 8 * java_types[node->memory_type].size);
        return stand_in(graph, node,
                        node->memory_type == JAVA_CHAR ? OP_SHIFT_RIGHT_UNSIGNED : OP_SHIFT_RIGHT,
                        stand_in(graph, node, OP_SHIFT_LEFT, node->inputs[0], count), count);
    }
    if (is_floating_type(node->type) && (negates || node->operation == OP_ABSOLUTE)) {
        int64_t sign = node->type == JAVA_FLOAT ? INT32_MIN : INT64_MIN;
        return stand_in(graph, node, negates ? OP_XOR : OP_AND, node->inputs[0],
                        constant_of(graph, node->type, negates ? sign : ~sign));
    }
    return negates ? stand_in(graph, node, OP_SUBTRACT, constant_of(graph, node->type, 0),
                              node->inputs[0])
                   : as_extreme(graph, node);
}

struct node *as_signed_operand(struct graph *graph, const struct node *comparison, int side)
{
    struct node *value = comparison->inputs[side];
    if (!(comparison->condition & IF_UNSIGNED))
        return value;
    int64_t top_bit = value->type == JAVA_INT ? INT32_MIN : INT64_MIN;
    if (is_constant(value))
        return constant_of(graph, value->type, value->integer ^ top_bit);
    struct node *flipped =
        stand_in(graph, comparison, OP_XOR, value, constant_of(graph, value->type, top_bit));
    flipped->type = value->type;
    return flipped;
}

struct node *as_unconditional_sum(struct graph *graph, struct node *sum, struct node *next)
{
    if (next->operation != OP_SELECT || is_floating_type(next->type))
        return next;
    int unchanged = next->inputs[2] == sum ? 2 : 3, changed = unchanged ^ 1;
    const struct node *addition = next->inputs[changed];
    if (next->inputs[unchanged] != sum || addition->operation != OP_ADD ||
        (addition->inputs[0] != sum && addition->inputs[1] != sum))
        return next;
    struct node *term = node_copy(graph, next);
    term->block = next->block;
    term->inputs[changed] = addition->inputs[addition->inputs[0] == sum];
    term->inputs[unchanged] = constant_of(graph, next->type, 0);
    return stand_in(graph, next, OP_ADD, sum, term);
}
