/* Base64, 48 bytes at a time. Masks cover the last step, and byte permutations serve as tables. */
#include "jit/builder/library/array_function.h"

#define VBMI TARGET("avx512vbmi,avx512bw,bmi2")
#define LETTERS_AND_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

enum {
    GROUPS_PER_STEP = 16 /* A group is three bytes, or four characters. */
};

/* By whether it is the one for URLs. */
static const char alphabets[2][65] = {LETTERS_AND_DIGITS "+/", LETTERS_AND_DIGITS "-_"};

VBMI static inline uint64_t first_bytes(int32_t count)
{
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

#define EACH_GROUP(F)                                                                              \
    F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7), F(8), F(9), F(10), F(11), F(12), F(13), F(14), \
        F(15)
#define SPREAD(group) 3 * (group) + 2, 3 * (group) + 1, 3 * (group), 0
#define GATHER(group) 4 * (group) + 2, 4 * (group) + 1, 4 * (group)
#define COUNT(group) 4 * (group), 4 * (group) + 1, 4 * (group) + 2, 4 * (group) + 3

static const uint8_t counting[64] = {EACH_GROUP(COUNT)};
/* Between groups of three bytes and 32-bit numbers. */
static const uint8_t spreading[64] = {EACH_GROUP(SPREAD)}, gathering[64] = {EACH_GROUP(GATHER)};

VBMI SPECIALIZED void encode_groups(uint8_t *text, const uint8_t *bytes, int32_t count,
                                    const char *alphabet)
{
    const __m512i sextet_starts = _mm512_set1_epi64(0x20262c3200060c12);
    __m512i numbers = _mm512_permutexvar_epi8(
        _mm512_loadu_si512(spreading), _mm512_maskz_loadu_epi8(first_bytes(3 * count), bytes));
    __m512i sextets = _mm512_multishift_epi64_epi8(sextet_starts, numbers);
    _mm512_mask_storeu_epi8(text, first_bytes(4 * count),
                            _mm512_permutexvar_epi8(sextets, _mm512_loadu_si512(alphabet)));
}

VBMI static int32_t encode_base64(const struct object *source, int32_t from, int32_t end,
                                  struct object *target, int32_t to, int32_t is_url)
{
    int64_t size = (int64_t)end - from;
    if (!holds(source, from, size, 1) || size % 3 || !holds(target, to, size / 3 * 4, 1))
        return OUT_OF_BOUNDS;
    int32_t groups = (int32_t)size / 3;
    const uint8_t *bytes = bytes_at(source, from);
    uint8_t *text = bytes_at(target, to);
    for (; groups > GROUPS_PER_STEP; groups -= GROUPS_PER_STEP, bytes += 48, text += 64)
        encode_groups(text, bytes, GROUPS_PER_STEP, alphabets[is_url]);
    encode_groups(text, bytes, groups, alphabets[is_url]);
    return 0;
}

/* Gives the characters from `first` to `last` the values from `value` on. */
VBMI static inline __m512i decode_range(__m512i values, __m512i text, char first, char last,
                                        char value)
{
    __m512i distance = _mm512_sub_epi8(text, _mm512_set1_epi8(first));
    __mmask64 is_within = _mm512_cmple_epu8_mask(distance, _mm512_set1_epi8((char)(last - first)));
    return _mm512_mask_add_epi8(values, is_within, distance, _mm512_set1_epi8(value));
}

/* Negative for a character that is not in the alphabet. */
VBMI static inline __m512i decode_characters(__m512i text, const char *alphabet)
{
    __m512i values = decode_range(_mm512_set1_epi8(-1), text, 'A', 'Z', 0);
    values = decode_range(values, text, 'a', 'z', 26);
    values = decode_range(values, text, '0', '9', 52);
    values = decode_range(values, text, alphabet[62], alphabet[62], 62);
    return decode_range(values, text, alphabet[63], alphabet[63], 63);
}

VBMI static inline void store_groups(uint8_t *bytes, __m512i values, int32_t count)
{
    __m512i numbers =
        _mm512_madd_epi16(_mm512_maddubs_epi16(values, _mm512_set1_epi16(1 << 8 | 1 << 6)),
                          _mm512_set1_epi32(1 << 16 | 1 << 12));
    _mm512_mask_storeu_epi8(bytes, first_bytes(3 * count),
                            _mm512_permutexvar_epi8(_mm512_loadu_si512(gathering), numbers));
}

/* Stops before a group that is not plain, which Java then deals with. Returns the bytes written. */
VBMI static int32_t decode_base64(const struct object *source, int32_t from, int32_t end,
                                  struct object *target, int32_t to, int32_t is_url,
                                  UNUSED int32_t is_mime)
{
    if (!holds(source, from, (int64_t)end - from, 1) || !holds(target, to, 0, 1))
        return OUT_OF_BOUNDS;
    int32_t room = (array_length(target) - to) / 3, groups = (end - from) / 4, done = 0;
    groups = groups < room ? groups : room;
    __m512i codes = _mm512_loadu_si512(counting),
            low_table = decode_characters(codes, alphabets[is_url]),
            high_table = decode_characters(codes | _mm512_set1_epi8(64), alphabets[is_url]);
    for (;; done += GROUPS_PER_STEP) {
        const uint8_t *next = bytes_at(source, from + 4 * done);
        __m512i text = LIKELY(groups - done >= GROUPS_PER_STEP)
                           ? _mm512_loadu_si512(next)
                           : _mm512_maskz_loadu_epi8(first_bytes(4 * (groups - done)), next);
        __m512i values = _mm512_permutex2var_epi8(low_table, text, high_table);
        uint64_t invalid = _mm512_movepi8_mask(values | text);
        if (UNLIKELY(invalid)) {
            int32_t valid = __builtin_ctzll(invalid) / 4;
            store_groups(bytes_at(target, to + 3 * done), values, valid);
            return 3 * (done + valid);
        }
        store_groups(bytes_at(target, to + 3 * done), values, GROUPS_PER_STEP);
    }
}

const struct intrinsic base64_intrinsics[] = {
    {"java/util/Base64$Encoder", "encodeBlock", "([BII[BIZ)",
     CHECKING(encode_base64, READS | WRITES), .is_available = may_use_avx512},
    {"java/util/Base64$Decoder", "decodeBlock", "([BII[BIZZ)",
     CHECKING(decode_base64, READS | WRITES), .is_available = may_use_avx512},
    {0},
};
