/* Converting between bytes and chars. */
#include "jit/builder/library/array_function.h"
#include "vm/well_known.h"
#include <string.h>

/* How many array elements a char takes: 1 in a char[], 2 in a byte[]. */
static int char_unit(const struct object *array)
{
    return array && object_class(array)->element_type == JAVA_BYTE ? 2 : 1;
}

TARGET("avx2") static int32_t has_negatives(const struct object *bytes, int32_t from, int32_t count)
{
    if (!holds(bytes, from, count, 1))
        return OUT_OF_BOUNDS;
    const uint8_t *at = bytes_at(bytes, from), *end = at + count;
    for (; end - at > 32; at += 32) {
        if (_mm256_movemask_epi8(load_32(at)))
            return true;
    }
    return last_bits(_mm256_movemask_epi8(load_last(end, end - at)), end - at) != 0;
}

TARGET("avx2")
static int32_t inflate(const struct object *source, int32_t from, struct object *target, int32_t to,
                       int32_t count)
{
    if (!holds(source, from, count, 1) || !holds(target, to, count, char_unit(target)) ||
        source == target)
        return OUT_OF_BOUNDS;
    const uint8_t *bytes = ARRAY_DATA(uint8_t, source) + from;
    uint16_t *chars = ARRAY_DATA(uint16_t, target) + to;
    if (count < 4) {
        for (int32_t at = 0; at < count; at++)
            chars[at] = bytes[at];
    } else if (count < 8) { /* The last step overlaps the one before. */
        _mm_storeu_si64(chars, _mm_cvtepu8_epi16(_mm_loadu_si32(bytes)));
        _mm_storeu_si64(chars + count - 4, _mm_cvtepu8_epi16(_mm_loadu_si32(bytes + count - 4)));
    } else {
        for (int32_t at = 0; at < count - 8; at += 8)
            _mm_storeu_si128((void *)(chars + at), _mm_cvtepu8_epi16(_mm_loadu_si64(bytes + at)));
        _mm_storeu_si128((void *)(chars + count - 8),
                         _mm_cvtepu8_epi16(_mm_loadu_si64(bytes + count - 8)));
    }
    return 0;
}

/* Copies chars to bytes until one is above `limit`, which is 0x7f or 0xff; returns how many. */
TARGET("avx2")
static int32_t narrow_chars(const struct object *source, int32_t from, struct object *target,
                            int32_t to, int32_t count, uint16_t limit)
{
    if (!holds(source, from, count, char_unit(source)) || !holds(target, to, count, 1) ||
        source == target)
        return OUT_OF_BOUNDS;
    const uint16_t *chars = ARRAY_DATA(uint16_t, source) + from;
    uint8_t *bytes = ARRAY_DATA(uint8_t, target) + to;
    __m128i excess = _mm_set1_epi16((short)~limit);
    int32_t at = 0;
    for (; count - at >= 32; at += 32) {
        __m256i low = load_32(chars + at), high = load_32(chars + at + 16);
        if (!_mm256_testz_si256(low | high, _mm256_broadcastsi128_si256(excess)))
            break;
        _mm256_storeu_si256(
            (void *)(bytes + at),
            _mm256_permute4x64_epi64(_mm256_packus_epi16(low, high), _MM_SHUFFLE(3, 1, 2, 0)));
    }
    if (count >= 4 && count < 8) {
        __m128i ends = _mm_unpacklo_epi64(_mm_loadu_si64(chars), _mm_loadu_si64(chars + count - 4));
        if (_mm_testz_si128(ends, excess)) {
            ends = _mm_packus_epi16(ends, ends);
            _mm_storeu_si32(bytes, ends);
            _mm_storeu_si32(bytes + count - 4, _mm_srli_epi64(ends, 32));
            return count;
        }
    }
    for (; count >= 8 && at < count; at += 8) {
        at = at < count - 8 ? at : count - 8; /* The last step overlaps the one before. */
        __m128i eight = load_16(chars + at);
        if (!_mm_testz_si128(eight, excess))
            break;
        _mm_storeu_si64(bytes + at, _mm_packus_epi16(eight, eight));
    }
    for (; at < count && chars[at] <= limit; at++)
        bytes[at] = (uint8_t)chars[at];
    return at;
}

TARGET("avx2")
static int32_t encode_latin1(const struct object *source, int32_t from, struct object *target,
                             int32_t to, int32_t count)
{
    return narrow_chars(source, from, target, to, count, UINT8_MAX);
}

TARGET("avx2")
static int32_t encode_ascii(const struct object *source, int32_t from, struct object *target,
                            int32_t to, int32_t count)
{
    return narrow_chars(source, from, target, to, count, INT8_MAX);
}

TARGET("avx2")
static int32_t compress(const struct object *source, int32_t from, struct object *target,
                        int32_t to, int32_t count)
{
    int32_t done = encode_latin1(source, from, target, to, count);
    return done == count || done == OUT_OF_BOUNDS ? done : 0;
}

static int32_t copy_chars(const struct object *source, int32_t from, int32_t end,
                          struct object *target, int32_t to)
{
    int64_t count = (int64_t)end - from;
    if (!holds(source, from, count, char_unit(source)) ||
        !holds(target, to, count, char_unit(target)))
        return OUT_OF_BOUNDS;
    memcpy(ARRAY_DATA(uint16_t, target) + to, ARRAY_DATA(uint16_t, source) + from, 2 * count);
    return 0;
}

/* StringUTF16.toBytes. */
INTRINSIC(copy_chars_to_new_bytes)
{
    if (!may_guess(parser, TRAP_INTRINSIC))
        return false;
    struct node *chars = call->arguments[0], *from = call->arguments[1],
                *count = call->arguments[2];
    guard(parser,
          (struct comparison){count, IF_BELOW, int_constant(parser->graph, MAX_ARRAY_LENGTH / 2)},
          TRAP_INTRINSIC);
    call->result = emit_allocation(parser, OP_NEW_ARRAY, primitive_array_classes[JAVA_BYTE],
                                   emit_with_constant(parser->emitter, OP_SHIFT_LEFT, count, 1));
    guard_in_bounds(parser, CALL_RUNTIME(parser, self->function, NULL, JAVA_INT, chars, from,
                                         EMIT(parser->emitter, OP_ADD, JAVA_INT, from, count),
                                         call->result, int_constant(parser->graph, 0)));
    return true;
}

#define CONVERTING(name) CHECKING(name, READS | WRITES), .is_available = may_use_avx2

const struct intrinsic coding_intrinsics[] = {
    {"java/lang/StringLatin1", "inflate", "([BI[", CONVERTING(inflate)},
    {"java/lang/StringUTF16", "compress", "([CI[BII)", CONVERTING(compress)},
    {"java/lang/StringUTF16", "compress", "([BI[BII)", CONVERTING(compress)},
    {"java/lang/StringUTF16", "getChars", "([BII[CI)", CHECKING(copy_chars, READS | WRITES)},
    {"java/lang/StringUTF16", "toBytes", "([CII)", .build = copy_chars_to_new_bytes,
     ARRAY_FUNCTION(copy_chars, READS | WRITES)},
    {"java/lang/StringCoding", "hasNegatives", CHECKING(has_negatives, READS),
     .is_available = may_use_avx2},
    {"java/lang/StringCoding", "implEncodeISOArray", CONVERTING(encode_latin1)},
    {"java/lang/StringCoding", "implEncodeAsciiArray", CONVERTING(encode_ascii)},
    {"sun/nio/cs/ISO_8859_1$Encoder", "implEncodeISOArray", CONVERTING(encode_latin1)},
    {0},
};
