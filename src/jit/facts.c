/* The lattice of facts. Where it cannot hold both of two facts, it keeps the more useful. */
#include "jit/facts.h"
#include "vm/loader.h"

struct facts facts_checked(struct class *class)
{
    const struct class *element = class_bottom_element(class);
    return (struct facts){.class = class,
                          .is_exact = element->is_primitive || element->access & ACCESS_FINAL};
}

struct facts facts_declared(struct class *class)
{
    if (!class || class_is_interface(class_bottom_element(class)))
        return facts_unknown(JAVA_REFERENCE);
    return facts_checked(class);
}

struct facts facts_of_descriptor(struct class *holder, const char *descriptor)
{
    enum java_type type = java_type_of(*descriptor);
    if (type != JAVA_REFERENCE)
        return facts_unknown(type);
    SCRATCH_SYMBOLS(held);
    const struct symbol *name = descriptor_class_name(&held, descriptor);
    return facts_declared(class_find_loaded(holder->loader, name));
}

struct facts facts_both(enum java_type type, struct facts left, struct facts right)
{
    if (type != JAVA_REFERENCE) {
        struct facts both = facts_range(left.low > right.low ? left.low : right.low,
                                        left.high < right.high ? left.high : right.high);
        return both.low <= both.high ? both : left; /* A contradiction: the code never runs. */
    }
    left.is_non_null |= right.is_non_null;
    if (!right.class || left.is_exact)
        return left;
    if (right.is_exact || !left.class || class_is_subtype(right.class, left.class) ||
        (class_is_interface(left.class) && !class_is_subtype(left.class, right.class))) {
        left.class = right.class;
        left.is_exact = right.is_exact;
    }
    return left;
}

struct facts facts_either(enum java_type type, struct facts left, struct facts right)
{
    if (type != JAVA_REFERENCE)
        return facts_range(left.low < right.low ? left.low : right.low,
                           left.high > right.high ? left.high : right.high);
    struct facts either = {.is_non_null = left.is_non_null && right.is_non_null};
    if (!left.class || !right.class)
        return either;
    either.is_exact = left.is_exact && right.is_exact && left.class == right.class;
    either.class = class_is_subtype(left.class, right.class) ? right.class : left.class;
    while (!class_is_subtype(right.class, either.class))
        either.class = either.class->super;
    return either;
}

enum answer facts_is_instance(struct facts facts, struct class *class)
{
    if (!class->super)
        return class->is_primitive ? NO : YES;
    if (!facts.class)
        return MAYBE;
    if (class_is_subtype(facts.class, class))
        return YES;
    if (facts.is_exact)
        return NO;
    bool may_share_subtypes = class_is_interface(class_bottom_element(class)) ||
                              class_is_interface(class_bottom_element(facts.class));
    return may_share_subtypes || class_is_subtype(class, facts.class) ? MAYBE : NO;
}
