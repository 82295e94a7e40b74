/* Prints events in the format of HotSpot's PrintCompilation, and acts on failures. */
#include "base/clock.h"
#include "base/options.h"
#include "jit/control/broker.h"
#include "jit/control/listeners.h"
#include "jit/event.h"
#include "vm/mm/collector.h"
#include <inttypes.h>
#include <string.h>

static enum failure_action {
    FAILURE_SILENT,
    FAILURE_PRINT,
    FAILURE_THROW,
    FAILURE_EXIT,
    FAILURE_ACTION_COUNT
} failure_action;

static const char *const failure_action_names[] = {"Silent", "Print", "Throw", "ExitVM"};

static void print_method(FILE *output, const struct event *event, bool with_entry)
{
    print_method_name(output, event->method);
    if (with_entry && event->entry_bci != METHOD_ENTRY)
        fprintf(output, " @ %" PRId32, event->entry_bci);
    if (event->method->code)
        fprintf(output, " (%" PRIu32 " bytes)", event->method->code->length);
}

static void print_compilation(FILE *output, const struct event *event)
{
    const struct method *method = event->method;
    fprintf(output, "%7" PRIu64 " %4" PRIu32 " %c%c%c%c  ",
            heap_uptime() / NANOSECONDS_PER_MILLISECOND, event->id,
            event->entry_bci != METHOD_ENTRY ? '%' : ' ',
            method->access & ACCESS_SYNCHRONIZED ? 's' : ' ',
            method->code->handler_count ? '!' : ' ', event->is_blocking ? 'b' : ' ');
    if (options.tiered_compilation)
        fprintf(output, "%d ", event->level);
    fputs("      ", output);
    print_method(output, event, true);
}

static void print_refusal(const struct event *event)
{
    bool is_loop = event->entry_bci != METHOD_ENTRY;
    if (strcmp(event->reason, EXCLUDED_BY_COMMAND) == 0) {
        if (is_loop)
            return;
        printf("### Excluding compile: %s", event->method->access & ACCESS_STATIC ? "static " : "");
        print_method_name(stdout, event->method);
        putchar('\n');
    }
    printf("made not %scompilable on level %d  ", is_loop ? "OSR " : "", event->level);
    print_method(stdout, event, false);
    printf("   %s\n", event->reason);
}

static void print_cause(const struct event *event)
{
    printf(": %s", event->reason ?: "requested");
    if (event->trap_method) {
        fputs(" in ", stdout);
        print_method_name(stdout, event->trap_method);
        printf(" @ %" PRIu32, event->trap_bci);
    }
}

static void print_line(const struct event *event)
{
    static const char *const verbs[EVENT_KIND_COUNT] = {
        [EVENT_QUEUED] = "queued",
        [EVENT_DEQUEUED] = "dequeued",
        [EVENT_DONE] = "done",
        [EVENT_FAILED] = "COMPILE SKIPPED",
        [EVENT_REPLACED] = "made not entrant",
        [EVENT_INVALIDATED] = "made not entrant",
        [EVENT_DEOPTIMIZED] = "deoptimized",
    };
    print_compilation(stdout, event);
    if (verbs[event->kind])
        printf("   %s", verbs[event->kind]);
    if (event->kind == EVENT_FAILED || (options.print_compiler_events && event->reason))
        print_cause(event);
    if (event->kind == EVENT_DONE)
        printf(": %" PRIu32 " bytecodes, %" PRIu32 " bytes of code, %.2f ms", event->bytecodes,
               event->code_size, (double)event->nanoseconds / NANOSECONDS_PER_MILLISECOND);
    putchar('\n');
}

static void print_event(const struct event *event)
{
    const unsigned hotspots = 1 << EVENT_STARTED | 1 << EVENT_FAILED | 1 << EVENT_REFUSED |
                              1 << EVENT_REPLACED | 1 << EVENT_INVALIDATED;
    if (!options.print_compiler_events && !(hotspots & 1 << event->kind))
        return;
    flockfile(stdout);
    if (event->kind == EVENT_REFUSED)
        print_refusal(event);
    else
        print_line(event);
    fflush(stdout);
    funlockfile(stdout);
}

static void act_on_failure(const struct event *event)
{
    if (event->kind != EVENT_FAILED || !event->bailout)
        return;
    flockfile(stderr);
    fputs("winnow: cannot compile ", stderr);
    print_method(stderr, event, true);
    fprintf(stderr, " at level %d: %s\n", event->level, event->reason);
    funlockfile(stderr);
    if (failure_action == FAILURE_EXIT)
        exit_with_error("exiting because of -XX:CompilationFailureAction=ExitVM");
}

bool compilation_failures_throw(void)
{
    return failure_action == FAILURE_THROW;
}

void event_printing_initialize(void)
{
    while (strcasecmp(options.failure_action, failure_action_names[failure_action]) != 0)
        if (++failure_action == FAILURE_ACTION_COUNT)
            exit_with_error(
                "-XX:CompilationFailureAction=%s: expected Silent, Print, Throw or ExitVM",
                options.failure_action);
    if (options.print_compilation || options.print_compiler_events)
        event_listen(print_event);
    if (failure_action != FAILURE_SILENT)
        event_listen(act_on_failure);
}
