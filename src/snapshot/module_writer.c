/* Saving the module graph: see module_format.h.
 *
 * A copy of an object stands in for it only if nothing outside the graph knows the original. So an
 * object that a static field holds is either found there again, or adopted by that field's class.
 * If a JDK has any other, or an object that the collector or the VM tracks, nothing is saved. */
#include "base/text.h"
#include "snapshot/module_format.h"
#include "vm/java_string.h"
#include "vm/mm/scan.h"
#include "vm/module.h"
#include <stdlib.h>

/* Besides enums: the classes whose initializers make constants, and need nothing of the graph. */
static const char *const constant_holders[] = {
    "java/lang/Module",
    "java/lang/ModuleLayer",
    "java/lang/module/Configuration",
    "java/util/ArrayList",
    "java/util/Collections",
    "java/util/HashSet",
    "java/util/ImmutableCollections",
    "java/util/Optional",
};

/* The classes that fill their fields from the restored graph, or keep only a cache there. */
static const char *const adopting_holders[] = {
    "java/lang/System",
    "jdk/internal/loader/ArchivedClassLoaders",
    "jdk/internal/loader/BuiltinClassLoader",
    "jdk/internal/loader/ClassLoaders",
    "jdk/internal/module/ArchivedBootLayer",
    "jdk/internal/module/Builder",
    "jdk/internal/module/ModuleLoaderMap$Mapper",
};

/* They belong to one run, and the class library sets them again. */
static const struct field_name cleared_fields[] = {
    {"java/lang/ClassLoader", "classLoaderValueMap"},
    {"jdk/internal/loader/BuiltinClassLoader", "ucp"},
};

_Static_assert(sizeof(struct module) == 72 && sizeof(struct package) == 56,
               "write_modules or write_packages must save any new field that initPhase2 sets");

typedef VECTOR(uint32_t) word_vector;

struct met_object {
    struct object *object;
    const struct field *static_field; /* One that holds it, a constant if any is; or null. */
    uint32_t number;                  /* 0 until the graph reaches it. */
};

struct writer {
    struct arena *arena;
    const char *obstacle;
    struct hash_table met;
    VECTOR(struct met_object *) reached;
    VECTOR(const struct class *) classes;
    VECTOR(const struct module *) modules;
    word_vector objects, bodies, output;
};

const struct field *find_named_field(struct field_name name)
{
    const struct class *class = class_find_loaded(boot_loader, symbol_of(name.class));
    for (uint32_t i = 0; class && i < class->field_count; i++)
        if (strcmp(class->fields[i].name->text, name.name) == 0)
            return &class->fields[i];
    return NULL;
}

static void put(struct writer *writer, word_vector *words, uint32_t word)
{
    VECTOR_PUSH(writer->arena, words, word);
}

/* Pads with zeros. */
static void put_bytes(struct writer *writer, word_vector *words, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size; done += sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, (const char *)bytes + done, smaller(sizeof word, size - done));
        put(writer, words, word);
    }
}

static void put_text(struct writer *writer, word_vector *words, const char *text)
{
    put(writer, words, (uint32_t)(strlen(text) / sizeof(uint32_t) + 1));
    put_bytes(writer, words, text, strlen(text) + 1);
}

static void refuse(struct writer *writer, const char *what, const struct class *class)
{
    writer->obstacle = arena_format(writer->arena, "The graph has %s %s", what, class->name->text);
}

static bool is_listed(const struct class *class, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(class->name->text, names[i]) == 0)
            return true;
    return false;
}

static bool is_constant(const struct field *field)
{
    return field->access & ACCESS_ENUM ||
           is_listed(field->holder, constant_holders, COUNT_OF(constant_holders));
}

static bool is_about(const void *met, const void *object)
{
    return ((const struct met_object *)met)->object == object;
}

static struct met_object *meet(struct writer *writer, struct object *object)
{
    uint32_t hash = hash_word((uintptr_t)object);
    struct met_object *met = hash_table_find(&writer->met, hash, object, is_about);
    if (!met) {
        met = ARENA_NEW(writer->arena, struct met_object);
        met->object = object;
        hash_table_add(&writer->met, hash, met);
    }
    return met;
}

