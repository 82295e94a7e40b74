/* Totals of the event stream, by level. */
#include "base/clock.h"
#include "base/options.h"
#include "jit/control/listeners.h"
#include "jit/event.h"
#include "vm/compiler_hooks.h"
#include <inttypes.h>
#include <stdlib.h>

static struct totals {
    _Atomic uint64_t events[EVENT_KIND_COUNT];
    _Atomic uint64_t loops, bytecodes, code_size;
    _Atomic int64_t nanoseconds;
} totals[LEVEL_OPTIMIZED + 1];

static void add_event(const struct event *event)
{
    struct totals *level = &totals[event->level];
    level->events[event->kind]++;
    level->nanoseconds += event->nanoseconds;
    if (event->kind == EVENT_DONE) {
        level->loops += event->entry_bci != METHOD_ENTRY;
        level->bytecodes += event->bytecodes;
        level->code_size += event->code_size;
    }
}

static int64_t compilation_nanoseconds(void)
{
    int64_t sum = 0;
    for (enum level level = LEVEL_PLAIN; level <= LEVEL_OPTIMIZED; level++)
        sum += totals[level].nanoseconds;
    return sum;
}

static void print_statistics(void)
{
    puts("Level Compiled  Loops Failed Dropped Invalidated Deoptimized  Seconds  Bytecodes "
         "Bytecodes/s Code bytes");
    for (enum level level = LEVEL_PLAIN; level <= LEVEL_OPTIMIZED; level++) {
        const struct totals *row = &totals[level];
        double seconds = (double)row->nanoseconds / NANOSECONDS_PER_SECOND;
        printf("%5d %8" PRIu64 " %6" PRIu64 " %6" PRIu64 " %7" PRIu64 " %11" PRIu64 " %11" PRIu64
               " %8.3f %10" PRIu64 " %11.0f %10" PRIu64 "\n",
               level, row->events[EVENT_DONE], row->loops, row->events[EVENT_FAILED],
               row->events[EVENT_DEQUEUED], row->events[EVENT_INVALIDATED],
               row->events[EVENT_DEOPTIMIZED], seconds, row->bytecodes,
               seconds > 0 ? (double)row->bytecodes / seconds : 0, row->code_size);
    }
    fflush(stdout);
}

void statistics_initialize(void)
{
    event_listen(add_event);
    compiler_hooks.compilation_nanoseconds = compilation_nanoseconds;
    if (options.print_compiler_time)
        atexit(print_statistics);
}
