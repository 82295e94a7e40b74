/* Intrinsics for the loops over strings and arrays that the JDK expects its VM to do with vectors.
 * Each is a call of C, which answers OUT_OF_BOUNDS, having done nothing, if Java would throw. */
#include "jit/builder/intrinsics.h"
#include "vm/well_known.h"
#include <smmintrin.h>
#include <string.h>

enum {
    OUT_OF_BOUNDS = INT32_MIN,
    VECTOR_SIZE = sizeof(__m128i)
};

static bool holds(const struct object *array, int64_t from, int64_t count, int64_t length_unit)
{
    return array && from >= 0 && count >= 0 && (from + count) * length_unit <= array_length(array);
}

/* How many array elements a char takes: 1 in a char[], 2 in a byte[]. */
static int char_unit(const struct object *array)
{
    return array && object_class(array)->element_type == JAVA_BYTE ? 2 : 1;
}

static __m128i load(const void *address)
{
    return _mm_loadu_si128(address);
}

/* The top bits of the last `count` bytes. An array's header is as long as a vector, so a vector may
 * end at any element. */
static unsigned tail_mask(__m128i bytes, ptrdiff_t count)
{
    return (unsigned)_mm_movemask_epi8(bytes) >> (VECTOR_SIZE - count);
}

static size_t common_prefix(const uint8_t *left, const uint8_t *right, size_t size)
{
    size_t at = 0;
    for (; at + VECTOR_SIZE <= size; at += VECTOR_SIZE) {
        unsigned different =
            _mm_movemask_epi8(_mm_cmpeq_epi8(load(left + at), load(right + at))) ^ 0xffff;
        if (different)
            return at + __builtin_ctz(different);
    }
    while (at < size && left[at] == right[at])
        at++;
    return at;
}

/* The lengths are equal. Objects fill whole words, so reading the last one is safe; its spare bytes
 * may differ. */
static int32_t bytes_equal(const struct object *left, const struct object *right)
{
    size_t size = array_length(left), at = 0;
    if (size > 4 * sizeof(uint64_t))
        return memcmp(ARRAY_DATA(char, left), ARRAY_DATA(char, right), size) == 0;
    for (; size >= sizeof(uint64_t); size -= sizeof(uint64_t), at++) {
        if (ARRAY_DATA(uint64_t, left)[at] != ARRAY_DATA(uint64_t, right)[at])
            return false;
    }
    return !size ||
           !((ARRAY_DATA(uint64_t, left)[at] ^ ARRAY_DATA(uint64_t, right)[at]) << (64 - 8 * size));
}

static int32_t compare_latin1(const struct object *left, const struct object *right)
{
    if (!left || !right)
        return OUT_OF_BOUNDS;
    int32_t surplus = array_length(left) - array_length(right);
    size_t size = array_length(surplus < 0 ? left : right),
           at = common_prefix(ARRAY_DATA(uint8_t, left), ARRAY_DATA(uint8_t, right), size);
    return at < size ? ARRAY_DATA(uint8_t, left)[at] - ARRAY_DATA(uint8_t, right)[at] : surplus;
}

static int32_t find_latin1_char(const struct object *text, int32_t wanted, int32_t from,
                                int32_t end)
{
    if (!holds(text, from, (int64_t)end - from, 1) || wanted >> 8)
        return OUT_OF_BOUNDS;
    const char *bytes = ARRAY_DATA(char, text);
    __m128i pattern = _mm_set1_epi8((char)wanted);
    for (; end - from > VECTOR_SIZE; from += VECTOR_SIZE) {
        unsigned found = _mm_movemask_epi8(_mm_cmpeq_epi8(load(bytes + from), pattern));
        if (found)
            return from + __builtin_ctz(found);
    }
    unsigned found =
        tail_mask(_mm_cmpeq_epi8(load(bytes + end - VECTOR_SIZE), pattern), end - from);
    return found ? from + __builtin_ctz(found) : -1;
}

static int32_t find_latin1(const struct object *text, int32_t end, const struct object *wanted,
                           int32_t size, int32_t from)
{
    if (!holds(text, from, (int64_t)end - from, 1) || !holds(wanted, 0, size, 1) || !size)
        return OUT_OF_BOUNDS;
    const char *found =
        memmem(ARRAY_DATA(char, text) + from, end - from, ARRAY_DATA(char, wanted), size);
    return found ? (int32_t)(found - ARRAY_DATA(char, text)) : -1;
}

