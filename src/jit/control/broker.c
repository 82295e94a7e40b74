/* Queues and compiler threads. Threads start when work first waits for them.
 *
 * One mutex guards everything here. Only running threads change anything, and none reaches a
 * safepoint meanwhile, so the collector reads the tasks without it. */
#include "jit/control/broker.h"
#include "base/clock.h"
#include "base/options.h"
#include "base/processors.h"
#include "jit/control/task.h"
#include "jit/method_record.h"
#include "jit/runtime/compiled_code.h"
#include "vm/boot_members.h"
#include "vm/compiler_hooks.h"
#include "vm/loader.h"
#include "vm/mm/roots.h"
#include "vm/safepoint.h"
#include <stdlib.h>

enum {
    HUGE_METHOD_SIZE = 8000,
    STALE_MILLISECONDS = 100,
    TASKS_FOR_EACH_THREAD = 4, /* More start another thread. */
    MOST_DEFAULT_THREADS = 6,
    BASELINE_LEVELS = 1 << LEVEL_PLAIN | 1 << LEVEL_COUNTING | 1 << LEVEL_PROFILING,
};

/* A queue and the threads that serve it. */
struct pool {
    const char *thread_name;
    task_queue queue;
    pthread_cond_t has_work;
    uint32_t thread_count, idle_count, thread_limit;
    /* Tasks age by this, which runs while its threads compile or are held. By the wall clock, all
     * would go stale whenever the process had to wait for a processor. */
    int64_t busy_time;
};

struct worker {
    struct task *task; /* Null while it waits. */
    struct compilation compilation;
    struct worker *next;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t task_finished = PTHREAD_COND_INITIALIZER;
/* The first serves level 4 too if there is only one thread. */
static struct pool pools[] = {
    {.thread_name = "C1 Compiler", .has_work = PTHREAD_COND_INITIALIZER},
    {.thread_name = "C2 Compiler", .has_work = PTHREAD_COND_INITIALIZER},
};
static struct worker *workers;
static _Thread_local struct worker *current_worker;
static uint32_t last_id;
static bool is_held;

static struct pool *pool_of(enum level level)
{
    return &pools[level == LEVEL_OPTIMIZED && pools[1].thread_limit];
}

enum level broker_top_level(void)
{
    if (!options.use_compiler || options.threshold_scaling == 0)
        return LEVEL_INTERPRETER;
    return options.tiered_compilation ? (enum level)options.stop_at_level : LEVEL_OPTIMIZED;
}

/* The interpreter registers finalizers in Object's constructor. */
static bool needs_interpreter(const struct method *method)
{
    return is_boot_method(method, SYMBOL("java/lang/Object"), SYMBOL("<init>"));
}

bool method_is_compilable(const struct method *method, enum level level, bool is_loop)
{
    const struct method_record *record = method->record;
    enum level lowest = options.tiered_compilation ? LEVEL_PLAIN : LEVEL_OPTIMIZED;
    return level >= lowest && level <= broker_top_level() && method->code &&
           !(options.skip_huge_methods && method->code->length > HUGE_METHOD_SIZE) &&
           !(record && record->policy.refused_levels[is_loop] & 1 << level) &&
           !needs_interpreter(method);
}

void method_refuse(struct method *method, enum level level, bool is_loop, const char *reason)
{
    uint8_t levels = level == LEVEL_OPTIMIZED ? 1 << level : BASELINE_LEVELS;
    if (!(atomic_fetch_or(&method_record_of(method)->policy.refused_levels[is_loop], levels) &
          levels))
        event_report(&(struct event){.kind = EVENT_REFUSED,
                                     .method = method,
                                     .level = level,
                                     .entry_bci = is_loop ? 0 : METHOD_ENTRY,
                                     .reason = reason});
}

static void report(const struct task *task, enum event_kind kind, const char *reason)
{
    struct event event = task_event(task, kind, reason);
    event_report(&event);
}

static void finish(struct task *task)
{
    task->method->record->policy.task = NULL;
    if (task->is_blocking)
        pthread_cond_broadcast(&task_finished);
    directive_release(task->directive);
    free(task);
}

/* A method that is inlined into its only caller stops counting, so its task goes stale too. */
static const char *reason_to_drop(const struct task *task)
{
    if (task_is_cancelled(task))
        return CANCELLED_BY_INVALIDATION;
    if (!task->is_blocking && task->stale_time < pool_of(task->level)->busy_time)
        return "stale";
    return NULL;
}

static struct task *await_task(struct thread *thread, struct pool *pool)
{
    for (;;) {
        pool->idle_count++;
        while (is_held || !pool->queue.count)
            safe_condition_wait(thread, &pool->has_work, &mutex);
        pool->idle_count--;
        struct task *task = task_queue_take(&pool->queue);
        const char *reason = reason_to_drop(task);
        if (!reason)
            return task;
        report(task, EVENT_DEQUEUED, reason);
        finish(task);
    }
}

static void serve(struct thread *thread, void *pool)
{
    struct worker worker = {0};
    pthread_mutex_lock(&mutex);
    worker.next = workers;
    workers = current_worker = &worker;
    for (;;) {
        struct task *task = worker.task = await_task(thread, pool);
        pthread_mutex_unlock(&mutex);
        safepoint_poll(thread);
        int64_t start = clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
        task_run(thread, task, &worker.compilation);
        pthread_mutex_lock(&mutex);
        pool_of(task->level)->busy_time += clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID) - start;
        worker.task = NULL;
        finish(task);
    }
}

