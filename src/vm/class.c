/* Looking things up in a class. */
#include "base/text.h"
#include "vm/class_attributes.h"
#include "vm/class_construction.h"
#include "vm/dispatch.h"
#include <string.h>

struct class *class_of_mirror(const struct object *mirror)
{
    return (struct class *)(uintptr_t)FIELD(uint32_t, mirror, offsets.class_address);
}

struct object *class_module(const struct class *class)
{
    return load_reference(*class->mirror, offsets.class_module);
}

const struct class *class_bottom_element(const struct class *class)
{
    while (class_is_array(class))
        class = class->element;
    return class;
}

const char *class_external_name(const struct class *class)
{
    if (class->external_name)
        return class->external_name;
    char *name = loader_allocate(class->loader, class->name->length + 1);
    text_replace(memcpy(name, class->name->text, class->name->length), '/', '.');
    if (class_bottom_element(class)->is_hidden)
        *strrchr(name, '+') = '/';
    ((struct class *)class)->external_name = name;
    return name;
}

static int compute_modifiers(struct class *class)
{
    enum {
        VISIBILITY = ACCESS_PUBLIC | ACCESS_PRIVATE | ACCESS_PROTECTED,
        ALL_MODIFIERS = 0x7fff & ~ACCESS_SUPER
    };
    if (class_is_array(class))
        return (class_modifiers(class->element) & VISIBILITY) | ACCESS_ABSTRACT | ACCESS_FINAL;
    struct inner_class self;
    return (class_find_own_inner_entry(class, &self) ? self.access : class->access) & ALL_MODIFIERS;
}

int class_modifiers(struct class *class)
{
    if (!class->modifiers)
        class->modifiers = (int16_t)(compute_modifiers(class) + 1);
    return class->modifiers - 1;
}

static uint32_t member_hash(const struct symbol *name, const struct symbol *descriptor)
{
    return hash_word((uintptr_t)name * 31 + (uintptr_t)descriptor);
}

void class_index_methods(struct class *class)
{
    uint32_t capacity = 1;
    while (capacity <= class->method_count + class->method_count / 2U)
        capacity *= 2;
    class->method_slots = loader_allocate(class->loader, capacity * sizeof(uint16_t));
    class->method_slot_mask = capacity - 1;
    for (uint32_t i = 0; i < class->method_count; i++) {
        uint32_t slot = member_hash(class->methods[i].name, class->methods[i].descriptor);
        while (class->method_slots[slot & class->method_slot_mask])
            slot++;
        class->method_slots[slot & class->method_slot_mask] = (uint16_t)(i + 1);
    }
}

struct method *class_declared_method(const struct class *class, const struct symbol *name,
                                     const struct symbol *descriptor)
{
    if (!class->method_count)
        return NULL;
    for (uint32_t slot = member_hash(name, descriptor);; slot++) {
        uint16_t number = class->method_slots[slot & class->method_slot_mask];
        if (!number)
            return NULL;
        struct method *method = &class->methods[number - 1];
        if (method->name == name && method->descriptor == descriptor)
            return method;
    }
}

struct field *class_declared_field(const struct class *class, const struct symbol *name,
                                   const struct symbol *descriptor)
{
    for (uint32_t i = 0; i < class->field_count; i++) {
        struct field *field = &class->fields[i];
        if (field->name == name && field->descriptor == descriptor && field->info)
            return field;
    }
    return NULL;
}

struct method *class_find_method(const struct class *class, const struct symbol *name,
                                 const struct symbol *descriptor)
{
    for (const struct class *each = class; each; each = each->super) {
        struct method *method = class_declared_method(each, name, descriptor);
        /* An interface sees only the public methods of Object. */
        if (method &&
            (each == class || !class_is_interface(class) || method->access & ACCESS_PUBLIC))
            return method;
    }
    return find_in_superinterfaces(class, name, descriptor).method;
}

/* An interface lists its superinterfaces in the order of the search. */
static struct field *find_interface_field(const struct class *interface, const struct symbol *name,
                                          const struct symbol *descriptor)
{
    struct field *field = class_declared_field(interface, name, descriptor);
    for (uint32_t i = 0; !field && i < interface->all_interface_count; i++)
        field = class_declared_field(interface->all_interfaces[i], name, descriptor);
    return field;
}

struct field *class_find_field(const struct class *class, const struct symbol *name,
                               const struct symbol *descriptor)
{
    for (; class; class = class->super) {
        struct field *field = class_declared_field(class, name, descriptor);
        for (uint32_t i = 0; !field && i < class->interface_count; i++)
            field = find_interface_field(class->interfaces[i], name, descriptor);
        if (field)
            return field;
    }
    return NULL;
}

int method_line_number(const struct method *method, uint32_t bci)
{
    if (method->access & ACCESS_NATIVE)
        return -2;
    return method->code ? class_file_line_number(method->holder->file, method->code, bci) : -1;
}