static int32_t has_negatives(const struct object *bytes, int32_t from, int32_t count)
{
    if (!holds(bytes, from, count, 1))
        return OUT_OF_BOUNDS;
    const int8_t *at = ARRAY_DATA(int8_t, bytes) + from, *end = at + count;
    for (; end - at >= VECTOR_SIZE; at += VECTOR_SIZE) {
        if (_mm_movemask_epi8(load(at)))
            return true;
    }
    return tail_mask(load(end - VECTOR_SIZE), end - at) != 0;
}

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
        __m128i eight = load(chars + at);
        if (!_mm_testz_si128(eight, excess))
            break;
        _mm_storeu_si64(bytes + at, _mm_packus_epi16(eight, eight));
    }
    for (; at < count && chars[at] <= limit; at++)
        bytes[at] = (uint8_t)chars[at];
    return at;
}

static int32_t encode_latin1(const struct object *source, int32_t from, struct object *target,
                             int32_t to, int32_t count)
{
    return narrow_chars(source, from, target, to, count, UINT8_MAX);
}

static int32_t encode_ascii(const struct object *source, int32_t from, struct object *target,
                            int32_t to, int32_t count)
{
    return narrow_chars(source, from, target, to, count, INT8_MAX);
}

static int32_t compress(const struct object *source, int32_t from, struct object *target,
                        int32_t to, int32_t count)
{
    int32_t done = encode_latin1(source, from, target, to, count);
    return done == count || done == OUT_OF_BOUNDS ? done : 0;
}

/* The first element that differs, or the complement of how many are left to compare: none. */
static int32_t mismatch(const char *left, int64_t left_offset, const char *right,
                        int64_t right_offset, int32_t count, int32_t shift)
{
    size_t size = (size_t)count << shift;
    size_t at = common_prefix((const uint8_t *)left + left_offset,
                              (const uint8_t *)right + right_offset, size);
    return at < size ? (int32_t)(at >> shift) : ~0;
}

INTRINSIC(call_function)
{
    if (!may_guess(parser, TRAP_INTRINSIC))
        return false;
    call->result = emit_runtime_call(
        parser, self->function, NULL,
        node_from(parser->graph, OP_CALL_RUNTIME, JAVA_INT, call->arguments, call->argument_count));
    guard(
        parser,
        (struct comparison){call->result, IF_NOT_EQUAL, int_constant(parser->graph, OUT_OF_BOUNDS)},
        TRAP_INTRINSIC);
    if (call->method->signature->result == JAVA_BOOLEAN)
        facts_learn(parser->emitter, call->result, facts_range(0, 1));
    return true;
}

/* The callers have checked the index. */
INTRINSIC(access_char)
{
    struct emitter *emitter = parser->emitter;
    struct node *index = emit_with_constant(
        emitter, OP_SHIFT_LEFT, EMIT(emitter, OP_CONVERT, JAVA_LONG, call->arguments[1]), 1);
    struct node *inputs[] = {call->arguments[0],
                             emit_with_constant(emitter, OP_ADD, index, ARRAY_DATA_OFFSET),
                             call->arguments[call->argument_count - 1]};
    bool stores = call->argument_count == 3;
    check_non_null(parser, inputs[0]);
    call->result =
        place(emitter, node_from(parser->graph, stores ? OP_STORE_RAW : OP_LOAD_RAW,
                                 stores ? JAVA_VOID : JAVA_INT, inputs, call->argument_count));
    call->result->memory_type = JAVA_CHAR;
    call->result->facts = facts_unknown(JAVA_CHAR);
    return true;
}

/* String's own profile is shared by the whole program, so one UTF-16 string would spoil it for all.
 * This guess is made, and fails, at each call by itself. Null if it is not made. */
static struct node *guess_latin1_bytes(struct parser *parser, struct node *string)
{
    struct class *class = known_classes[KNOWN_string];
    if (!parser->builder->optimizes || !may_guess(parser, TRAP_INTRINSIC))
        return NULL;
    struct node *coder =
        load_field(parser, string, class_declared_field(class, SYMBOL("coder"), SYMBOL("B")), 0);
    if (is_constant(coder) && coder->integer)
        return NULL;
    guard(parser, comparison_negate(is_true(parser->graph, coder)), TRAP_INTRINSIC);
    return load_field(parser, string, class_declared_field(class, SYMBOL("value"), SYMBOL("[B")),
                      0);
}

INTRINSIC(latin1_length)
{
    struct node *bytes = guess_latin1_bytes(parser, call->arguments[0]);
    call->result = bytes ? array_length_of(parser, bytes) : NULL;
    return bytes;
}

