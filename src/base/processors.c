/* Counts processors by the option, the affinity mask and the container's quota. */
#include "base/processors.h"
#include "base/control_group.h"
#include "base/options.h"
#include <sched.h>
#include <unistd.h>

int processor_count(void)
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
