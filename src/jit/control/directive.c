/* Merges what applies to one compilation. A directive beats a CompileCommand, which beats an
 * option. */
#include "jit/directive.h"
#include "jit/control/commands.h"
#include "jit/control/directive_stack.h"
#include "jit/method_record.h"
#include <stdlib.h>
#include <string.h>

struct merged_directive {
    struct directive visible;
    struct directive_hold hold;
    bool ignores_commands;
};

/* The methods that EV or PrintIR selects. */
struct selection {
    bool is_on;
    struct method_pattern pattern;
};

static struct selection traced_methods, printed_methods;

static struct selection parse_selection(const char *name, const char *text)
{
    struct selection selection = {0};
    if (!text || !*text || strcmp(text, "0") == 0)
        return selection;
    const char *error = method_pattern_parse(
        &compile_commands.arena, strcmp(text, "1") == 0 ? "*::*" : text, &selection.pattern);
    if (error)
        fprintf(stderr, "winnow: ignoring %s=%s: %s; or use 1 for every method\n", name, text,
                error);
    selection.is_on = !error;
    selection.pattern.ignores_package = true;
    return selection;
}

static bool selects(const struct selection *selection, const struct method *method)
{
    return selection->is_on && method_pattern_matches(&selection->pattern, method);
}

void directive_initialize(void)
{
    commands_initialize();
    directives_initialize();
    traced_methods = parse_selection("EV", getenv("EV"));
    printed_methods = parse_selection("-XX:PrintIR", options.print_ir);
}

static bool commanded(enum setting setting, const struct method *method, bool otherwise)
{
    struct setting_value value = commands_find(&compile_commands, setting, method);
    return value.is_set ? value.boolean : otherwise;
}

static struct setting_value chosen(const struct merged_directive *merged, enum setting setting,
                                   const struct method *method)
{
    const struct directive_block *block = merged->hold.block;
    if (block && block->values[setting].is_set)
        return block->values[setting];
    return merged->ignores_commands ? (struct setting_value){0}
                                    : commands_find(&compile_commands, setting, method);
}

static bool decide(const struct merged_directive *merged, enum setting setting,
                   const struct method *method, bool otherwise)
{
    struct setting_value value = chosen(merged, setting, method);
    return value.is_set ? value.boolean : otherwise;
}

const struct directive *directive_acquire(struct method *method, int level)
{
    struct merged_directive *merged = allocate_zeroed(sizeof(*merged));
    merged->hold = directives_hold(method, level);
#define DECIDE(setting, otherwise) decide(merged, SETTING_##setting, method, otherwise)
    merged->ignores_commands = DECIDE(IGNORE_COMMANDS, false);
    bool compiles_all =
        merged->ignores_commands || !compile_commands.by_setting[SETTING_COMPILE_ONLY].count;
    bool analyses = DECIDE(DO_ESCAPE_ANALYSIS, options.do_escape_analysis);
    merged->visible = (struct directive){
        .exclude = DECIDE(EXCLUDE, !DECIDE(COMPILE_ONLY, compiles_all)),
        .background_compilation = DECIDE(BACKGROUND_COMPILATION, options.background_compilation),
        .print_inlining = DECIDE(PRINT_INLINING, options.print_inlining),
        .print_assembly = DECIDE(PRINT_ASSEMBLY, DECIDE(PRINT, options.print_assembly)),
        .print_ir = DECIDE(PRINT_IR, selects(&printed_methods, method)),
        .do_escape_analysis = analyses,
        .eliminate_allocations =
            analyses && DECIDE(ELIMINATE_ALLOCATIONS, options.eliminate_allocations),
        .eliminate_locks = analyses && DECIDE(ELIMINATE_LOCKS, options.eliminate_locks),
        .use_thread_local_heap =
            analyses && DECIDE(USE_THREAD_LOCAL_HEAP, options.use_thread_local_heap),
        .trace_escapes = DECIDE(TRACE_ESCAPES, selects(&traced_methods, method)),
        .disabled_intrinsics =
            chosen(merged, SETTING_DISABLE_INTRINSIC, method).text ?: options.disabled_intrinsics,
    };
#undef DECIDE
    return &merged->visible;
}

void directive_release(const struct directive *directive)
{
    struct merged_directive *merged = (struct merged_directive *)directive;
    directives_let_go(merged->hold);
    free(merged);
}

enum inline_advice directive_inline_advice(const struct directive *directive, struct method *callee)
{
    const struct method_record *record = callee->record;
    if (record && (record->policy.forbids_inlining || record->policy.forces_inlining))
        return record->policy.forbids_inlining ? INLINE_FORBIDDEN : INLINE_FORCED;
    const struct merged_directive *merged = (const struct merged_directive *)directive;
    const struct directive_block *block = merged->hold.block;
    if (block && block->inline_rules.count) {
        VECTOR_FOR_EACH(rule, &block->inline_rules)
            if (method_pattern_matches(&rule->callee, callee))
                return rule->forces ? INLINE_FORCED : INLINE_FORBIDDEN;
        return INLINE_UNDECIDED;
    }
    if (merged->ignores_commands)
        return INLINE_UNDECIDED;
    if (commanded(SETTING_INLINE, callee, false))
        return INLINE_FORCED;
    return commanded(SETTING_DONT_INLINE, callee, false) ||
                   commanded(SETTING_EXCLUDE, callee, false)
               ? INLINE_FORBIDDEN
               : INLINE_UNDECIDED;
}

/* As on HotSpot, only a method that does nothing can be one. */
bool method_is_blackhole(struct method *method)
{
    return commanded(SETTING_BLACKHOLE, method, false) && method->access & ACCESS_STATIC &&
           method->code && method->code->length == 1;
}

bool method_traces_escapes(struct method *method)
{
    return commanded(SETTING_TRACE_ESCAPES, method, selects(&traced_methods, method));
}