INTRINSIC(latin1_char)
{
    struct node *bytes = guess_latin1_bytes(parser, call->arguments[0]),
                *index = call->arguments[1];
    if (!bytes)
        return false;
    guard(parser, (struct comparison){index, IF_BELOW, array_length_of(parser, bytes)},
          TRAP_INTRINSIC);
    call->result = emit_with_constant(
        parser->emitter, OP_AND, load_array_element(parser, JAVA_BYTE, bytes, index), UINT8_MAX);
    return true;
}

/* Zero if the bytes are equal. The spare bytes of the last word are shifted out. */
static struct node *difference_from_constant(struct parser *parser, struct node *bytes,
                                             const struct object *known)
{
    struct emitter *emitter = parser->emitter;
    struct node *difference = long_constant(parser->graph, 0);
    for (int32_t at = 0, left; (left = array_length(known) - at) > 0; at += sizeof(int64_t)) {
        struct node *word = emit_raw_load(emitter, JAVA_LONG, bytes, ARRAY_DATA_OFFSET + at, 0);
        word = emit_with_constant(emitter, OP_XOR, word,
                                  FIELD(int64_t, known, ARRAY_DATA_OFFSET + at));
        word = emit_with_constant(emitter, OP_SHIFT_LEFT, word, left < 8 ? 64 - 8 * left : 0);
        difference = EMIT(emitter, OP_OR, JAVA_LONG, difference, word);
    }
    return difference;
}

static bool is_short_constant(const struct node *bytes)
{
    return is_constant(bytes) && bytes->facts.stable_dimensions &&
           array_length(*bytes->object) <= 2 * VECTOR_SIZE;
}

/* Most strings that differ have different lengths, and many are compared with a literal. */
INTRINSIC(equal_strings)
{
    struct builder *builder = parser->builder;
    int constant = is_short_constant(call->arguments[1]);
    struct node *one = call->arguments[constant], *other = call->arguments[!constant];
    struct join results = {0};
    struct fork fork = fork_on(
        builder,
        (struct comparison){array_length_of(parser, one), IF_EQUAL, array_length_of(parser, other)},
        0.5F);
    enter_arm(builder, fork.no);
    join_value(builder, &results, int_constant(parser->graph, 0));
    enter_arm(builder, fork.yes);
    if (is_short_constant(one))
        call->result =
            emit_truth(parser->emitter,
                       comparison_negate(is_true(
                           parser->graph, difference_from_constant(parser, other, *one->object))));
    else
        call->result = CALL_RUNTIME(parser, self->function, NULL, JAVA_INT, one, other);
    facts_learn(parser->emitter, call->result, facts_range(0, 1));
    join_value(builder, &results, call->result);
    call->result = join_finish_value(builder, &results);
    return true;
}

#define CALLS(name, access) .build = call_function, ARRAY_FUNCTION(name, access)

const struct intrinsic string_intrinsics[] = {
    {"java/lang/String", "length", .build = latin1_length},
    {"java/lang/String", "charAt", .build = latin1_char},
    {"java/lang/StringLatin1", "equals", .build = equal_strings,
     ARRAY_FUNCTION(bytes_equal, READS)},
    {"java/lang/StringLatin1", "compareTo", "([B[B)", CALLS(compare_latin1, READS)},
    {"java/lang/StringLatin1", "indexOfChar", "([BIII)", CALLS(find_latin1_char, READS)},
    {"java/lang/StringLatin1", "indexOf", "([BI[BII)", CALLS(find_latin1, READS)},
    {"java/lang/StringLatin1", "inflate", "([BI[", CALLS(inflate, READS | WRITES)},
    {"java/lang/StringUTF16", "compress", "([CI[BII)", CALLS(compress, READS | WRITES)},
    {"java/lang/StringUTF16", "compress", "([BI[BII)", CALLS(compress, READS | WRITES)},
    {"java/lang/StringUTF16", "getChar", .build = access_char},
    {"java/lang/StringUTF16", "putChar", .build = access_char},
    {"java/lang/StringCoding", "hasNegatives", CALLS(has_negatives, READS)},
    {"java/lang/StringCoding", "implEncodeISOArray", CALLS(encode_latin1, READS | WRITES)},
    {"java/lang/StringCoding", "implEncodeAsciiArray", CALLS(encode_ascii, READS | WRITES)},
    {"sun/nio/cs/ISO_8859_1$Encoder", "implEncodeISOArray", CALLS(encode_latin1, READS | WRITES)},
    {"jdk/internal/util/ArraysSupport", "vectorizedMismatch", CALLS(mismatch, READS)},
    {0},
};
