/* Algebraic identities. Each gives fewer or cheaper operations, or moves a constant outwards, so
 * folding ends. A constant operand of a commutative operation is on the right. */
#include "jit/emitter/emitter.h"

static bool has_constant(const struct node *node, enum operation operation)
{
    return node->operation == operation && is_constant(node->inputs[1]);
}

static struct node *fold_with_constant(struct emitter *emitter, struct node *node)
{
    struct node *left = node->inputs[0], *right = node->inputs[1];
    int64_t constant = right->integer;
    int bits = java_types[node->type].size * 8;
    bool associates =
        operations[node->operation].effects & COMMUTES && node->operation != OP_MULTIPLY_HIGH;
    /* A loop's increment stays apart, or both the old and the new value would stay alive. */
    bool is_increment = node->operation == OP_ADD && left->operation == OP_ADD &&
                        left->inputs[0]->operation == OP_PHI;
    if (associates && has_constant(left, node->operation) && !is_increment)
        return EMIT(emitter, node->operation, node->type, left->inputs[0],
                    EMIT(emitter, node->operation, node->type, left->inputs[1], right));
    switch (node->operation) {
    case OP_SUBTRACT:
        return emit_with_constant(emitter, OP_ADD, left, -constant);
    case OP_ADD:
    case OP_XOR:
        return constant ? NULL : left;
    case OP_OR:
        return constant == 0 ? left : constant == -1 ? right : NULL;
    case OP_AND: {
        struct facts range = facts_at(emitter, left);
        bool covers = !(constant & (constant + 1)) && range.low >= 0 && range.high <= constant;
        if (constant == 0xffffffff && left->operation == OP_CONVERT &&
            left->inputs[0]->type == JAVA_INT && !covers)
            return EMIT(emitter, OP_ZERO_EXTEND, JAVA_LONG, left->inputs[0]);
        return constant == -1 || covers ? left : NULL;
    }
    case OP_MULTIPLY:
        if (constant > 0 && !(constant & (constant - 1)))
            return emit_with_constant(emitter, OP_SHIFT_LEFT, left, __builtin_ctzll(constant));
        return constant == -1 ? EMIT(emitter, OP_NEGATE, node->type, left) : NULL;
    case OP_DIVIDE:
    case OP_REMAINDER:
        return fold_division(emitter, node);
    case OP_SHIFT_LEFT ... OP_ROTATE_LEFT:
        node->inputs[1] = int_constant(emitter->graph, (int32_t)constant & (bits - 1));
        return node->inputs[1]->integer ? NULL : left;
    default:
        return NULL;
    }
}

/* `x << n | x >>> bits - n` */
static struct node *fold_rotation(struct emitter *emitter, struct node *up, struct node *down)
{
    if (!has_constant(up, OP_SHIFT_LEFT) || !has_constant(down, OP_SHIFT_RIGHT_UNSIGNED) ||
        up->inputs[0] != down->inputs[0] ||
        up->inputs[1]->integer + down->inputs[1]->integer != (int64_t)java_types[up->type].size * 8)
        return NULL;
    return EMIT(emitter, OP_ROTATE_LEFT, up->type, up->inputs[0], up->inputs[1]);
}

/* Dividing once is enough for both `a / b` and `a % b`. */
static struct node *fold_remainder(struct emitter *emitter, struct node *node)
{
    struct node *left = node->inputs[0], *right = node->inputs[1];
    struct node *quotient =
        emitter->expands_division
            ? find_equal(emitter, NODE(emitter->graph, OP_DIVIDE, node->type, left, right))
            : NULL;
    return quotient ? EMIT(emitter, OP_SUBTRACT, node->type, left,
                           EMIT(emitter, OP_MULTIPLY, node->type, quotient, right))
                    : NULL;
}

static struct node *fold_binary(struct emitter *emitter, struct node *node)
{
    struct node *left = node->inputs[0], *right = node->inputs[1];
    if (is_constant(right))
        return fold_with_constant(emitter, node);
    switch (node->operation) {
    case OP_SUBTRACT:
        if (left->operation == OP_ADD && (left->inputs[0] == right || left->inputs[1] == right))
            return left->inputs[left->inputs[0] == right];
        if (is_constant(left) && !left->integer)
            return EMIT(emitter, OP_NEGATE, node->type, right);
        return left == right ? constant_of(emitter->graph, node->type, 0) : NULL;
    case OP_XOR:
        return left == right ? constant_of(emitter->graph, node->type, 0) : NULL;
    case OP_AND:
        return left == right ? left : NULL;
    case OP_REMAINDER:
        return fold_remainder(emitter, node);
    case OP_OR:
        return left == right ? left : fold_rotation(emitter, left, right) ?: fold_rotation(emitter, right, left);
    default:
        return NULL;
    }
}

