/* Deriving a class from its bytes (the specification's section 5.3.5): parsing, loading and
 * checking its supertypes, and entering it in its loader's dictionary. */
#include "base/options.h"
#include "vm/access.h"
#include "vm/boot_path.h"
#include "vm/class_attributes.h"
#include "vm/class_construction.h"
#include "vm/class_description.h"
#include "vm/dictionary.h"
#include "vm/dispatch.h"
#include "vm/exception.h"
#include "vm/mm/barrier.h"
#include "vm/mm/roots.h"
#include "vm/safepoint.h"
#include <stdio.h>
#include <string.h>

enum {
    TOLERATED_FAILURES = 32,       /* So many refused classes may stay in a loader's memory. */
    CLASSES_BETWEEN_RELEASES = 128 /* Of the pages of the image. */
};

enum byte_origin {
    FROM_CALLER,
    FROM_BOOT_PATH,
    FROM_IMAGE, /* They need no checks. */
};

/* The classes whose supertypes this thread is loading, innermost first. */
static _Thread_local struct pending_class {
    const struct class_plan *plan;
    struct pending_class *outer;
} * pending_classes;

static struct class_file *parse(struct thread *thread, struct loader *loader,
                                const struct class_definition *definition, enum byte_origin origin)
{
    struct parse_request request = {
        definition->bytes,
        definition->length,
        definition->name,
        .trusted = origin == FROM_IMAGE,
        .is_never_verified = origin == FROM_IMAGE && !options.verify_local,
        .privileged = definition->is_privileged || loader->definer->is_privileged,
        .symbols = loader->symbols};
    struct class_error error;
    pthread_mutex_lock(&loader->arena_mutex);
    struct class_file *file = class_file_parse(&loader->arena, &request, &error);
    pthread_mutex_unlock(&loader->arena_mutex);
    if (!file)
        throw_new(thread, error.error_class, "%s", error.message);
    return file;
}

static bool choose_name(struct thread *thread, struct class_plan *plan, const char *wanted)
{
    plan->name =
        plan->is_hidden && wanted ? symbol_for(plan->loader->symbols, wanted) : plan->file->name;
    if (wanted && strcmp(wanted, plan->name->text) != 0)
        return LINKAGE_ERROR(thread, NoClassDefFoundError, "%s (wrong name: %s)", wanted,
                             plan->name->text);
    SCRATCH_SYMBOLS(held);
    const struct symbol *package = package_name_of(&held, plan->name);
    if (!plan->loader->definer->is_privileged && is_reserved_name(plan->name->text))
        return LINKAGE_ERROR(thread, SecurityException, "Prohibited package name: %s",
                             describe_name(text, package->text, package->length));
    plan->package = package_define(module_for_new_packages(plan->loader->definer), package);
    return true;
}

static bool load_each_supertype(struct thread *thread, struct class_plan *plan)
{
    const struct class_file *file = plan->file;
    for (uint32_t i = 0; i < file->interface_count; i++)
        if (!(plan->interfaces[i] = class_load(thread, plan->loader, file->interface_names[i])))
            return false;
    return !file->super_name || (plan->super = class_load(thread, plan->loader, file->super_name));
}

static bool load_supertypes(struct thread *thread, struct class_plan *plan)
{
    for (struct pending_class *each = pending_classes; each; each = each->outer)
        if (each->plan->name == plan->name &&
            each->plan->loader->definer == plan->loader->definer && !plan->is_hidden)
            return LINKAGE_ERROR(thread, ClassCircularityError, "%s", plan->name->text);
    struct pending_class pending = {plan, pending_classes};
    pending_classes = &pending;
    bool are_loaded = stack_check(thread) && load_each_supertype(thread, plan);
    pending_classes = pending.outer;
    return are_loaded;
}

