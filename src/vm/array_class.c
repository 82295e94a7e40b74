/* The classes that have no class file: primitives and arrays. An array class belongs to the loader
 * and the package of its element. */
#include "base/vector.h"
#include "classfile/names.h"
#include "vm/class_construction.h"
#include "vm/exception.h"
#include "vm/mm/roots.h"
#include <stdlib.h>
#include <string.h>

struct class *primitive_classes[JAVA_TYPE_COUNT];
struct class *primitive_array_classes[JAVA_TYPE_COUNT];

static struct class *array_interfaces[2]; /* Cloneable and Serializable. */

static const struct symbol *array_name(const struct class *element)
{
    char *text = element->is_primitive
                     ? format_text("[%c", java_types[element->primitive_type].letter)
                     : format_text(class_is_array(element) ? "[%s" : "[L%s;", element->name->text);
    const struct symbol *name = symbol_for(element->loader->symbols, text);
    free(text);
    return name;
}

/* An array is a subtype of the arrays of its element's supertypes. This makes them all. */
static bool create_super_arrays(struct thread *thread, struct class *element)
{
    for (uint32_t i = 0; i <= element->secondary_mask; i++) {
        struct class *super = (struct class *)(uintptr_t)element->secondary_supers[i];
        if (super && super != element && !class_array_of(thread, super))
            return false;
    }
    return !element->primary_parent || class_array_of(thread, element->primary_parent);
}

static void set_array_supertypes(struct class *array)
{
    const struct class *element = array->element;
    struct class *parent =
        element->primary_parent ? element->primary_parent->array_class : array->super;
    VECTOR(struct class *) secondaries = {0};
    for (size_t i = 0; i < COUNT_OF(array_interfaces) && parent == array->super; i++)
        VECTOR_PUSH(NULL, &secondaries, array_interfaces[i]);
    for (uint32_t i = 0; i <= element->secondary_mask; i++) {
        struct class *super = (struct class *)(uintptr_t)element->secondary_supers[i];
        if (super && super != element && !class_is_subtype(parent, super->array_class))
            VECTOR_PUSH(NULL, &secondaries, super->array_class);
    }
    class_set_supertypes(array, parent, element->depth == PRIMARY_SUPER_COUNT, secondaries.items,
                         secondaries.count);
    free(secondaries.items);
}

static struct class *create_array_class(struct thread *thread, struct class *element)
{
    struct class *object = known_classes[KNOWN_object];
    struct class *array = class_allocate(thread, element->loader, object->vtable_length);
    if (!array)
        return NULL;
    array->name = array_name(element);
    array->element = element;
    array->element_type = element->is_primitive ? element->primitive_type : JAVA_REFERENCE;
    array->layout = element->is_primitive ? LAYOUT_PRIMITIVE_ARRAY : LAYOUT_REFERENCE_ARRAY;
    array->instance_size = ARRAY_DATA_OFFSET;
    array->access = (element->access & ACCESS_PUBLIC) | ACCESS_ABSTRACT | ACCESS_FINAL;
    array->package = element->package;
    array->state = CLASS_INITIALIZED;
    array->super = object;
    array->interfaces = array->all_interfaces = array_interfaces;
    array->all_interface_count = array->interface_count = COUNT_OF(array_interfaces);
    class_fill_vtable(array);
    set_array_supertypes(array);
    return class_create_mirror(thread, array) ? array : NULL;
}

struct class *class_array_of(struct thread *thread, struct class *element)
{
    struct class *array = element->array_class;
    if (LIKELY(array))
        return array;
    if (element == primitive_classes[JAVA_VOID] ||
        (class_is_array(element) && strspn(element->name->text, "[") >= MAX_ARRAY_DIMENSIONS)) {
        throw_new(thread, "java/lang/IllegalArgumentException", NULL);
        return NULL;
    }
    HANDLE_SCOPE(thread);
    handle_create(thread, *element->mirror);
    if (!create_super_arrays(thread, element) || !(array = create_array_class(thread, element)))
        return NULL;
    struct class *winner = NULL;
    return atomic_compare_exchange_strong(&element->array_class, &winner, array) ? array : winner;
}

static void create_primitive_class(struct thread *thread, enum java_type type)
{
    struct class *class = class_allocate(thread, boot_loader, 0);
    ASSERT(class, "no memory for the primitive classes");
    class->name = symbol_of(java_types[type].name);
    class->is_primitive = true;
    class->primitive_type = type;
    class->access = ACCESS_PUBLIC | ACCESS_ABSTRACT | ACCESS_FINAL;
    class->package = known_classes[KNOWN_object]->package;
    class->state = CLASS_INITIALIZED;
    class_set_supertypes(class, NULL, false, NULL, 0);
    class_create_mirror(thread, class);
    primitive_classes[type] = class;
}

void create_primitive_classes(struct thread *thread)
{
    array_interfaces[0] = known_class(thread, KNOWN_cloneable);
    array_interfaces[1] = known_class(thread, KNOWN_serializable);
    create_primitive_class(thread, JAVA_VOID);
    for (int type = JAVA_BOOLEAN; type <= JAVA_LONG; type++) {
        create_primitive_class(thread, type);
        primitive_array_classes[type] = class_array_of(thread, primitive_classes[type]);
        /* They stand for all arrays as subtypes of Object, Cloneable and Serializable. */
        hierarchy_add(primitive_array_classes[type]);
    }
}
