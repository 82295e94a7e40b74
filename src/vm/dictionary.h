/* What each loader has answered for each name, and the loader constraints (the specification's
 * section 5.3.4) on what it may yet answer. */
#pragma once

#include "base/text.h"
#include "vm/loader.h"

/* Null if absent. Never collects, and may be called in either state. */
struct class *dictionary_find(struct loader *loader, const struct symbol *name);

/* Records that `loader` defined or initiated `class`. Returns the class that the loader now has
 * under that name, which is another if that came first; or null with LinkageError pending if a
 * constraint forbids it. May collect, though only when it throws. */
struct class *dictionary_add(struct thread *thread, struct loader *loader, struct class *class);

/* Makes two loaders agree, now and later, on each class in a field or method descriptor. Returns
 * null, or the name of a class on which they already differ. Never collects. */
const struct symbol *loaders_constrain(struct loader *first, struct loader *second,
                                       const struct symbol *descriptor);
/* False if no two loaders could differ on the descriptor. */
bool descriptor_needs_constraints(const struct symbol *descriptor);

/* With the world stopped, for every loader, before the dead ones are freed. */
void dictionary_forget_dead_loaders(struct loader *loader);

/* Only the boot and platform loaders may define such a class, so its name means one class. */
static inline bool is_reserved_name(const char *name)
{
    return text_after(name, "java/");
}
