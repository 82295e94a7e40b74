/* Integer division by a constant, as shifts or a multiplication by its reciprocal (Granlund and
 * Montgomery, "Division by Invariant Integers using Multiplication", 1994). */
#include "jit/emitter/emitter.h"

static struct node *scaled_by_reciprocal(struct emitter *emitter, struct node *value,
                                         uint64_t divisor)
{
    int bits = java_types[value->type].size * 8, logarithm = 64 - __builtin_clzll(divisor);
    int64_t reciprocal = (int64_t)(((unsigned __int128)1 << (bits - 1 + logarithm)) / divisor + 1);
    if (value->type == JAVA_INT) {
        struct node *product = emit_with_constant(
            emitter, OP_MULTIPLY, EMIT(emitter, OP_CONVERT, JAVA_LONG, value), reciprocal);
        return EMIT(emitter, OP_CONVERT, JAVA_INT,
                    emit_with_constant(emitter, OP_SHIFT_RIGHT, product, 31 + logarithm));
    }
    /* Half of it, rounded up, may be precise enough. */
    int64_t half = (int64_t)((uint64_t)reciprocal / 2 + (reciprocal & 1));
    if ((uint64_t)half * divisor <= 1ULL << (logarithm - 1))
        return emit_with_constant(emitter, OP_SHIFT_RIGHT,
                                  emit_with_constant(emitter, OP_MULTIPLY_HIGH, value, half),
                                  logarithm - 2);
    /* The reciprocal has 64 bits, so as a signed factor it is 2^64 too small. */
    struct node *high = emit_with_constant(emitter, OP_MULTIPLY_HIGH, value, reciprocal);
    return emit_with_constant(emitter, OP_SHIFT_RIGHT,
                              EMIT(emitter, OP_ADD, JAVA_LONG, high, value), logarithm - 1);
}

static struct node *quotient_of(struct emitter *emitter, struct node *value, uint64_t divisor)
{
    int bits = java_types[value->type].size * 8;
    struct node *sign = emit_with_constant(emitter, OP_SHIFT_RIGHT, value, bits - 1);
    if (divisor & (divisor - 1))
        return EMIT(emitter, OP_SUBTRACT, value->type,
                    scaled_by_reciprocal(emitter, value, divisor), sign);
    int shift = __builtin_ctzll(divisor);
    struct node *bias = emit_with_constant(emitter, OP_SHIFT_RIGHT_UNSIGNED,
                                           shift == 1 ? value : sign, bits - shift);
    return emit_with_constant(emitter, OP_SHIFT_RIGHT,
                              EMIT(emitter, OP_ADD, value->type, value, bias), shift);
}

struct node *fold_division(struct emitter *emitter, struct node *node)
{
    struct node *value = node->inputs[0];
    int64_t divisor = node->inputs[1]->integer, size = divisor < 0 ? -divisor : divisor;
    bool wants_remainder = node->operation == OP_REMAINDER;
    if (!divisor || divisor == facts_unknown(node->type).low)
        return NULL;
    if (wants_remainder && !(size & (size - 1)) && (size == 1 || facts_at(emitter, value).low >= 0))
        return emit_with_constant(emitter, OP_AND, value, size - 1);
    if (size > 1 && !emitter->expands_division)
        return NULL;
    struct node *quotient = size == 1 ? value : quotient_of(emitter, value, size);
    if (wants_remainder)
        return EMIT(emitter, OP_SUBTRACT, node->type, value,
                    emit_with_constant(emitter, OP_MULTIPLY, quotient, size));
    return divisor < 0 ? EMIT(emitter, OP_NEGATE, node->type, quotient) : quotient;
}

/* Modulo 2^64, by Newton's method, which doubles the 3 bits that are right at first. */
static uint64_t inverse_of(uint64_t odd)
{
    uint64_t inverse = odd;
    while (inverse * odd != 1)
        inverse *= 2 - inverse * odd;
    return inverse;
}

/* `x % d == 0` needs no quotient. Multiplying by the inverse of d's odd part takes the multiples of
 * that part, and nothing else, to a range around 0; a rotation then tests for the factors of two.
 */
void fold_divisibility(struct emitter *emitter, struct comparison *comparison)
{
    const struct node *left = comparison->left, *right = comparison->right;
    if (left->operation != OP_REMAINDER || !is_constant(left->inputs[1]) ||
        left->inputs[1]->integer <= 0 || !is_constant(right) || right->integer ||
        (comparison->condition != IF_EQUAL && comparison->condition != IF_NOT_EQUAL))
        return;
    int64_t divisor = left->inputs[1]->integer;
    int twos = __builtin_ctzll(divisor);
    if (divisor >> twos == 1) {
        comparison->left = emit_with_constant(emitter, OP_AND, left->inputs[0], divisor - 1);
        return;
    }
    int64_t most = facts_unknown(left->type).high / divisor;
    struct node *value = emit_with_constant(emitter, OP_MULTIPLY, left->inputs[0],
                                            (int64_t)inverse_of(divisor >> twos));
    value = emit_with_constant(emitter, OP_ADD, value, most << twos);
    struct comparison divides = {emit_with_constant(emitter, OP_ROTATE_LEFT, value, -twos),
                                 IF_NOT_ABOVE, constant_of(emitter->graph, left->type, 2 * most)};
    *comparison = comparison->condition == IF_EQUAL ? divides : comparison_negate(divides);
}
