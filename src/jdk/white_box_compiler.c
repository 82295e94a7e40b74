/* WhiteBox's natives for compiling, deoptimizing and directives. */
#include "classfile/bytecode.h"
#include "jdk/handle_list.h"
#include "jdk/white_box.h"
#include "jit/builder/builder.h"
#include "jit/control/directive_stack.h"
#include "jit/control/listeners.h"
#include "jit/control/policy.h"
#include "jit/control/task.h"
#include "jit/profile.h"
#include "jit/runtime/compiled_code.h"
#include "vm/call.h"
#include "vm/exception.h"
#include "vm/java_objects.h"
#include "vm/java_string.h"
#include "vm/loader.h"
#include "vm/mm/allocation_site.h"
#include "vm/mm/heap.h"
#include <string.h>

#define REASON "WhiteBox"

enum {
    ANY_LEVEL = -1
};

static struct policy_state *state_of(const struct white_box_call *call)
{
    return &method_record_of(call->method)->policy;
}

/* Compiling. */

static bool starts_loop(const struct bytecode *code, uint32_t header)
{
    for (uint32_t bci = 0; bci < code->length; bci = instruction_next(code->bytes, bci)) {
        struct instruction instruction = instruction_decode(code->bytes, bci);
        for (uint32_t i = 0; bci >= header && i < instruction_jump_count(&instruction); i++)
            if (instruction_jump(&instruction, i) == header)
                return true;
    }
    return false;
}

static union value enqueue(struct thread *thread, struct method *method, int32_t level, int32_t bci)
{
    if (!method || !method->code || level < LEVEL_PLAIN || level > LEVEL_OPTIMIZED ||
        !class_link(thread, method->holder) ||
        (bci != METHOD_ENTRY && !starts_loop(method->code, (uint32_t)bci)))
        return INT_RESULT(false);
    bool is_coming = broker_request(thread, method, level, bci, EVENTUALLY);
    const char *failure = method_record_of(method)->policy.last_failure;
    if (!is_coming && failure && compilation_failures_throw())
        throw_new(thread, "java/lang/InternalError", "cannot compile %s::%s: %s",
                  class_external_name(method->holder), method->name->text, failure);
    return INT_RESULT(is_coming);
}

static union value enqueue_method(struct white_box_call *call)
{
    return enqueue(call->thread, call->method, call->arguments[1].i, call->arguments[2].i);
}

static union value enqueue_initializer(struct white_box_call *call)
{
    struct method *initializer = class_declared_method(
        class_of_mirror(call->arguments[0].reference), SYMBOL("<clinit>"), SYMBOL("()V"));
    return enqueue(call->thread, initializer, call->arguments[1].i, METHOD_ENTRY);
}

static union value is_queued(struct white_box_call *call)
{
    return INT_RESULT(state_of(call)->task != NULL);
}

/* The argument is a level, or ANY_LEVEL. */
#define FOR_EACH_LEVEL(each, argument)                                   \
    for (enum level each = LEVEL_PLAIN; each <= LEVEL_OPTIMIZED; each++) \
        if ((argument).i == (int32_t)each || (argument).i == ANY_LEVEL)

static union value is_compilable(struct white_box_call *call)
{
    FOR_EACH_LEVEL(level, call->arguments[1])
        if (method_is_compilable(call->method, level, call->arguments[2].i))
            return INT_RESULT(true);
    return INT_RESULT(false);
}

static union value make_not_compilable(struct white_box_call *call)
{
    FOR_EACH_LEVEL(level, call->arguments[1])
        method_refuse(call->method, level, call->arguments[2].i, REASON);
    return NO_RESULT;
}

static union value get_queue_size(struct white_box_call *call)
{
    int32_t level = call->arguments[0].i;
    return INT_RESULT(level == ANY_LEVEL
                          ? broker_queue_size(LEVEL_PLAIN) + broker_queue_size(LEVEL_OPTIMIZED)
                          : broker_queue_size(level));
}

