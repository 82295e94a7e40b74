/* The tier policy.
 *
 * The interpreter and code at levels 2 and 3 count down calls and back edges, and come here several
 * times on the way to a threshold. A hot method goes to level 3, which profiles, and then to level
 * 4. A loop that keeps running within one call gets code of its own in the same steps; a frame
 * passes from one to the other through the interpreter. */
#include "jit/control/policy.h"
#include "classfile/bytecode.h"
#include "jit/control/broker.h"
#include "jit/control/commands.h"
#include "jit/event.h"
#include "jit/profile.h"
#include "jit/report/report.h"
#include "jit/runtime/compiled_code.h"
#include "jit/x86_64/conventions.h"
#include "jit/x86_64/stubs.h"
#include "vm/compiler_hooks.h"

enum {
    VISITS_FOR_EACH_THRESHOLD = 8,
    /* A program that counts less than this is over before a compiler thread could help it. */
    WARM_UP_COUNT = 20000,
    TRIVIAL_SIZE = 12,
    HASTENED_RUNS = 3, /* So that all of the method has been profiled once. */
    SETBACKS_TO_DOUBLE = 4,
    /* The back edges of other loops that a frame passes while it looks for an awaited one. */
    LOOP_PATIENCE = 200,
};

struct thresholds {
    double calls;
    double fewest_calls, calls_and_loops; /* Together. */
    double loops;
};

/* Calls and back edges that must still be counted before anything is compiled. Racy. */
static int64_t warm_up = INT64_MAX;

static double scaling_of(const struct method *method)
{
    struct setting_value own = commands_find(&compile_commands, SETTING_THRESHOLD_SCALING, method);
    return options.threshold_scaling * (own.is_set ? own.real : 1);
}

#define TIER_THRESHOLDS(tier)                                                    \
    (struct thresholds)                                                          \
    {                                                                            \
        (double)options.tier##_calls, (double)options.tier##_fewest_calls,       \
            (double)options.tier##_calls_and_loops, (double)options.tier##_loops \
    }

/* For going from one level to the next. */
static struct thresholds scaled_thresholds(enum level from, enum level to, double scaling)
{
    double single = (double)options.compile_threshold;
    struct thresholds limits =
        !options.tiered_compilation ? (struct thresholds){single, 1, single, single}
        : from == LEVEL_INTERPRETER && to != LEVEL_OPTIMIZED ? TIER_THRESHOLDS(tier3)
                                                             : TIER_THRESHOLDS(tier4);
    return (struct thresholds){options.use_interpreter || from ? limits.calls * scaling : 0,
                               limits.fewest_calls * scaling, limits.calls_and_loops * scaling,
                               limits.loops * scaling};
}

/* Each setback makes a method wait longer, so that compiling it takes a shrinking share. */
static struct thresholds thresholds_of(const struct method *method, enum level from, enum level to)
{
    const struct policy_state *state = &method->record->policy;
    double delay = to == LEVEL_OPTIMIZED ? 1 + (double)state->setbacks / SETBACKS_TO_DOUBLE : 1;
    double runs = from == LEVEL_INTERPRETER ? 1 : HASTENED_RUNS * delay;
    return state->is_hastened ? (struct thresholds){runs, runs, INT32_MAX, runs}
                              : scaled_thresholds(from, to, scaling_of(method) * delay);
}

static bool is_hot(const struct activity *activity, struct thresholds limits)
{
    double calls = (double)activity->calls, loops = (double)activity->loops;
    return calls >= limits.calls || (calls > 0 && loops >= limits.loops) ||
           (calls >= limits.fewest_calls && calls + loops >= limits.calls_and_loops);
}

/* Neither a profile nor the optimizer could improve it. */
static bool is_trivial(const struct bytecode *code)
{
    if (code->length > TRIVIAL_SIZE)
        return false;
    for (uint32_t bci = 0; bci < code->length;) {
        struct instruction instruction = instruction_decode(code->bytes, bci);
        /* From the calls on come allocations, casts and locks. */
        if (instruction_jump_count(&instruction) || instruction.opcode >= BYTECODE_INVOKEVIRTUAL)
            return false;
        bci = instruction.next;
    }
    return true;
}

