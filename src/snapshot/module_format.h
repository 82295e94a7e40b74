/* The snapshot's module graph: the objects that System.initPhase2 builds for the default modules,
 * and the VM's own tables of those modules.
 *
 * The class library adopts the objects if it finds them in the static fields below. The file holds
 * no address, so it suits any heap. It is a series of 32-bit words, in which a text is its count of
 * words and then those words, and every list starts with its length:
 *
 *   hashes    two words: how far the phase moved the series of identity hashes
 *   classes   each a name
 *   objects   each a kind and an identity word, and then what the kind says
 *   bodies    of the copied objects: all that follows the header, with references as numbers
 *   modules   each an object, is_open, reads_all_unnamed, a version and a location (empty if none)
 *   reads     for each of those, a list of modules
 *   packages  each a module, a name, whether exported to all and to unnamed, a list of modules
 *
 * Classes and modules are numbered from 0, and objects from 1, since 0 is null. */
#pragma once

#include "snapshot/cache_file.h"
#include "vm/class.h"

#define MODULE_GRAPH_ROOM MEGABYTE

enum saved_kind {
    SAVED_COPY,   /* Its class, its size, and its length if it is an array, else 0. */
    SAVED_STRING, /* Its text. It is interned, as nearly all are that the phase meets. */
    SAVED_MIRROR, /* Its class. */
    SAVED_STATIC, /* The class and the number of the field that holds it in every run. */
};

struct field_name {
    const char *class, *name;
};

/* They hold the first objects, in this order. Each is of the type of its own class. */
static const struct field_name graph_roots[] = {
    {"jdk/internal/loader/ArchivedClassLoaders", "archivedClassLoaders"},
    {"jdk/internal/module/ArchivedBootLayer", "archivedBootLayer"},
};

/* Null if the class is not loaded, or lacks the field. */
const struct field *find_named_field(struct field_name name);

/* Returns null, or what keeps the graph from being saved. Never collects. */
const char *module_graph_write(struct arena *arena, uint64_t hash_distance, struct extent *result);
/* False if nothing was restored, or with an exception pending. May collect. */
bool module_graph_read(struct thread *thread, const void *contents, uint64_t *hash_distance);