static union value lock_compilation(UNUSED struct white_box_call *call)
{
    broker_hold(true);
    return NO_RESULT;
}

static union value unlock_compilation(UNUSED struct white_box_call *call)
{
    broker_hold(false);
    return NO_RESULT;
}

static union value get_activity_mode(UNUSED struct white_box_call *call)
{
    return INT_RESULT(broker_top_level() && !code_cache_was_full());
}

static union value has_optimizer(UNUSED struct white_box_call *call)
{
    return INT_RESULT(true);
}

/* Code. */

/* The method's own, or the newest at the highest level among that for its loops. */
static const struct compiled_code *find_code(struct method *method, bool is_loop)
{
    const struct compiled_code *best = is_loop ? NULL : method->compiled;
    for (uint32_t bci = 0; is_loop && method->code && bci < method->code->length; bci++) {
        const struct compiled_code *code = code_for_loop(method, bci);
        if (code && (!best || code->level > best->level ||
                     (code->level == best->level && code->id > best->id)))
            best = code;
    }
    return best;
}

static union value is_compiled(struct white_box_call *call)
{
    return INT_RESULT(find_code(call->method, call->arguments[1].i) != NULL);
}

static union value get_level(struct white_box_call *call)
{
    const struct compiled_code *code = find_code(call->method, call->arguments[1].i);
    return INT_RESULT(code ? code->level : LEVEL_INTERPRETER);
}

static union value get_entry_bci(struct white_box_call *call)
{
    const struct compiled_code *code = find_code(call->method, true);
    return INT_RESULT(code ? code->entry_bci : METHOD_ENTRY);
}

static bool fill_number(struct thread *thread, handle array, int32_t index, enum java_type type,
                        int64_t number)
{
    return fill_element(thread, array, index, box_value(thread, type, (union value){.j = number}));
}

/* {{name, size, kind of blob, address}, level, bytes, id, entry} */
static union value describe_code(struct white_box_call *call)
{
    struct thread *thread = call->thread;
    const struct compiled_code *found = find_code(call->method, call->arguments[1].i);
    if (!found)
        return NO_RESULT;
    /* The code may be reclaimed while this allocates. */
    uint32_t size = found->size, id = found->id, level = found->level;
    int64_t address = (int64_t)found->entry;
    const void *copy = arena_copy(&call->arena, found->entry, size);
    struct object *bytes = allocate_array(thread, primitive_array_classes[JAVA_BYTE], size);
    if (!bytes)
        return NO_RESULT;
    memcpy(ARRAY_DATA(char, bytes), copy, size);
    handle held_bytes = handle_create(thread, bytes);
    handle blob = handle_create(thread, array_of_boot_class(thread, "java/lang/Object", 4));
    handle result =
        handle_create(thread, *blob ? array_of_boot_class(thread, "java/lang/Object", 5) : NULL);
    bool is_filled =
        *result && fill_element(thread, blob, 0, string_from_utf8(thread, "nmethod")) &&
        fill_number(thread, blob, 1, JAVA_INT, size) && fill_number(thread, blob, 2, JAVA_INT, 0) &&
        fill_number(thread, blob, 3, JAVA_LONG, address) &&
        fill_element(thread, result, 0, *blob) && fill_number(thread, result, 1, JAVA_INT, level) &&
        fill_element(thread, result, 2, *held_bytes) &&
        fill_number(thread, result, 3, JAVA_INT, id) &&
        fill_number(thread, result, 4, JAVA_LONG, address);
    return (union value){.reference = is_filled ? *result : NULL};
}

/* Deoptimizing. */

static bool is_any_code(UNUSED const struct compiled_code *code, UNUSED void *context)
{
    return true;
}

/* As on HotSpot, the code that has inlined the method goes too. */
static bool is_code_of_method(const struct compiled_code *code, void *context)
{
    const struct white_box_call *call = context;
    if (code->method != call->method)
        return code_contains_method(code, call->method);
    return (code->entry_bci != METHOD_ENTRY) == (bool)call->arguments[1].i;
}

