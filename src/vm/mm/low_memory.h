/* The memory below the heap, for what compiled code and headers address with 32 bits. Its
 * allocator is declared in heap.h. */
#pragma once

#include "vm/mm/heap.h"

/* Returns the first address above it. */
uintptr_t low_memory_initialize(void);
bool low_memory_contains(const void *address);
/* For the collector's own tables, which it cannot do without: exits with a message if exhausted. */
void *low_memory_require(size_t size);
