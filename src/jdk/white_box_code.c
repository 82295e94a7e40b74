/* WhiteBox's natives for looking at compiled code, deoptimizing it, and counting what befell it. */
#include "jdk/handle_list.h"
#include "jdk/white_box.h"
#include "jit/runtime/compiled_code.h"
#include "vm/call.h"
#include "vm/exception.h"
#include "vm/java_objects.h"
#include "vm/java_string.h"
#include "vm/loader.h"
#include "vm/mm/allocation_site.h"
#include "vm/mm/heap.h"
#include <string.h>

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
    return INT_RESULT(code_invalidate(call->thread, is_code_of_method, call, WHITE_BOX_REASON));
}

static union value deoptimize_all(struct white_box_call *call)
{
    code_invalidate(call->thread, is_any_code, NULL, WHITE_BOX_REASON);
    return NO_RESULT;
}

static union value deoptimize_frames(struct white_box_call *call)
{
    return INT_RESULT(
        deoptimize_all_frames(call->thread, call->arguments[0].i ? WHITE_BOX_REASON : NULL));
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

/* Counting. */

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
    return INT_RESULT(policy_of(call)->invalidations);
}

static union value get_optimization_count(struct white_box_call *call)
{
    return INT_RESULT(policy_of(call)->optimizations);
}

static union value get_removal_count(struct white_box_call *call)
{
    return INT_RESULT(policy_of(call)->removed_allocations);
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

const struct white_box_native white_box_code_natives[] = {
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
    {0},
};