static union value deoptimize_method(struct white_box_call *call)
{
    return INT_RESULT(code_invalidate(call->thread, is_code_of_method, call, REASON));
}

static union value deoptimize_all(struct white_box_call *call)
{
    code_invalidate(call->thread, is_any_code, NULL, REASON);
    return NO_RESULT;
}

static union value deoptimize_frames(struct white_box_call *call)
{
    return INT_RESULT(deoptimize_all_frames(call->thread, call->arguments[0].i ? REASON : NULL));
}

/* Depth 0 is the native's own frame. */
static union value is_frame_deoptimized(struct white_box_call *call)
{
    int32_t depth = call->arguments[0].i;
    FOR_EACH_FRAME(cursor, call->thread)
        if (depth-- == 0)
            return INT_RESULT(frame_awaits_deoptimization(&cursor));
    return INT_RESULT(false);
}

static union value reclaim_code(struct white_box_call *call)
{
    stop_and_settle_frames(call->thread);
    return NO_RESULT;
}

static void count_event(const struct event *event)
{
    if (event->kind == EVENT_DONE && event->level == LEVEL_OPTIMIZED) {
        event->method->record->policy.optimizations++;
        event->method->record->policy.removed_allocations += event->removed_allocations;
    }
    if (event->kind != EVENT_DEOPTIMIZED || !event->trap_method)
        return;
    for (int trap = 0; trap < TRAP_COUNT; trap++)
        if (strcmp(event->reason, trap_name(trap)) == 0)
            method_record_of(event->method)->trap_counts[trap]++;
}

void white_box_count_events(void)
{
    event_listen(count_event);
}

static union value get_trap_count(struct white_box_call *call)
{
    const char *reason = white_box_text(call, 1);
    uint32_t count = 0;
    bool is_known = false;
    for (int trap = 0; trap < TRAP_COUNT; trap++) {
        if (!*reason || strcmp(reason, trap_name(trap)) == 0) {
            count += method_record_of(call->method)->trap_counts[trap];
            is_known = true;
        }
    }
    if (!is_known)
        throw_new(call->thread, "java/lang/IllegalArgumentException", "no trap is called \"%s\"",
                  reason);
    return INT_RESULT(count);
}

static union value get_invalidation_count(struct white_box_call *call)
{
    return INT_RESULT(state_of(call)->invalidations);
}

static union value get_optimization_count(struct white_box_call *call)
{
    return INT_RESULT(state_of(call)->optimizations);
}

static union value get_removal_count(struct white_box_call *call)
{
    return INT_RESULT(state_of(call)->removed_allocations);
}

/* The site of a compilation's scopes bears its method's name, and each rewind is a check. */
static union value get_rewind_count(struct white_box_call *call)
{
    const char *name =
        arena_format(&call->arena, "%s::%s", class_external_name(call->method->holder),
                     call->method->name->text);
    uint32_t count = 0;
    for (uint32_t site = 1; site < allocation_site_count(); site++) {
        if (strcmp(allocation_site_at(site)->description, name) == 0)
            count += allocation_site_at(site)->checks;
    }
    return INT_RESULT(count);
}

/* Profiles and inlining. */

static union value clear_state(struct white_box_call *call)
{
    policy_reset(call->method);
    return NO_RESULT;
}

static union value mark_profiled(struct white_box_call *call)
{
    if (call->method->code && class_link(call->thread, call->method->holder)) {
        profile_create(call->method);
        state_of(call)->compiled.calls += (uint64_t)options.tier4_calls;
    }
    return NO_RESULT;
}

static union value get_profile(struct white_box_call *call)
{
    return (union value){.j = (int64_t)method_record_of(call->method)->profile};
}

