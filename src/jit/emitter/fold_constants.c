/* Arithmetic on constants, as Java does it. What is left out here is left to run time. */
#include "jit/emitter/emitter.h"

static double real_of(const struct node *node)
{
    union value value = {.j = node->integer};
    return node->type == JAVA_FLOAT ? value.f : value.d;
}

/* A double has more than twice a float's digits, so rounding twice gives the float's result. */
static struct node *real_constant(struct graph *graph, enum java_type type, double real)
{
    union value value =
        type == JAVA_FLOAT ? (union value){.f = (float)real} : (union value){.d = real};
    return constant_of(graph, type, value.j);
}

static struct node *fold_reals(struct graph *graph, const struct node *node)
{
    double left = real_of(node->inputs[0]), right = real_of(node->inputs[node->input_count - 1]);
    switch (node->operation) {
    case OP_ADD:
        return real_constant(graph, node->type, left + right);
    case OP_SUBTRACT:
        return real_constant(graph, node->type, left - right);
    case OP_MULTIPLY:
        return real_constant(graph, node->type, left * right);
    case OP_DIVIDE:
        return real_constant(graph, node->type, left / right);
    case OP_NEGATE:
        return real_constant(graph, node->type, -left);
    case OP_COMPARE:
        return int_constant(graph, left < right    ? -1
                                   : left > right  ? 1
                                   : left == right ? 0
                                                   : (int32_t)node->integer);
    case OP_CONVERT:
        if (is_floating_type(node->type))
            return real_constant(graph, node->type, left);
        return left > INT32_MIN && left < INT32_MAX ? constant_of(graph, node->type, (int64_t)left)
                                                    : NULL;
    default:
        return NULL;
    }
}

static struct node *fold_integers(struct graph *graph, const struct node *node)
{
    int64_t left = node->inputs[0]->integer, right = node->inputs[node->input_count - 1]->integer,
            result;
    int bits = java_types[node->inputs[0]->type].size * 8, count = (int)right & (bits - 1);
    uint64_t unsigned_left = bits == 32 ? (uint32_t)left : (uint64_t)left;
    switch (node->operation) {
        /* clang-format off */
    case OP_ADD:                  result = left + right; break;
    case OP_SUBTRACT:             result = left - right; break;
    case OP_MULTIPLY:             result = left * right; break;
    case OP_MULTIPLY_HIGH:        result = (int64_t)((__int128)left * right >> 64); break;
    case OP_DIVIDE:               result = right == -1 ? -left : right ? left / right : 0; break;
    case OP_REMAINDER:            result = right == -1 || !right ? 0 : left % right; break;
    case OP_NEGATE:               result = -left; break;
    case OP_AND:                  result = left & right; break;
    case OP_OR:                   result = left | right; break;
    case OP_XOR:                  result = left ^ right; break;
    case OP_SHIFT_LEFT:           result = (int64_t)(unsigned_left << count); break;
    case OP_SHIFT_RIGHT:          result = left >> count; break;
    case OP_SHIFT_RIGHT_UNSIGNED: result = (int64_t)(unsigned_left >> count); break;
    case OP_LEADING_ZEROS:        result = left ? __builtin_clzll(unsigned_left) - (64 - bits) : bits; break;
    case OP_TRAILING_ZEROS:       result = left ? __builtin_ctzll(unsigned_left) : bits; break;
    case OP_BIT_COUNT:            result = __builtin_popcountll(unsigned_left); break;
    case OP_COMPARE:              result = (left > right) - (left < right); break;
    case OP_ZERO_EXTEND:          result = (int64_t)unsigned_left; break;
        /* clang-format on */
    case OP_NARROW:
        result = node->memory_type == JAVA_BYTE   ? (int8_t)left
                 : node->memory_type == JAVA_CHAR ? (uint16_t)left
                                                  : (int16_t)left;
        break;
    case OP_CONVERT:
        if (is_floating_type(node->type))
            return real_constant(graph, node->type,
                                 node->type == JAVA_FLOAT ? (float)left : (double)left);
        result = left;
        break;
    default:
        return NULL;
    }
    return constant_of(graph, node->type, result);
}

struct node *fold_constants(struct graph *graph, const struct node *node)
{
    if (node->operation == OP_REINTERPRET)
        return constant_of(graph, node->type, node->inputs[0]->integer);
    return is_floating_type(node->inputs[0]->type) ? fold_reals(graph, node)
                                                   : fold_integers(graph, node);
}
