/* The compression functions of MD5, SHA-1 and SHA-2. Each takes in one block. Their loops are
 * unrolled whole, which turns the rounds' choices and indices into constants. */
#include "jit/builder/library/array_function.h"
#include <cpuid.h>
#include <math.h>
#include <string.h>

static void compress_md5(struct object *state, const struct object *bytes, int32_t from)
{
    static const uint8_t shifts[4][4] = {
        {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    static const uint8_t first_word[4] = {0, 1, 5, 0}, word_step[4] = {1, 5, 3, 7};
    uint32_t *words = ARRAY_DATA(uint32_t, state), block[16];
    uint32_t a = words[0], b = words[1], c = words[2], d = words[3];
    memcpy(block, bytes_at(bytes, from), sizeof block);
#pragma GCC unroll 64
    for (int i = 0; i < 64; i++) {
        int round = i / 16, shift = shifts[round][i % 4];
        uint32_t sum = a + block[(first_word[round] + word_step[round] * i) % 16] +
                       (uint32_t)(fabs(sin(i + 1)) * 0x1p32);
        sum += round == 1 ? c & ~d : 0;
        __asm__("" : "+r"(sum)); /* Keeps these sums from being moved behind the wait for `b`. */
        sum += round == 0   ? d ^ (b & (c ^ d))
               : round == 1 ? b & d
               : round == 2 ? b ^ (c ^ d)
                            : c ^ (b | ~d);
        a = d;
        d = c;
        c = b;
        b += sum << shift | sum >> (32 - shift);
    }
    words[0] += a;
    words[1] += b;
    words[2] += c;
    words[3] += d;
}

/* The instruction wants its stage as a literal. */
TARGET("sha") SPECIALIZED __m128i sha1_rounds(__m128i abcd, __m128i inputs, int stage)
{
    return stage == 0   ? _mm_sha1rnds4_epu32(abcd, inputs, 0)
           : stage == 1 ? _mm_sha1rnds4_epu32(abcd, inputs, 1)
           : stage == 2 ? _mm_sha1rnds4_epu32(abcd, inputs, 2)
                        : _mm_sha1rnds4_epu32(abcd, inputs, 3);
}

TARGET("sha")
static void compress_sha1(struct object *state, const struct object *bytes, int32_t from)
{
    int32_t *words = ARRAY_DATA(int32_t, state);
    __m128i first_abcd = _mm_shuffle_epi32(load_16(words), _MM_SHUFFLE(0, 1, 2, 3)),
            abcd = first_abcd;
    __m128i first_e = _mm_set_epi32(words[4], 0, 0, 0), earlier_abcd = abcd, schedule[20];
#pragma GCC unroll 20
    for (int i = 0; i < 20; i++) {
        schedule[i] =
            i < 4 ? reverse_16(load_16(bytes_at(bytes, from + 16 * i)))
                  : _mm_sha1msg2_epu32(_mm_sha1msg1_epu32(schedule[i - 4], schedule[i - 3]) ^
                                           schedule[i - 2],
                                       schedule[i - 1]);
        __m128i inputs = i ? _mm_sha1nexte_epu32(earlier_abcd, schedule[i])
                           : _mm_add_epi32(first_e, schedule[0]);
        earlier_abcd = abcd;
        abcd = sha1_rounds(abcd, inputs, i / 5);
    }
    _mm_storeu_si128((void *)words,
                     _mm_shuffle_epi32(_mm_add_epi32(abcd, first_abcd), _MM_SHUFFLE(0, 1, 2, 3)));
    words[4] = _mm_extract_epi32(_mm_sha1nexte_epu32(earlier_abcd, first_e), 3);
}

/* The instructions want the state as the words ABEF and CDGH. */
TARGET("sha")
static void compress_sha256(struct object *state, const struct object *constants,
                            const struct object *bytes, int32_t from)
{
    int32_t *words = ARRAY_DATA(int32_t, state);
    __m128i first_abef = _mm_set_epi32(words[0], words[1], words[4], words[5]), abef = first_abef;
    __m128i first_cdgh = _mm_set_epi32(words[2], words[3], words[6], words[7]), cdgh = first_cdgh;
    __m128i schedule[16];
#pragma GCC unroll 16
    for (int i = 0; i < 16; i++) {
        if (i < 4) {
            schedule[i] = load_big_endian_words(bytes_at(bytes, from + 16 * i));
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

#define ROTATE_RIGHT(value, count) ((value) >> (count) | (value) << (64 - (count)))

/* The schedule advances in vectors, two words at a time, which leaves the integer units free. */
TARGET("avx2,bmi,bmi2")
static void compress_sha512(struct object *state, const struct object *constants,
                            const struct object *bytes, int32_t from)
{
    uint64_t *words = ARRAY_DATA(uint64_t, state), v[8];
    __v2du schedule[40];
    memcpy(v, words, sizeof v);
#pragma GCC unroll 80
    for (int i = 0; i < 80; i++) {
        __v2du *pair = schedule + i / 2;
        if (i % 2 == 0 && i < 16) {
            *pair = (__v2du)_mm_shuffle_epi32(load_big_endian_words(bytes_at(bytes, from + 8 * i)),
                                              _MM_SHUFFLE(2, 3, 0, 1));
        } else if (i % 2 == 0) {
            __v2du far = {pair[-8][1], pair[-7][0]}, middle = {pair[-4][1], pair[-3][0]},
                   near = pair[-1];
            *pair = pair[-8] + middle + (ROTATE_RIGHT(far, 1) ^ ROTATE_RIGHT(far, 8) ^ far >> 7) +
                    (ROTATE_RIGHT(near, 19) ^ ROTATE_RIGHT(near, 61) ^ near >> 6);
        }
        /* The eight variables take turns in place of moving. */
        uint64_t a = v[-i & 7], b = v[(1 - i) & 7], c = v[(2 - i) & 7], e = v[(4 - i) & 7],
                 f = v[(5 - i) & 7], g = v[(6 - i) & 7];
        uint64_t sum = v[(7 - i) & 7] + ARRAY_DATA(uint64_t, constants)[i] + (*pair)[i % 2] +
                       (g ^ (e & (f ^ g))) +
                       (ROTATE_RIGHT(e, 14) ^ ROTATE_RIGHT(e, 18) ^ ROTATE_RIGHT(e, 41));
        v[(3 - i) & 7] += sum;
        v[(7 - i) & 7] = sum + (b ^ ((a ^ b) & (b ^ c))) +
                         (ROTATE_RIGHT(a, 28) ^ ROTATE_RIGHT(a, 34) ^ ROTATE_RIGHT(a, 39));
    }
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++)
        words[i] += v[i];
}

static bool has_sha_instructions(void)
{
    unsigned features, unused;
    return __get_cpuid_count(7, 0, &unused, &features, &unused, &unused) && features & bit_SHA;
}

static bool may_use_avx2_and_bmi(void)
{
    return may_use_avx2() && may_use_bit_manipulation();
}

#define DIGEST(class, function) \
    "sun/security/provider/" class, "implCompress0", TRUSTING(function, READS | WRITES)

const struct intrinsic digest_intrinsics[] = {
    {DIGEST("MD5", compress_md5), FIELDS("state", "[I")},
    {DIGEST("SHA", compress_sha1), FIELDS("state", "[I"), .is_available = has_sha_instructions},
    {DIGEST("SHA2", compress_sha256), FIELDS("state", "[I", "ROUND_CONSTS", "[I"),
     .is_available = has_sha_instructions},
    {DIGEST("SHA5", compress_sha512), FIELDS("state", "[J", "ROUND_CONSTS", "[J"),
     .is_available = may_use_avx2_and_bmi},
    {0},
};