static struct node *fold_unary(struct emitter *emitter, struct node *node)
{
    struct node *value = node->inputs[0];
    switch (node->operation) {
    case OP_NEGATE:
    case OP_REVERSE_BYTES:
    case OP_REINTERPRET:
        return value->operation == node->operation ? value->inputs[0] : NULL;
    case OP_CONVERT: {
        bool was_widened = value->operation == OP_CONVERT || value->operation == OP_ZERO_EXTEND;
        if (node->type == JAVA_INT && value->type == JAVA_LONG && was_widened &&
            value->inputs[0]->type == JAVA_INT)
            return value->inputs[0];
        if (node->type == JAVA_FLOAT && value->operation == OP_SQUARE_ROOT &&
            value->inputs[0]->operation == OP_CONVERT &&
            value->inputs[0]->inputs[0]->type == JAVA_FLOAT)
            return EMIT(emitter, OP_SQUARE_ROOT, JAVA_FLOAT, value->inputs[0]->inputs[0]);
        return NULL;
    }
    case OP_NARROW: {
        struct facts range = facts_at(emitter, value), room = facts_unknown(node->memory_type);
        return range.low >= room.low && range.high <= room.high ? value : NULL;
    }
    default:
        return NULL;
    }
}

/* Dividing by a power of two is multiplying by its reciprocal, which is exact. */
static struct node *fold_real_division(struct emitter *emitter, struct node *node)
{
    struct node *divisor = node->inputs[1];
    int fraction_bits = node->type == JAVA_FLOAT ? 23 : 52,
        bias = node->type == JAVA_FLOAT ? 127 : 1023;
    int64_t exponent = divisor->integer >> fraction_bits;
    if (divisor->integer != exponent << fraction_bits || exponent < 1 || exponent >= 2L * bias)
        return NULL;
    return EMIT(emitter, OP_MULTIPLY, node->type, node->inputs[0],
                constant_of(emitter->graph, node->type, (2L * bias - exponent) << fraction_bits));
}

static struct node *fold_select(struct emitter *emitter, struct node *node)
{
    struct comparison comparison = comparison_of(node);
    enum answer answer = comparison_decide(emitter, &comparison);
    struct node *if_true = node->inputs[2], *if_false = node->inputs[3];
    if (answer != MAYBE || if_true == if_false)
        return answer == NO ? if_false : if_true;
    node_set_comparison(node, comparison);
    struct node *zero = int_constant(emitter->graph, 0), *one = int_constant(emitter->graph, 1);
    struct facts range = facts_at(emitter, comparison.left);
    bool is_identity = comparison.condition == IF_NOT_EQUAL
                           ? if_true == one && if_false == zero
                           : comparison.condition == IF_EQUAL && if_true == zero && if_false == one;
    return is_identity && comparison.right == zero && range.low >= 0 && range.high <= 1
               ? comparison.left
               : NULL;
}

static struct node *fold_shape(struct emitter *emitter, struct node *node)
{
    if (node->operation == OP_SELECT)
        return fold_select(emitter, node);
    if (node->operation == OP_MULTIPLY_ADD)
        return NULL;
    if (is_constant(node->inputs[0]) && is_constant(node->inputs[node->input_count - 1]))
        return fold_constants(emitter->graph, node);
    if (node->input_count == 1)
        return fold_unary(emitter, node);
    if (is_floating_type(node->type))
        return has_constant(node, OP_DIVIDE) ? fold_real_division(emitter, node) : NULL;
    return node->operation == OP_COMPARE ? NULL : fold_binary(emitter, node);
}

struct node *fold_arithmetic(struct emitter *emitter, struct node *node)
{
    struct node *folded = fold_shape(emitter, node);
    if (folded || !is_integer_type(node->type))
        return folded;
    node->facts = facts_both(node->type, range_of(emitter, node), node->facts);
    return node->facts.low == node->facts.high
               ? constant_of(emitter->graph, node->type, node->facts.low)
               : NULL;
}