static void meet_statics(struct writer *writer, const struct class *class)
{
    if (is_listed(class, adopting_holders, COUNT_OF(adopting_holders)))
        return;
    for (const struct field *field = class->fields; field < class->fields + class->field_count;
         field++) {
        if (!(field->access & ACCESS_STATIC) || field->type != JAVA_REFERENCE)
            continue;
        struct met_object *met = meet(writer, load_reference(*class->mirror, field->offset));
        if (!met->static_field || is_constant(field))
            met->static_field = field;
    }
}

static uint32_t object_number(struct writer *writer, struct object *object)
{
    if (!object)
        return 0;
    struct met_object *met = meet(writer, object);
    if (!met->number) {
        VECTOR_PUSH(writer->arena, &writer->reached, met);
        met->number = writer->reached.count;
    }
    return met->number;
}

/* There are about fifty. */
static uint32_t class_number(struct writer *writer, const struct class *class)
{
    for (uint32_t i = 0; i < writer->classes.count; i++)
        if (writer->classes.items[i] == class)
            return i;
    if (class->loader != boot_loader || class->is_hidden || class->is_primitive)
        refuse(writer, "the class", class);
    VECTOR_PUSH(writer->arena, &writer->classes, class);
    return writer->classes.count - 1;
}

static void clear_fields(struct object *copy, const struct class *class)
{
    for (size_t i = 0; i < COUNT_OF(cleared_fields); i++) {
        const struct field *field = find_named_field(cleared_fields[i]);
        if (class_is_subtype(class, field->holder))
            *field_slot(copy, field->offset) = 0;
    }
    for (; class; class = class->super)
        for (uint32_t i = class->file->field_count; i < class->field_count; i++) /* The VM's own. */
            memset((char *)copy + class->fields[i].offset, 0,
                   java_types[class->fields[i].type].size);
}

static void number_references(void *writer, narrow_reference *first, narrow_reference *end)
{
    for (narrow_reference *slot = first; slot < end; slot++)
        *slot = object_number(writer, reference_decode(*slot));
}

static void write_copy(struct writer *writer, struct object *object, const struct class *class)
{
    if (has_referent(class) || class->has_finalizer)
        refuse(writer, "an instance of", class);
    size_t size = object_size(object);
    put(writer, &writer->objects, class_number(writer, class));
    put(writer, &writer->objects, (uint32_t)size);
    put(writer, &writer->objects, class_is_array(class) ? (uint32_t)array_length(object) : 0);
    struct object *copy = arena_copy(writer->arena, object, size);
    if (!class_is_array(class))
        clear_fields(copy, class);
    for_each_run(copy, class, number_references, writer);
    put_bytes(writer, &writer->bodies, copy + 1, size - sizeof *copy);
    if (class == known_classes[KNOWN_java_module] &&
        load_reference(object, offsets.java_module_name))
        VECTOR_PUSH(writer->arena, &writer->modules,
                    FIELD(struct module *, object, offsets.java_module_address));
}

static void write_object(struct writer *writer, const struct met_object *met)
{
    struct object *object = met->object;
    const struct class *class = object_class(object);
    const struct field *field = met->static_field;
    enum saved_kind kind = class == known_classes[KNOWN_string] ? SAVED_STRING
                           : class->layout == LAYOUT_MIRROR     ? SAVED_MIRROR
                           : field                              ? SAVED_STATIC
                                                                : SAVED_COPY;
    put(writer, &writer->objects, kind);
    put(writer, &writer->objects, object->identity & IDENTITY_HASHED ? object->identity : 0);
    if (kind == SAVED_COPY) {
        write_copy(writer, object, class);
    } else if (kind == SAVED_STRING) {
        char *text = string_to_utf8(object);
        put_text(writer, &writer->objects, text);
        free(text);
    } else if (kind == SAVED_MIRROR) {
        put(writer, &writer->objects, class_number(writer, class_of_mirror(object)));
    } else {
        if (!is_constant(field))
            refuse(writer, "the value of a static field of", field->holder);
        put(writer, &writer->objects, class_number(writer, field->holder));
        put(writer, &writer->objects, (uint32_t)(field - field->holder->fields));
    }
}

