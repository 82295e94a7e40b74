/* Memory straight from the kernel. It is reserved without being committed, and reads as zero. */
#pragma once

#include "base/memory.h"

#define HUGE_PAGE_SIZE (2 * MEGABYTE)

/* Anywhere. Exits with a message if it cannot. */
void *pages_reserve(size_t size);
/* Exactly at `address`. False if something else is there. */
bool pages_reserve_at(uintptr_t address, size_t size);
/* Asks for huge pages in the range, which may be empty. */
void pages_prefer_huge(char *start, const char *end);
/* Gives the whole pages of the range back to the system. */
void pages_discard(char *start, const char *end);
/* Zeroes the range, and gives it back if it is large. */
void pages_clear(char *start, char *end);
