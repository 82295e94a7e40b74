/* The ranges of integer operations. One that may overflow has the whole range of its type, so a
 * sum with a narrower range is known not to have wrapped. */
#include "jit/emitter/emitter.h"

typedef __int128 wide;

static wide least(wide left, wide right)
{
    return left < right ? left : right;
}

static wide greatest(wide left, wide right)
{
    return left > right ? left : right;
}

static struct facts fitted(enum java_type type, wide low, wide high)
{
    struct facts all = facts_unknown(type);
    return low < all.low || high > all.high ? all : facts_range((int64_t)low, (int64_t)high);
}

static struct facts product(enum java_type type, struct facts left, wide low, wide high)
{
    wide a = left.low * low, b = left.low * high, c = left.high * low, d = left.high * high;
    return fitted(type, least(least(a, b), least(c, d)), greatest(greatest(a, b), greatest(c, d)));
}

static struct facts range_of_shift(const struct node *node, struct facts value, struct facts counts)
{
    int bits = java_types[node->type].size * 8, count = (int)counts.low & (bits - 1);
    bool is_fixed = counts.low == counts.high;
    if (node->operation == OP_SHIFT_LEFT)
        return is_fixed ? product(node->type, value, (wide)1 << count, (wide)1 << count)
                        : facts_unknown(node->type);
    if (node->operation == OP_SHIFT_RIGHT_UNSIGNED && value.low < 0)
        return is_fixed ? fitted(node->type, 0, (((wide)1 << bits) - 1) >> count)
                        : facts_unknown(node->type);
    return is_fixed ? facts_range(value.low >> count, value.high >> count)
                    : facts_either(node->type, value, facts_range(0, 0));
}

static struct facts range_of_binary(const struct node *node, struct facts left, struct facts right)
{
    enum java_type type = node->type;
    switch (node->operation) {
    case OP_ADD:
        return fitted(type, (wide)left.low + right.low, (wide)left.high + right.high);
    case OP_SUBTRACT:
        return fitted(type, (wide)left.low - right.high, (wide)left.high - right.low);
    case OP_MULTIPLY:
        return product(type, left, right.low, right.high);
    case OP_DIVIDE:
        if (right.low <= 0)
            break;
        return facts_range(left.low / (left.low < 0 ? right.low : right.high),
                           left.high / (left.high < 0 ? right.high : right.low));
    case OP_REMAINDER: {
        wide most = greatest(greatest(right.high, -(wide)right.low) - 1, 0);
        return fitted(type, greatest(least(left.low, 0), -most),
                      least(greatest(left.high, 0), most));
    }
    case OP_AND:
        if (left.low < 0 && right.low < 0)
            break;
        return fitted(type, 0,
                      left.low < 0    ? right.high
                      : right.low < 0 ? left.high
                                      : least(left.high, right.high));
    case OP_OR:
    case OP_XOR:
        if (left.low < 0 || right.low < 0)
            break;
        return facts_range(0, (int64_t)(UINT64_MAX >> __builtin_clzll(left.high | right.high | 1)));
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
    case OP_SHIFT_RIGHT_UNSIGNED:
        return range_of_shift(node, left, right);
    default:
        break;
    }
    return facts_unknown(type);
}

static struct facts range_of_select(const struct emitter *emitter, const struct node *node)
{
    struct facts if_true = facts_at(emitter, node->inputs[2]),
                 if_false = facts_at(emitter, node->inputs[3]);
    struct facts range = facts_either(node->type, if_true, if_false);
    enum condition order = node->condition & ~IF_EQUAL;
    if (node->inputs[0] == node->inputs[3] && node->inputs[1] == node->inputs[2])
        order = condition_mirror(order);
    else if (node->inputs[0] != node->inputs[2] || node->inputs[1] != node->inputs[3])
        return range;
    if (order == IF_LESS)
        range.high = (int64_t)least(if_true.high, if_false.high);
    else if (order == IF_GREATER)
        range.low = (int64_t)greatest(if_true.low, if_false.low);
    return range;
}

struct facts range_of(const struct emitter *emitter, const struct node *node)
{
    if (node->operation == OP_SELECT)
        return range_of_select(emitter, node);
    if (node->operation == OP_COMPARE)
        return facts_range(-1, 1);
    if (!is_integer_type(node->inputs[0]->type))
        return facts_unknown(node->type);
    struct facts value = facts_at(emitter, node->inputs[0]);
    if (node->input_count == 2)
        return range_of_binary(node, value, facts_at(emitter, node->inputs[1]));
    switch (node->operation) {
    case OP_NEGATE:
        return fitted(node->type, -(wide)value.high, -(wide)value.low);
    case OP_CONVERT:
        return fitted(node->type, value.low, value.high);
    case OP_NARROW:
        return fitted(node->memory_type, value.low, value.high);
    case OP_ZERO_EXTEND:
        return value.low >= 0 ? value : facts_range(0, UINT32_MAX);
    case OP_LEADING_ZEROS:
    case OP_TRAILING_ZEROS:
    case OP_BIT_COUNT:
        return facts_range(0, (int64_t)java_types[node->inputs[0]->type].size * 8);
    default:
        return facts_unknown(node->type);
    }
}
