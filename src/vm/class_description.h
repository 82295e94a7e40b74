/* The phrases of which linkage errors are made, worded as HotSpot words them. Each result lives at
 * least as long as `text`. The thread must be running; nothing here collects. */
#pragma once

#include "vm/module.h"

/* Throws unless `thread` is null, which is how the compiler's silent look-ups call the checks of
 * resolution. The arguments may use the arena `text`. Gives null. May collect. */
#define LINKAGE_ERROR(thread, error, ...)                        \
    ({                                                           \
        if (thread) {                                            \
            SCRATCH_ARENA(message_arena);                        \
            UNUSED struct arena *text = &message_arena;          \
            throw_new(thread, "java/lang/" #error, __VA_ARGS__); \
        }                                                        \
        NULL;                                                    \
    })

/* "void p.Shape.move(int, int)". A null `class` leaves out "p.Shape.". */
const char *describe_method(struct arena *text, const struct class *class,
                            const struct symbol *name, const struct symbol *descriptor);
/* "class", "abstract class" or "interface". */
const char *describe_kind(const struct class *class);
/* "'app'" */
const char *describe_loader(struct arena *text, const struct loader *loader);
/* "module java.base" or "unnamed module @0x1b6d3586" */
const char *describe_module(struct arena *text, const struct module *module);
/* "p.Shape is in unnamed module of loader 'app'" */
const char *describe_origin(struct arena *text, const struct class *class);
/* The same, and then ", parent loader 'platform'" if the loader is not a built-in one. */
const char *describe_origin_and_parent(struct arena *text, const struct class *class);
/* "A and B are in ...", or "A is in ...; B is in ...". */
const char *describe_origins(struct arena *text, const struct class *first,
                             const struct class *second);
