/* Linking through Java: the upcalls to MethodHandleNatives that turn dynamic constants, dynamic
 * call sites and signature-polymorphic calls into objects and adapters. */
#include "vm/method_handle.h"

#include "vm/access.h"
#include "vm/call.h"
#include "vm/exception.h"
#include "vm/java_objects.h"
#include "vm/java_string.h"
#include "vm/mm/heap.h"
#include "vm/safepoint.h"

/* What Java needs to run a bootstrap method. */
struct bootstrap_call {
    handle method, name, type, arguments;
};

/* Holds the result of a call that may have failed. */
static bool hold(struct thread *thread, handle *slot, struct object *object)
{
    *slot = handle_create(thread, object);
    return !thread->exception;
}

static struct object *method_type_of(struct thread *thread, struct class *user,
                                     const struct symbol *descriptor)
{
    HANDLE_SCOPE(thread);
    handle parameters, result;
    if (!hold(thread, &parameters, parameter_mirrors(thread, user, descriptor)) ||
        !hold(thread, &result, descriptor_mirror(thread, user, descriptor)))
        return NULL;
    for (int32_t i = 0; i < array_length(*parameters); i++)
        if (!check_class_access(thread, user, class_of_mirror(load_element(*parameters, i))))
            return NULL;
    if (!check_class_access(thread, user, class_of_mirror(*result)))
        return NULL;
    return call_known(thread, METHOD_linkage_method_type, result, parameters).reference;
}

/* A MethodType for a method descriptor, a Class for a field descriptor. */
static struct object *type_of(struct thread *thread, struct class *user,
                              const struct symbol *descriptor)
{
    return descriptor->text[0] == '(' ? method_type_of(thread, user, descriptor)
                                      : descriptor_mirror(thread, user, descriptor);
}

static struct object *link_method_handle(struct thread *thread, struct class *holder,
                                         uint32_t index)
{
    HANDLE_SCOPE(thread);
    const struct constant_pool *pool = &holder->file->pool;
    int kind = pool->values[index].first;
    uint16_t member_index = pool->values[index].second;
    struct member_reference member = pool_member(pool, member_index);
    struct class *named = resolve_class(thread, holder, member.class_index);
    if (!named)
        return NULL;
    bool expects_interface = pool->tags[member_index] == POOL_INTERFACE_METHOD;
    if (kind >= KIND_INVOKE_VIRTUAL && expects_interface != class_is_interface(named)) {
        throw_new(thread, "java/lang/IncompatibleClassChangeError",
                  "Inconsistent constant pool data in classfile for class %s. Method '%s%s' at "
                  "index %u is %s and should be %s",
                  class_external_name(named), member.name->text, member.descriptor->text, index,
                  expects_interface ? "CONSTANT_InterfaceMethodRef" : "CONSTANT_MethodRef",
                  expects_interface ? "CONSTANT_MethodRef" : "CONSTANT_InterfaceMethodRef");
        return NULL;
    }
    handle name, type;
    if (!hold(thread, &name, string_intern_symbol(thread, member.name)) ||
        !hold(thread, &type, type_of(thread, holder, member.descriptor)))
        return NULL;
    return call_known(thread, METHOD_linkage_method_handle, holder->mirror, kind, named->mirror,
                      name, type)
        .reference;
}

static struct object *boxed_constant(struct thread *thread, struct class *holder, uint16_t index)
{
    union pool_value value = holder->file->pool.values[index];
    switch (holder->file->pool.tags[index]) {
    case POOL_INTEGER:
        return box_value(thread, JAVA_INT, (union value){.i = value.int_value});
    case POOL_FLOAT:
        return box_value(thread, JAVA_FLOAT, (union value){.f = value.float_value});
    case POOL_LONG:
        return box_value(thread, JAVA_LONG, (union value){.j = value.long_value});
    case POOL_DOUBLE:
        return box_value(thread, JAVA_DOUBLE, (union value){.d = value.double_value});
    default:
        return handle_get(resolve_constant(thread, holder, index));
    }
}