/* `current` itself if there is nowhere to go. */
static enum level next_level(const struct method *method, enum level current, bool is_loop)
{
    enum level top = broker_top_level();
    if (current == LEVEL_PLAIN || current >= top || scaling_of(method) == 0)
        return current;
    bool has_baseline = method_is_compilable(method, LEVEL_PLAIN, is_loop);
    if (!method_is_compilable(method, top, is_loop))
        return has_baseline ? LEVEL_PLAIN : current;
    if (!has_baseline || !options.use_interpreter)
        return top;
    if (is_trivial(method->code))
        return LEVEL_PLAIN;
    return current < LEVEL_PROFILING && top > LEVEL_PROFILING ? LEVEL_PROFILING : top;
}

static int32_t countdown_for(double count)
{
    return count < 1 ? 0 : count < INT32_MAX ? (int32_t)count - 1 : INT32_MAX - 1;
}

/* Returns how far the countdown has run, and starts it again. */
static uint64_t restart(int32_t *countdown, int32_t *period, int32_t initial, double threshold)
{
    int64_t elapsed = (*period ? *period - 1 : initial) - (int64_t)*countdown;
    *countdown = countdown_for(threshold / VISITS_FOR_EACH_THRESHOLD);
    *period = countdown_for(threshold / VISITS_FOR_EACH_THRESHOLD) + 1;
    return elapsed > 0 ? (uint64_t)elapsed : 0;
}

static void add_counts(struct activity *activity, uint64_t calls, uint64_t loops)
{
    if (warm_up > 0)
        warm_up -= (int64_t)(calls + loops);
    activity->calls += calls;
    activity->loops += loops;
    activity->loops_since_call = calls ? 0 : activity->loops_since_call + loops;
}

static struct policy_state *count_interpreted(struct method *method)
{
    struct policy_state *state = &method_record_of(method)->policy;
    struct activity *activity = &state->interpreted;
    /* A method that cannot be compiled need not come back. */
    bool has_future =
        next_level(method, LEVEL_INTERPRETER, false) || next_level(method, LEVEL_INTERPRETER, true);
    struct thresholds limits = has_future
                                   ? thresholds_of(method, LEVEL_INTERPRETER, LEVEL_PROFILING)
                                   : (struct thresholds){.calls = INT32_MAX, .loops = INT32_MAX};
    add_counts(activity,
               restart(&method->call_countdown, &activity->call_period,
                       compiler_hooks.initial_call_countdown, limits.calls),
               restart(&method->loop_countdown, &activity->loop_period,
                       compiler_hooks.initial_loop_countdown, limits.loops));
    return state;
}

static void count_compiled(struct method_record *record)
{
    struct activity *activity = &record->policy.compiled;
    struct thresholds limits = thresholds_of(record->method, LEVEL_PROFILING, LEVEL_OPTIMIZED);
    add_counts(activity, restart(&record->call_countdown, &activity->call_period, 0, limits.calls),
               restart(&record->loop_countdown, &activity->loop_period, 0, limits.loops));
}

static const struct activity *activity_at(const struct method *method, enum level level)
{
    const struct policy_state *state = &method->record->policy;
    return level == LEVEL_INTERPRETER ? &state->interpreted : &state->compiled;
}

static void consider_method(struct thread *thread, struct method *method)
{
    const struct compiled_code *code = method->compiled;
    enum level current = code ? code->level : LEVEL_INTERPRETER;
    enum level next = next_level(method, current, false);
    if (warm_up <= 0 && next != current &&
        is_hot(activity_at(method, current), thresholds_of(method, current, next)))
        broker_request(thread, method, next, METHOD_ENTRY, WHILE_HOT);
}

/* Returns code for the loop that is better than `current`, if there is any yet. */
static struct compiled_code *consider_loop(struct thread *thread, struct method *method,
                                           uint32_t bci, enum level current)
{
    struct compiled_code *code = code_for_loop(method, bci);
    if (!code || code->level == current) {
        enum level next = next_level(method, current, true);
        if (warm_up <= 0 && next != current &&
            (double)activity_at(method, current)->loops_since_call >=
                thresholds_of(method, current, next).loops)
            broker_request(thread, method, next, (int32_t)bci, WHILE_HOT);
    }
    consider_method(thread, method);
    code = code_for_loop(method, bci);
    return code && (code->level > current || code->level == LEVEL_PLAIN) ? code : NULL;
}

static void method_is_hot(struct thread *thread, struct method *method)
{
    count_interpreted(method);
    consider_method(thread, method);
}

