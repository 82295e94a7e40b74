/* CRC-32, CRC-32C and Adler-32.
 *
 * Read as a polynomial over GF(2) whose bit i is the factor of y^i, a message of n bits has the CRC
 * message / y^n, modulo the CRC's own polynomial. So a part of it can be moved d bits onwards, and
 * added to what lies there, by a carry-less multiplication with y^-d. */
#include "jit/builder/library/array_function.h"
#include <string.h>

#define CLMUL TARGET("pclmul")
#define WIDE_CLMUL TARGET("pclmul,vpclmulqdq,avx512f")

struct crc_kind {
    int64_t polynomial;
    uint64_t inverse; /* Of the polynomial, modulo y^64. */
    /* y^-d and y^(64 - d), for the halves of 16 bytes that move by 16, 64 and 256 bytes. */
    uint64_t by_16[2], by_64[2], by_256[2];
};

static const struct crc_kind zip = {0x1db710641,
                                    0xb4e5b025f7011641,
                                    {0xae689191, 0xccaa009e},
                                    {0x8f352d95, 0x1d9513d7},
                                    {0xce3371cb, 0xe95c1271}},
                             castagnoli = {0x105ec76f1,
                                           0x4869ec38dea713f1,
                                           {0xf20c0dfe, 0x493c7d27},
                                           {0x740eef02, 0x9e4addf8},
                                           {0xdcb17aa4, 0xb9e02b86}};

/* Takes in the low `size` bytes of `word`, 1 to 8: adds the multiple of the polynomial that clears
 * them, and drops them. */
CLMUL static inline uint32_t crc_word(const struct crc_kind *kind, uint32_t crc, uint64_t word,
                                      size_t size)
{
    __m128i constants = _mm_set_epi64x(kind->polynomial, (int64_t)kind->inverse);
    __m128i factor = _mm_clmulepi64_si128(
        _mm_cvtsi64_si128((int64_t)((word ^ crc) << (64 - 8 * size))), constants, 0x00);
    uint32_t kept = size < sizeof crc ? crc >> 8 * size : 0;
    return kept ^ _mm_extract_epi32(_mm_clmulepi64_si128(factor, constants, 0x10), 2);
}

CLMUL static inline __m128i fold(__m128i part, const uint64_t distance[2], __m128i onto)
{
    return _mm_clmulepi64_si128(part, load_16(distance), 0x00) ^
           _mm_clmulepi64_si128(part, load_16(distance), 0x11) ^ onto;
}

WIDE_CLMUL static inline __m512i fold_wide(__m512i part, const uint64_t distance[2], __m512i onto)
{
    __m512i factors = _mm512_broadcast_i32x4(load_16(distance));
    return _mm512_clmulepi64_epi128(part, factors, 0x00) ^
           _mm512_clmulepi64_epi128(part, factors, 0x11) ^ onto;
}

/* `parts` are the 64 bytes before `bytes`. Moves them on over 192 bytes and then all whole steps of
 * 256, and returns where they end. */
WIDE_CLMUL static const uint8_t *fold_far(const struct crc_kind *kind, __m128i parts[4],
                                          const uint8_t *bytes, const uint8_t *end)
{
    __m512i wide[4] = {_mm512_loadu_si512(parts), _mm512_loadu_si512(bytes),
                       _mm512_loadu_si512(bytes + 64), _mm512_loadu_si512(bytes + 128)};
    for (bytes += 192; end - bytes >= 256; bytes += 256)
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++)
            wide[i] = fold_wide(wide[i], kind->by_256, _mm512_loadu_si512(bytes + 64 * i));
    __m512i first_two = fold_wide(wide[0], kind->by_64, wide[1]);
    _mm512_storeu_si512(
        parts, fold_wide(fold_wide(first_two, kind->by_64, wide[2]), kind->by_64, wide[3]));
    return bytes;
}

/* The CRC of a multiple of 64 bytes. */
CLMUL static uint32_t crc_blocks(const struct crc_kind *kind, uint32_t crc, const uint8_t *bytes,
                                 const uint8_t *end)
{
    __m128i parts[4];
    memcpy(parts, bytes, sizeof parts);
    parts[0] ^= _mm_cvtsi32_si128((int)crc);
    bytes += sizeof parts;
    if (end - bytes >= 512 && may_use_wide_cryptography())
        bytes = fold_far(kind, parts, bytes, end);
    for (; bytes < end; bytes += sizeof parts)
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++)
            parts[i] = fold(parts[i], kind->by_64, load_16(bytes + 16 * i));
    __m128i last = fold(fold(fold(parts[0], kind->by_16, parts[1]), kind->by_16, parts[2]),
                        kind->by_16, parts[3]);
    return crc_word(kind, crc_word(kind, 0, last[0], 8), last[1], 8);
}

