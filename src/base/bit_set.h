/* Sets of small integers, with a size fixed at creation. */
#pragma once

#include "base/arena.h"

struct bit_set {
    uint64_t *words;
    uint32_t word_count;
};

#define BIT_SET_END UINT32_MAX

struct bit_set bit_set_create(struct arena *arena, uint32_t size);
void bit_set_clear(struct bit_set set);
/* The sets have one size. Returns whether `target` changed. */
bool bit_set_unite(struct bit_set target, struct bit_set source);
/* The least member that is at least `from`, or BIT_SET_END. */
uint32_t bit_set_next(struct bit_set set, uint32_t from);

static inline bool bit_set_contains(struct bit_set set, uint32_t bit)
{
    return set.words[bit / 64] >> (bit % 64) & 1;
}

static inline void bit_set_add(struct bit_set set, uint32_t bit)
{
    set.words[bit / 64] |= UINT64_C(1) << (bit % 64);
}

static inline void bit_set_remove(struct bit_set set, uint32_t bit)
{
    set.words[bit / 64] &= ~(UINT64_C(1) << (bit % 64));
}

#define BIT_SET_FOR_EACH(bit, set) \
    for (uint32_t bit = bit_set_next(set, 0); bit != BIT_SET_END; bit = bit_set_next(set, bit + 1))
