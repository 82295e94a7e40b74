/* Counts processors by the option, the affinity mask and the container's quota. */
#include "base/processors.h"
#include "base/clock.h"
#include "base/control_group.h"
#include "base/options.h"
#include <sched.h>
#include <unistd.h>

static int count_processors(void)
{
    static _Atomic size_t quota;
    if (options.active_processor_count > 0)
        return (int)options.active_processor_count;
    if (!quota)
        quota = options.use_container_limits ? control_group_processors("") : SIZE_MAX;
    cpu_set_t allowed;
    size_t count = sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                       ? (size_t)CPU_COUNT(&allowed)
                       : (size_t)sysconf(_SC_NPROCESSORS_ONLN);
    return (int)smaller(quota, count);
}

/* Some libraries ask for every task, and counting takes a system call. */
int processor_count(void)
{
    const int64_t lifetime = 20 * (int64_t)NANOSECONDS_PER_MILLISECOND;
    static _Atomic int64_t expiry;
    static _Atomic int count;
    int64_t now = clock_nanoseconds(CLOCK_MONOTONIC);
    if (now >= expiry) {
        count = count_processors();
        expiry = now + lifetime;
    }
    return count;
}
