/* Arenas: memory that is released all at once. A zeroed arena is empty and ready. Not thread-safe.
 */
#pragma once

#include "base/memory.h"

struct arena {
    struct arena_block *blocks;
    char *top, *end;
    size_t size; /* Bytes taken from the system. */
};

#define ARENA_ALIGNMENT 8

void *arena_allocate_in_new_block(struct arena *arena, size_t size);

/* Zeroed, aligned and never null. */
static inline void *arena_allocate(struct arena *arena, size_t size)
{
    if (UNLIKELY(size >= (size_t)(arena->end - arena->top)))
        return arena_allocate_in_new_block(arena, size);
    void *memory = arena->top;
    arena->top += align_up(size, ARENA_ALIGNMENT);
    return memory;
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size);
char *arena_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
/* Leaves the arena empty and ready. */
void arena_release(struct arena *arena);
/* What all arenas hold that the C library's allocator does not know of. */
size_t arena_mapped_bytes(void);

#define ARENA_NEW(arena, type) ((type *)arena_allocate(arena, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_allocate(arena, sizeof(type) * (count)))
/* Declares an arena that is released when its variable goes out of scope. */
#define SCRATCH_ARENA(name) struct arena name __attribute__((cleanup(arena_release))) = {0}
