/* The growth of vectors. */
#include "base/vector.h"

#include <string.h>

#define FIRST_CAPACITY 4

void *vector_grow(struct arena *arena, void *items, uint32_t *capacity, size_t item_size)
{
    ASSERT(*capacity <= UINT32_MAX / 2, "a vector outgrew %u items", *capacity);
    size_t old_size = *capacity * item_size;
    *capacity = *capacity ? 2 * *capacity : FIRST_CAPACITY;
    if (!arena)
        return reallocate(items, *capacity * item_size);
    void *grown = arena_allocate(arena, *capacity * item_size);
    return old_size ? memcpy(grown, items, old_size) : grown;
}