/* May release the mutex for a while. */
static void call_worker(struct thread *thread, struct pool *pool)
{
    if (pool->idle_count) {
        pthread_cond_signal(&pool->has_work);
    } else if (pool->thread_count < pool->thread_limit &&
               pool->queue.count > pool->thread_count * TASKS_FOR_EACH_THREAD) {
        pool->thread_count++;
        pthread_mutex_unlock(&mutex);
        thread_start_service(thread, pool->thread_name, false, serve, pool);
        pthread_mutex_lock(&mutex);
    }
}

static void urge(struct task *task, enum urgency urgency)
{
    int64_t stale_time = urgency == WHILE_HOT ? pool_of(task->level)->busy_time +
                                                    STALE_MILLISECONDS * NANOSECONDS_PER_MILLISECOND
                                              : INT64_MAX;
    if (task->stale_time < stale_time)
        task->stale_time = stale_time;
    task->heat++;
    task->is_blocking |= urgency == NOW;
    if (task->position != NOT_QUEUED)
        task_queue_promote(&pool_of(task->level)->queue, task);
}

static void await_finish(struct thread *thread, const struct policy_state *state, uint32_t id)
{
    while (state->task && state->task->id == id)
        safe_condition_wait(thread, &task_finished, &mutex);
}

static bool is_installed(const struct task *wanted)
{
    const struct compiled_code *code = wanted->entry_bci == METHOD_ENTRY
                                           ? wanted->method->compiled
                                           : code_for_loop(wanted->method, wanted->entry_bci);
    return code && code->level == wanted->level;
}

static void enqueue(struct thread *thread, const struct task *wanted, enum urgency urgency)
{
    struct policy_state *state = &wanted->method->record->policy;
    struct pool *pool = pool_of(wanted->level);
    struct task *task = allocate_zeroed(sizeof(*task));
    *task = *wanted;
    uint32_t id = task->id = ++last_id;
    task->invalidations = state->invalidations;
    state->task = task;
    task_queue_add(&pool->queue, task);
    urge(task, urgency);
    report(task, EVENT_QUEUED, NULL);
    call_worker(thread, pool);
    if (urgency == NOW)
        await_finish(thread, state, id);
}

