/* The open-addressed table for hot look-ups (symbols, class names, interned strings, value
 * numbers); everything else uses uthash. Items are non-null pointers that carry their own key.
 * A zeroed table is empty and grows in C memory. Not thread-safe. */
#pragma once

#include "base/arena.h"

struct __attribute__((packed, aligned(4))) hash_entry {
    void *item;
    uint32_t hash;
};

struct hash_table {
    struct hash_entry *entries;
    uint32_t count, capacity; /* The capacity is 0 or a power of two. */
    struct arena *arena;      /* If set, the table grows there and needs no release. */
};

/* Inline, so that `matches` is too. Returns null if absent. */
static inline void *hash_table_find(const struct hash_table *table, uint32_t hash, const void *key,
                                    bool (*matches)(const void *item, const void *key))
{
    if (!table->capacity)
        return NULL;
    for (uint32_t slot = hash;; slot++) {
        const struct hash_entry *entry = &table->entries[slot & (table->capacity - 1)];
        if (!entry->item || (entry->hash == hash && matches(entry->item, key)))
            return entry->item;
    }
}

/* Makes room for `count` items in all. */
void hash_table_reserve(struct hash_table *table, uint32_t count);
/* Does not look for an equal item. */
void hash_table_add(struct hash_table *table, uint32_t hash, void *item);
void hash_table_remove(struct hash_table *table, uint32_t hash, const void *item);
void hash_table_remove_if(struct hash_table *table, bool (*is_dead)(void *item, void *context),
                          void *context);
void hash_table_release(struct hash_table *table);

uint32_t hash_bytes(const void *bytes, size_t length);

static inline uint32_t hash_word(uint64_t word)
{
    return (uint32_t)(word * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

/* Visits the empty entries too: test `entry->item`. */
#define HASH_TABLE_FOR_EACH(entry, table)             \
    for (struct hash_entry *entry = (table)->entries; \
         entry && entry < (table)->entries + (table)->capacity; entry++)
