/* Bit sets, a word at a time. */
#include "base/bit_set.h"

#include <string.h>

struct bit_set bit_set_create(struct arena *arena, uint32_t size)
{
    uint32_t word_count = (uint32_t)(align_up(size, 64) / 64);
    return (struct bit_set){ARENA_ARRAY(arena, uint64_t, word_count), word_count};
}

void bit_set_clear(struct bit_set set)
{
    memset(set.words, 0, set.word_count * sizeof(*set.words));
}

bool bit_set_unite(struct bit_set target, struct bit_set source)
{
    uint64_t added = 0;
    for (uint32_t i = 0; i < target.word_count; i++) {
        added |= source.words[i] & ~target.words[i];
        target.words[i] |= source.words[i];
    }
    return added;
}

uint32_t bit_set_next(struct bit_set set, uint32_t from)
{
    uint64_t wanted = UINT64_MAX << (from % 64);
    for (uint32_t i = from / 64; i < set.word_count; i++, wanted = UINT64_MAX)
        if (set.words[i] & wanted)
            return i * 64 + (uint32_t)__builtin_ctzll(set.words[i] & wanted);
    return BIT_SET_END;
}
