/* Class loaders, and finding and defining classes. Names have slashes.
 *
 * A loader lives while its ClassLoader, an instance or mirror of one of its classes, or a frame of
 * one of their methods is reachable; a full collection decides. While it lives, its `roots` are
 * strong. They hold its ClassLoader, the mirrors of its classes and of those that it has initiated,
 * and its resolved constants. */
#pragma once

#include "base/hash_table.h"
#include "vm/class.h"

struct loader {
    root object; /* The ClassLoader. It holds null for the boot loader. */
    struct root_pool *roots;
    bool is_permanent; /* The boot, platform and application loaders. */
    bool is_marked;    /* The collector's. */
    _Atomic uint32_t failed_definitions;
    struct loader *next;

    /* A hidden class that may be unloaded alone has a struct loader to itself. Its `definer` is the
     * one that stands for the ClassLoader; any other loader is its own. */
    struct loader *definer;
    /* Who is asked for names: the definer, or for a loader of reflection accessors its parent. */
    struct loader *resolver;
    bool is_built_in, is_privileged; /* As is_permanent; and the boot or platform loader. */

    pthread_mutex_t arena_mutex; /* Guards the next two. Never held across a safepoint. */
    struct arena arena;
    struct class *classes; /* All that it has made, chained through next_in_loader. */

    struct arena table_arena; /* tables_mutex guards this and the next two, which live in it. */
    struct hash_table dictionary, packages;
    struct module *unnamed_module;
    struct module *_Atomic modules; /* Chained through next_in_loader. */

    /* Holds the names in its classes and tables. It is `own_symbols`, or null for ever. */
    struct symbol_holder *symbols, own_symbols;
};

/* Guards the dictionaries, packages and modules of all loaders. Never held across a safepoint. */
extern pthread_mutex_t tables_mutex;

extern struct loader *boot_loader;
extern struct loader *all_loaders; /* Walk it with the world stopped. */

/* Loads the classes, arrays and mirrors that everything else needs. The JDK's image is open, the
 * heap ready, and the thread attached. Runs no Java code. */
void classes_bootstrap(struct thread *thread);

/* The boot loader for null. Made on first use. Never collects. */
struct loader *loader_of(struct thread *thread, struct object *class_loader);
/* A loader for one hidden class of `definer`. It is permanent until the caller says otherwise. */
struct loader *loader_create_for_hidden_class(struct thread *thread, struct loader *definer);
void loader_create_boot(struct thread *thread);
/* A root that keeps the loader alive when it is visited. */
root loader_anchor(const struct loader *loader);
/* Zeroed memory that lives as long as the loader. Thread-safe; never collects. */
void *loader_allocate(struct loader *loader, size_t size);

/* Loads a class or an array class. Null with NoClassDefFoundError or another exception pending.
 * May collect. */
struct class *class_load(struct thread *thread, struct loader *loader, const struct symbol *name);
/* The same, but a class that is not found leaves pending what its ClassLoader threw, or nothing. */
struct class *class_try_load(struct thread *thread, struct loader *loader,
                             const struct symbol *name);
/* As class_load, for the field descriptor at the start of `descriptor`, or 'V'. */
struct class *class_load_descriptor(struct thread *thread, struct loader *loader,
                                    const char *descriptor);
/* What class_load would return if that is certain without loading anything, else null. Never
 * collects, and may be called in either state. */
struct class *class_find_loaded(struct loader *loader, const struct symbol *name);

struct class_definition {
    struct loader *loader;
    const char *name;     /* Null takes the name in the bytes. */
    const uint8_t *bytes; /* Copied. */
    size_t length;
    const struct class_file *parsed;      /* If set, it stands for the bytes. */
    handle protection_domain, class_data; /* May be null. */
    const char *source;                   /* For -verbose:class; may be null. */
    struct class *nest_host;              /* For a hidden nestmate. */
    bool is_hidden, is_privileged;
    bool is_weak; /* A hidden class that may be unloaded before its loader is. */
};

/* Null with an exception pending. May collect. Only its mirror keeps a weak class alive. */
struct class *class_define(struct thread *thread, const struct class_definition *definition);

/* Before a class that can be unloaded is defined from `length` bytes. Classes take far more memory
 * than heap, so this starts a full collection when they have doubled. May collect. */
void loaders_note_growth(struct thread *thread, size_t length);

/* The collector calls this with the world stopped, at the end of a full collection. It frees the
 * loaders that are neither permanent nor marked, with their classes, roots and code. */
void loaders_unload_unmarked(void);

/* Meaningful only then. */
static inline bool loader_is_dead(const struct loader *loader)
{
    return !loader->is_permanent && !loader->is_marked;
}

struct class_statistics {
    uint64_t loaded, unloaded;
};

struct class_statistics class_statistics(void);
