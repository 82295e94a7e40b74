/* Building the objects that describe classes to Java: see java_objects.h. */
#include "vm/java_objects.h"
#include "vm/access.h"

#include "vm/loader.h"
#include "vm/mm/heap.h"

struct object *allocate_known(struct thread *thread, enum known_class which)
{
    struct class *class = known_class(thread, which);
    return class && class_initialize(thread, class) ? allocate_instance(thread, class) : NULL;
}

struct object *allocate_array_of(struct thread *thread, struct class *element, int32_t length)
{
    struct class *array_class = class_array_of(thread, element);
    return array_class ? allocate_array(thread, array_class, length) : NULL;
}

static struct object *mirror_named_by(struct thread *thread, const struct class *user,
                                      const char *descriptor)
{
    struct class *class = class_load_descriptor(thread, user->loader, descriptor);
    return class && check_package_access(thread, user, class) ? *class->mirror : NULL;
}

struct object *descriptor_mirror(struct thread *thread, const struct class *user,
                                 const struct symbol *descriptor)
{
    const char *text = descriptor->text;
    uint32_t slots = 0;
    if (*text == '(')
        text = descriptor_result(text, &slots);
    return mirror_named_by(thread, user, text);
}

struct object *parameter_mirrors(struct thread *thread, const struct class *user,
                                 const struct symbol *descriptor)
{
    HANDLE_SCOPE(thread);
    int32_t count = signature_of(descriptor, false)->parameter_count;
    handle mirrors =
        handle_create(thread, allocate_array_of(thread, known_classes[KNOWN_class], count));
    if (!*mirrors)
        return NULL;
    const char *text = descriptor->text + 1;
    for (int32_t i = 0; i < count; i++, text = descriptor_skip(text)) {
        if (!fill_element(thread, mirrors, i, mirror_named_by(thread, user, text)))
            return NULL;
    }
    return *mirrors;
}
