/* BigInteger's shifts, and its products on 64-bit limbs in place of Java's 32-bit words. They are
 * added up column by column, which keeps the sum in registers. */
#include "jit/builder/library/array_function.h"
#include "vm/well_known.h"
#include <string.h>

enum {
    MAX_WORDS = 512, /* The most that BigInteger gives to a Montgomery product. */
    MAX_LIMBS = MAX_WORDS / 2
};

typedef unsigned __int128 double_limb;

/* A magnitude is 32-bit words, the most significant first; limbs are the other way round. */
static ptrdiff_t load_limbs(uint64_t *limbs, const struct object *magnitude, int32_t length)
{
    const uint32_t *words = ARRAY_DATA(uint32_t, magnitude);
    ptrdiff_t count = 0;
    for (; length > 1; length -= 2)
        limbs[count++] = words[length - 1] | (uint64_t)words[length - 2] << 32;
    if (length)
        limbs[count++] = words[0];
    return count;
}

static void store_limbs(struct object *magnitude, int32_t length, const uint64_t *limbs)
{
    const uint32_t *words = (const uint32_t *)limbs;
    for (int32_t i = 0; i < length; i++)
        ARRAY_DATA(uint32_t, magnitude)[length - 1 - i] = words[i];
}

struct column {
    uint64_t low, middle, high;
};

/* C has no way to say "add with carry" that compilers turn into just that. */
static inline void add_to_column(struct column *sum, double_limb value, uint64_t high)
{
    __asm__("add %3, %0; adc %4, %1; adc %5, %2"
            : "+&r"(sum->low), "+&r"(sum->middle), "+r"(sum->high)
            : "r"((uint64_t)value), "r"((uint64_t)(value >> 64)), "re"(high)
            : "cc");
}

/* Adds left[i] * right[column - i] for each i in [from, end). */
static inline void add_products(struct column *sum, const uint64_t *left, const uint64_t *right,
                                ptrdiff_t column, ptrdiff_t from, ptrdiff_t end)
{
    for (ptrdiff_t i = from; i < end; i++)
        add_to_column(sum, (double_limb)left[i] * right[column - i], 0);
}

/* Returns the column's limb, and leaves its carry. */
static inline uint64_t finish_column(struct column *sum)
{
    uint64_t limb = sum->low;
    *sum = (struct column){sum->middle, sum->high, 0};
    return limb;
}

static void square_limbs(uint64_t *product, const uint64_t *limbs, ptrdiff_t count)
{
    struct column sum = {0};
    for (ptrdiff_t column = 0; column < 2 * count; column++) {
        struct column half = {0};
        add_products(&half, limbs, limbs, column, column < count ? 0 : column - count + 1,
                     (column + 1) / 2);
        for (int twice = 0; twice < 2; twice++)
            add_to_column(&sum, (double_limb)half.middle << 64 | half.low, half.high);
        if (column % 2 == 0)
            add_to_column(&sum, (double_limb)limbs[column / 2] * limbs[column / 2], 0);
        product[column] = finish_column(&sum);
    }
}

static void multiply_limbs(uint64_t *product, const struct object *left, int32_t left_length,
                           const struct object *right, int32_t right_length)
{
    uint64_t one[MAX_LIMBS], other[MAX_LIMBS];
    ptrdiff_t count = load_limbs(one, left, left_length);
    if (left == right && left_length == right_length)
        return square_limbs(product, one, count);
    ptrdiff_t other_count = load_limbs(other, right, right_length);
    struct column sum = {0};
    for (ptrdiff_t column = 0; column < count + other_count; column++) {
        add_products(&sum, one, other, column, column < other_count ? 0 : column - other_count + 1,
                     column < count ? column + 1 : count);
        product[column] = finish_column(&sum);
    }
}

static void multiply(const struct object *left, int32_t left_length, const struct object *right,
                     int32_t right_length, struct object *result)
{
    uint64_t product[2 * MAX_LIMBS];
    multiply_limbs(product, left, left_length, right, right_length);
    store_limbs(result, left_length + right_length, product);
}

/* Subtracts the modulus for as long as that leaves no debt. `overflow` is one more limb. */
static void reduce(uint64_t *limbs, uint64_t overflow, const uint64_t *modulus, ptrdiff_t count)
{
    for (uint64_t difference[MAX_LIMBS];; memcpy(limbs, difference, count * sizeof(uint64_t))) {
        uint8_t borrow = 0;
        for (ptrdiff_t i = 0; i < count; i++)
            borrow =
                _subborrow_u64(borrow, limbs[i], modulus[i], (unsigned long long *)&difference[i]);
        if (borrow > overflow)
            return;
        overflow -= borrow;
    }
}

/* `left * right / 2^(32 * length)` modulo `modulus`: adds the multiple of the modulus that clears
 * the product's low half. The length is even. */
