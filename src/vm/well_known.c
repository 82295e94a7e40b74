/* The tables behind well_known.h. */
#include "vm/well_known.h"
#include "vm/loader.h"
#include "vm/module.h"
#include <stdarg.h>
#include <stdio.h>

const char *jdk_description;
struct known_offsets offsets;
struct class *known_classes[KNOWN_CLASS_COUNT];

struct known_member {
    enum known_class class;
    bool is_injected;
    const char *name, *descriptor;
    uint32_t *offset; /* For a field. */
};

#define KNOWN_CLASS(class, name) name,
#define KNOWN_FIELD(class, field, name, descriptor)
#define INJECTED_FIELD(class, field, descriptor)
#define KNOWN_METHOD(class, method, name, descriptor)
static const char *const class_names[] = {
#include "vm/well_known.def"
};
#undef KNOWN_CLASS
#undef KNOWN_METHOD

#define KNOWN_CLASS(class, name)
#define KNOWN_METHOD(class, method, name, descriptor) \
    {KNOWN_##class, false, name, descriptor, NULL},
static const struct known_member known_methods[] = {
#include "vm/well_known.def"
};
#undef KNOWN_FIELD
#undef INJECTED_FIELD
#undef KNOWN_METHOD

#define KNOWN_FIELD(class, field, name, descriptor) \
    {KNOWN_##class, false, name, descriptor, &offsets.class##_##field},
#define INJECTED_FIELD(class, field, descriptor) \
    {KNOWN_##class, true, #field, descriptor, &offsets.class##_##field},
#define KNOWN_METHOD(class, method, name, descriptor)
static const struct known_member known_fields[] = {
#include "vm/well_known.def"
};

static const struct symbol *class_symbols[KNOWN_CLASS_COUNT];
static struct method *_Atomic found_methods[KNOWN_METHOD_COUNT];

void well_known_initialize(void)
{
    for (size_t i = 0; i < KNOWN_CLASS_COUNT; i++)
        class_symbols[i] = symbol_of(class_names[i]);
}

enum known_class well_known_identify(const struct symbol *name)
{
    enum known_class which = 0;
    while (which < KNOWN_CLASS_COUNT && class_symbols[which] != name)
        which++;
    return which;
}

int well_known_injected_fields(enum known_class which, struct injected_field *fields)
{
    int count = 0;
    for (size_t i = 0; which != KNOWN_CLASS_COUNT && i < COUNT_OF(known_fields); i++) {
        const struct known_member *member = &known_fields[i];
        if (member->class != which || !member->is_injected)
            continue;
        ASSERT(count < MAX_INJECTED_FIELDS, "too many fields injected in %s", class_names[which]);
        fields[count++] =
            (struct injected_field){symbol_of(member->name), symbol_of(member->descriptor)};
    }
    return count;
}

void exit_with_jdk_mismatch(const char *format, ...)
{
    char mismatch[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(mismatch, sizeof mismatch, format, arguments);
    va_end(arguments);
    exit_with_error("the JDK %s differs from those that Winnow knows: %s", jdk_description,
                    mismatch);
}

static _Noreturn void report_missing(const struct known_member *member)
{
    exit_with_jdk_mismatch("%s has no %s %s %s", class_names[member->class],
                           member->offset ? "field" : "method", member->name, member->descriptor);
}

void well_known_record_offsets(enum known_class which, struct class *class)
{
    if (which == KNOWN_CLASS_COUNT)
        return;
    const struct field *next_injected = class->fields + class->file->field_count;
    for (size_t i = 0; i < COUNT_OF(known_fields); i++) {
        const struct known_member *member = &known_fields[i];
        if (member->class != which)
            continue;
        const struct field *field =
            member->is_injected
                ? next_injected++
                : class_find_field(class, symbol_of(member->name), symbol_of(member->descriptor));
        if (!field)
            report_missing(member);
        *member->offset = field->offset;
    }
}

struct class *known_class(struct thread *thread, enum known_class which)
{
    if (LIKELY(known_classes[which]))
        return known_classes[which];
    struct class *class = class_load(thread, boot_loader, class_symbols[which]);
    if (class)
        known_classes[which] = class;
    return class;
}

struct method *known_method(struct thread *thread, enum known_method which)
{
    struct method *method = found_methods[which];
    if (LIKELY(method))
        return method;
    const struct known_member *member = &known_methods[which];
    struct class *class = known_class(thread, member->class);
    if (!class)
        return NULL;
    method = class_find_method(class, symbol_of(member->name), symbol_of(member->descriptor));
    if (!method)
        report_missing(member);
    found_methods[which] = method;
    return method;
}

void well_known_check_all(struct thread *thread)
{
    for (size_t i = 0; i < KNOWN_CLASS_COUNT && !thread->exception; i++)
        if (!class_try_load(thread, boot_loader, class_symbols[i]) && !thread->exception &&
            package_find(boot_loader, package_name_of(NULL, class_symbols[i])))
            exit_with_jdk_mismatch("it has no class %s", class_names[i]);
    for (size_t i = 0; i < KNOWN_METHOD_COUNT && !thread->exception; i++)
        if (known_classes[known_methods[i].class])
            known_method(thread, i);
}
