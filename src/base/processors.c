/* Counts processors by the option, the affinity mask and the container's quota. */
#include "base/processors.h"
#include "base/options.h"
#include "base/text.h"
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

/* The number at `position` among those in a file, or 0. */
static long read_number(const char *path, int position)
{
    SCRATCH_ARENA(arena);
    char *text = text_read_file(&arena, path);
    long number = 0;
    for (int i = 0; text && i <= position; i++)
        number = strtol(text, &text, 10);
    return number;
}

/* The processors that a container's quota comes to, rounded up; 0 if there is none. The files are
 * those of the second and the first version of control groups. */
static int processor_quota(void)
{
    long quota = read_number("/sys/fs/cgroup/cpu.max", 0);
    long period = quota > 0 ? read_number("/sys/fs/cgroup/cpu.max", 1) : 0;
    if (!period && (quota = read_number("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", 0)) > 0)
        period = read_number("/sys/fs/cgroup/cpu/cpu.cfs_period_us", 0);
    return period > 0 ? (int)((quota + period - 1) / period) : 0;
}

int processor_count(void)
{
    static _Atomic int quota = -1;
    if (options.active_processor_count > 0)
        return (int)options.active_processor_count;
    if (quota < 0)
        quota = processor_quota();
    cpu_set_t allowed;
    int count = sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                    ? CPU_COUNT(&allowed)
                    : (int)sysconf(_SC_NPROCESSORS_ONLN);
    return quota && quota < count ? quota : count;
}
