/* The natives of Perf, ScopedMemoryAccess and VectorSupport. */
#include "base/clock.h"
#include "jdk/binding.h"
#include "jdk/process_list.h"
#include "vm/call.h"
#include "vm/frame.h"
#include "vm/native.h"

/* No other process reads Winnow's counters, so they live in plain buffers. */
static union value create_long_counter(struct thread *thread, union value *arguments UNUSED)
{
    return call_known(thread, METHOD_byte_buffer_allocate, (int32_t)sizeof(int64_t));
}

/* (String name, int variability, int units, byte[] value, int capacity) */
static union value create_text_counter(struct thread *thread, union value *arguments)
{
    return call_known(thread, METHOD_byte_buffer_allocate, arguments[5].i);
}

static union value read_counter(struct thread *thread UNUSED, union value *arguments UNUSED)
{
    return (union value){.j = clock_nanoseconds(CLOCK_MONOTONIC)};
}

static union value counter_frequency(struct thread *thread UNUSED, union value *arguments UNUSED)
{
    return (union value){.j = NANOSECONDS_PER_SECOND};
}

static bool is_in_scoped_access(const struct thread *owner)
{
    FOR_EACH_FRAME(cursor, owner)
        if (cursor.method->annotations & ANNOTATION_SCOPED)
            return true;
    return false;
}

/* Java has marked the scope as closed, so an access that starts now fails. This waits until each
 * thread has been seen outside all accesses, to any scope: they are short. */
static union value close_scope(struct thread *thread, union value *arguments UNUSED)
{
    static pthread_mutex_t closing = PTHREAD_MUTEX_INITIALIZER;
    safe_mutex_lock(thread, &closing);
    for (bool is_first = true, must_wait = true; must_wait; is_first = false) {
        must_wait = false;
        world_stop(thread);
        FOR_EACH_THREAD(each) {
            each->delays_scope = (is_first || each->delays_scope) && is_in_scoped_access(each);
            must_wait |= each->delays_scope;
        }
        world_resume(thread);
        sched_yield();
    }
    pthread_mutex_unlock(&closing);
    return (union value){.i = true};
}

/* The vector API runs as plain Java, for which it takes the smallest shape. */
static union value max_lane_count(struct thread *thread UNUSED, union value *arguments UNUSED)
{
    return (union value){.i = -1};
}

#define PERF "jdk/internal/perf/Perf"
#define SCOPED_ACCESS "jdk/internal/misc/ScopedMemoryAccess"
#define VECTOR_SUPPORT "jdk/internal/vm/vector/VectorSupport"

void support_register_builtins(void)
{
    static const struct builtin builtins[] = {
        {PERF, "registerNatives", NULL, builtin_do_nothing},
        {PERF, "createLong", NULL, create_long_counter},
        {PERF, "createByteArray", NULL, create_text_counter},
        {PERF, "attach", NULL, process_list_map},
        {PERF, "detach", NULL, process_list_unmap},
        {PERF, "highResCounter", NULL, read_counter},
        {PERF, "highResFrequency", NULL, counter_frequency},
        {SCOPED_ACCESS, "registerNatives", NULL, builtin_do_nothing},
        {SCOPED_ACCESS, "closeScope0", NULL, close_scope},
        {VECTOR_SUPPORT, "registerNatives", NULL, builtin_do_nothing},
        {VECTOR_SUPPORT, "getMaxLaneCount", NULL, max_lane_count},
    };
    builtins_register(builtins, COUNT_OF(builtins));
}
