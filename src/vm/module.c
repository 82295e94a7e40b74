/* Modules and run-time packages: see module.h. tables_mutex guards their lists. */
#include "vm/module.h"
#include "vm/java_string.h"
#include "vm/mm/barrier.h"
#include "vm/mm/roots.h"
#include "vm/well_known.h"
#include <string.h>

struct module *java_base;

struct module *module_create(struct loader *loader, const struct symbol *name)
{
    struct module *module = loader_allocate(loader, sizeof *module);
    module->name = name;
    module->loader = loader;
    module->next_in_loader = atomic_exchange(&loader->modules, module);
    return module;
}

struct module *module_create_for(struct thread *thread, const struct object *object)
{
    struct loader *loader = loader_of(thread, load_reference(object, offsets.java_module_loader));
    const struct symbol *name =
        string_to_symbol(loader->symbols, load_reference(object, offsets.java_module_name));
    return name == java_base->name && loader == boot_loader ? java_base
                                                            : module_create(loader, name);
}

struct object *module_object(const struct module *module)
{
    if (module->name || module->loader == boot_loader)
        return handle_get(module->object);
    return load_reference(*module->loader->object, offsets.class_loader_unnamed_module);
}

void module_set_object(struct thread *thread, struct module *module, struct object *object)
{
    module->object = root_create(thread, module->loader->roots, object);
    FIELD(struct module *, object, offsets.java_module_address) = module;
    if (module != java_base)
        return;
    for (struct class *class = boot_loader->classes; class; class = class->next_in_loader)
        if (*class->mirror)
            store_reference(thread, *class->mirror, offsets.class_module, object);
}

struct module *module_of(struct thread *thread, const struct object *object)
{
    if (load_reference(object, offsets.java_module_name))
        return FIELD(struct module *, object, offsets.java_module_address);
    return loader_of(thread, load_reference(object, offsets.java_module_loader))->unnamed_module;
}

const struct symbol *package_name_of(struct symbol_holder *holder, const struct symbol *class_name)
{
    const char *slash = memrchr(class_name->text, '/', class_name->length);
    return symbol_intern_for(holder, class_name->text,
                             slash ? (size_t)(slash - class_name->text) : 0);
}

static bool package_has_name(const void *package, const void *name)
{
    return ((const struct package *)package)->name == name;
}

struct package *package_find(struct loader *loader, const struct symbol *name)
{
    pthread_mutex_lock(&tables_mutex);
    struct package *package =
        hash_table_find(&loader->packages, name->hash, name, package_has_name);
    pthread_mutex_unlock(&tables_mutex);
    return package;
}

struct package *package_define(struct module *module, const struct symbol *name)
{
    struct loader *loader = module->loader;
    pthread_mutex_lock(&tables_mutex);
    struct package *package =
        hash_table_find(&loader->packages, name->hash, name, package_has_name);
    if (!package) {
        package = ARENA_NEW(&loader->table_arena, struct package);
        package->name = symbol_hold(loader->symbols, name);
        package->module = module;
        hash_table_add(&loader->packages, name->hash, package);
    }
    pthread_mutex_unlock(&tables_mutex);
    return package;
}

static void set_add(struct loader *owner, module_set *set, const struct module *module)
{
    pthread_mutex_lock(&tables_mutex);
    VECTOR_PUSH(&owner->table_arena, set, module);
    pthread_mutex_unlock(&tables_mutex);
}

static bool set_contains(const module_set *set, const struct module *module)
{
    bool found = false;
    pthread_mutex_lock(&tables_mutex);
    for (uint32_t i = 0; i < set->count && !found; i++)
        found = set->items[i] == module;
    pthread_mutex_unlock(&tables_mutex);
    return found;
}

static void set_forget_dead(module_set *set)
{
    uint32_t kept = 0;
    VECTOR_FOR_EACH(module, set)
        if (!loader_is_dead((*module)->loader))
            set->items[kept++] = *module;
    set->count = kept;
}

void modules_forget_dead_loaders(struct loader *loader)
{
    pthread_mutex_lock(&tables_mutex);
    for (struct module *module = loader->modules; module; module = module->next_in_loader)
        set_forget_dead(&module->reads);
    HASH_TABLE_FOR_EACH(entry, &loader->packages)
        if (entry->item)
            set_forget_dead(&((struct package *)entry->item)->exported_to);
    pthread_mutex_unlock(&tables_mutex);
}

void module_add_read(struct module *module, const struct module *target)
{
    if (!target)
        module->reads_all_unnamed = true;
    else if (module->name && target != java_base)
        set_add(module->loader, &module->reads, target);
}

void package_add_export(struct package *package, const struct module *target)
{
    if (!target)
        package->is_exported_to_unnamed = true;
    else
        set_add(package->module->loader, &package->exported_to, target);
}

bool module_reads(const struct module *module, const struct module *target)
{
    return !module->name || target == module || target == java_base ||
           (!target->name && module->reads_all_unnamed) || set_contains(&module->reads, target);
}

bool package_is_exported_to(const struct package *package, const struct module *target)
{
    const struct module *module = package->module;
    return package->is_exported_to_all || !module->name || module->is_open || module == target ||
           (!target->name && package->is_exported_to_unnamed) ||
           set_contains(&package->exported_to, target);
}