static struct compiled_code *loop_is_hot(struct thread *thread, struct method *method, uint32_t bci)
{
    struct policy_state *state = &method_record_of(method)->policy;
    uint16_t patience = state->patience;
    state->patience = patience && bci != state->awaited_loop ? patience - 1 : 0;
    if (state->patience) {
        method->loop_countdown = 0;
        return NULL;
    }
    count_interpreted(method);
    return consider_loop(thread, method, bci, LEVEL_INTERPRETER);
}

void compiled_countdown_ended(struct thread *thread, int32_t *countdown)
{
    if (options.escape_report && report_countdown_ended(thread, countdown))
        return;
    const struct compiled_code *code = calling_code(thread);
    struct method *method = code->method;
    struct method_record *record = method->record;
    count_compiled(record);
    if (countdown == &record->call_countdown || !record->policy.compiled.loops_since_call) {
        consider_method(thread, method);
        return;
    }
    struct frame_cursor place = frame_cursor_start(thread);
    frame_cursor_next(&place);
    if (consider_loop(thread, method, place.bci, code->level)) {
        record->policy.awaited_loop = (uint16_t)place.bci;
        record->policy.patience = LOOP_PATIENCE;
        method->loop_countdown = 0;
        deoptimize_calling_frame(thread);
    }
}

static void forget_counts(struct activity *activity)
{
    activity->calls = activity->loops = activity->loops_since_call = 0;
}

void policy_hasten(struct method *method)
{
    struct method_record *record = method_record_of(method);
    const struct compiled_code *code = method->compiled;
    if (record->policy.is_hastened || (code && code->level == LEVEL_OPTIMIZED))
        return;
    record->policy.is_hastened = true;
    record->policy.interpreted = record->policy.compiled =
        (struct activity){.call_period = 1, .loop_period = 1};
    method->call_countdown = method->loop_countdown = 0;
    record->call_countdown = record->loop_countdown = 0;
}

/* The method runs at a lower level for a while before it is tried again. */
static void set_back(const struct event *event)
{
    struct policy_state *state = &method_record_of(event->method)->policy;
    forget_counts(&state->compiled);
    forget_counts(&state->interpreted);
    state->is_hastened = false;
    if (state->setbacks < UINT16_MAX && ++state->setbacks > options.recompilation_cutoff)
        method_refuse(event->method, event->level, event->entry_bci != METHOD_ENTRY,
                      "recompiled too often");
}

static void listen(const struct event *event)
{
    if (event->kind == EVENT_INVALIDATED)
        method_record_of(event->method)->policy.invalidations++;
    if (event->kind == EVENT_INVALIDATED ||
        (event->kind == EVENT_FAILED && event->bailout == BAILOUT_TEMPORARY))
        set_back(event);
    if (event->kind == EVENT_DONE && event->level == LEVEL_OPTIMIZED)
        event->method->record->policy.is_hastened = false;
    /* Frames get time to find this code before another loop of the same nest is compiled. */
    if (event->kind == EVENT_DONE && event->entry_bci != METHOD_ENTRY)
        event->method->record->policy.compiled.loops_since_call = 0;
}

void policy_reset(struct method *method)
{
    struct policy_state *state = &method_record_of(method)->policy;
    state->interpreted = (struct activity){0};
    forget_counts(&state->compiled);
    state->setbacks = state->attempt = 0;
    state->is_hastened = false;
    state->refused_levels[false] = state->refused_levels[true] = 0;
    method->call_countdown = compiler_hooks.initial_call_countdown;
    method->loop_countdown = compiler_hooks.initial_loop_countdown;
    profile_reset(method);
}

static void start(UNUSED struct thread *thread)
{
    adapters_start();
    warm_up = options.background_compilation
                  ? countdown_for(WARM_UP_COUNT * options.threshold_scaling)
                  : 0;
}

void policy_initialize(void)
{
    /* A method with thresholds of its own must come here at once. */
    bool has_own = compile_commands.by_setting[SETTING_THRESHOLD_SCALING].count;
    struct thresholds first = scaled_thresholds(LEVEL_INTERPRETER, LEVEL_PROFILING,
                                                has_own ? 0 : options.threshold_scaling);
    compiler_hooks.initial_call_countdown = countdown_for(first.calls);
    compiler_hooks.initial_loop_countdown = countdown_for(first.loops / VISITS_FOR_EACH_THRESHOLD);
    compiler_hooks.method_is_hot = method_is_hot;
    compiler_hooks.loop_is_hot = loop_is_hot;
    compiler_hooks.start = start;
    event_listen(listen);
}
