/* The linkers: frameless methods that continue in the method that a MethodHandle or a MemberName
 * names. Java has checked the types, so a linker knows only the basic ones. */
#include "vm/method_handle.h"

#include "base/hash_table.h"
#include "vm/compiler_hooks.h"
#include "vm/exception.h"
#include "vm/well_known.h"
#include <string.h>

static const char *const linker_names[] = {
    [LINKER_INVOKE_BASIC] = "invokeBasic",     [LINKER_TO_STATIC] = "linkToStatic",
    [LINKER_TO_SPECIAL] = "linkToSpecial",     [LINKER_TO_VIRTUAL] = "linkToVirtual",
    [LINKER_TO_INTERFACE] = "linkToInterface",
};

static const char object_descriptor[] = "Ljava/lang/Object;";

static pthread_mutex_t linkers_mutex = PTHREAD_MUTEX_INITIALIZER;
static struct hash_table linkers[COUNT_OF(linker_names)]; /* Each by basic descriptor. */

bool is_signature_polymorphic(const struct class *class, const struct symbol *name)
{
    if (class != known_classes[KNOWN_method_handle] && class != known_classes[KNOWN_var_handle])
        return false;
    const uint16_t marks = ACCESS_NATIVE | ACCESS_VARARGS;
    for (uint16_t i = 0; i < class->method_count; i++)
        if (class->methods[i].name == name)
            return (class->methods[i].access & marks) == marks;
    return false;
}

static char *append_basic_type(char *end, enum java_type type)
{
    if (type == JAVA_REFERENCE)
        return stpcpy(end, object_descriptor);
    *end = java_types[java_types[type].on_stack].letter;
    return end + 1;
}

static const struct symbol *basic_descriptor(const struct symbol *descriptor)
{
    const struct signature *signature = signature_of(descriptor, false);
    char text[(signature->parameter_count + 2) * sizeof(object_descriptor)];
    char *end = stpcpy(text, "(");
    for (uint16_t i = 0; i < signature->parameter_count; i++)
        end = append_basic_type(end, signature->parameters[i]);
    end = append_basic_type(stpcpy(end, ")"), signature->result);
    return symbol_intern(text, (size_t)(end - text));
}

static struct method *create_linker(enum linker linker, const struct symbol *name,
                                    const struct symbol *descriptor)
{
    bool has_receiver = linker == LINKER_INVOKE_BASIC;
    struct method *method = allocate_zeroed(sizeof(*method));
    *method = (struct method){
        .entry = compiler_hooks.interpreter_entry,
        .call_countdown = compiler_hooks.initial_call_countdown,
        .holder = known_classes[KNOWN_method_handle],
        .name = symbol_hold(NULL, name),
        .descriptor = descriptor,
        .signature = signature_of(descriptor, has_receiver),
        .access =
            ACCESS_NATIVE | ACCESS_SYNTHETIC | ACCESS_FINAL | (has_receiver ? 0 : ACCESS_STATIC),
        .annotations = ANNOTATION_HIDDEN,
        .linker = linker,
        .vtable_index = NO_VTABLE_INDEX,
    };
    return method;
}

static bool has_descriptor(const void *method, const void *descriptor)
{
    return ((const struct method *)method)->descriptor == descriptor;
}

static enum linker linker_named(const struct symbol *name)
{
    for (size_t linker = LINKER_INVOKE_BASIC; linker < COUNT_OF(linker_names); linker++)
        if (strcmp(name->text, linker_names[linker]) == 0)
            return (enum linker)linker;
    return LINKER_NONE;
}

struct method *linker_method(const struct symbol *name, const struct symbol *descriptor)
{
    enum linker linker = linker_named(name);
    if (linker == LINKER_NONE)
        return NULL;
    const struct symbol *basic = basic_descriptor(descriptor);
    pthread_mutex_lock(&linkers_mutex);
    struct method *method = hash_table_find(&linkers[linker], basic->hash, basic, has_descriptor);
    if (!method) {
        method = create_linker(linker, name, basic);
        hash_table_add(&linkers[linker], basic->hash, method);
    }
    pthread_mutex_unlock(&linkers_mutex);
    return method;
}

struct method *member_name_method(const struct object *member_name)
{
    return FIELD(struct method *, member_name, offsets.member_name_target);
}

struct method *method_handle_entry(const struct object *method_handle)
{
    struct object *form = load_reference(method_handle, offsets.method_handle_form);
    return member_name_method(load_reference(form, offsets.lambda_form_entry));
}

struct method *linker_target(struct thread *thread, enum linker linker, struct object *first,
                             struct object *member_name)
{
    if (linker == LINKER_TO_STATIC)
        return member_name_method(member_name);
    if (UNLIKELY(!first)) {
        throw_null_pointer(thread);
        return NULL;
    }
    if (linker == LINKER_INVOKE_BASIC)
        return method_handle_entry(first);
    struct method *method = member_name_method(member_name);
    return linker == LINKER_TO_SPECIAL ? method
                                       : method_dispatch(thread, object_class(first), method);
}
