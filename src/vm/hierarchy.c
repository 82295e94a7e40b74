/* Class-hierarchy analysis: see hierarchy.h.
 *
 * Each class counts its concrete subtypes, and each method knows whether it has been overridden,
 * which answers the common questions at once. The others walk the lists of direct subtypes. */
#include "vm/hierarchy.h"
#include "vm/class_construction.h"
#include "vm/dispatch.h"
#include "vm/safepoint.h"
#include <utlist.h>

/* The classes that one query may visit. */
enum {
    WALK_BUDGET = 256
};

struct subtype_link {
    struct class *subtype;
    struct subtype_link *prev, *next; /* As utlist names them. */
};

struct target_search {
    struct method *method, **targets;
    int count, capacity, budget;
};

static pthread_mutex_t hierarchy_mutex = PTHREAD_MUTEX_INITIALIZER;

void hierarchy_lock(struct thread *thread)
{
    safe_mutex_lock(thread, &hierarchy_mutex);
}

void hierarchy_unlock(void)
{
    pthread_mutex_unlock(&hierarchy_mutex);
}

static bool is_concrete(const struct class *class)
{
    return class_is_array(class) || !(class->access & (ACCESS_ABSTRACT | ACCESS_INTERFACE));
}

static void count_in(struct class *super, const struct class *class, int change)
{
    super->concrete_count += (uint32_t)change;
    super->concrete_digest ^= (uint32_t)(uintptr_t) class;
}

static void count_in_supertypes(struct class *class, int change)
{
    if (!is_concrete(class))
        return;
    for (struct class *super = class; super; super = super->super)
        count_in(super, class, change);
    for (uint32_t i = 0; i < class->all_interface_count; i++)
        count_in(class->all_interfaces[i], class, change);
}

/* A class has a link for each direct interface, and a last one for its superclass. */
static struct class *direct_supertype(const struct class *class, uint32_t index)
{
    return index < class->interface_count ? class->interfaces[index] : class->super;
}

void hierarchy_add(struct class *class)
{
    count_in_supertypes(class, 1);
    if (!class->super)
        return;
    class->supertype_links =
        loader_allocate(class->loader, (class->interface_count + 1) * sizeof(struct subtype_link));
    for (uint32_t i = 0; i <= class->interface_count; i++) {
        class->supertype_links[i].subtype = class;
        DL_APPEND(direct_supertype(class, i)->subtypes, &class->supertype_links[i]);
    }
    for (uint32_t i = 0; i < class->super->vtable_length; i++)
        if (class->vtable[i] != class->super->vtable[i])
            class->super->vtable[i]->is_overridden = true;
}

void hierarchy_remove(struct class *class)
{
    if (!class->supertype_links)
        return;
    count_in_supertypes(class, -1);
    for (uint32_t i = 0; i <= class->interface_count; i++)
        DL_DELETE(direct_supertype(class, i)->subtypes, &class->supertype_links[i]);
}

struct class *hierarchy_only_concrete_class(struct class *class)
{
    if (class_is_array(class))
        return class_bottom_element(class)->access & ACCESS_FINAL ? class : NULL;
    return class->concrete_count == 1 ? (struct class *)(uintptr_t) class->concrete_digest : NULL;
}

static bool add_target(struct target_search *search, struct method *target)
{
    bool is_hidden = class_is_interface(search->method->holder) && target != search->method &&
                     !(target->access & ACCESS_PUBLIC);
    if (target->access & ACCESS_ABSTRACT || is_hidden)
        return false;
    for (int i = 0; i < search->count; i++)
        if (search->targets[i] == target)
            return true;
    if (search->count == search->capacity)
        return false;
    search->targets[search->count++] = target;
    return true;
}

/* Whether every subclass of a class that selects `selected` does so too. */
static bool is_last_word(const struct method *selected, bool is_interface_call)
{
    if (class_is_interface(selected->holder))
        return selected->access & ACCESS_PRIVATE;
    return !selected->is_overridden && (selected->access & ACCESS_PUBLIC || !is_interface_call);
}

static bool search_subtypes(struct target_search *search, struct class *class)
{
    if (!class->concrete_count)
        return true;
    if (--search->budget < 0)
        return false;
    if (class->concrete_count == 1)
        class = hierarchy_only_concrete_class(class);
    if (!class_is_interface(class)) {
        struct method *selected = method_select_uncached(class, search->method);
        if (selected && is_last_word(selected, class_is_interface(search->method->holder)))
            return add_target(search, selected);
        if (is_concrete(class) && !(selected && add_target(search, selected)))
            return false;
    }
    for (struct subtype_link *link = class->subtypes; link; link = link->next)
        if (!search_subtypes(search, link->subtype))
            return false;
    return true;
}

int hierarchy_targets(struct class *class, struct method *method, struct method **targets,
                      int capacity)
{
    struct target_search search = {method, targets, 0, capacity, WALK_BUDGET};
    /* Only instances of the method's holder can be receivers, whatever else is known of them. */
    if (!class_is_subtype(class, method->holder))
        class = method->holder;
    bool is_complete = class_is_array(class)
                           ? add_target(&search, method_select_uncached(class, method))
                           : search_subtypes(&search, class);
    return is_complete ? search.count : -1;
}
