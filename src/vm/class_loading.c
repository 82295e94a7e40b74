/* Finding a class by its name: in a dictionary, on the boot path, or by asking a ClassLoader.
 * No lock of the VM's is held while a class loads; threads that race agree in the dictionary. */
#include "base/text.h"
#include "classfile/names.h"
#include "vm/boot_path.h"
#include "vm/call.h"
#include "vm/class_construction.h"
#include "vm/class_description.h"
#include "vm/dictionary.h"
#include "vm/exception.h"
#include "vm/java_string.h"
#include "vm/mm/roots.h"
#include "vm/monitor.h"
#include <stdlib.h>
#include <string.h>

static struct class *load_from_boot_path(struct thread *thread, const struct symbol *name)
{
    SCRATCH_SYMBOLS(held);
    const struct package *package = package_find(boot_loader, package_name_of(&held, name));
    const struct module *module = package ? package->module : module_for_new_packages(boot_loader);
    struct boot_resource resource = boot_path_find(module, name);
    if (!resource.bytes && !resource.parsed)
        return NULL;
    struct class_definition definition = {.loader = boot_loader,
                                          .name = name->text,
                                          .bytes = resource.bytes,
                                          .length = resource.length,
                                          .parsed = resource.parsed,
                                          .source = resource.source};
    struct class *class = class_define_from_boot_path(thread, &definition, !resource.source);
    free(resource.bytes);
    if (class && !class->package->has_boot_class) {
        class->package->boot_source = resource.source;
        class->package->has_boot_class = true;
    }
    return class;
}

handle loader_lock(struct thread *thread, struct loader *loader)
{
    struct object *class_loader = *loader->object;
    handle lock = handle_create(thread, class_loader);
    if (!class_loader || load_reference(class_loader, offsets.class_loader_lock_map))
        return NULL;
    monitor_enter(thread, class_loader);
    return lock;
}

void loader_unlock(struct thread *thread, handle lock)
{
    if (lock)
        monitor_exit(thread, *lock);
}

static struct class *call_load_class(struct thread *thread, struct loader *loader,
                                     const struct symbol *name)
{
    char *dotted = text_replace(duplicate_text(name->text), '/', '.');
    handle argument = handle_create(thread, string_from_utf8(thread, dotted));
    free(dotted);
    if (!*argument)
        return NULL;
    struct object *mirror =
        call_known(thread, METHOD_class_loader_load_class, loader->object, argument).reference;
    if (!mirror || class_of_mirror(mirror)->name != name || class_of_mirror(mirror)->is_primitive)
        return NULL;
    return dictionary_add(thread, loader, class_of_mirror(*handle_create(thread, mirror)));
}

static struct class *load_through_java(struct thread *thread, struct loader *loader,
                                       const struct symbol *name)
{
    HANDLE_SCOPE(thread);
    handle lock = loader_lock(thread, loader);
    struct class *class = lock ? dictionary_find(loader, name) : NULL;
    if (!class)
        class = call_load_class(thread, loader, name);
    loader_unlock(thread, lock);
    return class;
}

/* The JDK's own loaders hand these names to the boot loader, so Java need not be asked. */
static bool asks_boot_loader_first(const struct loader *loader, const struct symbol *name)
{
    return loader->is_built_in && is_reserved_name(name->text);
}

/* Reads the name of an array class. Exactly one result is set if the name is well-formed. */
static size_t parse_array_name(struct symbol_holder *holder, const struct symbol *name,
                               struct class **primitive, const struct symbol **element_name)
{
    size_t dimensions = strspn(name->text, "["), rest = name->length - dimensions;
    const char *element = name->text + dimensions;
    *primitive = NULL;
    *element_name = NULL;
    if (dimensions > MAX_ARRAY_DIMENSIONS)
        return 0;
    if (rest == 1 && strchr("ZBCSIJFD", *element))
        *primitive = primitive_classes[java_type_of(*element)];
    else if (rest > 2 && element[0] == 'L' && element[1] != '[' && element[rest - 1] == ';')
        *element_name = symbol_intern_for(holder, element + 1, rest - 2);
    return dimensions;
}

static struct class *load_array(struct thread *thread, struct loader *loader,
                                const struct symbol *name)
{
    struct class *class;
    const struct symbol *element_name;
    SCRATCH_SYMBOLS(held);
    size_t dimensions = parse_array_name(&held, name, &class, &element_name);
    if (element_name)
        class = class_try_load(thread, loader, element_name);
    while (class && dimensions--)
        class = class_array_of(thread, class);
    return class;
}

struct class *class_find_loaded(struct loader *loader, const struct symbol *name)
{
    loader = loader->resolver;
    if (name->text[0] == '[') {
        struct class *class;
        const struct symbol *element_name;
        SCRATCH_SYMBOLS(held);
        size_t dimensions = parse_array_name(&held, name, &class, &element_name);
        if (element_name)
            class = class_find_loaded(loader, element_name);
        while (class && dimensions--)
            class = class->array_class;
        return class;
    }
    struct class *class = dictionary_find(loader, name);
    if (!class && loader != boot_loader && asks_boot_loader_first(loader, name))
        return dictionary_find(boot_loader, name);
    return class;
}

struct class *class_try_load(struct thread *thread, struct loader *loader,
                             const struct symbol *name)
{
    loader = loader->resolver;
    if (name->text[0] == '[')
        return load_array(thread, loader, name);
    struct class *class = dictionary_find(loader, name);
    if (class)
        return class;
    if (loader == boot_loader)
        return load_from_boot_path(thread, name);
    if (asks_boot_loader_first(loader, name)) {
        class = class_try_load(thread, boot_loader, name);
        if (class || thread->exception)
            return class ? dictionary_add(thread, loader, class) : NULL;
    }
    return load_through_java(thread, loader, name);
}

struct class *class_load(struct thread *thread, struct loader *loader, const struct symbol *name)
{
    struct class *class = class_try_load(thread, loader, name);
    if (class)
        return class;
    if (!known_classes[KNOWN_string])
        exit_with_error("the JDK's image has no class %s", name->text);
    if (!thread->exception)
        throw_new(thread, "java/lang/NoClassDefFoundError", "%s", name->text);
    else if (exception_is(thread, "java/lang/ClassNotFoundException"))
        throw_with_cause(thread, "java/lang/NoClassDefFoundError", "%s", name->text);
    return NULL;
}

struct class *class_load_descriptor(struct thread *thread, struct loader *loader,
                                    const char *descriptor)
{
    if (*descriptor != 'L' && *descriptor != '[')
        return primitive_classes[java_type_of(*descriptor)];
    SCRATCH_SYMBOLS(held);
    return class_load(thread, loader, descriptor_class_name(&held, descriptor));
}

void classes_bootstrap(struct thread *thread)
{
    well_known_initialize();
    loader_create_boot(thread);
    boot_path_open();
    /* Class and its supertypes are the only classes that are defined before they have mirrors. */
    known_class(thread, KNOWN_class);
    for (struct class *class = boot_loader->classes; class; class = class->next_in_loader) {
        class_create_mirror(thread, class);
        well_known_record_offsets(well_known_identify(class->name), class);
    }
    create_primitive_classes(thread);
    known_class(thread, KNOWN_string);
    known_class(thread, KNOWN_object_array);
}
