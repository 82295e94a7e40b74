/* Sleeping on a word of memory. Deadlines are nanoseconds on the monotonic clock. */
#pragma once

#include "base/clock.h"
#include <errno.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NO_DEADLINE INT64_MAX

/* Sleeps while the 32-bit `word` holds `expected`, or less long. False if the deadline passed. */
static inline bool futex_wait(void *word, uint32_t expected, int64_t deadline)
{
    struct timespec time = {deadline / NANOSECONDS_PER_SECOND, deadline % NANOSECONDS_PER_SECOND};
    return syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, expected,
                   deadline == NO_DEADLINE ? NULL : &time, NULL, FUTEX_BITSET_MATCH_ANY) == 0 ||
           errno != ETIMEDOUT;
}

static inline void futex_wake(void *word, int count)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, count);
}
