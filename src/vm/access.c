/* Access control and nests: see access.h. */
#include "vm/access.h"
#include "vm/call.h"
#include "vm/class_attributes.h"
#include "vm/class_description.h"
#include "vm/exception.h"
#include "vm/mm/roots.h"
#include "vm/resolve.h"

enum class_access {
    CLASS_ACCESSIBLE,
    CLASS_NOT_PUBLIC,
    CLASS_NOT_READ,
    CLASS_NOT_EXPORTED
};

/* An array has the access and the package of its element. */
static enum class_access class_access(const struct class *accessor, const struct class *class)
{
    if (accessor->package == class->package || accessor->is_reflection_accessor)
        return CLASS_ACCESSIBLE;
    if (!(class->access & ACCESS_PUBLIC))
        return CLASS_NOT_PUBLIC;
    const struct module *module = accessor->package->module;
    if (!module_reads(module, class->package->module))
        return CLASS_NOT_READ;
    return package_is_exported_to(class->package, module) ? CLASS_ACCESSIBLE : CLASS_NOT_EXPORTED;
}

static const char *describe_module_refusal(struct arena *text, const struct class *accessor,
                                           const struct class *class, enum class_access refusal)
{
    const char *from = describe_module(text, accessor->package->module);
    const char *to = describe_module(text, class->package->module);
    const struct symbol *package = class->package->name;
    return arena_format(text, "class %s (in %s) cannot access class %s (in %s) because %s",
                        class_external_name(accessor), from, class_external_name(class), to,
                        refusal == CLASS_NOT_READ
                            ? arena_format(text, "%s does not read %s", from, to)
                            : arena_format(text, "%s does not export %s to %s", to,
                                           describe_name(text, package->text, package->length),
                                           from));
}

bool check_class_access(struct thread *thread, const struct class *accessor,
                        const struct class *class)
{
    class = class_bottom_element(class);
    enum class_access access =
        class->is_primitive ? CLASS_ACCESSIBLE : class_access(accessor, class);
    if (access == CLASS_ACCESSIBLE)
        return true;
    if (access == CLASS_NOT_PUBLIC)
        return LINKAGE_ERROR(thread, IllegalAccessError,
                             "failed to access class %s from class %s (%s)",
                             class_external_name(class), class_external_name(accessor),
                             describe_origins(text, class, accessor));
    return LINKAGE_ERROR(thread, IllegalAccessError, "%s",
                         describe_module_refusal(text, accessor, class, access));
}

bool check_supertype_access(struct thread *thread, const struct class *class,
                            const struct class *super)
{
    /* The exemption of reflection accessors is inherited, so only their own loaders may extend one.
     */
    const struct loader *loader = class->loader->definer;
    if (super->is_reflection_accessor && loader != boot_loader && loader->resolver == loader)
        return LINKAGE_ERROR(
            thread, IllegalAccessError,
            "class %s loaded by %s cannot access jdk/internal/reflect superclass %s",
            class_external_name(class), describe_loader(text, loader), class_external_name(super));
    enum class_access access = class_access(class, super);
    if (access == CLASS_ACCESSIBLE)
        return true;
    bool is_interface = class_is_interface(super);
    if (access == CLASS_NOT_PUBLIC)
        return LINKAGE_ERROR(thread, IllegalAccessError, "class %s cannot access its %s %s (%s)",
                             class_external_name(class),
                             is_interface                      ? "superinterface"
                             : super->access & ACCESS_ABSTRACT ? "abstract superclass"
                                                               : "superclass",
                             class_external_name(super), describe_origins(text, class, super));
    return LINKAGE_ERROR(thread, IllegalAccessError, "%s check failed: %s",
                         is_interface ? "superinterface" : "superclass access",
                         describe_module_refusal(text, class, super, access));
}

/* With a null `thread`, null if the host would have to be loaded. A VirtualMachineError while it
 * loads stays pending, and the result is null too. */
