/* Comparing and searching strings and arrays, 32 bytes at a time. */
#include "jit/builder/library/array_function.h"

#define AVX2 TARGET("avx2")

/* The log of a character's size. */
enum coder {
    LATIN1,
    UTF16
};

AVX2 SPECIALIZED uint32_t equal_mask(__m256i left, __m256i right, enum coder coder)
{
    return _mm256_movemask_epi8(coder ? _mm256_cmpeq_epi16(left, right)
                                      : _mm256_cmpeq_epi8(left, right));
}

SPECIALIZED int32_t character_at(const uint8_t *text, size_t index, enum coder coder)
{
    return coder ? ((const uint16_t *)text)[index] : text[index];
}

/* Each side lies in an array, or is at least 32 bytes long. */
AVX2 SPECIALIZED size_t common_prefix(const uint8_t *left, const uint8_t *right, size_t size)
{
    size_t at = 0;
    for (; size - at > 32; at += 32) {
        uint32_t different = ~equal_mask(load_32(left + at), load_32(right + at), LATIN1);
        if (different)
            return at + __builtin_ctz(different);
    }
    size_t rest = size - at;
    uint32_t different = last_bits(
        ~equal_mask(load_last(left + size, rest), load_last(right + size, rest), LATIN1), rest);
    return different ? at + __builtin_ctz(different) : size;
}

/* Most comparisons end in the first word, which is quicker to get at than a vector. Arrays fill
 * whole words. The result may exceed `size`. */
AVX2 SPECIALIZED size_t common_array_prefix(const struct object *left, const struct object *right,
                                            size_t size)
{
    uint64_t different = size ? *ARRAY_DATA(uint64_t, left) ^ *ARRAY_DATA(uint64_t, right) : 0;
    if (different)
        return __builtin_ctzll(different) / 8;
    return size <= sizeof different ? size
                                    : common_prefix(bytes_at(left, 0), bytes_at(right, 0), size);
}

/* In characters, for one side in each coding. */
AVX2 static size_t common_mixed_prefix(const uint8_t *latin1, const uint8_t *utf16, size_t length)
{
    size_t at = 0;
    while (length - at > 16 && equal_mask(_mm256_cvtepu8_epi16(load_16(latin1 + at)),
                                          load_32(utf16 + 2 * at), UTF16) == UINT32_MAX)
        at += 16;
    size_t count = length - at < 16 ? length - at : 16, end = at + count;
    __m256i widened = _mm256_cvtepu8_epi16(load_16(latin1 + end - 16));
    uint32_t different =
        last_bits(~equal_mask(widened, load_last(utf16 + 2 * end, 2 * count), UTF16), 2 * count);
    return different ? at + __builtin_ctz(different) / 2 : length;
}

/* The right side's coding is at least as wide. */
AVX2 SPECIALIZED int32_t compare(const struct object *left, enum coder left_coder,
                                 const struct object *right, enum coder right_coder)
{
    if (!left || !right)
        return OUT_OF_BOUNDS;
    int32_t left_length = array_length(left) >> left_coder,
            right_length = array_length(right) >> right_coder;
    size_t length = left_length < right_length ? left_length : right_length;
    const uint8_t *one = bytes_at(left, 0), *other = bytes_at(right, 0);
    size_t at = left_coder == right_coder
                    ? common_array_prefix(left, right, length << left_coder) >> left_coder
                    : common_mixed_prefix(one, other, length);
    return at < length ? character_at(one, at, left_coder) - character_at(other, at, right_coder)
                       : left_length - right_length;
}

AVX2 static int32_t compare_latin1(const struct object *left, const struct object *right)
{
    return compare(left, LATIN1, right, LATIN1);
}

AVX2 static int32_t compare_utf16(const struct object *left, const struct object *right)
{
    return compare(left, UTF16, right, UTF16);
}

AVX2 static int32_t compare_mixed(const struct object *left, const struct object *right)
{
    return compare(left, LATIN1, right, UTF16);
}

/* The first element that differs, or the complement of how many are left for Java to compare. A
 * null base goes with an address outside the heap. */
AVX2 static int32_t mismatch(const uint8_t *left, uintptr_t left_offset, const uint8_t *right,
                             uintptr_t right_offset, int32_t count, int32_t shift)
{
    size_t size = (size_t)count << shift;
    if (size < 32 && (!left || !right))
        return ~count;
    size_t at = common_prefix((const uint8_t *)((uintptr_t)left + left_offset),
                              (const uint8_t *)((uintptr_t)right + right_offset), size);
    return at < size ? (int32_t)(at >> shift) : ~0;
}

AVX2 SPECIALIZED __m256i repeat_character(int32_t character, enum coder coder)
{
    return coder ? _mm256_set1_epi16((short)character) : _mm256_set1_epi8((char)character);
}

AVX2 SPECIALIZED int32_t find_character(const struct object *text, enum coder coder, int32_t wanted,
                                        int32_t from, int32_t end)
{
    if (!holds(text, from, (int64_t)end - from, 1 << coder) || wanted >> (8 << coder))
        return OUT_OF_BOUNDS;
    const uint8_t *bytes = bytes_at(text, 0);
    __m256i pattern = repeat_character(wanted, coder);
    size_t at = (size_t)from << coder, size = (size_t)end << coder;
    uint32_t found = 0;
    while (size - at > 32 && !(found = equal_mask(load_32(bytes + at), pattern, coder)))
        at += 32;
    if (!found)
        found =
            last_bits(equal_mask(load_last(bytes + size, size - at), pattern, coder), size - at);
    return found ? (int32_t)((at + __builtin_ctz(found)) >> coder) : -1;
}

