/* The steps that build a struct class. Only the files that load classes use them. */
#pragma once

#include "vm/loader.h"
#include "vm/well_known.h"

/* A class file whose supertypes are loaded and have been checked. */
struct class_plan {
    const struct class_file *file;
    const struct symbol *name;
    struct loader *loader;
    struct package *package;
    struct class *super, **interfaces;
    enum known_class known;
    bool is_hidden;
};

/* class_construction.c. These fail with an exception pending, and may collect. */

/* Still without a mirror, and in no dictionary. */
struct class *class_construct(struct thread *thread, const struct class_plan *plan);
/* An empty class with room for a vtable, on its loader's list. */
struct class *class_allocate(struct thread *thread, struct loader *loader, uint32_t vtable_length);
/* Also lays out the static fields. */
bool class_create_mirror(struct thread *thread, struct class *class);

/* class.c */
void class_index_methods(struct class *class);

/* field_layout.c */
void class_lay_out_instance(struct class *class, enum known_class known);
/* Returns the size of the mirror. */
uint32_t class_lay_out_statics(struct class *class);

/* subtypes.c. The first sets all_interfaces from `super` and `interfaces`. The second fills the
 * tables for subtype checks from those of `parent`, which may be null, and further secondaries. */
void class_collect_interfaces(struct class *class);
void class_set_supertypes(struct class *class, struct class *parent, bool is_secondary,
                          struct class *const *secondaries, uint32_t count);

/* dispatch.c. The first sets each method's vtable_index, and returns the vtable's length. `class`
 * is a draft that has only its methods, `super`, `package` and `access`. */
uint32_t class_plan_vtable(struct class *class);
void class_fill_vtable(struct class *class);

/* array_class.c */
void create_primitive_classes(struct thread *thread);

/* class_definition.c: class_define for the boot loader's own finds, whose bytes lie in its arena.
 * If another thread has defined the class meanwhile, that one is the result. */
struct class *class_define_from_boot_path(struct thread *thread,
                                          const struct class_definition *definition,
                                          bool is_trusted);

/* class_loading.c: a ClassLoader that is not parallel capable is locked while it is used. The first
 * returns what to pass to the second, within one handle scope. May collect. */
handle loader_lock(struct thread *thread, struct loader *loader);
void loader_unlock(struct thread *thread, handle lock);

/* hierarchy.c. The first needs the hierarchy's lock, the second the world stopped. */
void hierarchy_add(struct class *class);
void hierarchy_remove(struct class *class);

/* loader.c */
extern _Atomic uint64_t loaded_class_count;

static inline size_t class_size(uint32_t vtable_length)
{
    return sizeof(struct class) + vtable_length * sizeof(struct method *);
}
