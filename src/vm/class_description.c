/* The phrases of linkage errors: see class_description.h. */
#include "vm/class_description.h"
#include "vm/java_string.h"
#include "vm/well_known.h"
#include <string.h>

const char *describe_method(struct arena *text, const struct class *class,
                            const struct symbol *name, const struct symbol *descriptor)
{
    const char *parameters = "", *next = descriptor->text + 1;
    for (; *next != ')'; next = descriptor_skip(next))
        parameters = arena_format(text, "%s%s%s", parameters, *parameters ? ", " : "",
                                  describe_type(text, next));
    return arena_format(text, "%s %s%s%s(%s)", describe_type(text, next + 1),
                        class ? class_external_name(class) : "", class ? "." : "", name->text,
                        parameters);
}

const char *describe_kind(const struct class *class)
{
    if (class_is_interface(class))
        return "interface";
    return class->access & ACCESS_ABSTRACT ? "abstract class" : "class";
}

static const char *describe_class_loader(struct arena *text, const struct object *class_loader)
{
    if (!class_loader)
        return "'bootstrap'";
    struct object *name = load_reference(class_loader, offsets.class_loader_name_and_id);
    if (!name)
        return class_external_name(object_class(class_loader));
    char *copy = arena_allocate(text, string_copy_utf8(name, 0, string_length(name), NULL) + 1);
    string_copy_utf8(name, 0, string_length(name), copy);
    return copy;
}

const char *describe_loader(struct arena *text, const struct loader *loader)
{
    return describe_class_loader(text, *loader->object);
}

const char *describe_module(struct arena *text, const struct module *module)
{
    if (module->name)
        return arena_format(text, "module %s", module->name->text);
    return arena_format(text, "unnamed module @0x%x", object_hash(module_object(module)));
}

/* The versions of the JDK's own modules say nothing new. */
static bool shows_version(const struct module *module)
{
    if (!module->version || !module->location || !module->loader->is_built_in)
        return module->version;
    return strncmp(module->location, "jrt:/java.", 10) != 0 &&
           strncmp(module->location, "jrt:/jdk.", 9) != 0;
}

static const char *describe_home(struct arena *text, const struct class *class)
{
    const struct module *module = class->package->module;
    const char *loader = describe_loader(text, class->loader);
    if (!module->name)
        return arena_format(text, "unnamed module of loader %s", loader);
    if (shows_version(module))
        return arena_format(text, "module %s@%s of loader %s", module->name->text, module->version,
                            loader);
    return arena_format(text, "module %s of loader %s", module->name->text, loader);
}

const char *describe_origin(struct arena *text, const struct class *class)
{
    return arena_format(text, "%s is in %s", class_external_name(class),
                        describe_home(text, class));
}

const char *describe_origin_and_parent(struct arena *text, const struct class *class)
{
    if (class->loader->definer->is_built_in)
        return describe_origin(text, class);
    struct object *parent =
        load_reference(*class->loader->object, offsets.class_loader_parent_loader);
    return arena_format(text, "%s, parent loader %s", describe_origin(text, class),
                        describe_class_loader(text, parent));
}

const char *describe_origins(struct arena *text, const struct class *first,
                             const struct class *second)
{
    if (first->package->module != second->package->module)
        return arena_format(text, "%s; %s", describe_origin(text, first),
                            describe_origin(text, second));
    return arena_format(text, "%s and %s are in %s", class_external_name(first),
                        class_external_name(second), describe_home(text, first));
}
