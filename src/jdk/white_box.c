/* Binds the WhiteBox natives under both of the class's names, and has those of the collector. */
#include "jdk/white_box.h"
#include "base/options.h"
#include "base/text.h"
#include "vm/exception.h"
#include "vm/java_string.h"
#include "vm/mm/heap.h"
#include "vm/native.h"
#include <stdlib.h>

const char *white_box_text(struct white_box_call *call, int index)
{
    const struct object *string = call->arguments[index].reference;
    char *text = string ? string_to_utf8(string) : NULL;
    const char *kept = arena_format(&call->arena, "%s", text ?: "");
    free(text);
    return kept;
}

static union value collect_fully(struct white_box_call *call)
{
    heap_collect(call->thread, COLLECT_FULL, "WhiteBox Initiated Full GC");
    return NO_RESULT;
}

static union value collect_nursery(struct white_box_call *call)
{
    heap_collect(call->thread, COLLECT_YOUNG, "WhiteBox Initiated Young GC");
    return NO_RESULT;
}

static union value force_safepoint(struct white_box_call *call)
{
    world_stop(call->thread);
    world_resume(call->thread);
    return NO_RESULT;
}

static union value get_object_size(struct white_box_call *call)
{
    return (union value){.j = (int64_t)object_size(call->arguments[0].reference)};
}

static union value get_reference_size(UNUSED struct white_box_call *call)
{
    return INT_RESULT(sizeof(narrow_reference));
}

static const struct white_box_native heap_natives[] = {
    {"fullGC", collect_fully},
    {"youngGC", collect_nursery},
    {"forceSafepoint", force_safepoint},
    {"getObjectSize0", get_object_size},
    {"getHeapOopSize", get_reference_size},
    {0},
};

static const struct white_box_native *const tables[] = {
    heap_natives, white_box_code_natives, white_box_compiler_natives, white_box_flag_natives,
    white_box_pass_natives};

#define FOR_EACH_NATIVE(each)                                 \
    for (size_t table = 0; table < COUNT_OF(tables); table++) \
        for (const struct white_box_native *each = tables[table]; each->name; each++)

static union value dispatch(struct thread *thread, union value *arguments)
{
    const struct method *native = ((struct argument_frame *)thread->top_frame)->method;
    struct white_box_call call = {thread, native->name->text, arguments + 1, NULL, {0}};
    if (text_after(native->descriptor->text, "(L") && !arguments[1].reference) {
        throw_null_pointer(thread);
        return NO_RESULT;
    }
    if (text_after(native->descriptor->text, "(Ljava/lang/reflect/Executable;"))
        call.method = method_of_reflection(arguments[1].reference);
    union value result = NO_RESULT;
    FOR_EACH_NATIVE(each)
        if (strcmp(each->name, call.name) == 0)
            result = each->function(&call);
    arena_release(&call.arena);
    return result;
}

void white_box_register_builtins(void)
{
    static const struct builtin classes[] = {
        {"sun/hotspot/WhiteBox", "registerNatives", NULL, builtin_do_nothing},
        {"jdk/test/whitebox/WhiteBox", "registerNatives", NULL, builtin_do_nothing},
    };
    builtins_register(classes, COUNT_OF(classes));
    if (!options.white_box)
        return;
    static VECTOR(struct builtin) builtins;
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        FOR_EACH_NATIVE(each)
            VECTOR_PUSH(NULL, &builtins,
                        (struct builtin){classes[i].class_name, each->name, NULL, dispatch});
    builtins_register(builtins.items, builtins.count);
    white_box_count_events();
}
