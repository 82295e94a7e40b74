/* See handle_list.h. */
#include "jdk/handle_list.h"
#include "vm/java_objects.h"
#include "vm/loader.h"
#include "vm/mm/barrier.h"
#include "vm/mm/heap.h"

void handles_add_once(struct thread *thread, handle first, struct object *object)
{
    for (handle known = first; known < thread->handle_top; known++)
        if (*known == object)
            return;
    handle_create(thread, object);
}

struct handle_list handles_from_array(struct thread *thread, const struct object *array)
{
    handle first = thread->handle_top;
    for (int32_t i = 0; i < array_length(array); i++)
        handle_create(thread, load_element(array, i));
    return handles_since(thread, first);
}

struct object *array_of_boot_class(struct thread *thread, const char *element_name, int32_t length)
{
    struct class *element = class_load(thread, boot_loader, symbol_of(element_name));
    return element ? allocate_array_of(thread, element, length) : NULL;
}

struct object *array_from_handles(struct thread *thread, const char *element_name,
                                  struct handle_list list)
{
    struct object *array = array_of_boot_class(thread, element_name, list.count);
    for (int32_t i = 0; array && i < list.count; i++)
        store_element(thread, array, i, list.items[i]);
    return array;
}
