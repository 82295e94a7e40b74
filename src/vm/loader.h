/* Class loaders, and finding and defining classes. Names have slashes.
 *
 * A loader lives while its ClassLoader, an instance or mirror of one of its classes, or a frame of
 * one of their methods is reachable; a full collection decides. While it lives, its `roots` are
 * strong. They hold its ClassLoader, the mirrors of its classes and of those that it has initiated,
 * and its resolved constants. */
#pragma once

#include "vm/class.h"

struct loader {
    root object; /* The ClassLoader. It holds null for the boot loader. */
    struct root_pool *roots;
    bool is_permanent; /* The boot, platform and application loaders. */
    bool is_marked;    /* The collector's. */
    struct loader *next;
};

extern struct loader *boot_loader;
extern struct loader *all_loaders; /* Walk it with the world stopped. */

/* Opens the JDK's image, and loads the classes, arrays and mirrors that everything else needs. The
 * heap is ready, and the thread attached. Runs no Java code. */
void classes_bootstrap(struct thread *thread, const char *java_home);

/* The boot loader for null. Made on first use. Never collects. */
struct loader *loader_of(struct thread *thread, struct object *class_loader);
/* Zeroed memory that lives as long as the loader. Thread-safe; never collects. */
void *loader_allocate(struct loader *loader, size_t size);

/* Loads a class or an array class. Null with NoClassDefFoundError or another exception pending.
 * May collect. */
struct class *class_load(struct thread *thread, struct loader *loader, const struct symbol *name);
/* The same for the field descriptor at the start of `descriptor`, or 'V'. */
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
    handle protection_domain, class_data; /* May be null. */
    const char *source;                   /* For -verbose:class; may be null. */
    struct class *nest_host;              /* For a hidden nestmate. */
    bool is_hidden, is_privileged;
};

/* Null with an exception pending. May collect. */
struct class *class_define(struct thread *thread, const struct class_definition *definition);

/* The collector calls this with the world stopped, at the end of a full collection. It frees the
 * loaders that are neither permanent nor marked, with their classes, roots and code. */
void loaders_unload_unmarked(void);

struct class_statistics {
    uint64_t loaded, unloaded;
};

struct class_statistics class_statistics(void);