/* Calls that are not inlined go through tables, which hold nothing that could go out of date. */
static union value clear_inline_caches(UNUSED struct white_box_call *call)
{
    return NO_RESULT;
}

static union value swap(bool *flag, union value value)
{
    bool former = *flag;
    *flag = value.i;
    return INT_RESULT(former);
}

static union value forbid_inlining(struct white_box_call *call)
{
    return swap(&state_of(call)->forbids_inlining, call->arguments[1]);
}

static union value force_inlining(struct white_box_call *call)
{
    return swap(&state_of(call)->forces_inlining, call->arguments[1]);
}

static union value is_intrinsic(struct white_box_call *call)
{
    return INT_RESULT(method_has_intrinsic(call->method));
}

/* Directives. */

static union value add_directives(struct white_box_call *call)
{
    return INT_RESULT(directives_push(white_box_text(call, 0), REASON, stdout));
}

static union value remove_directives(struct white_box_call *call)
{
    directives_pop(call->arguments[0].i > 0 ? (uint32_t)call->arguments[0].i : 0);
    return NO_RESULT;
}

static union value matches_method(struct white_box_call *call)
{
    struct method_pattern pattern;
    if (method_pattern_parse(&call->arena, white_box_text(call, 1), &pattern))
        return INT_RESULT(-1);
    return INT_RESULT(method_pattern_matches(&pattern, call->method));
}

static union value matches_inline(struct white_box_call *call)
{
    struct inline_rule rule;
    if (inline_rule_parse(&call->arena, white_box_text(call, 1), &rule))
        return INT_RESULT(-1);
    return INT_RESULT(method_pattern_matches(&rule.callee, call->method) ? 1 + rule.forces : 0);
}

static union value prints_assembly(struct white_box_call *call)
{
    const struct directive *directive = directive_acquire(call->method, call->arguments[1].i);
    bool prints = directive->print_assembly;
    directive_release(directive);
    return INT_RESULT(prints);
}

const struct white_box_native white_box_compiler_natives[] = {
    {"enqueueMethodForCompilation0", enqueue_method},
    {"enqueueInitializerForCompilation0", enqueue_initializer},
    {"isMethodQueuedForCompilation0", is_queued},
    {"isMethodCompilable0", is_compilable},
    {"makeMethodNotCompilable0", make_not_compilable},
    {"getCompileQueueSize", get_queue_size},
    {"lockCompilation", lock_compilation},
    {"unlockCompilation", unlock_compilation},
    {"getCompilationActivityMode", get_activity_mode},
    {"isC2OrJVMCIIncluded", has_optimizer},
    {"isMethodCompiled0", is_compiled},
    {"getMethodCompilationLevel0", get_level},
    {"getMethodEntryBci0", get_entry_bci},
    {"getNMethod0", describe_code},
    {"deoptimizeMethod0", deoptimize_method},
    {"deoptimizeAll", deoptimize_all},
    {"deoptimizeFrames", deoptimize_frames},
    {"isFrameDeoptimized", is_frame_deoptimized},
    {"forceNMethodSweep", reclaim_code},
    {"getMethodTrapCount0", get_trap_count},
    {"getMethodDecompileCount0", get_invalidation_count},
    {"getMethodOptimizationCount", get_optimization_count},
    {"getMethodRemovedAllocationCount", get_removal_count},
    {"getMethodRewindCount", get_rewind_count},
    {"clearMethodState0", clear_state},
    {"markMethodProfiled", mark_profiled},
    {"getMethodData0", get_profile},
    {"clearInlineCaches0", clear_inline_caches},
    {"testSetDontInlineMethod0", forbid_inlining},
    {"testSetForceInlineMethod0", force_inlining},
    {"isIntrinsicAvailable0", is_intrinsic},
    {"addCompilerDirective", add_directives},
    {"removeCompilerDirective", remove_directives},
    {"matchesMethod", matches_method},
    {"matchesInline", matches_inline},
    {"shouldPrintAssembly", prints_assembly},
    {0},
};
