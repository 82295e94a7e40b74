/* Restoring the module graph: see module_format.h. The checksum vouches for the contents. */
#include "snapshot/module_format.h"
#include "vm/java_objects.h"
#include "vm/java_string.h"
#include "vm/mm/heap.h"
#include "vm/mm/scan.h"
#include "vm/module.h"
#include <string.h>

struct reader {
    struct thread *thread;
    struct arena *arena;
    const uint32_t *next;
    uint32_t class_count, object_count;
    struct class **classes;
    handle objects; /* An array, by number. */
    bool *is_copy;  /* By number. */
    struct module **modules;
};

static uint32_t take(struct reader *reader)
{
    return *reader->next++;
}

static const char *take_text(struct reader *reader)
{
    uint32_t count = take(reader);
    reader->next += count;
    return (const char *)(reader->next - count);
}

static struct object *numbered_object(const struct reader *reader, uint32_t number)
{
    return load_element(*reader->objects, (int32_t)number);
}

static bool read_classes(struct reader *reader)
{
    reader->class_count = take(reader);
    reader->classes = ARENA_ARRAY(reader->arena, struct class *, reader->class_count);
    for (uint32_t i = 0; i < reader->class_count; i++) {
        reader->classes[i] = class_load(reader->thread, boot_loader, symbol_of(take_text(reader)));
        if (!reader->classes[i] || !class_link(reader->thread, reader->classes[i]))
            return false;
    }
    return true;
}

/* A copy is still blank. */
static struct object *read_object(struct reader *reader, enum saved_kind kind)
{
    if (kind == SAVED_STRING) {
        const char *text = take_text(reader);
        return string_intern_utf8(reader->thread, text, strlen(text));
    }
    struct class *class = reader->classes[take(reader)];
    if (kind == SAVED_MIRROR)
        return *class->mirror;
    if (kind == SAVED_STATIC) {
        uint32_t offset = class->fields[take(reader)].offset;
        return class_initialize(reader->thread, class) ? load_reference(*class->mirror, offset)
                                                       : NULL;
    }
    uint32_t size = take(reader), length = take(reader);
    struct object *copy = allocate_old(reader->thread, class, size);
    if (copy && class_is_array(class))
        ((struct array *)copy)->length = (int32_t)length;
    return copy;
}

/* Hash tables in the graph depend on identity hashes, so each object must take its old one. */
static bool read_objects(struct reader *reader)
{
    struct thread *thread = reader->thread;
    reader->object_count = take(reader);
    reader->is_copy = ARENA_ARRAY(reader->arena, bool, reader->object_count + 1);
    reader->objects =
        handle_create(thread, allocate_array(thread, known_classes[KNOWN_object_array],
                                             (int32_t)reader->object_count + 1));
    for (uint32_t number = 1; *reader->objects && number <= reader->object_count; number++) {
        enum saved_kind kind = take(reader);
        int32_t hash = (int32_t)(take(reader) >> 1);
        struct object *object = read_object(reader, kind);
        if (!object || (hash && object_offer_hash(object, hash) != hash))
            return false;
        store_element(thread, *reader->objects, (int32_t)number, object);
        reader->is_copy[number] = kind == SAVED_COPY;
    }
    return *reader->objects;
}

static void resolve_references(void *reader, narrow_reference *first, narrow_reference *end)
{
    for (narrow_reference *slot = first; slot < end; slot++)
        *slot = reference_encode(numbered_object(reader, *slot));
}

/* Never collects, for an object holds numbers for a moment. */
static void read_bodies(struct reader *reader)
{
    for (uint32_t number = 1; number <= reader->object_count; number++) {
        if (!reader->is_copy[number])
            continue;
        struct object *copy = numbered_object(reader, number);
        size_t size = size_as(copy, object_class(copy));
        memcpy(copy + 1, reader->next, size - sizeof *copy);
        reader->next += (size - sizeof *copy) / sizeof *reader->next;
        for_each_run(copy, object_class(copy), resolve_references, reader);
        dirty_cards(copy, size);
    }
}

static const char *take_lasting_text(struct reader *reader)
{
    const char *text = take_text(reader);
    return *text ? symbol_of(text)->text : NULL;
}

static void read_modules(struct reader *reader)
{
    uint32_t count = take(reader);
    reader->modules = ARENA_ARRAY(reader->arena, struct module *, count);
    for (uint32_t i = 0; i < count; i++) {
        struct object *object = numbered_object(reader, take(reader));
        struct module *module = reader->modules[i] = module_create_for(reader->thread, object);
        module->is_open = take(reader);
        module->reads_all_unnamed = take(reader);
        module->version = take_lasting_text(reader);
        module->location = take_lasting_text(reader);
        module_set_object(reader->thread, module, object);
    }
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t reads = take(reader); reads > 0; reads--)
            module_add_read(reader->modules[i], reader->modules[take(reader)]);
}

static void read_packages(struct reader *reader)
{
    for (uint32_t count = take(reader); count > 0; count--) {
        struct module *module = reader->modules[take(reader)];
        struct package *package = package_define(module, symbol_of(take_text(reader)));
        package->is_exported_to_all = take(reader);
        package->is_exported_to_unnamed = take(reader);
        for (uint32_t targets = take(reader); targets > 0; targets--)
            package_add_export(package, reader->modules[take(reader)]);
    }
}

/* The initializers come last, because some of them look for the graph. */
static bool hand_over(struct reader *reader)
{
    for (uint32_t i = 0; i < COUNT_OF(graph_roots); i++) {
        const struct field *field = find_named_field(graph_roots[i]);
        store_reference(reader->thread, *field->holder->mirror, field->offset,
                        numbered_object(reader, i + 1));
    }
    for (uint32_t i = 0; i < reader->class_count; i++)
        if (!class_initialize(reader->thread, reader->classes[i]))
            return false;
    return true;
}

bool module_graph_read(struct thread *thread, const void *contents, uint64_t *hash_distance)
{
    HANDLE_SCOPE(thread);
    SCRATCH_ARENA(arena);
    *hash_distance = *(const uint64_t *)contents;
    struct reader reader = {thread, &arena, .next = (const uint32_t *)contents + 2};
    if (!read_classes(&reader) || !read_objects(&reader))
        return false;
    read_bodies(&reader);
    read_modules(&reader);
    read_packages(&reader);
    return hand_over(&reader);
}
