/* The live map of a full collection: a bit for each word of the heap, set for all words of a live
 * object. An object's new address follows from the count of set bits below it, so headers stay
 * intact. Between uses the map is all zero. */
#pragma once

#include "vm/mm/spaces.h"

enum {
    BLOCK_WORDS = 64,
    BLOCK_BYTES = BLOCK_WORDS * OBJECT_ALIGNMENT
};

/* Both fields are read together, so they share a cache line. */
struct __attribute__((packed, aligned(4))) live_block {
    uint64_t bits;
    uint32_t destination; /* Of the block's first live word, in words from address 0. */
};

extern struct live_block *live_map; /* Indexed by address / BLOCK_BYTES. */

static inline struct live_block *live_block_of(const void *address)
{
    return &live_map[(uintptr_t)address / BLOCK_BYTES];
}

static inline unsigned live_index_of(const void *address)
{
    return (uintptr_t)address / OBJECT_ALIGNMENT % BLOCK_WORDS;
}

static inline bool is_live(const void *address)
{
    return live_block_of(address)->bits >> live_index_of(address) & 1;
}

/* Sets the bit of the object's first word. False if it was set already. */
static inline bool live_map_claim(const struct object *object)
{
    if (is_live(object))
        return false;
    live_block_of(object)->bits |= UINT64_C(1) << live_index_of(object);
    return true;
}

static inline void live_map_cover(const struct object *object, size_t size)
{
    struct live_block *block = live_block_of(object);
    uint64_t bits = UINT64_MAX << live_index_of(object);
    size_t end = live_index_of(object) + size / OBJECT_ALIGNMENT;
    for (; UNLIKELY(end > BLOCK_WORDS); end -= BLOCK_WORDS, bits = UINT64_MAX)
        block++->bits |= bits;
    block->bits |= bits & UINT64_MAX >> (BLOCK_WORDS - end);
}

void live_map_prepare(void);
void live_map_clear(void);
