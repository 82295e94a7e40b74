/* Linear probing without tombstones: a removal moves later items back into the gap.
 * The table is at most two thirds full, so every probe ends at an empty entry. */
#include "base/hash_table.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_CAPACITY 8

static bool has_room(size_t capacity, size_t count)
{
    return 3 * count <= 2 * capacity;
}

static void place(struct hash_table *table, struct hash_entry entry)
{
    uint32_t mask = table->capacity - 1;
    uint32_t slot = entry.hash & mask;
    while (table->entries[slot].item)
        slot = (slot + 1) & mask;
    table->entries[slot] = entry;
}

void hash_table_reserve(struct hash_table *table, uint32_t count)
{
    if (has_room(table->capacity, count))
        return;
    size_t capacity = FIRST_CAPACITY;
    while (!has_room(capacity, count))
        capacity *= 2;
    ASSERT(capacity <= UINT32_MAX, "a hash table cannot hold %u items", count);
    struct hash_table old = *table;
    size_t size = capacity * sizeof(struct hash_entry);
    table->entries = table->arena ? arena_allocate(table->arena, size) : allocate_zeroed(size);
    table->capacity = (uint32_t)capacity;
    HASH_TABLE_FOR_EACH(entry, &old)
        if (entry->item)
            place(table, *entry);
    hash_table_release(&old);
}

void hash_table_add(struct hash_table *table, uint32_t hash, void *item)
{
    hash_table_reserve(table, table->count + 1);
    place(table, (struct hash_entry){item, hash});
    table->count++;
}

static void remove_at(struct hash_table *table, uint32_t gap)
{
    uint32_t mask = table->capacity - 1;
    for (uint32_t slot = (gap + 1) & mask; table->entries[slot].item; slot = (slot + 1) & mask) {
        uint32_t distance_from_home = (slot - table->entries[slot].hash) & mask;
        if (distance_from_home >= ((slot - gap) & mask)) {
            table->entries[gap] = table->entries[slot];
            gap = slot;
        }
    }
    table->entries[gap].item = NULL;
    table->count--;
}

void hash_table_remove(struct hash_table *table, uint32_t hash, const void *item)
{
    if (!table->count)
        return;
    uint32_t mask = table->capacity - 1;
    for (uint32_t slot = hash & mask; table->entries[slot].item; slot = (slot + 1) & mask) {
        if (table->entries[slot].item == item) {
            remove_at(table, slot);
            return;
        }
    }
}

void hash_table_remove_if(struct hash_table *table, bool (*is_dead)(void *item, void *context),
                          void *context)
{
    if (!table->count)
        return;
    /* No item moves across an empty entry, so starting at one tests each item exactly once. */
    uint32_t start = 0;
    while (table->entries[start].item)
        start++;
    for (uint32_t i = 1; i < table->capacity; i++) {
        uint32_t slot = (start + i) & (table->capacity - 1);
        while (table->entries[slot].item && is_dead(table->entries[slot].item, context))
            remove_at(table, slot);
    }
}

void hash_table_release(struct hash_table *table)
{
    if (!table->arena)
        free(table->entries);
    *table = (struct hash_table){.arena = table->arena};
}

static inline uint64_t load(const unsigned char *bytes, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

/* Folding the two halves of a wide product lets every input bit reach every output bit. */
static inline uint64_t mix(uint64_t state, uint64_t word)
{
    unsigned __int128 product = (unsigned __int128)(state ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* The last eight bytes, or all of them if there are fewer. Overlapping loads avoid a byte loop. */
static inline uint64_t last_word(const unsigned char *bytes, size_t length)
{
    if (length >= 8)
        return load(bytes + length - 8, 8);
    if (length >= 4)
        return load(bytes, 4) << 32 | load(bytes + length - 4, 4);
    return length ? load(bytes, 1) << 16 | load(bytes + length / 2, 1) << 8 | bytes[length - 1] : 0;
}

uint32_t hash_bytes(const void *bytes, size_t length)
{
    uint64_t state = mix(0, length);
    for (size_t offset = 0; offset + 8 < length; offset += 8)
        state = mix(state, load((const unsigned char *)bytes + offset, 8));
    state = mix(state, last_word(bytes, length));
    return (uint32_t)(state ^ state >> 32);
}
