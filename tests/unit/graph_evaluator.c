/* Runs a random graph in plain C. A value is its bits, sign-extended if there are 32 of them. */
#include "random_graph.h"

#include <math.h>
#include <string.h>

static double real_of(enum java_type type, int64_t bits)
{
    union value value = {.j = bits};
    return type == JAVA_FLOAT ? value.f : value.d;
}

/* Rounding twice, by way of a double, is exact for the operations on floats that there are. */
static int64_t bits_of(enum java_type type, double real)
{
    return type == JAVA_FLOAT ? (union value){.f = (float)real}.i : (union value){.d = real}.j;
}

static int64_t narrowed(enum java_type type, int64_t bits)
{
    int unused = 64 - 8 * java_types[type].size;
    uint64_t raised = (uint64_t)bits << unused;
    return type == JAVA_BOOLEAN || type == JAVA_CHAR ? (int64_t)(raised >> unused)
                                                     : (int64_t)raised >> unused;
}

static int64_t saturated(enum java_type type, double real)
{
    int64_t largest = type == JAVA_INT ? INT32_MAX : INT64_MAX;
    if (isnan(real))
        return 0;
    return real >= (double)largest ? largest : real <= (double)~largest ? ~largest : (int64_t)real;
}

int64_t mix_arguments(int32_t a, double b, int64_t c, float d, int64_t e, int32_t f, int64_t g,
                      int64_t h, int32_t i, int64_t j)
{
    int64_t parts[] = {a, saturated(JAVA_LONG, b), c, saturated(JAVA_LONG, d), e, f, g, h, i, j};
    int64_t sum = 0;
    for (size_t index = 0; index < COUNT_OF(parts); index++)
        sum = 33 * sum + parts[index];
    return sum;
}

static enum condition outcome_of(enum java_type type, bool is_unsigned, int64_t left, int64_t right)
{
    if (is_floating_type(type)) {
        double x = real_of(type, left), y = real_of(type, right);
        return x < y ? IF_LESS : x > y ? IF_GREATER : x == y ? IF_EQUAL : IF_UNORDERED;
    }
    bool is_less = is_unsigned ? (uint64_t)left < (uint64_t)right : left < right;
    return is_less ? IF_LESS : left == right ? IF_EQUAL : IF_GREATER;
}

static bool holds(const struct node *node, const int64_t *in)
{
    return node->condition &
           outcome_of(node->inputs[0]->type, node->condition & IF_UNSIGNED, in[0], in[1]);
}

static double evaluate_floating(enum operation operation, double x, double y)
{
    switch (operation) {
    case OP_ADD:
        return x + y;
    case OP_SUBTRACT:
        return x - y;
    case OP_MULTIPLY:
        return x * y;
    case OP_DIVIDE:
        return x / y;
    case OP_NEGATE:
        return -x;
    case OP_ABSOLUTE:
        return fabs(x);
    case OP_SQUARE_ROOT:
        return sqrt(x);
    case OP_FLOOR:
        return floor(x);
    case OP_CEILING:
        return ceil(x);
    case OP_ROUND_EVEN:
        return rint(x);
    default:
        if (isnan(x) || isnan(y))
            return NAN;
        return (x < y || (x == y && signbit(x))) == (operation == OP_MINIMUM) ? x : y;
    }
}

static int64_t evaluate_bits(enum operation operation, int width, int64_t x, int64_t y)
{
    uint64_t bits = width == 32 ? (uint32_t)x : (uint64_t)x;
    int count = (int)y & (width - 1);
    switch (operation) {
    case OP_SHIFT_LEFT:
        return (int64_t)(bits << count);
    case OP_SHIFT_RIGHT:
        return x >> count;
    case OP_SHIFT_RIGHT_UNSIGNED:
        return (int64_t)(bits >> count);
    case OP_ROTATE_LEFT:
        return (int64_t)(bits << count | bits >> (-count & (width - 1)));
    case OP_LEADING_ZEROS:
        return bits ? __builtin_clzll(bits) - (64 - width) : width;
    case OP_TRAILING_ZEROS:
        return bits ? __builtin_ctzll(bits) : width;
    case OP_BIT_COUNT:
        return __builtin_popcountll(bits);
    case OP_REVERSE_BYTES:
        return (int64_t)(__builtin_bswap64(bits) >> (64 - width));
    default:
        return (int64_t)bits;
    }
}

static int64_t evaluate_integer(const struct node *node, int64_t x, int64_t y)
{
    switch (node->operation) {
    case OP_ADD:
        return x + y;
    case OP_SUBTRACT:
        return x - y;
    case OP_MULTIPLY:
        return x * y;
    case OP_MULTIPLY_HIGH:
        return (int64_t)((__int128)x * y >> 64);
    case OP_DIVIDE:
        return y == -1 || !y ? -x : x / y;
    case OP_REMAINDER:
        return y == -1 || !y ? 0 : x % y;
    case OP_NEGATE:
        return -x;
    case OP_ABSOLUTE:
        return x < 0 ? -x : x;
    case OP_MINIMUM:
        return x < y ? x : y;
    case OP_MAXIMUM:
        return x > y ? x : y;
    case OP_AND:
        return x & y;
    case OP_OR:
        return x | y;
    case OP_XOR:
        return x ^ y;
    case OP_NARROW:
        return narrowed(node->memory_type, x);
    default:
        return evaluate_bits(node->operation, 8 * java_types[node->inputs[0]->type].size, x, y);
    }
}