static struct class *find_nest_host(struct thread *thread, struct class *class)
{
    if (class->nest_host)
        return class->nest_host;
    const uint8_t *attribute = class_attribute(class, "NestHost").bytes;
    struct class *host = NULL;
    if (attribute) {
        const struct symbol *name = class_pool_symbol(class, read_u2(attribute));
        host = thread ? class_load(thread, class->loader, name)
                      : class_find_loaded(class->loader, name);
        if (!host && (!thread || exception_is(thread, "java/lang/VirtualMachineError")))
            return NULL;
        if (!host)
            thread->exception = NULL;
    }
    if (!host || host->package != class->package ||
        !class_list_names(host, class_attribute_list(host, "NestMembers"), class->name))
        host = class;
    struct class *earlier = NULL;
    return atomic_compare_exchange_strong(&class->nest_host, &earlier, host) ? host : earlier;
}

struct class *class_nest_host(struct thread *thread, struct class *class)
{
    struct class *host = find_nest_host(thread, class);
    return host ? host : class;
}

static bool are_nestmates(struct thread *thread, struct class *first, struct class *second)
{
    struct class *host = first->package == second->package ? find_nest_host(thread, first) : NULL;
    return host && host == find_nest_host(thread, second);
}

static bool can_access_member(struct thread *thread, struct class *accessor,
                              const struct class *named_class, struct class *holder,
                              uint16_t access)
{
    if (access & ACCESS_PUBLIC || accessor == holder || accessor->is_reflection_accessor)
        return true;
    if (access & ACCESS_PRIVATE)
        return are_nestmates(thread, accessor, holder);
    if (accessor->package == holder->package)
        return true;
    return access & ACCESS_PROTECTED && class_is_subtype(accessor, holder) &&
           (access & ACCESS_STATIC || class_is_subtype(accessor, named_class) ||
            class_is_subtype(named_class, accessor));
}

static const char *describe_access(uint16_t access)
{
    return access & ACCESS_PRIVATE ? "private " : access & ACCESS_PROTECTED ? "protected " : "";
}

bool check_method_access(struct thread *thread, struct class *accessor,
                         const struct class *named_class, const struct method *method)
{
    if (can_access_member(thread, accessor, named_class, method->holder, method->access) ||
        (class_is_array(named_class) && method->name == SYMBOL("clone")))
        return true;
    if (thread && thread->exception)
        return false;
    return LINKAGE_ERROR(
        thread, IllegalAccessError, "class %s tried to access %s%smethod '%s' (%s)",
        class_external_name(accessor), method->access & ACCESS_ABSTRACT ? "abstract " : "",
        describe_access(method->access),
        describe_method(text, method->holder, method->name, method->descriptor),
        describe_origins(text, accessor, method->holder));
}

bool check_field_access(struct thread *thread, struct class *accessor,
                        const struct class *named_class, const struct field *field)
{
    if (can_access_member(thread, accessor, named_class, field->holder, field->access))
        return true;
    if (thread && thread->exception)
        return false;
    return LINKAGE_ERROR(thread, IllegalAccessError, "class %s tried to access %sfield %s.%s (%s)",
                         class_external_name(accessor), describe_access(field->access),
                         class_external_name(field->holder), field->name->text,
                         describe_origins(text, accessor, field->holder));
}

bool check_package_access(struct thread *thread, const struct class *accessor,
                          const struct class *class)
{
    if (!*accessor->loader->object ||
        !load_reference(*known_classes[KNOWN_system]->mirror, offsets.system_security_manager))
        return true;
    struct object *domain = load_reference(*accessor->mirror, offsets.class_protection_domain);
    if (!domain)
        return true;
    if (!thread)
        return false;
    HANDLE_SCOPE(thread);
    call_known(thread, METHOD_class_loader_check_package_access, accessor->loader->object,
               class_bottom_element(class)->mirror, handle_create(thread, domain));
    return !thread->exception;
}
