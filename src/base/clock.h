/* Reading the system's clocks. */
#pragma once

#include "base/diagnostics.h"
#include <time.h>

#define NANOSECONDS_PER_MILLISECOND INT64_C(1000000)
#define NANOSECONDS_PER_SECOND INT64_C(1000000000)

/* -1 if there is no such clock. */
static inline int64_t clock_nanoseconds(clockid_t clock)
{
    struct timespec time;
    if (clock_gettime(clock, &time) != 0)
        return -1;
    return time.tv_sec * NANOSECONDS_PER_SECOND + time.tv_nsec;
}
