/* Arenas: memory that is released all at once. A zeroed arena is empty and ready. Not thread-safe.
 */
#pragma once

#include "base/memory.h"

struct arena {
    struct arena_block *blocks;
    char *top, *end;
    size_t size; /* Bytes taken from the system. */
};

/* Zeroed and aligned to 8 bytes. */
void *arena_allocate(struct arena *arena, size_t size);
void *arena_copy(struct arena *arena, const void *bytes, size_t size);
char *arena_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
/* Leaves the arena empty and ready. */
void arena_release(struct arena *arena);

#define ARENA_NEW(arena, type) ((type *)arena_allocate(arena, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_allocate(arena, sizeof(type) * (count)))
/* Declares an arena that is released when its variable goes out of scope. */
#define SCRATCH_ARENA(name) struct arena name __attribute__((cleanup(arena_release))) = {0}
