/* Linking a class: verification, the loader constraints that overriding imposes, and its entry in
 * the hierarchy. Threads that race may each verify the class; only one enters it. A failure is not
 * remembered, because the next attempt finds it again. */
#include "classfile/flow.h"
#include "vm/class_construction.h"
#include "vm/class_description.h"
#include "vm/compiler_hooks.h"
#include "vm/dictionary.h"
#include "vm/dispatch.h"
#include "vm/exception.h"
#include "vm/hierarchy.h"
#include "vm/safepoint.h"
#include "vm/verification.h"

static bool constrain_overriding(struct thread *thread, const struct class *class,
                                 const struct method *method, const struct method *overridden)
{
    const struct class *holder = method->holder, *super = overridden->holder;
    const struct symbol *type =
        loaders_constrain(holder->loader, super->loader, method->descriptor);
    if (!type)
        return true;
    SCRATCH_ARENA(text);
    const char *ending =
        arena_format(&text, "have different Class objects for the type %s used in the signature",
                     describe_name(&text, type->text, type->length));
    const char *holder_loader = describe_loader(&text, holder->loader);
    const char *super_loader = describe_loader(&text, super->loader);
    const char *holder_origin = describe_origin_and_parent(&text, holder);
    const char *super_origin = describe_origin_and_parent(&text, super);
    if (class_is_interface(super))
        throw_new(thread, "java/lang/LinkageError",
                  "loader constraint violation in interface itable initialization for class %s: "
                  "when selecting method '%s' the class loader %s for super interface %s, and the "
                  "class loader %s of the selected method's %s, %s %s (%s; %s)",
                  class_external_name(class),
                  describe_method(&text, super, method->name, method->descriptor), super_loader,
                  class_external_name(super), holder_loader, describe_kind(holder),
                  class_external_name(holder), ending, super_origin, holder_origin);
    else
        throw_new(
            thread, "java/lang/LinkageError",
            "loader constraint violation for class %s: when selecting overriding method '%s' "
            "the class loader %s of the selected method's type %s, and the class loader %s for "
            "its super type %s %s (%s; %s)",
            class_external_name(class),
            describe_method(&text, holder, method->name, method->descriptor), holder_loader,
            class_external_name(holder), super_loader, class_external_name(super), ending,
            holder_origin, super_origin);
    return false;
}

static bool constrain_interface(struct thread *thread, const struct class *class,
                                const struct class *interface)
{
    for (uint32_t i = 0; i < interface->method_count; i++) {
        struct method *method = &interface->methods[i];
        if (!method_is_inheritable(method) || !descriptor_needs_constraints(method->descriptor))
            continue;
        const struct method *selected = method_select_uncached(class, method);
        if (selected && !(selected->access & ACCESS_ABSTRACT) &&
            !constrain_overriding(thread, class, selected, method))
            return false;
    }
    return true;
}

static bool impose_constraints(struct thread *thread, const struct class *class)
{
    if (class->loader->definer == boot_loader || class_is_interface(class))
        return true;
    const struct class *super = class->super;
    for (uint32_t i = 0; super && i < super->vtable_length; i++)
        if (class->vtable[i] != super->vtable[i] &&
            !constrain_overriding(thread, class, class->vtable[i], super->vtable[i]))
            return false;
    for (uint32_t i = 0; i < class->all_interface_count; i++)
        if (!constrain_interface(thread, class, class->all_interfaces[i]))
            return false;
    return true;
}

/* Returns a method that would grow too large, or null. */
static struct method *remove_subroutines(struct class *class)
{
    if (class->file->major_version >= VERSION_JAVA_7)
        return NULL;
    for (uint32_t i = 0; i < class->method_count; i++) {
        struct method *method = &class->methods[i];
        if (!method->code)
            continue;
        pthread_mutex_lock(&class->loader->arena_mutex);
        const struct bytecode *code =
            inline_subroutines(&class->loader->arena, class->file, method->code);
        pthread_mutex_unlock(&class->loader->arena_mutex);
        if (!code)
            return method;
        method->code = code;
    }
    return NULL;
}

static bool enter_hierarchy(struct thread *thread, struct class *class)
{
    struct method *too_large = NULL;
    hierarchy_lock(thread);
    if (class->state == CLASS_LOADED && !(too_large = remove_subroutines(class))) {
        hierarchy_add(class);
        compiler_hooks.class_linked(thread, class);
        class->state = CLASS_LINKED;
    }
    hierarchy_unlock();
    if (too_large)
        return LINKAGE_ERROR(thread, LinkageError,
                             "The subroutines of '%s' are too large to inline",
                             describe_method(text, class, too_large->name, too_large->descriptor));
    return true;
}

bool class_link(struct thread *thread, struct class *class)
{
    if (class->state != CLASS_LOADED)
        return true;
    if (!stack_check(thread) || (class->super && !class_link(thread, class->super)))
        return false;
    for (uint32_t i = 0; i < class->interface_count; i++)
        if (!class_link(thread, class->interfaces[i]))
            return false;
    return class_verify(thread, class) && impose_constraints(thread, class) &&
           enter_hierarchy(thread, class);
}
