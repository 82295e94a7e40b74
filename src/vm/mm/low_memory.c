/* The allocator of low memory: a bump pointer, and a free list for each small size. Released
 * pieces are not merged; classes and root blocks come in few sizes. */
#include "vm/mm/low_memory.h"
#include "vm/mm/pages.h"
#include <string.h>

/* Together they end at 256 MB. Beside the largest card table there is room for 300,000 classes. */
#define LOWEST_ADDRESS (16 * MEGABYTE)
#define LOW_MEMORY_SIZE (240 * MEGABYTE)

enum {
    SIZE_CLASS_COUNT = 64 /* The last list holds all larger pieces too. */
};

struct free_piece {
    struct free_piece *next;
    size_t size;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uintptr_t start, top;
static struct free_piece *free_lists[SIZE_CLASS_COUNT];

static struct free_piece **free_list_for(size_t size)
{
    size_t units = size / CLASS_ALIGNMENT;
    return &free_lists[units < SIZE_CLASS_COUNT ? units : SIZE_CLASS_COUNT - 1];
}

static void *reuse(size_t size)
{
    for (struct free_piece **link = free_list_for(size); *link; link = &(*link)->next) {
        struct free_piece *piece = *link;
        if (piece->size == size) {
            *link = piece->next;
            return memset(piece, 0, size);
        }
    }
    return NULL;
}

uintptr_t low_memory_initialize(void)
{
    /* A program that embeds the VM may itself be loaded down here. */
    for (start = LOWEST_ADDRESS; !pages_reserve_at(start, LOW_MEMORY_SIZE);) {
        start += LOWEST_ADDRESS;
        if (start + LOW_MEMORY_SIZE > 2 * GIGABYTE)
            exit_with_error("no address space is free below 2 GB, where classes must lie");
    }
    top = start;
    return start + LOW_MEMORY_SIZE;
}

bool low_memory_contains(const void *address)
{
    return (uintptr_t)address - start < LOW_MEMORY_SIZE;
}

void *low_memory_allocate(size_t size)
{
    size = align_up(size, CLASS_ALIGNMENT);
    pthread_mutex_lock(&lock);
    void *memory = reuse(size);
    if (!memory && size <= start + LOW_MEMORY_SIZE - top) {
        memory = (void *)top;
        top += size;
    }
    pthread_mutex_unlock(&lock);
    return memory;
}

void *low_memory_require(size_t size)
{
    void *memory = low_memory_allocate(size);
    if (!memory)
        exit_with_error("classes and global references have filled their %zu MB",
                        LOW_MEMORY_SIZE / MEGABYTE);
    return memory;
}

void low_memory_release(void *memory, size_t size)
{
    size = align_up(size, CLASS_ALIGNMENT);
    struct free_piece **list = free_list_for(size), *piece = memory;
    pthread_mutex_lock(&lock);
    *piece = (struct free_piece){*list, size};
    *list = piece;
    pthread_mutex_unlock(&lock);
}
