/* Resolving a field or method by its name (the specification's section 5.4.3), and choosing how a
 * call of it dispatches. Nothing is remembered here. With a null `thread` these fail silently. */
#include "vm/access.h"
#include "vm/class_description.h"
#include "vm/dictionary.h"
#include "vm/dispatch.h"
#include "vm/exception.h"
#include "vm/method_handle.h"

#define METHOD_ERROR(thread, error, format, class, method) \
    LINKAGE_ERROR(thread, error, format,                   \
                  describe_method(text, class, (method)->name, (method)->descriptor))

struct field *resolve_field_in(struct thread *thread, struct class *accessor,
                               struct class *named_class, const struct symbol *name,
                               const struct symbol *descriptor)
{
    struct field *field = class_find_field(named_class, name, descriptor);
    if (!field)
        return LINKAGE_ERROR(thread, NoSuchFieldError, "%s", name->text);
    if (!accessor)
        return field;
    if (!check_field_access(thread, accessor, named_class, field))
        return NULL;
    const struct class *holder = field->holder;
    const struct symbol *type = loaders_constrain(accessor->loader, holder->loader, descriptor);
    if (!type)
        return field;
    return LINKAGE_ERROR(
        thread, LinkageError,
        "loader constraint violation: when resolving field \"%s\" of type %s, the class loader %s "
        "of the current class, %s, and the class loader %s for the field's defining %s, %s, have "
        "different Class objects for type %s (%s; %s)",
        name->text, describe_name(text, type->text, type->length),
        describe_loader(text, accessor->loader), class_external_name(accessor),
        describe_loader(text, holder->loader), describe_kind(holder), class_external_name(holder),
        describe_name(text, type->text, type->length), describe_origin_and_parent(text, accessor),
        describe_origin_and_parent(text, holder));
}

static bool constrain_call(struct thread *thread, const struct class *accessor,
                           const struct class *named_class, const struct method *method)
{
    const struct class *holder = method->holder;
    const struct symbol *type =
        loaders_constrain(accessor->loader, holder->loader, method->descriptor);
    if (!type)
        return true;
    return LINKAGE_ERROR(
        thread, LinkageError,
        "loader constraint violation: when resolving %smethod '%s' the class loader %s of the "
        "current class, %s, and the class loader %s for the method's defining class, %s, have "
        "different Class objects for the type %s used in the signature (%s; %s)",
        class_is_interface(named_class) ? "interface " : "",
        describe_method(text, named_class, method->name, method->descriptor),
        describe_loader(text, accessor->loader), accessor->name->text,
        describe_loader(text, holder->loader), holder->name->text, type->text,
        describe_origin_and_parent(text, accessor), describe_origin_and_parent(text, holder));
}

struct method *find_polymorphic_method(const struct class *class, const struct symbol *name)
{
    if (class->loader != boot_loader)
        return NULL;
    for (; class; class = class->super)
        if (is_signature_polymorphic(class, name))
            for (uint32_t i = 0; i < class->method_count; i++)
                if (class->methods[i].name == name)
                    return &class->methods[i];
    return NULL;
}

struct method *resolve_method_in(struct thread *thread, struct class *accessor,
                                 struct class *named_class, const struct symbol *name,
                                 const struct symbol *descriptor, bool is_interface)
{
    if (is_interface != class_is_interface(named_class))
        return LINKAGE_ERROR(thread, IncompatibleClassChangeError,
                             is_interface ? "Found class %s, but interface was expected"
                                          : "Found interface %s, but class was expected",
                             class_external_name(named_class));
    struct method *declared = find_polymorphic_method(named_class, name);
    struct method *method = declared ? linker_method(name, descriptor) : NULL;
    if (!method)
        method = declared = class_find_method(named_class, name, descriptor);
    if (!method)
        return LINKAGE_ERROR(thread, NoSuchMethodError, "'%s'",
                             describe_method(text, named_class, name, descriptor));
    if (accessor && !(check_method_access(thread, accessor, named_class, declared) &&
                      constrain_call(thread, accessor, named_class, method)))
        return NULL;
    return method;
}

static bool is_direct_superinterface(const struct class *class, const struct class *interface)
{
    for (uint32_t i = 0; i < class->interface_count; i++)
        if (class->interfaces[i] == interface)
            return true;
    return false;
}

static bool link_special(struct thread *thread, struct class *accessor, struct call_link *link)
{
    struct class *start = link->named_class;
    struct method *method = link->method;
    if (method->name->text[0] == '<') {
        if (method->holder == start)
            return true;
        return LINKAGE_ERROR(thread, NoSuchMethodError, "%s: method '%s' not found",
                             class_external_name(start),
                             describe_method(text, NULL, method->name, method->descriptor));
    }
    if (accessor && accessor != start && !accessor->is_reflection_accessor) {
        if (class_is_interface(start) && !is_direct_superinterface(accessor, start))
            return LINKAGE_ERROR(
                thread, IncompatibleClassChangeError,
                "Interface method reference: '%s', is in an indirect superinterface of %s",
                describe_method(text, start, method->name, method->descriptor),
                class_external_name(accessor));
        /* A call to a superclass starts at the direct one, whichever it names. */
        if (!class_is_interface(start) && class_is_subtype(accessor, start)) {
            start = accessor->super;
            link->method = method = class_find_method(start, method->name, method->descriptor);
        }
    }
    if (method->access & ACCESS_STATIC)
        return METHOD_ERROR(thread, IncompatibleClassChangeError,
                            "Expected instance not static method '%s'", link->named_class, method);
    if (method->holder != start && class_is_interface(method->holder) &&
        find_in_superinterfaces(start, method->name, method->descriptor).is_conflict) {
        if (thread)
            throw_conflicting_defaults(thread, start, method);
        return false;
    }
    if (method->access & ACCESS_ABSTRACT)
        return METHOD_ERROR(thread, AbstractMethodError, "'%s'", link->named_class, method);
    if (accessor && class_is_interface(accessor))
        link->required_class = accessor;
    return true;
}

static enum dispatch dispatch_on_receiver(const struct method *method)
{
    if ((method->access & (ACCESS_PRIVATE | ACCESS_FINAL)) || method->holder->access & ACCESS_FINAL)
        return DISPATCH_DIRECT;
    if (class_is_interface(method->holder))
        return DISPATCH_INTERFACE;
    return method->vtable_index == NO_VTABLE_INDEX ? DISPATCH_DIRECT : DISPATCH_VIRTUAL;
}

bool link_call(struct thread *thread, struct class *accessor, struct class *named_class,
               struct method *method, enum opcode opcode, struct call_link *link)
{
    *link = (struct call_link){DISPATCH_DIRECT, method, named_class, NULL, NULL};
    bool is_static = method->access & ACCESS_STATIC;
    if (is_static != (opcode == BYTECODE_INVOKESTATIC))
        return METHOD_ERROR(thread, IncompatibleClassChangeError,
                            !is_static ? "Expected static method '%s'"
                            : opcode == BYTECODE_INVOKEVIRTUAL
                                ? "Expecting non-static method '%s'"
                                : "Expected instance not static method '%s'",
                            named_class, method);
    if (opcode == BYTECODE_INVOKESPECIAL)
        return link_special(thread, accessor, link);
    if (is_static)
        link->dispatch = DISPATCH_STATIC;
    else if (!method->linker && !class_is_array(named_class))
        link->dispatch = dispatch_on_receiver(method);
    if (opcode == BYTECODE_INVOKEINTERFACE)
        link->required_class = named_class;
    return true;
}