AVX2 static int32_t find_latin1_char(const struct object *text, int32_t wanted, int32_t from,
                                     int32_t end)
{
    return find_character(text, LATIN1, wanted, from, end);
}

AVX2 static int32_t find_utf16_char(const struct object *text, int32_t wanted, int32_t from,
                                    int32_t end)
{
    return find_character(text, UTF16, wanted, from, end);
}

AVX2 SPECIALIZED int32_t find_last_character(const struct object *text, enum coder coder,
                                             int32_t wanted, int32_t last)
{
    if (!text || wanted >> (8 << coder))
        return OUT_OF_BOUNDS;
    int32_t length = array_length(text) >> coder;
    __m256i pattern = repeat_character(wanted, coder);
    for (int32_t end = (last < 0        ? 0
                        : last < length ? last + 1
                                        : length)
                       << coder;
         end > 0; end -= 32) {
        int32_t count = end < 32 ? end : 32;
        uint32_t found =
            last_bits(equal_mask(load_last(bytes_at(text, end), count), pattern, coder), count);
        if (found)
            return (end - count + 31 - __builtin_clz(found)) >> coder;
    }
    return -1;
}

AVX2 static int32_t find_last_latin1_char(const struct object *text, int32_t wanted, int32_t last)
{
    return find_last_character(text, LATIN1, wanted, last);
}

AVX2 static int32_t find_last_utf16_char(const struct object *text, int32_t wanted, int32_t last)
{
    return find_last_character(text, UTF16, wanted, last);
}

AVX2 SPECIALIZED bool has_prefix(const uint8_t *text, enum coder coder, const uint8_t *prefix,
                                 enum coder prefix_coder, size_t length)
{
    return coder == prefix_coder ? common_prefix(text, prefix, length << coder) == length << coder
                                 : common_mixed_prefix(prefix, text, length) == length;
}

/* Looks closer only where both the first and the last character match. */
AVX2 SPECIALIZED int32_t find_text(const struct object *text, enum coder coder, int32_t end,
                                   const struct object *wanted, enum coder wanted_coder,
                                   int32_t length, int32_t from)
{
    if (!holds(text, from, (int64_t)end - from, 1 << coder) ||
        !holds(wanted, 0, length, 1 << wanted_coder) || !length)
        return OUT_OF_BOUNDS;
    const uint8_t *bytes = bytes_at(text, 0), *prefix = bytes_at(wanted, 0);
    __m256i first = repeat_character(character_at(prefix, 0, wanted_coder), coder),
            last = repeat_character(character_at(prefix, length - 1, wanted_coder), coder);
    ptrdiff_t span = (ptrdiff_t)(length - 1) << coder, limit = ((ptrdiff_t)end << coder) - span;
    for (ptrdiff_t at = (ptrdiff_t)from << coder; at < limit; at += 32) {
        uint32_t found;
        if (LIKELY(limit - at >= 32))
            found = equal_mask(load_32(bytes + at), first, coder) &
                    equal_mask(load_32(bytes + at + span), last, coder);
        else
            found =
                last_bits(equal_mask(load_last(bytes + limit, limit - at), first, coder) &
                              equal_mask(load_last(bytes + limit + span, limit - at), last, coder),
                          limit - at);
        for (found &= coder ? 0x55555555 : UINT32_MAX; UNLIKELY(found); found &= found - 1) {
            ptrdiff_t start = at + __builtin_ctz(found);
            if (has_prefix(bytes + start, coder, prefix, wanted_coder, length))
                return (int32_t)(start >> coder);
        }
    }
    return -1;
}

#define DEFINE_FIND_TEXT(name, coder, wanted_coder)                                               \
    AVX2 static int32_t name(const struct object *text, int32_t end, const struct object *wanted, \
                             int32_t length, int32_t from)                                        \
    {                                                                                             \
        return find_text(text, coder, end, wanted, wanted_coder, length, from);                   \
    }

DEFINE_FIND_TEXT(find_latin1, LATIN1, LATIN1)
DEFINE_FIND_TEXT(find_utf16, UTF16, UTF16)
DEFINE_FIND_TEXT(find_mixed, UTF16, LATIN1)

#define LATIN1_CLASS "java/lang/StringLatin1"
#define UTF16_CLASS "java/lang/StringUTF16"
#define READING(name) CHECKING(name, READS), .is_available = may_use_avx2

const struct intrinsic search_intrinsics[] = {
    {LATIN1_CLASS, "compareTo", "([B[B)", READING(compare_latin1)},
    {LATIN1_CLASS, "compareToUTF16", "([B[B)", READING(compare_mixed)},
    {LATIN1_CLASS, "indexOfChar", "([BIII)", READING(find_latin1_char)},
    {LATIN1_CLASS, "lastIndexOf", "([BII)", READING(find_last_latin1_char)},
    {LATIN1_CLASS, "indexOf", "([BI[BII)", READING(find_latin1)},
    {UTF16_CLASS, "compareTo", "([B[B)", READING(compare_utf16)},
    {UTF16_CLASS, "indexOfChar", "([BIII)", READING(find_utf16_char)},
    {UTF16_CLASS, "lastIndexOf", "([BII)", READING(find_last_utf16_char)},
    {UTF16_CLASS, "indexOfUnsafe", "([BI[BII)", READING(find_utf16)},
    {UTF16_CLASS, "indexOfLatin1Unsafe", "([BI[BII)", READING(find_mixed)},
    {"jdk/internal/util/ArraysSupport", "vectorizedMismatch", READING(mismatch)},
    {0},
};