static bool check_supertype_kinds(struct thread *thread, const struct class_plan *plan)
{
    const struct symbol *name = plan->name;
    for (uint32_t i = 0; i < plan->file->interface_count; i++)
        if (!class_is_interface(plan->interfaces[i]))
            return LINKAGE_ERROR(
                thread, IncompatibleClassChangeError,
                "class %s can not implement %s, because it is not an interface (%s)",
                describe_name(text, name->text, name->length),
                class_external_name(plan->interfaces[i]),
                describe_origin(text, plan->interfaces[i]));
    if (plan->super && plan->super->access & (ACCESS_INTERFACE | ACCESS_FINAL))
        return LINKAGE_ERROR(
            thread, IncompatibleClassChangeError,
            class_is_interface(plan->super) ? "class %s has interface %s as super class"
                                            : "class %s cannot inherit from final class %s",
            describe_name(text, name->text, name->length), class_external_name(plan->super));
    return true;
}

static bool check_permitted(struct thread *thread, const struct class *class,
                            const struct class *super)
{
    struct attribute_list permitted = class_attribute_list(super, "PermittedSubclasses");
    if (!permitted.entries ||
        (class->package->module == super->package->module &&
         (class->access & ACCESS_PUBLIC || class->package == super->package) &&
         class_list_names(super, permitted, class->name)))
        return true;
    const char *deed = !class_is_interface(super)  ? "inherit from sealed class"
                       : class_is_interface(class) ? "extend sealed interface"
                                                   : "implement sealed interface";
    return LINKAGE_ERROR(thread, IncompatibleClassChangeError, "class %s cannot %s %s",
                         class_external_name(class), deed, class_external_name(super));
}

static bool check_final_methods(struct thread *thread, const struct class *class)
{
    for (uint32_t i = 0; i < class->method_count; i++) {
        const struct method *method = &class->methods[i];
        if (!method_is_inheritable(method))
            continue;
        for (const struct class *super = class->super; super; super = super->super) {
            struct method *old = class_declared_method(super, method->name, method->descriptor);
            if (old && old->access & ACCESS_FINAL && method_is_inheritable(old) &&
                method_is_visible_in(old, class->package))
                return LINKAGE_ERROR(thread, IncompatibleClassChangeError,
                                     "class %s overrides final method %s.%s%s",
                                     class_external_name(class), class_external_name(super),
                                     method->name->text, method->descriptor->text);
        }
    }
    return true;
}

static bool check_inheritance(struct thread *thread, const struct class *class)
{
    if (class->super && !(check_permitted(thread, class, class->super) &&
                          check_supertype_access(thread, class, class->super)))
        return false;
    for (uint32_t i = 0; i < class->interface_count; i++)
        if (!check_permitted(thread, class, class->interfaces[i]) ||
            !check_supertype_access(thread, class, class->interfaces[i]))
            return false;
    return check_final_methods(thread, class);
}

static bool create_mirror(struct thread *thread, struct class *class,
                          const struct class_definition *definition)
{
    if (!known_classes[KNOWN_class])
        return true; /* classes_bootstrap makes it. */
    if (!class_create_mirror(thread, class))
        return false;
    store_reference(thread, *class->mirror, offsets.class_protection_domain,
                    handle_get(definition->protection_domain));
    store_reference(thread, *class->mirror, offsets.class_data, handle_get(definition->class_data));
    return true;
}

static void announce(const struct class *class, const char *source, enum byte_origin origin)
{
    if (++loaded_class_count % CLASSES_BETWEEN_RELEASES == 0)
        boot_path_release_pages();
    if (!options.print_class_loading)
        return;
    if (origin == FROM_IMAGE)
        source = class->package->module->name->text;
    printf("[info][class,load] %s source: %s%s\n", class_external_name(class),
           origin == FROM_IMAGE ? "jrt:/" : "", source ? source : "__JVM_DefineClass__");
    (void)fflush(stdout);
}

static void throw_duplicate(struct thread *thread, const struct class *class)
{
    (void)LINKAGE_ERROR(thread, LinkageError,
                        "loader %s attempted duplicate %s definition for %s. (%s)",
                        describe_loader(text, class->loader), describe_kind(class),
                        class_external_name(class), describe_origin_and_parent(text, class));
}

static struct class *publish(struct thread *thread, struct class *class, enum known_class known,
                             enum byte_origin origin)
{
    if (class->is_hidden)
        return class;
    /* Before any instance can exist. A thread that loses the race computes the same offsets. */
    well_known_record_offsets(known, class);
    struct class *winner = dictionary_add(thread, class->loader, class);
    if (winner && winner != class && origin == FROM_CALLER) {
        throw_duplicate(thread, class);
        return NULL;
    }
    if (winner && known != KNOWN_CLASS_COUNT)
        known_classes[known] = winner;
    return winner;
}