static void multiply_montgomery(const struct object *left, const struct object *right,
                                const struct object *modulus, int32_t length, uint64_t inverse,
                                struct object *result)
{
    uint64_t product[2 * MAX_LIMBS], limbs[MAX_LIMBS], factor[MAX_LIMBS];
    ptrdiff_t count = load_limbs(limbs, modulus, length);
    multiply_limbs(product, left, length, right, length);
    struct column sum = {0};
    /* NOLINTBEGIN(clang-analyzer-core.CallAndMessage): the product has 2 * count limbs. */
    for (ptrdiff_t column = 0; column < count; column++) {
        add_to_column(&sum, product[column], 0);
        add_products(&sum, factor, limbs, column, 0, column);
        factor[column] = sum.low * inverse;
        add_to_column(&sum, (double_limb)factor[column] * limbs[0], 0);
        finish_column(&sum);
    }
    for (ptrdiff_t column = count; column < 2 * count; column++) {
        add_to_column(&sum, product[column], 0);
        add_products(&sum, factor, limbs, column, column - count + 1, count);
        product[column] = finish_column(&sum);
    }
    /* NOLINTEND(clang-analyzer-core.CallAndMessage) */
    reduce(product + count, sum.low, limbs, count);
    store_limbs(result, length, product + count);
}

static void square_montgomery(const struct object *value, const struct object *modulus,
                              int32_t length, uint64_t inverse, struct object *result)
{
    multiply_montgomery(value, value, modulus, length, inverse, result);
}

/* Each result word is made of two neighbours, moved left by `bits`. The result may take the place
 * of the first if the order is forward, and otherwise of the second. */
TARGET("avx2")
SPECIALIZED int32_t shift_words(struct object *target, int32_t to, const struct object *source,
                                int32_t bits, int32_t count, bool is_forward)
{
    if (!holds(source, 1, count, 1) || !holds(target, to, count, 1) || bits < 1 || bits > 31)
        return OUT_OF_BOUNDS;
    const uint32_t *words = ARRAY_DATA(uint32_t, source);
    uint32_t *result = ARRAY_DATA(uint32_t, target) + to;
    int32_t done = 0;
    for (; count - done >= 8; done += 8) {
        int32_t at = is_forward ? done : count - done - 8;
        __v8su eight =
            (__v8su)load_32(words + at) << bits | (__v8su)load_32(words + at + 1) >> (32 - bits);
        memcpy(result + at, &eight, sizeof eight);
    }
    for (; done < count; done++) {
        int32_t at = is_forward ? done : count - done - 1;
        result[at] = words[at] << bits | words[at + 1] >> (32 - bits);
    }
    return 0;
}

TARGET("avx2")
static int32_t shift_left(struct object *target, const struct object *source, int32_t to,
                          int32_t bits, int32_t count)
{
    return shift_words(target, to, source, bits, count, true);
}

/* `to` is 0 or 1. */
TARGET("avx2")
static int32_t shift_right(struct object *target, const struct object *source, int32_t to,
                           int32_t bits, int32_t count)
{
    return shift_words(target, to, source, 32 - bits, count, false);
}

static struct comparison fits_in_limbs(struct parser *parser, struct node *length)
{
    return (struct comparison){length, IF_BELOW, int_constant(parser->graph, MAX_WORDS)};
}

/* The method is given an array for its result only by modPow, with a modulus too long for C. */
INTRINSIC(multiply_to_length)
{
    struct node **given = call->arguments;
    if (!is_constant(given[4]) || given[4]->object)
        return false;
    struct arm others = begin_special_case(
        parser, fits_in_limbs(parser, EMIT(parser->emitter, OP_OR, JAVA_INT, given[1], given[3])));
    call->result = emit_allocation(parser, OP_NEW_ARRAY, primitive_array_classes[JAVA_INT],
                                   EMIT(parser->emitter, OP_ADD, JAVA_INT, given[1], given[3]));
    CALL_RUNTIME(parser, self->function, NULL, JAVA_VOID, given[0], given[1], given[2], given[3],
                 call->result);
    end_special_case(parser, call, others);
    return true;
}

INTRINSIC(square_to_length)
{
    struct node **given = call->arguments;
    struct arm others = begin_special_case(parser, fits_in_limbs(parser, given[1]));
    call->result = given[2];
    CALL_RUNTIME(parser, self->function, NULL, JAVA_VOID, given[0], given[1], given[0], given[1],
                 call->result);
    end_special_case(parser, call, others);
    return true;
}

#define BIG_INTEGER "java/math/BigInteger"

const struct intrinsic big_integer_intrinsics[] = {
    {BIG_INTEGER, "multiplyToLen", "([II[II[I)", .build = multiply_to_length,
     ARRAY_FUNCTION(multiply, READS | WRITES)},
    {BIG_INTEGER, "implSquareToLen", .build = square_to_length,
     ARRAY_FUNCTION(multiply, READS | WRITES)},
    {BIG_INTEGER, "implMontgomeryMultiply", TRUSTING(multiply_montgomery, READS | WRITES)},
    {BIG_INTEGER, "implMontgomerySquare", TRUSTING(square_montgomery, READS | WRITES)},
    {BIG_INTEGER, "shiftLeftImplWorker", CHECKING(shift_left, READS | WRITES),
     .is_available = may_use_avx2},
    {BIG_INTEGER, "shiftRightImplWorker", CHECKING(shift_right, READS | WRITES),
     .is_available = may_use_avx2},
    {0},
};
