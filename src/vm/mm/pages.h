/* Memory straight from the kernel. It is reserved without being committed, and reads as zero. */
#pragma once

#include "base/memory.h"

#define HUGE_PAGE_SIZE (2 * MEGABYTE)

/* Anywhere. Exits with a message if it cannot. */
void *pages_reserve(size_t size);
/* Exactly at `address`. False if something else is there. */
bool pages_reserve_at(uintptr_t address, size_t size);
/* Asks for huge pages in a range that fills from its start. A short program is better off with
 * small ones, so the first megabytes wait until the program is mature. */
void pages_prefer_huge(char *start, char *end);
/* How long the program has run, from 0 to 1, at which it is mature and worth more memory. */
double pages_check_maturity(void);
/* Gives the whole pages of the range back to the system. */
void pages_discard(char *start, const char *end);
/* Zeroes the range, and gives it back if it is large. */
void pages_clear(char *start, char *end);