/* CRC-32C has an instruction for the bytes that are left over. */
CLMUL SPECIALIZED uint32_t crc_bytes(const struct crc_kind *kind, uint32_t crc,
                                     const uint8_t *bytes, size_t size)
{
    size_t at = size / 64 * 64;
    if (at)
        crc = crc_blocks(kind, crc, bytes, bytes + at);
    for (uint64_t word; size - at >= sizeof word; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        crc = kind == &castagnoli ? (uint32_t)_mm_crc32_u64(crc, word)
                                  : crc_word(kind, crc, word, sizeof word);
    }
    uint64_t rest = 0;
    for (size_t i = size; i > at; i--)
        rest = rest << 8 | bytes[i - 1];
    return at < size ? crc_word(kind, crc, rest, size - at) : crc;
}

CLMUL static uint32_t crc32_byte(uint32_t crc, uint32_t byte)
{
    return ~crc_word(&zip, ~crc, byte, 1);
}

CLMUL static uint32_t crc32_memory(uint32_t crc, const uint8_t *bytes, int32_t from, int32_t count)
{
    return ~crc_bytes(&zip, ~crc, bytes + from, count);
}

static uint32_t crc32_array(uint32_t crc, const struct object *array, int32_t from, int32_t count)
{
    return crc32_memory(crc, bytes_at(array, 0), from, count);
}

CLMUL static uint32_t crc32c_memory(uint32_t crc, const uint8_t *bytes, int32_t from, int32_t end)
{
    return crc_bytes(&castagnoli, crc, bytes + from, end - from);
}

static uint32_t crc32c_array(uint32_t crc, const struct object *array, int32_t from, int32_t end)
{
    return crc32c_memory(crc, bytes_at(array, 0), from, end);
}

enum {
    ADLER_MODULUS = 65521,
    ADLER_RUN = 4096 /* So few bytes overflow no lane. */
};

TARGET("avx2") static uint64_t sum_of_words(__m256i words)
{
    uint64_t sum = 0;
    for (int i = 0; i < 8; i++)
        sum += ((__v8su)words)[i];
    return sum;
}

/* The high half adds up the low one after each byte, so it counts a byte once for each later one.
 */
TARGET("avx2")
static uint32_t adler_memory(uint32_t adler, const uint8_t *bytes, int32_t from, int32_t count)
{
    const __m256i weights = _mm256_set_epi64x(0x0102030405060708, 0x090a0b0c0d0e0f10,
                                              0x1112131415161718, 0x191a1b1c1d1e1f20);
    uint64_t low = adler & UINT16_MAX, high = adler >> 16;
    for (bytes += from; count >= 32;) {
        int32_t run = count < ADLER_RUN ? count / 32 * 32 : ADLER_RUN;
        __m256i sums = {0}, earlier_sums = {0}, weighted = {0};
        for (const uint8_t *end = bytes + run; bytes < end; bytes += 32) {
            earlier_sums += sums;
            sums += _mm256_sad_epu8(load_32(bytes), _mm256_setzero_si256());
            weighted += _mm256_madd_epi16(_mm256_maddubs_epi16(load_32(bytes), weights),
                                          _mm256_set1_epi16(1));
        }
        high = (high + low * run + 32 * sum_of_words(earlier_sums) + sum_of_words(weighted)) %
               ADLER_MODULUS;
        low = (low + sum_of_words(sums)) % ADLER_MODULUS;
        count -= run;
    }
    while (count--)
        high += low += *bytes++;
    return high % ADLER_MODULUS << 16 | low % ADLER_MODULUS;
}

static uint32_t adler_array(uint32_t adler, const struct object *array, int32_t from, int32_t count)
{
    return adler_memory(adler, bytes_at(array, 0), from, count);
}

static uint32_t adler_byte(uint32_t adler, uint8_t byte)
{
    return adler_memory(adler, &byte, 0, 1);
}

static bool has_clmul(void)
{
    return __builtin_cpu_supports("pclmul");
}

#define CRC(name) TRUSTING(name, READS), .is_available = has_clmul
#define ADLER(name) TRUSTING(name, READS), .is_available = may_use_avx2

const struct intrinsic checksum_intrinsics[] = {
    {"java/util/zip/CRC32", "update", "(II)", CRC(crc32_byte)},
    {"java/util/zip/CRC32", "updateBytes0", CRC(crc32_array)},
    {"java/util/zip/CRC32", "updateByteBuffer0", CRC(crc32_memory)},
    {"java/util/zip/CRC32C", "updateBytes", CRC(crc32c_array)},
    {"java/util/zip/CRC32C", "updateDirectByteBuffer", CRC(crc32c_memory)},
    {"java/util/zip/Adler32", "update", "(II)", ADLER(adler_byte)},
    {"java/util/zip/Adler32", "updateBytes", ADLER(adler_array)},
    {"java/util/zip/Adler32", "updateByteBuffer", ADLER(adler_memory)},
    {0},
};
