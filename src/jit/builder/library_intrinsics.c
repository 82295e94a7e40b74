/* Intrinsics for the inner loops of BigInteger and of digests, where C has wider products or
 * an instruction that Java lacks. The JDK's callers have checked all arguments. */
#include "jit/builder/intrinsics.h"
#include <cpuid.h>
#include <immintrin.h>
#include <string.h>

enum {
    MAX_LIMBS = 256
}; /* BigInteger multiplies longer numbers by parts. */

typedef unsigned __int128 double_limb;

/* A magnitude is 32-bit words, the most significant first; limbs are the other way round. */
static size_t load_limbs(uint64_t *limbs, const struct object *magnitude, int32_t length)
{
    const uint32_t *words = ARRAY_DATA(uint32_t, magnitude);
    size_t count = 0;
    for (; length > 0; length -= 2)
        limbs[count++] = words[length - 1] | (length > 1 ? (uint64_t)words[length - 2] << 32 : 0);
    return count;
}

static void store_limbs(struct object *magnitude, int32_t length, const uint64_t *limbs)
{
    for (int32_t i = 0; i < length; i++)
        ARRAY_DATA(uint32_t, magnitude)[length - 1 - i] = (uint32_t)(limbs[i / 2] >> 32 * (i % 2));
}

/* Adds `limbs * factor` to `sum`, and returns the carry. */
static uint64_t add_product(uint64_t *sum, const uint64_t *limbs, size_t count, uint64_t factor)
{
    uint64_t carry = 0;
    for (size_t i = 0; i < count; i++) {
        double_limb wide = (double_limb)limbs[i] * factor + sum[i] + carry;
        sum[i] = (uint64_t)wide;
        carry = (uint64_t)(wide >> 64);
    }
    return carry;
}

static void multiply_limbs(uint64_t *product, const struct object *left, int32_t left_length,
                           const struct object *right, int32_t right_length)
{
    uint64_t one[MAX_LIMBS], other[MAX_LIMBS];
    size_t count = load_limbs(one, left, left_length),
           other_count = load_limbs(other, right, right_length);
    memset(product, 0, count * sizeof(uint64_t));
    for (size_t i = 0; i < other_count; i++)
        product[count + i] = add_product(product + i, one, count, other[i]);
}

/* `left * right / 2^(32 * length)` modulo `modulus`. The length is even, and at most 512. */
static void multiply_montgomery(const struct object *left, const struct object *right,
                                const struct object *modulus, int32_t length, uint64_t inverse,
                                struct object *result)
{
    uint64_t product[2 * MAX_LIMBS], limbs[MAX_LIMBS], overflow = 0;
    size_t count = load_limbs(limbs, modulus, length);
    uint64_t *high = product + count;
    multiply_limbs(product, left, length, right, length);
    for (size_t i = 0; i < count; i++) {
        double_limb wide =
            (double_limb)add_product(product + i, limbs, count, product[i] * inverse) + high[i] +
            overflow;
        high[i] = (uint64_t)wide;
        overflow = (uint64_t)(wide >> 64);
    }
    for (;;) { /* Subtracts the modulus for as long as that leaves no debt. */
        uint64_t borrow = 0;
        for (size_t i = 0; i < count; i++) {
            double_limb wide = (double_limb)high[i] - limbs[i] - borrow;
            product[i] = (uint64_t)wide;
            borrow = (uint64_t)(wide >> 64) & 1;
        }
        if (borrow > overflow)
            break;
        overflow -= borrow;
        memcpy(high, product, count * sizeof(uint64_t));
    }
    store_limbs(result, length, high);
}

static void square_montgomery(const struct object *value, const struct object *modulus,
                              int32_t length, uint64_t inverse, struct object *result)
{
    multiply_montgomery(value, value, modulus, length, inverse, result);
}

static uint32_t update_crc32c(uint32_t crc, const struct object *array, int32_t from, int32_t end)
{
    const uint8_t *bytes = ARRAY_DATA(uint8_t, array);
    for (uint64_t word; end - from >= (int32_t)sizeof(word); from += sizeof(word)) {
        memcpy(&word, bytes + from, sizeof(word));
        crc = (uint32_t)_mm_crc32_u64(crc, word);
    }
    while (from < end)
        crc = _mm_crc32_u8(crc, bytes[from++]);
    return crc;
}