static int64_t convert(enum java_type to, enum java_type from, int64_t bits)
{
    if (is_floating_type(from))
        return is_floating_type(to) ? bits_of(to, real_of(from, bits))
                                    : saturated(to, real_of(from, bits));
    return to == JAVA_FLOAT    ? bits_of(to, (float)bits)
           : to == JAVA_DOUBLE ? bits_of(to, (double)bits)
                               : bits;
}

static int64_t evaluate_access(const struct node *node, const int64_t *in)
{
    enum operation operation = node->operation;
    size_t size = java_types[node->memory_type].size;
    bool is_element = operation == OP_LOAD_ELEMENT || operation == OP_STORE_ELEMENT;
    char *address =
        (char *)in[0] + (is_element ? ARRAY_DATA_OFFSET + in[1] * (int64_t)size : in[1]);
    ASSERT(address, "node %u has no array", node->id);
    int64_t old = 0, value = in[node->input_count - 1];
    memcpy(&old, address, size);
    old = narrowed(node->memory_type, old);
    if (operation == OP_FETCH_AND_ADD)
        value += old;
    if (node_effects(node) & WRITES && (operation != OP_COMPARE_AND_EXCHANGE || old == in[2]))
        memcpy(address, &value, size);
    return old;
}

static int64_t evaluate_node(const struct node *node, const int64_t *in)
{
    enum java_type operands = node->inputs[0]->type;
    enum condition outcome = outcome_of(operands, false, in[0], in[1]);
    switch (node->operation) {
    case OP_CALL_RUNTIME:
        return mix_arguments((int32_t)in[0], real_of(JAVA_DOUBLE, in[1]), in[2],
                             (float)real_of(JAVA_FLOAT, in[3]), in[4], (int32_t)in[5], in[6], in[7],
                             (int32_t)in[8], in[9]);
    case OP_SELECT:
        return holds(node, in) ? in[2] : in[3];
    case OP_COMPARE:
        return outcome == IF_UNORDERED ? node->integer
                                       : (outcome == IF_GREATER) - (outcome == IF_LESS);
    case OP_CONVERT:
        return convert(node->type, operands, in[0]);
    case OP_REINTERPRET:
        return in[0];
    default:
        if (node_effects(node) & (READS | WRITES))
            return evaluate_access(node, in);
        if (!is_floating_type(node->type))
            return evaluate_integer(node, in[0], in[1]);
        return bits_of(node->type, evaluate_floating(node->operation, real_of(operands, in[0]),
                                                     real_of(operands, in[1])));
    }
}

static int64_t value_of(const int64_t *values, const struct node *node)
{
    return is_constant(node) ? node->integer : values[node->id];
}

static uint32_t chosen_successor(const struct node *node, const int64_t *in)
{
    if (node->operation == OP_BRANCH)
        return !holds(node, in);
    for (uint32_t i = 0; node->operation == OP_SWITCH && i < node->cases->count; i++) {
        if (node->cases->entries[i].key == in[0])
            return node->cases->entries[i].successor;
    }
    return 0;
}

static void run_node(const struct node *node, const int64_t *in, int64_t *values)
{
    if (node->operation == OP_GUARD || node->operation == OP_POLL ||
        node_effects(node) & ENDS_BLOCK)
        return;
    int64_t bits = evaluate_node(node, in);
    values[node->id] = node->type == JAVA_INT ? (int32_t)bits : bits;
}

int64_t evaluate_graph(struct graph *graph, const int64_t *arguments)
{
    int64_t *values = ARENA_ARRAY(graph->arena, int64_t, graph->node_count);
    int64_t *arriving = ARENA_ARRAY(graph->arena, int64_t, graph->node_count);
    int64_t in[RANDOM_PARAMETER_COUNT] = {0};
    for (struct block *block = graph->entry;;) {
        FOR_EACH_NODE(node, block) {
            if (node->operation == OP_PHI || node->operation == OP_PARAMETER) {
                values[node->id] = block->index ? arriving[node->id] : arguments[node->integer];
                continue;
            }
            for (uint32_t i = 0; i < node->input_count; i++)
                in[i] = value_of(values, node->inputs[i]);
            run_node(node, in, values);
        }
        if (block->last->operation == OP_RETURN)
            return in[0];
        struct block *next = block->successors.items[chosen_successor(block->last, in)];
        uint32_t index = block_predecessor_index(next, block);
        for (const struct node *phi = next->first; phi->operation == OP_PHI; phi = phi->next)
            arriving[phi->id] = value_of(values, phi->inputs[index]);
        block = next;
    }
}