/* As Java wants them: null for none, a lone argument itself if that is unambiguous, or an array. */
static struct object *static_arguments(struct thread *thread, struct class *holder,
                                       const struct bootstrap_method *bootstrap)
{
    HANDLE_SCOPE(thread);
    handle array;
    int32_t count = bootstrap->argument_count;
    if (!count ||
        !hold(thread, &array, allocate_array(thread, known_classes[KNOWN_object_array], count)))
        return NULL;
    for (int32_t i = 0; i < count; i++)
        if (!fill_element(thread, array, i,
                          boxed_constant(thread, holder, bootstrap->arguments[i])))
            return NULL;
    struct object *first = load_element(*array, 0);
    return count == 1 && first && !class_is_array(object_class(first)) ? first : *array;
}

/* Makes handles in the caller's scope. */
static bool prepare_bootstrap(struct thread *thread, struct class *holder, uint32_t index,
                              struct bootstrap_call *call)
{
    struct member_reference member = pool_member(&holder->file->pool, index);
    const struct bootstrap_method *bootstrap = &holder->file->bootstrap_methods[member.class_index];
    /* A dynamic constant may be its own argument, which ends in StackOverflowError. */
    return stack_check(thread) &&
           (call->method = resolve_constant(thread, holder, bootstrap->handle)) &&
           hold(thread, &call->name, string_intern_symbol(thread, member.name)) &&
           hold(thread, &call->type, type_of(thread, holder, member.descriptor)) &&
           hold(thread, &call->arguments, static_arguments(thread, holder, bootstrap));
}

static struct object *link_dynamic_constant(struct thread *thread, struct class *holder,
                                            uint32_t index)
{
    HANDLE_SCOPE(thread);
    struct bootstrap_call call;
    if (!prepare_bootstrap(thread, holder, index, &call))
        return NULL;
    return call_known(thread, METHOD_linkage_dynamic_constant, holder->mirror, index, call.method,
                      call.name, call.type, call.arguments)
        .reference;
}

struct object *link_constant(struct thread *thread, struct class *holder, uint32_t index)
{
    const struct constant_pool *pool = &holder->file->pool;
    switch (pool->tags[index]) {
    case POOL_METHOD_TYPE:
        return method_type_of(thread, holder, pool->values[index].symbol);
    case POOL_METHOD_HANDLE:
        return link_method_handle(thread, holder, index);
    default:
        return link_dynamic_constant(thread, holder, index);
    }
}

static struct object *allocate_appendix_box(struct thread *thread)
{
    return allocate_array(thread, known_classes[KNOWN_object_array], 1);
}

static struct method *unpack_adapter(struct thread *thread, union value member_name,
                                     handle appendix_box, handle appendix)
{
    if (thread->exception)
        return NULL;
    *appendix = load_element(*appendix_box, 0);
    return member_name_method(member_name.reference);
}

struct method *link_dynamic_call(struct thread *thread, struct class *caller, uint32_t index,
                                 handle appendix)
{
    HANDLE_SCOPE(thread);
    struct bootstrap_call call;
    handle box;
    if (!prepare_bootstrap(thread, caller, index, &call) ||
        !hold(thread, &box, allocate_appendix_box(thread)))
        return NULL;
    union value adapter = call_known(thread, METHOD_linkage_call_site, caller->mirror, index,
                                     call.method, call.name, call.type, call.arguments, box);
    return unpack_adapter(thread, adapter, box, appendix);
}

struct method *link_polymorphic_call(struct thread *thread, struct class *caller,
                                     struct class *named_class, const struct symbol *name,
                                     const struct symbol *descriptor, handle appendix)
{
    HANDLE_SCOPE(thread);
    handle name_string, type, box;
    if (!hold(thread, &name_string, string_intern_symbol(thread, name)) ||
        !hold(thread, &type, method_type_of(thread, caller, descriptor)) ||
        !hold(thread, &box, allocate_appendix_box(thread)))
        return NULL;
    union value adapter =
        call_known(thread, METHOD_linkage_polymorphic_call, caller->mirror, KIND_INVOKE_VIRTUAL,
                   named_class->mirror, name_string, type, box);
    return unpack_adapter(thread, adapter, box, appendix);
}
