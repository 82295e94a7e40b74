/* Arenas bump a pointer through zeroed blocks that double in size.
 *
 * A few released blocks wait in a shared pool, so that one compilation after another takes no page
 * faults. A block remembers how much of it was used, and only that much is zeroed for reuse. Blocks
 * of the full size or more are mappings of their own, since `free` would keep their memory. */
#include "base/arena.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define SMALLEST_BLOCK (2 * KILOBYTE)
#define SIZE_CLASSES 6
#define FULL_BLOCK (SMALLEST_BLOCK << (SIZE_CLASSES - 1))
#define POOL_LIMIT (2 * MEGABYTE)

struct arena_block {
    struct arena_block *next;
    size_t size; /* With this header. */
    size_t used; /* Out of date while this is an arena's first block. */
    char bytes[];
};

static struct {
    pthread_mutex_t lock;
    struct arena_block *blocks[SIZE_CLASSES];
    size_t size;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* The first class whose blocks have at least `size` bytes, or SIZE_CLASSES. */
static unsigned size_class_of(size_t size)
{
    unsigned size_class = 0;
    while (size_class < SIZE_CLASSES && SMALLEST_BLOCK << size_class < size)
        size_class++;
    return size_class;
}

static void *map_block(size_t size)
{
    /* A full block will be filled, and one call is cheaper than a fault for each page. A larger one
     * is a single table, which may stay partly untouched. */
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | (size == FULL_BLOCK ? MAP_POPULATE : 0);
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, -1, 0);
    return require_memory(memory == MAP_FAILED ? NULL : memory, size);
}

static _Atomic size_t mapped_bytes;

size_t arena_mapped_bytes(void)
{
    return mapped_bytes;
}

static struct arena_block *create_block(size_t size)
{
    struct arena_block *block = size < FULL_BLOCK ? allocate_zeroed(size) : map_block(size);
    block->size = size;
    if (size >= FULL_BLOCK)
        mapped_bytes += size;
    return block;
}

static void destroy_block(struct arena_block *block)
{
    if (block->size < FULL_BLOCK) {
        free(block);
    } else {
        mapped_bytes -= block->size;
        munmap(block, block->size);
    }
}

static struct arena_block *take_block(unsigned size_class)
{
    pthread_mutex_lock(&pool.lock);
    struct arena_block *block = pool.blocks[size_class];
    if (block) {
        pool.blocks[size_class] = block->next;
        pool.size -= block->size;
    }
    pthread_mutex_unlock(&pool.lock);
    if (!block)
        return create_block(SMALLEST_BLOCK << size_class);
    memset(block->bytes, 0, block->used);
    return block;
}

static void give_back(struct arena_block *block)
{
    unsigned size_class = size_class_of(block->size);
    pthread_mutex_lock(&pool.lock);
    bool kept = size_class < SIZE_CLASSES && pool.size + block->size <= POOL_LIMIT;
    if (kept) {
        block->next = pool.blocks[size_class];
        pool.blocks[size_class] = block;
        pool.size += block->size;
    }
    pthread_mutex_unlock(&pool.lock);
    if (!kept)
        destroy_block(block);
}

static void close_current_block(struct arena *arena)
{
    if (arena->blocks)
        arena->blocks->used = (size_t)(arena->top - arena->blocks->bytes);
}

static struct arena_block *next_block(const struct arena *arena, size_t needed)
{
    if (size_class_of(needed) == SIZE_CLASSES)
        return create_block(needed);
    unsigned size_class = size_class_of(needed > arena->size ? needed : arena->size);
    return take_block(size_class < SIZE_CLASSES ? size_class : SIZE_CLASSES - 1);
}

void *arena_allocate_in_new_block(struct arena *arena, size_t size)
{
    ASSERT(size <= PTRDIFF_MAX, "an arena was asked for %zu bytes", size);
    size = align_up(size, ARENA_ALIGNMENT);
    struct arena_block *block = next_block(arena, sizeof(*block) + size);
    char *end = (char *)block + block->size;
    arena->size += block->size;
    block->used = size;
    /* Carry on in whichever block has more room left. */
    if (arena->blocks && end - (block->bytes + size) < arena->end - arena->top) {
        block->next = arena->blocks->next;
        arena->blocks->next = block;
    } else {
        close_current_block(arena);
        block->next = arena->blocks;
        arena->blocks = block;
        arena->top = block->bytes + size;
        arena->end = end;
    }
    return block->bytes;
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_allocate(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_allocate(arena, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void arena_release(struct arena *arena)
{
    close_current_block(arena);
    for (struct arena_block *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        give_back(block);
    }
    *arena = (struct arena){0};
}