/* Takes over the directive. */
static bool submit(struct thread *thread, const struct task *wanted, enum urgency urgency)
{
    struct policy_state *state = &wanted->method->record->policy;
    pthread_mutex_lock(&mutex);
    while (state->task && urgency == NOW) {
        urge(state->task, NOW);
        await_finish(thread, state, state->task->id);
    }
    if (state->task)
        urge(state->task, urgency);
    if (state->task || is_installed(wanted))
        directive_release(wanted->directive);
    else
        enqueue(thread, wanted, urgency);
    bool is_coming = state->task || is_installed(wanted);
    pthread_mutex_unlock(&mutex);
    return is_coming;
}

bool broker_request(struct thread *thread, struct method *method, enum level level,
                    int32_t entry_bci, enum urgency urgency)
{
    if (!method_is_compilable(method, level, entry_bci != METHOD_ENTRY) || code_cache_was_full())
        return false;
    method_record_of(method);
    struct task wanted = {.method = method,
                          .level = level,
                          .entry_bci = entry_bci,
                          .directive = directive_acquire(method, level)};
    if (!wanted.directive->exclude)
        return submit(thread, &wanted, wanted.directive->background_compilation ? urgency : NOW);
    directive_release(wanted.directive);
    method_refuse(method, level, false, EXCLUDED_BY_COMMAND);
    method_refuse(method, level, true, EXCLUDED_BY_COMMAND);
    return false;
}

uint32_t broker_queue_size(enum level level)
{
    uint32_t size = 0;
    pthread_mutex_lock(&mutex);
    VECTOR_FOR_EACH(task, &pool_of(level)->queue)
        size += ((*task)->level == LEVEL_OPTIMIZED) == (level == LEVEL_OPTIMIZED);
    pthread_mutex_unlock(&mutex);
    return size;
}

void broker_hold(bool holds)
{
    pthread_mutex_lock(&mutex);
    static int64_t last_change;
    int64_t now = clock_nanoseconds(CLOCK_MONOTONIC);
    for (struct pool *pool = pools; pool < pools + COUNT_OF(pools); pool++) {
        pool->busy_time += is_held ? now - last_change : 0;
        pthread_cond_broadcast(&pool->has_work);
    }
    is_held = holds;
    last_change = now;
    pthread_mutex_unlock(&mutex);
}

static void keep_loader(struct loader *loader, struct reference_visitor *visitor)
{
    visitor->visit(visitor, loader_anchor(loader));
}

static void visit_compilations(struct reference_visitor *visitor)
{
    for (struct pool *pool = pools; pool < pools + COUNT_OF(pools); pool++)
        VECTOR_FOR_EACH(task, &pool->queue)
            keep_loader((*task)->method->holder->loader, visitor);
    for (struct worker *worker = workers; worker; worker = worker->next) {
        if (worker->task)
            keep_loader(worker->task->method->holder->loader, visitor);
        VECTOR_FOR_EACH(loader, &worker->compilation.loaders)
            keep_loader(*loader, visitor);
    }
}

static void describe_compilation(FILE *stream)
{
    const struct task *task = current_worker ? current_worker->task : NULL;
    if (!task)
        return;
    fputs("Compiling ", stream);
    print_method_name(stream, task->method);
    fprintf(stream, "%s at level %d, in the pass \"%s\".\n", task->method->descriptor->text,
            task->level, current_worker->compilation.pass_name ?: "none");
    fputs("To leave it to the interpreter: '-XX:CompileCommand=exclude,", stream);
    print_method_name(stream, task->method);
    fputs("'\n", stream);
}

/* Half of the processors, so that the program keeps the others. */
static uint32_t default_thread_count(void)
{
    int64_t count = processor_count() / 2;
    return count < 2 ? 2 : count > MOST_DEFAULT_THREADS ? MOST_DEFAULT_THREADS : (uint32_t)count;
}

void broker_initialize(void)
{
    uint32_t count = (uint32_t)options.compiler_thread_count ?: default_thread_count();
    pools[0].thread_limit = broker_top_level() == LEVEL_OPTIMIZED ? (count + 2) / 3 : count;
    pools[1].thread_limit = count - pools[0].thread_limit;
    compiler_hooks.visit_compilations = visit_compilations;
    compiler_hooks.describe_compilation = describe_compilation;
}
