/* Adjacent handles: the way to gather objects where nothing may collect, and to make them an array
 * afterwards. */
#pragma once

#include "vm/mm/roots.h"

struct handle_list {
    handle items;
    int32_t count;
};

/* The handles that the thread has made since its handle_top was `first`. */
static inline struct handle_list handles_since(const struct thread *thread, handle first)
{
    return (struct handle_list){first, (int32_t)(thread->handle_top - first)};
}

/* Makes a handle, unless one from `first` on has the object. For short lists. */
void handles_add_once(struct thread *thread, handle first, struct object *object);

struct handle_list handles_from_array(struct thread *thread, const struct object *array);

/* `element_name` names a boot class. Null with an exception pending. May collect. */
struct object *array_of_boot_class(struct thread *thread, const char *element_name, int32_t length);
struct object *array_from_handles(struct thread *thread, const char *element_name,
                                  struct handle_list list);
