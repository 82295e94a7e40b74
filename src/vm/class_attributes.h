/* Reading the attributes that relate a class to others. The parser has checked their structure. */
#pragma once

#include "vm/class.h"

/* An attribute that is a count and then that many entries. `entries` is null if it is absent. */
struct attribute_list {
    uint16_t count;
    const uint8_t *entries;
};

/* An entry of InnerClasses: three pool indices, of which the last two may be 0, and flags. */
struct inner_class {
    uint16_t inner, outer, simple_name, access;
};

/* Absent from an array or a primitive, and from a file that is older than the attribute. */
struct attribute class_attribute(const struct class *class, const char *name);
struct attribute_list class_attribute_list(const struct class *class, const char *name);
/* Whether the list of classes in the attribute of `class` has one called `name`. */
bool class_list_names(const struct class *class, struct attribute_list list,
                      const struct symbol *name);

struct inner_class inner_class_at(struct attribute_list inner_classes, uint32_t index);
/* The entry in which a nested class describes itself. */
bool class_find_own_inner_entry(const struct class *class, struct inner_class *entry);

/* For a Utf8 or Class entry. */
static inline const struct symbol *class_pool_symbol(const struct class *class, uint32_t index)
{
    return class->file->pool.values[index].symbol;
}
