/* C memory. Running out of it ends the process with a message, so no result here is null. */
#pragma once

#include "base/diagnostics.h"

/* Returns what an allocator gave for `size` bytes, or exits with a message if that is null. */
void *require_memory(void *memory, size_t size);
void *allocate_zeroed(size_t size); /* Release with free(), like the three below. */
void *reallocate(void *memory, size_t size);
char *duplicate_text(const char *text);
char *format_text(const char *format, ...) PRINTF_LIKE(1);

/* `alignment` is a power of two. */
static inline size_t align_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) & ~(alignment - 1);
}

static inline size_t smaller(size_t left, size_t right)
{
    return left < right ? left : right;
}

static inline size_t larger(size_t left, size_t right)
{
    return left > right ? left : right;
}

#define KILOBYTE ((size_t)1024)
#define MEGABYTE (1024 * KILOBYTE)
#define GIGABYTE (1024 * MEGABYTE)
