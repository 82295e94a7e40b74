/* AES in its common modes, and GCM's hash. A mode prepares a batch of blocks, has them all
 * enciphered at once, so that the processor can overlap them, and combines the results. */
#include "jit/builder/library/array_function.h"
#include "vm/loader.h"
#include <string.h>

#define AES TARGET("aes,pclmul")

enum {
    BLOCK_SIZE = 16,
    BATCH_BLOCKS = 32,
    MAX_ROUNDS = 14
};

struct round_keys {
    int rounds;
    bool decrypts;
    __m128i keys[MAX_ROUNDS + 1];
};

/* The JDK keeps the last key of a decryption first. */
SPECIALIZED void load_keys(struct round_keys *into, const struct object *words, bool decrypts)
{
    into->rounds = array_length(words) / 4 - 1;
    into->decrypts = decrypts;
    for (int i = 0; i < into->rounds; i++)
        into->keys[i] = load_big_endian_words(ARRAY_DATA(__m128i, words) + i + decrypts);
    into->keys[into->rounds] =
        load_big_endian_words(ARRAY_DATA(__m128i, words) + (decrypts ? 0 : into->rounds));
}

AES SPECIALIZED __m128i crypt_block(const struct round_keys *key, __m128i block, bool decrypts)
{
    block ^= key->keys[0];
    for (int i = 1; i < key->rounds; i++)
        block = decrypts ? _mm_aesdec_si128(block, key->keys[i])
                         : _mm_aesenc_si128(block, key->keys[i]);
    return decrypts ? _mm_aesdeclast_si128(block, key->keys[key->rounds])
                    : _mm_aesenclast_si128(block, key->keys[key->rounds]);
}

#define WIDE_AES TARGET("vaes,avx512f")
#define FOR_EACH_QUARTER(i)                                                                      \
    _Pragma("GCC unroll 4") for (size_t i = 0; i < 4; i++) /* NOLINT(bugprone-macro-parentheses) \
                                                            */

WIDE_AES static void crypt_16_blocks(const struct round_keys *key, const __m128i_u *input,
                                     __m128i_u *output)
{
    __m512i blocks[4];
    FOR_EACH_QUARTER(i)
        blocks[i] = _mm512_loadu_si512(input + 4 * i) ^ _mm512_broadcast_i32x4(key->keys[0]);
    for (int round = 1; round < key->rounds; round++) {
        __m512i keys = _mm512_broadcast_i32x4(key->keys[round]);
        FOR_EACH_QUARTER(i)
            blocks[i] = key->decrypts ? _mm512_aesdec_epi128(blocks[i], keys)
                                      : _mm512_aesenc_epi128(blocks[i], keys);
    }
    __m512i keys = _mm512_broadcast_i32x4(key->keys[key->rounds]);
    FOR_EACH_QUARTER(i)
        _mm512_storeu_si512(output + 4 * i, key->decrypts
                                                ? _mm512_aesdeclast_epi128(blocks[i], keys)
                                                : _mm512_aesenclast_epi128(blocks[i], keys));
}

AES static void crypt_blocks(const struct round_keys *key, const __m128i_u *input,
                             __m128i_u *output, int32_t count)
{
    int32_t at = 0;
    for (; count - at >= 16 && may_use_wide_cryptography(); at += 16)
        crypt_16_blocks(key, input + at, output + at);
    for (; at < count; at++)
        output[at] =
            key->decrypts ? crypt_block(key, input[at], true) : crypt_block(key, input[at], false);
}

