/* Intrinsics that call a C function on arrays of primitives: this folder has them by subject.
 *
 * The function takes the method's arguments, but in place of a receiver some of its fields. It
 * cannot collect or throw. It either trusts the checks that the JDK's callers have made, or answers
 * OUT_OF_BOUNDS, having changed nothing, where Java would throw or another case is rare. */
#pragma once

#include "jit/builder/intrinsics.h"
#include "jit/x86_64/processor.h"
#include <immintrin.h>

enum {
    OUT_OF_BOUNDS = INT32_MIN
};

/* These four are parts of a table's row. */
#define ARRAY_FUNCTION(name, access)                                           \
    .function = &(const struct runtime_function)                               \
    {                                                                          \
#name, name, access, .use = USE_INSPECTS, .writes_only_elements = true \
    }
#define TRUSTING(name, access) .build = call_trusting, ARRAY_FUNCTION(name, access)
#define CHECKING(name, access) .build = call_checking, ARRAY_FUNCTION(name, access)
/* The name and the descriptor of each field that stands for the receiver. */
#define FIELDS(...)                 \
    .fields = (const char *const[]) \
    {                               \
        __VA_ARGS__, NULL           \
    }

/* Lets a function use more instructions, for which its row has `is_available`. */
#define TARGET(features) __attribute__((target(features)))
/* For a function whose callers give constants that choose among its cases. */
#define SPECIALIZED static ALWAYS_INLINE

/* If the method returns an array, that is its last argument. */
bool call_trusting(struct parser *parser, struct invocation *call, const struct intrinsic *self);
bool call_checking(struct parser *parser, struct invocation *call, const struct intrinsic *self);
/* Leaves the call to the interpreter if `answer` is OUT_OF_BOUNDS. */
void guard_in_bounds(struct parser *parser, struct node *answer);
/* Declared or inherited. */
struct field *library_field(struct class *class, const char *name, const char *descriptor);

/* AES and carry-less multiplication on 64 bytes. Processors have both or neither. */
static inline bool may_use_wide_cryptography(void)
{
    return may_use_avx512() && __builtin_cpu_supports("vpclmulqdq");
}

/* Whether the array has `count` items from `from` on, each of `item_length` elements. */
static inline bool holds(const struct object *array, int64_t from, int64_t count,
                         int64_t item_length)
{
    return array && from >= 0 && count >= 0 && (from + count) * item_length <= array_length(array);
}

static inline uint8_t *bytes_at(const struct object *array, ptrdiff_t offset)
{
    return ARRAY_DATA(uint8_t, array) + offset;
}

static inline __m128i load_16(const void *address)
{
    return _mm_loadu_si128(address);
}

TARGET("avx2") static inline __m256i load_32(const void *address)
{
    return _mm256_loadu_si256(address);
}

/* A vector whose last `count` bytes, 0 to 32, are those before `end` in an array. The others may be
 * from the array's header, which is 16 bytes long. */
TARGET("avx2") static inline __m256i load_last(const uint8_t *end, size_t count)
{
    return _mm256_loadu2_m128i((const void *)(end - 16),
                               (const void *)(end - (count > 16 ? 32 : 16)));
}

/* Of a mask with a bit for each byte of such a vector, the bits that count. */
static inline uint32_t last_bits(uint32_t mask, size_t count)
{
    return (uint32_t)((uint64_t)mask >> (32 - count));
}

static inline __m128i reverse_16(__m128i bytes)
{
    return _mm_shuffle_epi8(bytes, _mm_set_epi64x(0x0001020304050607, 0x08090a0b0c0d0e0f));
}

static inline __m128i load_big_endian_words(const void *address)
{
    return _mm_shuffle_epi8(load_16(address),
                            _mm_set_epi64x(0x0c0d0e0f08090a0b, 0x0405060700010203));
}
