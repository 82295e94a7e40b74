/* One task's way through the compiler into the code cache, and what follows from a failure. */
#include "jit/control/task.h"
#include "base/clock.h"
#include "jit/method_record.h"
#include "jit/runtime/compiled_code.h"
#include "vm/mm/pages.h"

enum {
    LAST_ATTEMPT = 3
};

static _Atomic int64_t cache_retry_time;

bool code_cache_was_full(void)
{
    return cache_retry_time && clock_nanoseconds(CLOCK_MONOTONIC) < cache_retry_time;
}

static void note_full_cache(void)
{
    int64_t retry_time = clock_nanoseconds(CLOCK_MONOTONIC) + NANOSECONDS_PER_SECOND;
    if (!atomic_exchange(&cache_retry_time, retry_time))
        fputs("winnow: warning: the code cache is full, so the program may run slowly; raise "
              "-XX:ReservedCodeCacheSize\n",
              stderr);
}

bool task_is_cancelled(const struct task *task)
{
    return task->invalidations != task->method->record->policy.invalidations;
}

struct event task_event(const struct task *task, enum event_kind kind, const char *reason)
{
    return (struct event){.kind = kind,
                          .method = task->method,
                          .level = task->level,
                          .entry_bci = task->entry_bci,
                          .id = task->id,
                          .reason = reason,
                          .is_blocking = task->is_blocking};
}

static bool compile_until_it_fits(struct thread *thread, const struct task *task,
                                  struct compilation *compilation)
{
    uint8_t baseline_attempt = 0;
    uint8_t *attempt =
        task->level == LEVEL_OPTIMIZED ? &task->method->record->policy.attempt : &baseline_attempt;
    for (;; ++*attempt) {
        *compilation = (struct compilation){.thread = thread,
                                            .method = task->method,
                                            .level = task->level,
                                            .entry_bci = task->entry_bci,
                                            .id = task->id,
                                            .attempt = *attempt,
                                            .directive = task->directive,
                                            .start_time = clock_nanoseconds(CLOCK_MONOTONIC)};
        if (compile(compilation))
            return true;
        if (compilation->bailout != BAILOUT_TOO_BIG || *attempt == LAST_ATTEMPT)
            return false;
        compilation_discard(compilation);
    }
}

static void print_assembly(const struct compilation *compilation, const struct compiled_code *code)
{
    flockfile(stdout);
    print_machine_code(stdout, compilation, code->entry);
    fflush(stdout);
    funlockfile(stdout);
}

/* Returns null, or why the code is not used. */
static const char *install(const struct task *task, struct compilation *compilation)
{
    if (task_is_cancelled(task))
        return CANCELLED_BY_INVALIDATION;
    struct compiled_code *code = NULL;
    enum install_result result = code_install(compilation, &code);
    if (result == INSTALL_STALE)
        return "an assumption failed meanwhile";
    if (result == INSTALL_CACHE_FULL) {
        note_full_cache();
        return "the code cache is full";
    }
    if (task->directive->print_assembly)
        print_assembly(compilation, code);
    return NULL;
}

void task_run(struct thread *thread, const struct task *task, struct compilation *compilation)
{
    struct event event = task_event(task, EVENT_STARTED, NULL);
    event_report(&event);
    int64_t start = clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    bool is_compiled = compile_until_it_fits(thread, task, compilation);
    event.reason =
        is_compiled ? install(task, compilation) : symbol_of(compilation->bailout_reason)->text;
    event.kind = event.reason ? EVENT_FAILED : EVENT_DONE;
    event.bailout = is_compiled ? BAILOUT_NONE : compilation->bailout;
    event.nanoseconds = clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID) - start;
    event.bytecodes = compilation->bytecodes;
    event.code_size = compilation->code_size;
    event.removed_allocations = compilation->removed_allocations;
    compilation_discard(compilation);
    if (task->level == LEVEL_OPTIMIZED)
        pages_check_maturity();
    task->method->record->policy.last_failure = event.bailout ? event.reason : NULL;
    event_report(&event);
    if (event.bailout && event.bailout != BAILOUT_TEMPORARY)
        method_refuse(task->method, task->level, task->entry_bci != METHOD_ENTRY, event.reason);
}
