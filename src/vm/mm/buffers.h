/* Each thread's two pieces of eden: its allocation buffer and its local chunk. */
#pragma once

#include "vm/thread.h"

/* Takes `size` dirty bytes of eden for an object that does not fit the buffer of `region`, which
 * it may replace. Null if eden is full. */
char *buffers_allocate(struct thread *thread, enum region region, size_t size);
/* Empties the buffers of all threads, with the world stopped. */
void buffers_retire_all(void);
uint64_t buffers_bytes_of_ended_threads(void);
