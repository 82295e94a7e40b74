/* Reading the attributes that relate a class to others. */
#include "vm/class_attributes.h"

struct attribute class_attribute(const struct class *class, const char *name)
{
    if (!class->file)
        return (struct attribute){0};
    return class_file_attribute(class->file, class->file->attributes, name);
}

struct attribute_list class_attribute_list(const struct class *class, const char *name)
{
    const uint8_t *bytes = class_attribute(class, name).bytes;
    return bytes ? (struct attribute_list){read_u2(bytes), bytes + 2} : (struct attribute_list){0};
}

bool class_list_names(const struct class *class, struct attribute_list list,
                      const struct symbol *name)
{
    for (size_t i = 0; i < list.count; i++)
        if (class_pool_symbol(class, read_u2(list.entries + 2 * i)) == name)
            return true;
    return false;
}

struct inner_class inner_class_at(struct attribute_list inner_classes, uint32_t index)
{
    const uint8_t *entry = inner_classes.entries + (size_t)8 * index;
    return (struct inner_class){read_u2(entry), read_u2(entry + 2), read_u2(entry + 4),
                                read_u2(entry + 6)};
}

bool class_find_own_inner_entry(const struct class *class, struct inner_class *entry)
{
    struct attribute_list list = class_attribute_list(class, "InnerClasses");
    for (uint32_t i = 0; i < list.count; i++) {
        *entry = inner_class_at(list, i);
        if (class->is_hidden ? entry->inner == class->file->this_class
                             : class_pool_symbol(class, entry->inner) == class->name)
            return true;
    }
    return false;
}