/* One block. The instructions want the state as the words ABEF and CDGH. */
__attribute__((target("sha"))) static void compress_sha256(struct object *state,
                                                           const struct object *constants,
                                                           const struct object *bytes, int32_t from)
{
    const __m128i big_endian = _mm_set_epi64x(0x0c0d0e0f08090a0b, 0x0405060700010203);
    int32_t *words = ARRAY_DATA(int32_t, state);
    __m128i first_abef = _mm_set_epi32(words[0], words[1], words[4], words[5]), abef = first_abef;
    __m128i first_cdgh = _mm_set_epi32(words[2], words[3], words[6], words[7]), cdgh = first_cdgh;
    __m128i schedule[16];
#pragma GCC unroll 16
    for (int i = 0; i < 16; i++) {
        if (i < 4) {
            schedule[i] = _mm_shuffle_epi8(
                _mm_loadu_si128((const __m128i *)(ARRAY_DATA(char, bytes) + from) + i), big_endian);
        } else {
            __m128i partial = _mm_sha256msg1_epu32(schedule[i - 4], schedule[i - 3]);
            partial = _mm_add_epi32(partial, _mm_alignr_epi8(schedule[i - 1], schedule[i - 2], 4));
            schedule[i] = _mm_sha256msg2_epu32(partial, schedule[i - 1]);
        }
        __m128i inputs =
            _mm_add_epi32(schedule[i], _mm_loadu_si128(ARRAY_DATA(__m128i, constants) + i));
        cdgh = _mm_sha256rnds2_epu32(cdgh, abef, inputs);
        abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_srli_si128(inputs, 8));
    }
    abef = _mm_shuffle_epi32(_mm_add_epi32(abef, first_abef), _MM_SHUFFLE(0, 1, 2, 3));
    cdgh = _mm_shuffle_epi32(_mm_add_epi32(cdgh, first_cdgh), _MM_SHUFFLE(0, 1, 2, 3));
    _mm_storeu_si128((__m128i *)words, _mm_unpacklo_epi64(abef, cdgh));
    _mm_storeu_si128((__m128i *)words + 1, _mm_unpackhi_epi64(abef, cdgh));
}

static bool has_sha_instructions(void)
{
    unsigned features, unused;
    return __get_cpuid_count(7, 0, &unused, &features, &unused, &unused) && features & bit_SHA;
}

INTRINSIC(sha256)
{
    struct class *class = call->method->holder;
    struct field *state = class_declared_field(class, SYMBOL("state"), SYMBOL("[I"));
    struct field *constants = class_declared_field(class, SYMBOL("ROUND_CONSTS"), SYMBOL("[I"));
    if (!state || !constants || !has_sha_instructions())
        return false;
    CALL_RUNTIME(parser, self->function, NULL, JAVA_VOID,
                 load_field(parser, call->arguments[0], state, 0),
                 load_field(parser, root_constant(parser->graph, class->mirror), constants, 0),
                 call->arguments[1], call->arguments[2]);
    return true;
}

/* A method that returns an array returns its last argument. */
INTRINSIC(call_library)
{
    bool returns_array = call->method->signature->result == JAVA_REFERENCE;
    struct node *node =
        node_from(parser->graph, OP_CALL_RUNTIME, returns_array ? JAVA_VOID : JAVA_INT,
                  call->arguments, call->argument_count);
    emit_runtime_call(parser, self->function, NULL, node);
    call->result = returns_array ? call->arguments[call->argument_count - 1] : node;
    return true;
}

const struct intrinsic library_intrinsics[] = {
    {"java/math/BigInteger", "implMontgomeryMultiply", .build = call_library,
     ARRAY_FUNCTION(multiply_montgomery, READS | WRITES)},
    {"java/math/BigInteger", "implMontgomerySquare", .build = call_library,
     ARRAY_FUNCTION(square_montgomery, READS | WRITES)},
    {"sun/security/provider/SHA2", "implCompress0", .build = sha256,
     ARRAY_FUNCTION(compress_sha256, READS | WRITES)},
    {"java/util/zip/CRC32C", "updateBytes", .build = call_library,
     ARRAY_FUNCTION(update_crc32c, READS)},
    {0},
};
