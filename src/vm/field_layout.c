/* Where fields lie. A class's references come first, so that they are adjacent; then the other
 * fields, largest first. Smaller fields fill the holes that alignment leaves, inherited ones too.
 */
#include "vm/class_construction.h"
#include <string.h>

/* A slot that is not there is one half of a slot of twice the size; the other becomes a hole. */
static uint32_t take_slot(struct field_space *space, uint32_t size)
{
    if (size >= 8)
        return (space->end += 8) - 8;
    uint32_t *hole = &space->holes[size / 2], offset = *hole;
    if (offset) {
        *hole = 0;
        return offset;
    }
    offset = take_slot(space, size * 2);
    *hole = offset + size;
    return offset;
}

static bool is_static(const struct field *field)
{
    return field->access & ACCESS_STATIC;
}

/* Returns the number of references. */
static uint32_t place_fields(struct class *class, struct field_space *space, bool statics)
{
    struct field *end = class->fields + class->field_count;
    uint32_t reference_count = 0, sizes = 0;
    for (struct field *field = class->fields; field < end; field++) {
        if (is_static(field) != statics)
            continue;
        if (field->type == JAVA_REFERENCE) {
            field->offset = take_slot(space, sizeof(narrow_reference));
            reference_count++;
        } else {
            sizes |= java_types[field->type].size;
        }
    }
    for (uint32_t size = 8; size; size /= 2)
        for (struct field *field = class->fields; sizes & size && field < end; field++)
            if (is_static(field) == statics && field->type != JAVA_REFERENCE &&
                java_types[field->type].size == size)
                field->offset = take_slot(space, size);
    return reference_count;
}

/* Gives the class runs of its own, with room for the two that its fields can add: one in an
 * inherited hole, and one at the end. */
static void copy_runs(struct class *class)
{
    const struct reference_run *inherited = class->references;
    class->references =
        loader_allocate(class->loader, (class->reference_run_count + 2) * sizeof *inherited);
    if (inherited)
        memcpy(class->references, inherited, class->reference_run_count * sizeof *inherited);
}

static void add_to_runs(struct class *class, uint32_t offset)
{
    struct reference_run *next = class->references + class->reference_run_count;
    if (class->reference_run_count &&
        next[-1].offset + next[-1].count * sizeof(narrow_reference) == offset) {
        next[-1].count++;
        return;
    }
    *next = (struct reference_run){offset, 1};
    class->reference_run_count++;
}

static enum layout layout_of(enum known_class known, enum layout inherited)
{
    switch (known) {
    case KNOWN_class:
        return LAYOUT_MIRROR;
    case KNOWN_class_loader:
        return LAYOUT_LOADER;
    case KNOWN_soft_reference:
        return LAYOUT_SOFT_REFERENCE;
    case KNOWN_weak_reference:
        return LAYOUT_WEAK_REFERENCE;
    case KNOWN_final_reference:
        return LAYOUT_FINAL_REFERENCE;
    case KNOWN_phantom_reference:
        return LAYOUT_PHANTOM_REFERENCE;
    default:
        return inherited;
    }
}

static void leave_out_referent(struct class *class)
{
    copy_runs(class);
    ASSERT(class->references[0].offset == offsets.reference_referent,
           "the referent is not the first field of Reference");
    class->references[0].offset += sizeof(narrow_reference);
    class->references[0].count--;
}

void class_lay_out_instance(struct class *class, enum known_class known)
{
    const struct class *super = class->super;
    class->field_space.end = sizeof(struct object);
    if (super) {
        class->field_space = super->field_space;
        class->references = super->references;
        class->reference_run_count = super->reference_run_count;
        class->layout = layout_of(known, super->layout);
        if (class->layout != super->layout && super == known_classes[KNOWN_reference])
            leave_out_referent(class);
    }
    if (place_fields(class, &class->field_space, false)) {
        copy_runs(class);
        for (uint32_t i = 0; i < class->field_count; i++)
            if (!is_static(&class->fields[i]) && class->fields[i].type == JAVA_REFERENCE)
                add_to_runs(class, class->fields[i].offset);
    }
    class->instance_size = class->field_space.end;
}

uint32_t class_lay_out_statics(struct class *class)
{
    struct field_space space = {.end = known_classes[KNOWN_class]->instance_size};
    class->static_references.offset = space.end;
    class->static_references.count = place_fields(class, &space, true);
    return space.end;
}
