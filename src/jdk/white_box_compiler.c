/* WhiteBox's natives for compiling, profiles, inlining and directives. */
#include "classfile/bytecode.h"
#include "jdk/white_box.h"
#include "jit/builder/builder.h"
#include "jit/control/directive_stack.h"
#include "jit/control/listeners.h"
#include "jit/control/policy.h"
#include "jit/control/task.h"
#include "jit/profile.h"
#include "vm/exception.h"
#include "vm/loader.h"
#include <string.h>

enum {
    ANY_LEVEL = -1
};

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
    return INT_RESULT(policy_of(call)->task != NULL);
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
        method_refuse(call->method, level, call->arguments[2].i, WHITE_BOX_REASON);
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
        policy_of(call)->compiled.calls += (uint64_t)options.tier4_calls;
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
    return swap(&policy_of(call)->forbids_inlining, call->arguments[1]);
}

static union value force_inlining(struct white_box_call *call)
{
    return swap(&policy_of(call)->forces_inlining, call->arguments[1]);
}

static union value is_intrinsic(struct white_box_call *call)
{
    return INT_RESULT(method_has_intrinsic(call->method));
}

/* Directives. */

static union value add_directives(struct white_box_call *call)
{
    return INT_RESULT(directives_push(white_box_text(call, 0), WHITE_BOX_REASON, stdout));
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