/* The class without its mirror. Nothing outside its loader knows of it yet. */
static struct class *derive(struct thread *thread, struct class_plan *plan,
                            const struct class_definition *definition, enum byte_origin origin)
{
    plan->is_hidden = definition->is_hidden;
    plan->file = definition->parsed ?: parse(thread, plan->loader, definition, origin);
    if (!plan->file || !choose_name(thread, plan, definition->name))
        return NULL;
    plan->interfaces =
        loader_allocate(plan->loader, plan->file->interface_count * sizeof *plan->interfaces);
    if (!load_supertypes(thread, plan) || !check_supertype_kinds(thread, plan))
        return NULL;
    plan->known = plan->loader == boot_loader && !plan->is_hidden ? well_known_identify(plan->name)
                                                                  : KNOWN_CLASS_COUNT;
    struct class *class = class_construct(thread, plan);
    return class && (origin == FROM_IMAGE || check_inheritance(thread, class)) ? class : NULL;
}

static bool check_supertype_packages(struct thread *thread, const struct class *class)
{
    for (uint32_t i = 0; i < class->interface_count; i++)
        if (!check_package_access(thread, class, class->interfaces[i]))
            return false;
    return !class->super || check_package_access(thread, class, class->super);
}

static struct class *define_in(struct thread *thread, struct loader *loader,
                               const struct class_definition *definition, enum byte_origin origin)
{
    struct class_plan plan = {.loader = loader};
    struct class *class = derive(thread, &plan, definition, origin);
    if (!class || !create_mirror(thread, class, definition) ||
        !check_supertype_packages(thread, class))
        return NULL;
    if (class->is_hidden)
        class->nest_host = definition->nest_host ? definition->nest_host : class;
    struct class *winner = publish(thread, class, plan.known, origin);
    if (winner == class)
        announce(class, definition->source, origin);
    return winner;
}

struct class *class_define_from_boot_path(struct thread *thread,
                                          const struct class_definition *definition,
                                          bool is_trusted)
{
    return define_in(thread, boot_loader, definition, is_trusted ? FROM_IMAGE : FROM_BOOT_PATH);
}

/* A loader gives no memory back. So once many definitions have failed in it, each later one must
 * first succeed in a stand-in, which the next full collection unloads. */
static bool rehearse(struct thread *thread, struct loader *loader,
                     const struct class_definition *definition)
{
    loaders_note_growth(thread, definition->length);
    struct class_plan plan = {.loader = loader_create_for_hidden_class(thread, loader)};
    struct class *class = derive(thread, &plan, definition, FROM_CALLER);
    struct class *earlier =
        class && !class->is_hidden ? dictionary_find(loader, class->name) : NULL;
    if (earlier && earlier->loader == loader)
        throw_duplicate(thread, earlier);
    plan.loader->is_permanent = false;
    return !thread->exception;
}

struct class *class_define(struct thread *thread, const struct class_definition *definition)
{
    HANDLE_SCOPE(thread);
    struct loader *loader = definition->loader->definer;
    bool is_alone = definition->is_hidden && definition->is_weak;
    if (is_alone || !loader->is_permanent)
        loaders_note_growth(thread, definition->length);
    if (is_alone) {
        loader = loader_create_for_hidden_class(thread, loader);
        if (definition->nest_host)
            root_create(thread, loader->roots, *definition->nest_host->mirror);
        struct class *class = define_in(thread, loader, definition, FROM_CALLER);
        loader->is_permanent = false;
        return class;
    }
    if (definition->nest_host && definition->nest_host->loader != loader)
        root_create(thread, loader->roots, *definition->nest_host->mirror);
    handle lock = definition->is_hidden ? NULL : loader_lock(thread, loader);
    struct class *class = NULL;
    if (loader->failed_definitions < TOLERATED_FAILURES || rehearse(thread, loader, definition))
        class = define_in(thread, loader, definition, FROM_CALLER);
    if (!class)
        loader->failed_definitions++;
    loader_unlock(thread, lock);
    return class;
}
