/* Modules and run-time packages, as far as the VM needs them: for access checks, and to tell the
 * boot loader where a class lies. Both live as long as their loader. Nothing here collects. */
#pragma once

#include "base/vector.h"
#include "vm/loader.h"

typedef VECTOR(const struct module *) module_set;

struct module {
    const struct symbol *name;      /* Null if unnamed. */
    const char *version, *location; /* May be null. */
    struct loader *loader;
    root object; /* Null until Java defines it; the unnamed module of a ClassLoader has none. */
    struct module *next_in_loader;
    bool is_open, reads_all_unnamed;
    module_set reads;
};

struct package {
    const struct symbol *name; /* With slashes; empty for the unnamed package. */
    struct module *module;
    bool is_exported_to_all, is_exported_to_unnamed;
    module_set exported_to;
    bool has_boot_class;     /* The boot loader has found a class of it. */
    const char *boot_source; /* In which jar or folder; null for the image. */
};

/* It holds every class that is loaded before Java defines it. */
extern struct module *java_base;

/* A null `name` makes an unnamed module. */
struct module *module_create(struct loader *loader, const struct symbol *name);
/* With the name and the loader of a named java.lang.Module. java.base exists already. */
struct module *module_create_for(struct thread *thread, const struct object *object);
/* The java.lang.Module; null for the boot loader's two early in the boot. */
struct object *module_object(const struct module *module);
/* Ties the two together. For java.base it also mends the mirrors that were made before. */
void module_set_object(struct thread *thread, struct module *module, struct object *object);
/* Null for a named module that was never defined to the VM. */
struct module *module_of(struct thread *thread, const struct object *object);

/* Where a package goes that no module has claimed: the unnamed module, once java.base is defined.
 */
static inline struct module *module_for_new_packages(const struct loader *loader)
{
    return loader == boot_loader && !java_base->object ? java_base : loader->unnamed_module;
}

/* The name of the package of the class called `class_name`. */
const struct symbol *package_name_of(struct symbol_holder *holder, const struct symbol *class_name);
/* Null if the loader has no such package. */
struct package *package_find(struct loader *loader, const struct symbol *name);
/* The loader's package of that name. If it has none yet, a new one in `module`. */
struct package *package_define(struct module *module, const struct symbol *name);

/* A null `target` stands for all unnamed modules. */
void module_add_read(struct module *module, const struct module *target);
void package_add_export(struct package *package, const struct module *target);

/* Drops what the modules and packages of a live loader say of dead ones. Needs the world stopped.
 */
void modules_forget_dead_loaders(struct loader *loader);

bool module_reads(const struct module *module, const struct module *target);
bool package_is_exported_to(const struct package *package, const struct module *target);