static void write_objects(struct writer *writer)
{
    for (const struct class *class = boot_loader->classes; class; class = class->next_in_loader)
        meet_statics(writer, class);
    for (size_t i = 0; i < COUNT_OF(graph_roots); i++) {
        const struct field *field = find_named_field(graph_roots[i]);
        if (!field || !object_number(writer, load_reference(*field->holder->mirror, field->offset)))
            writer->obstacle = "The JDK offers no boot layer to save";
    }
    for (size_t i = 0; i < COUNT_OF(cleared_fields); i++)
        if (!find_named_field(cleared_fields[i]))
            writer->obstacle = "The JDK's class loaders have other fields";
    for (uint32_t i = 0; !writer->obstacle && i < writer->reached.count; i++)
        write_object(writer, writer->reached.items[i]);

    word_vector *output = &writer->output;
    put(writer, output, writer->classes.count);
    VECTOR_FOR_EACH(class, &writer->classes)
        put_text(writer, output, (*class)->name->text);
    put(writer, output, writer->reached.count);
    put_bytes(writer, output, writer->objects.items, writer->objects.count * sizeof(uint32_t));
    put_bytes(writer, output, writer->bodies.items, writer->bodies.count * sizeof(uint32_t));
}

static void put_module(struct writer *writer, const struct module *module)
{
    uint32_t i = 0;
    while (i < writer->modules.count && writer->modules.items[i] != module)
        i++;
    if (i == writer->modules.count)
        writer->obstacle = "The VM has a module that the boot layer lacks";
    put(writer, &writer->output, i);
}

static void put_modules(struct writer *writer, const module_set *set)
{
    put(writer, &writer->output, set->count);
    VECTOR_FOR_EACH(module, set)
        put_module(writer, *module);
}

static void write_modules(struct writer *writer)
{
    word_vector *output = &writer->output;
    put(writer, output, writer->modules.count);
    VECTOR_FOR_EACH(each, &writer->modules) {
        const struct module *module = *each;
        put(writer, output, object_number(writer, *module->object));
        put(writer, output, module->is_open);
        put(writer, output, module->reads_all_unnamed);
        put_text(writer, output, module->version ?: "");
        put_text(writer, output, module->location ?: "");
    }
    VECTOR_FOR_EACH(module, &writer->modules)
        put_modules(writer, &(*module)->reads);
}

static void write_packages(struct writer *writer)
{
    word_vector *output = &writer->output;
    uint32_t count_index = output->count;
    put(writer, output, 0);
    for (const struct loader *loader = all_loaders; loader; loader = loader->next) {
        HASH_TABLE_FOR_EACH(entry, &loader->packages) {
            const struct package *package = entry->item;
            if (!package || !package->module->name)
                continue;
            output->items[count_index]++;
            put_module(writer, package->module);
            put_text(writer, output, package->name->text);
            put(writer, output, package->is_exported_to_all);
            put(writer, output, package->is_exported_to_unnamed);
            put_modules(writer, &package->exported_to);
        }
    }
}

/* The other threads that exist by now only wait, so no lock is needed. */
const char *module_graph_write(struct arena *arena, uint64_t hash_distance, struct extent *result)
{
    struct writer writer = {.arena = arena, .met.arena = arena};
    put_bytes(&writer, &writer.output, &hash_distance, sizeof hash_distance);
    write_objects(&writer);
    if (writer.obstacle)
        return writer.obstacle;
    write_modules(&writer);
    write_packages(&writer);
    while (writer.output.count * sizeof(uint32_t) % CHECKSUM_UNIT)
        put(&writer, &writer.output, 0);
    *result = (struct extent){(char *)writer.output.items, writer.output.count * sizeof(uint32_t)};
    return writer.obstacle;
}
