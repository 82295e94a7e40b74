/* JVM_GetManagement: the table of functions, and the attributes that are plain numbers. A slot is
 * null where the optional feature that would call it is reported as missing. */
#include "jdk/management.h"
#include "base/clock.h"
#include "base/options.h"
#include "vm/compiler_hooks.h"
#include "vm/exception.h"
#include "vm/loader.h"
#include <unistd.h>

enum {
    MANAGEMENT_VERSION = 0x20030000
};

enum optional_feature {
    FEATURE_COMPILATION_TIME = 1 << 1,
    FEATURE_OWN_PROCESSOR_TIME = 1 << 3,
    FEATURE_OTHER_PROCESSOR_TIME = 1 << 4,
    FEATURE_MONITOR_USAGE = 1 << 5,
    FEATURE_SYNCHRONIZER_USAGE = 1 << 6,
    FEATURE_ALLOCATED_BYTES = 1 << 7,
};

enum attribute_number {
    CLASSES_LOADED = 1,
    CLASSES_UNLOADED,
    THREADS_STARTED,
    THREADS_LIVE,
    THREADS_PEAK,
    THREADS_DAEMON,
    START_TIME,
    COMPILATION_TIME,
    COLLECTION_TIME,
    COLLECTION_COUNT,
    UPTIME,
    VERBOSE_COLLECTIONS = 21,
    VERBOSE_CLASSES,
    MEASURES_PROCESSOR_TIME = 24,
    MEASURES_ALLOCATED_BYTES,
    FLAG_COUNT = 104,
    PROCESS_ID = 201,
    PHYSICAL_MEMORY,
    COLLECTION_ATTRIBUTE_COUNT = 401,
    RESET_THREADS_PEAK = 801,
    RESET_POOL_PEAK = 805,
};

static int64_t start_on_wall_clock, start_on_monotonic_clock;

/* Runs as the VM's library is loaded. */
__attribute__((constructor)) static void note_start(void)
{
    start_on_wall_clock = clock_nanoseconds(CLOCK_REALTIME);
    start_on_monotonic_clock = clock_nanoseconds(CLOCK_MONOTONIC);
}

static jint get_version(JNIEnv *env UNUSED)
{
    return MANAGEMENT_VERSION;
}

static jint get_optional_features(JNIEnv *env UNUSED, uint32_t *features)
{
    *features = FEATURE_OWN_PROCESSOR_TIME | FEATURE_OTHER_PROCESSOR_TIME | FEATURE_MONITOR_USAGE |
                FEATURE_SYNCHRONIZER_USAGE | FEATURE_ALLOCATED_BYTES |
                (compiler_hooks.compilation_nanoseconds ? FEATURE_COMPILATION_TIME : 0);
    return 0;
}

static jlong get_number(JNIEnv *env, jobject bean, enum attribute_number attribute)
{
    switch (attribute) {
    case CLASSES_LOADED:
        return (jlong)class_statistics().loaded;
    case CLASSES_UNLOADED:
        return (jlong)class_statistics().unloaded;
    case THREADS_STARTED:
        return thread_statistics().started;
    case THREADS_LIVE:
        return thread_statistics().live;
    case THREADS_PEAK:
        return thread_statistics().peak;
    case THREADS_DAEMON:
        return thread_statistics().daemons;
    case START_TIME:
        return start_on_wall_clock / NANOSECONDS_PER_MILLISECOND;
    case UPTIME:
        return (clock_nanoseconds(CLOCK_MONOTONIC) - start_on_monotonic_clock) /
               NANOSECONDS_PER_MILLISECOND;
    case COMPILATION_TIME:
        return compiler_hooks.compilation_nanoseconds() / NANOSECONDS_PER_MILLISECOND;
    case COLLECTION_TIME:
        return management_collection_milliseconds(env, bean);
    case COLLECTION_COUNT:
        return management_collection_count(env, bean);
    case FLAG_COUNT:
        return management_flag_count();
    case PROCESS_ID:
        return getpid();
    case PHYSICAL_MEMORY:
        return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    case COLLECTION_ATTRIBUTE_COUNT:
        return 1;
    default:
        return -1;
    }
}

/* Measuring costs nothing, so its two switches only tell Java whether to ask. */
static bool *find_switch(enum attribute_number attribute)
{
    static bool measures_processor_time = true, measures_allocated_bytes = true;
    switch (attribute) {
    case VERBOSE_COLLECTIONS:
        return &options.print_collections;
    case VERBOSE_CLASSES:
        return &options.print_class_loading;
    case MEASURES_PROCESSOR_TIME:
        return &measures_processor_time;
    case MEASURES_ALLOCATED_BYTES:
        return &measures_allocated_bytes;
    default:
        return NULL;
    }
}

static jboolean get_switch(JNIEnv *env UNUSED, enum attribute_number attribute)
{
    return find_switch(attribute) && *find_switch(attribute);
}

static jboolean set_switch(JNIEnv *env, enum attribute_number attribute, jboolean value)
{
    jboolean former = get_switch(env, attribute);
    if (find_switch(attribute))
        *find_switch(attribute) = value;
    return former;
}

static jboolean reset_statistic(JNIEnv *env, jvalue subject, enum attribute_number statistic)
{
    if (statistic == RESET_THREADS_PEAK)
        thread_reset_peak_count();
    else if (statistic == RESET_POOL_PEAK)
        management_reset_peak_pool_usage(env, subject.l);
    return statistic == RESET_THREADS_PEAK || statistic == RESET_POOL_PEAK;
}

struct collection_attribute {
    const char *name;
    char type;
    const char *description;
};

/* libmanagement insists on at least one. */
static jint describe_collections(JNIEnv *env UNUSED, jobject collector UNUSED,
                                 struct collection_attribute *attributes, jint count UNUSED)
{
    *attributes = (struct collection_attribute){"GcThreadCount", 'I', "Number of GC threads"};
    return 1;
}

static jint refuse(JNIEnv *env)
{
    ENTER_VM(env);
    throw_new(thread, "java/lang/UnsupportedOperationException",
              "Winnow does not support heap dumps, writable flags or HotSpot's internal beans");
    return 0;
}

static void *const functions[40] = {
    [2] = get_version,
    [3] = get_optional_features,
    [4] = management_thread_info,
    [5] = management_pools,
    [6] = management_collectors,
    [7] = management_pool_usage,
    [8] = management_peak_pool_usage,
    [9] = management_allocated_bytes,
    [10] = management_allocated_bytes_of_each,
    [11] = management_memory_usage,
    [12] = get_number,
    [13] = get_switch,
    [14] = set_switch,
    [15] = refuse, /* GetLongAttributes */
    [16] = management_find_monitor_deadlocks,
    [18] = management_flag_names,
    [19] = management_flags,
    [20] = refuse, /* GetInternalThreadTimes */
    [21] = reset_statistic,
    [24] = management_pool_usage_after_collection,
    [25] = describe_collections,
    [26] = management_last_collection,
    [27] = management_processor_time,
    [28] = management_processor_time_of_each,
    [29] = refuse, /* DumpHeap0 */
    [30] = management_find_deadlocks,
    [31] = refuse, /* SetVMGlobal */
    [32] = management_total_allocated_bytes,
    [33] = management_dump_threads,
    [34] = management_set_notifying,
};

EXPORT const void *JVM_GetManagement(jint version)
{
    return version == MANAGEMENT_VERSION ? functions : NULL;
}
