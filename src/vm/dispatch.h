/* Method selection without the tables, for the files that link classes. Nothing here collects. */
#pragma once

#include "vm/class.h"

struct inherited_method {
    /* The one most specific default method; failing that, an abstract one; null if there is none.
     * Among conflicting defaults, the first. */
    struct method *method;
    bool is_conflict;
};

struct inherited_method find_in_superinterfaces(const struct class *class,
                                                const struct symbol *name,
                                                const struct symbol *descriptor);

/* As method_select, for a receiver that has the method, and without filling its itable. Null if
 * default methods conflict. */
struct method *method_select_uncached(const struct class *receiver, struct method *method);

/* Throws IncompatibleClassChangeError, which names the default methods. May collect. */
void throw_conflicting_defaults(struct thread *thread, const struct class *class,
                                const struct method *method);

/* Neither static nor private, nor an initializer. */
static inline bool method_is_inheritable(const struct method *method)
{
    return !(method->access & (ACCESS_STATIC | ACCESS_PRIVATE)) && method->name->text[0] != '<';
}

/* Whether a method of a class in `package` can override it. */
static inline bool method_is_visible_in(const struct method *method, const struct package *package)
{
    return method->access & (ACCESS_PUBLIC | ACCESS_PROTECTED) ||
           method->holder->package == package;
}

/* Whether an interface call of `named` may run the method that it has selected. */
static inline bool method_can_answer(const struct method *selected, const struct method *named)
{
    return !(selected->access & ACCESS_ABSTRACT) &&
           (selected->access & ACCESS_PUBLIC || selected == named);
}