static __m128i_u *blocks_at(const struct object *array, int32_t offset)
{
    return (__m128i_u *)bytes_at(array, offset);
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_DIRECTION(verb, decrypts)                                                      \
    AES static void verb##_block(const struct object *words, const struct object *input,      \
                                 int32_t from, struct object *output, int32_t to)             \
    {                                                                                         \
        struct round_keys key;                                                                \
        load_keys(&key, words, decrypts);                                                     \
        *blocks_at(output, to) = crypt_block(&key, *blocks_at(input, from), decrypts);        \
    }                                                                                         \
    static void verb##_each(const struct object *input, int32_t from, int32_t size,           \
                            struct object *output, int32_t to, const struct object *words)    \
    {                                                                                         \
        struct round_keys key;                                                                \
        load_keys(&key, words, decrypts);                                                     \
        crypt_blocks(&key, blocks_at(input, from), blocks_at(output, to), size / BLOCK_SIZE); \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_DIRECTION(encrypt, false)
DEFINE_DIRECTION(decrypt, true)

AES static void encrypt_chain(const struct object *input, int32_t from, int32_t size,
                              struct object *output, int32_t to, const struct object *words,
                              struct object *last)
{
    struct round_keys key;
    load_keys(&key, words, false);
    __m128i block = *blocks_at(last, 0);
    for (int32_t at = 0; at < size; at += BLOCK_SIZE)
        *blocks_at(output, to + at) = block =
            crypt_block(&key, block ^ *blocks_at(input, from + at), false);
    *blocks_at(last, 0) = block;
}

static int32_t batch_length(int32_t size)
{
    return size / BLOCK_SIZE < BATCH_BLOCKS ? size / BLOCK_SIZE : BATCH_BLOCKS;
}

static void decrypt_chain(const struct object *input, int32_t from, int32_t size,
                          struct object *output, int32_t to, const struct object *words,
                          struct object *last)
{
    struct round_keys key;
    load_keys(&key, words, true);
    __m128i previous = *blocks_at(last, 0), batch[BATCH_BLOCKS];
    for (int32_t at = 0, count; (count = batch_length(size - at)); at += count * BLOCK_SIZE) {
        crypt_blocks(&key, blocks_at(input, from + at), batch, count);
        for (int32_t i = 0; i < count; i++) {
            __m128i plain = batch[i] ^ previous;
            previous = blocks_at(input, from + at)[i];
            blocks_at(output, to + at)[i] = plain;
        }
    }
    *blocks_at(last, 0) = previous;
}

/* Enciphers the next `count` values of a big-endian counter. */
static void make_key_stream(const struct round_keys *key, __m128i_u *counter, __m128i_u *stream,
                            int32_t count)
{
    __m128i number = reverse_16(*counter);
    for (int32_t i = 0; i < count; i++) {
        stream[i] = reverse_16(number);
        number += (__m128i){1, 0};
        if (UNLIKELY(!number[0]))
            number += (__m128i){0, 1};
    }
    *counter = reverse_16(number);
    crypt_blocks(key, stream, stream, count);
}

/* `used` bytes of `spare`, the key stream's latest block, are spent. Returns the new such count. */
static int32_t crypt_counting(const struct object *input, int32_t from, int32_t size,
                              struct object *output, int32_t to, const struct object *words,
                              struct object *counter, struct object *spare, int32_t used)
{
    struct round_keys key;
    load_keys(&key, words, false);
    __m128i batch[BATCH_BLOCKS];
    bool feeds_itself = input == output && to > from && to - from < BLOCK_SIZE;
    for (int32_t at = 0; at < size;) {
        int32_t count = used < BLOCK_SIZE || feeds_itself ? 0 : batch_length(size - at);
        if (count) {
            make_key_stream(&key, blocks_at(counter, 0), batch, count);
            for (int32_t i = 0; i < count; i++, at += BLOCK_SIZE)
                *blocks_at(output, to + at) = *blocks_at(input, from + at) ^ batch[i];
            continue;
        }
        if (used >= BLOCK_SIZE) {
            make_key_stream(&key, blocks_at(counter, 0), blocks_at(spare, 0), 1);
            used = 0;
        }
        *bytes_at(output, to + at) = *bytes_at(input, from + at) ^ *bytes_at(spare, used++);
        at++;
    }
    return used;
}

/* GHASH is done as POLYVAL (RFC 8452, appendix A), whose bits are in the processor's order. This is
 * a sum of products in that field, not yet reduced. */
struct product {
    __m128i low, middle, high;
};

AES static inline void add_product(struct product *sum, __m128i left, __m128i right)
{
    sum->low ^= _mm_clmulepi64_si128(left, right, 0x00);
    sum->middle ^=
        _mm_clmulepi64_si128(left, right, 0x01) ^ _mm_clmulepi64_si128(left, right, 0x10);
    sum->high ^= _mm_clmulepi64_si128(left, right, 0x11);
}

static const __v2du field_polynomial = {1, 0xc200000000000000};

/* Divides by x^64 twice. */
AES static inline __m128i reduce(struct product sum)
{
    sum.middle ^= _mm_shuffle_epi32(sum.low, _MM_SHUFFLE(1, 0, 3, 2)) ^
                  _mm_clmulepi64_si128(sum.low, (__m128i)field_polynomial, 0x10);
    return sum.high ^ _mm_shuffle_epi32(sum.middle, _MM_SHUFFLE(1, 0, 3, 2)) ^
           _mm_clmulepi64_si128(sum.middle, (__m128i)field_polynomial, 0x10);
}

/* Several blocks share one reduction, each multiplied by its own power of the key. */
AES static void hash_blocks(const struct object *data, int32_t from, int32_t count,
                            struct object *state, const struct object *subkey)
{
    enum {
        MAX_POWER = 8
    };
    const uint64_t *key = ARRAY_DATA(uint64_t, subkey);
    int64_t *halves = ARRAY_DATA(int64_t, state);
    __v2du doubled = {key[1] << 1, key[0] << 1 | key[1] >> 63};
    __m128i hash = {halves[1], halves[0]},
            powers[MAX_POWER] = {(__m128i)(doubled ^ (field_polynomial & -(key[0] >> 63)))};
    int32_t step = count < 2 * MAX_POWER ? 1 : MAX_POWER;
    for (int32_t i = 1; i < step; i++) {
        struct product power = {0};
        add_product(&power, powers[i - 1], powers[0]);
        powers[i] = reduce(power);
    }
    for (const __m128i_u *blocks = blocks_at(data, from); count > 0;
         count -= step, blocks += step) {
        step = step < count ? step : count;
        struct product sum = {0};
        for (int32_t i = step - 1; i > 0; i--)
            add_product(&sum, reverse_16(blocks[i]), powers[step - 1 - i]);
        add_product(&sum, reverse_16(blocks[0]) ^ hash, powers[step - 1]);
        hash = reduce(sum);
    }
    halves[0] = hash[1];
    halves[1] = hash[0];
}

#define PROVIDER "com/sun/crypto/provider/"

/* A mode's function takes the method's arguments, the cipher's keys, and the mode's fields. If the
 * last of those is an int, the function returns its new value. */
INTRINSIC(run_mode)
{
    enum {
        MAX_FIELDS = 3
    };
    struct graph *graph = parser->graph;
    struct class *mode = call->method->holder,
                 *aes = class_find_loaded(boot_loader, SYMBOL(PROVIDER "AESCrypt"));
    struct field *embedded = library_field(mode, "embeddedCipher", "L" PROVIDER "SymmetricCipher;"),
                 *keys = library_field(aes, "K", "[I"), *fields[MAX_FIELDS];
    int count = 0;
    for (const char *const *name = self->fields; name && *name; name += 2)
        if (!(fields[count++] = library_field(mode, name[0], name[1])))
            return false;
    if (!embedded || !keys)
        return false;
    struct node *receiver = call->arguments[0], *cipher = load_field(parser, receiver, embedded, 0);
    struct arm others = begin_special_case(
        parser, is_true(graph, test_instance(parser, cipher, class_constant(graph, aes), 0)));
    bool updates = count && fields[count - 1]->type == JAVA_INT;
    struct node *node = node_from(graph, OP_CALL_RUNTIME, updates ? JAVA_INT : JAVA_VOID,
                                  call->arguments + 1, call->argument_count - 1);
    node_add_input(graph, node, load_field(parser, cipher, keys, 0));
    for (int i = 0; i < count; i++)
        node_add_input(graph, node, load_field(parser, receiver, fields[i], 0));
    emit_runtime_call(parser, self->function, NULL, node);
    if (updates)
        store_field(parser, receiver, fields[count - 1], node, 0);
    call->result = call->arguments[3]; /* The size. */
    end_special_case(parser, call, others);
    return true;
}

static bool has_aes(void)
{
    return __builtin_cpu_supports("aes") && __builtin_cpu_supports("pclmul");
}

#define PLAIN(name) TRUSTING(name, READS | WRITES), .is_available = has_aes
#define MODE(name) .build = run_mode, ARRAY_FUNCTION(name, READS | WRITES), .is_available = has_aes

const struct intrinsic cipher_intrinsics[] = {
    {PROVIDER "AESCrypt", "implEncryptBlock", PLAIN(encrypt_block), FIELDS("K", "[I")},
    {PROVIDER "AESCrypt", "implDecryptBlock", PLAIN(decrypt_block), FIELDS("K", "[I")},
    {PROVIDER "ElectronicCodeBook", "implECBEncrypt", MODE(encrypt_each)},
    {PROVIDER "ElectronicCodeBook", "implECBDecrypt", MODE(decrypt_each)},
    {PROVIDER "CipherBlockChaining", "implEncrypt", MODE(encrypt_chain), FIELDS("r", "[B")},
    {PROVIDER "CipherBlockChaining", "implDecrypt", MODE(decrypt_chain), FIELDS("r", "[B")},
    {PROVIDER "CounterMode", "implCrypt", MODE(crypt_counting),
     FIELDS("counter", "[B", "encryptedCounter", "[B", "used", "I")},
    {PROVIDER "GHASH", "processBlocks", "([BII[J[J)", PLAIN(hash_blocks)},
    {0},
};
