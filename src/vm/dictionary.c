/* Dictionaries and loader constraints: see dictionary.h.
 *
 * The entries of the loaders that must agree on a name form a ring. As soon as one of them has a
 * class, all of them expect it. */
#include "vm/dictionary.h"
#include "vm/class_description.h"
#include "vm/exception.h"
#include "vm/mm/roots.h"
#include <string.h>

struct entry {
    const struct symbol *name;
    struct class *class;    /* Null if the entry is only constrained. */
    struct class *expected; /* The same throughout the ring. */
    struct entry *previous, *next;
};

static bool entry_has_name(const void *entry, const void *name)
{
    return ((const struct entry *)entry)->name == name;
}

static struct entry *entry_for(struct loader *loader, const struct symbol *name)
{
    struct entry *entry = hash_table_find(&loader->dictionary, name->hash, name, entry_has_name);
    if (!entry) {
        entry = ARENA_NEW(&loader->table_arena, struct entry);
        *entry = (struct entry){
            .name = symbol_hold(loader->symbols, name), .previous = entry, .next = entry};
        hash_table_add(&loader->dictionary, name->hash, entry);
    }
    return entry;
}

static void ring_expect(struct entry *entry, struct class *class)
{
    for (; entry->expected != class; entry = entry->next)
        entry->expected = class;
}

/* Takes time in proportion to the smaller ring. */
static bool share_ring(const struct entry *first, const struct entry *second)
{
    for (const struct entry *one = first->next, *other = second->next;
         one != first && other != second; one = one->next, other = other->next)
        if (one == second || other == first)
            return true;
    return false;
}

/* False if they expect different classes. */
static bool join_rings(struct entry *first, struct entry *second)
{
    if (first->expected && second->expected)
        return first->expected == second->expected;
    if (first->expected)
        ring_expect(second, first->expected);
    else if (second->expected)
        ring_expect(first, second->expected);
    else if (share_ring(first, second))
        return true;
    struct entry *after_first = first->next, *after_second = second->next;
    first->next = after_second;
    after_second->previous = first;
    second->next = after_first;
    after_first->previous = second;
    return true;
}

struct class *dictionary_find(struct loader *loader, const struct symbol *name)
{
    pthread_mutex_lock(&tables_mutex);
    struct entry *entry = hash_table_find(&loader->dictionary, name->hash, name, entry_has_name);
    struct class *class = entry ? entry->class : NULL;
    pthread_mutex_unlock(&tables_mutex);
    return class;
}

struct class *dictionary_add(struct thread *thread, struct loader *loader, struct class *class)
{
    pthread_mutex_lock(&tables_mutex);
    struct entry *entry = entry_for(loader, class->name);
    struct class *expected = entry->expected;
    bool is_added = !entry->class && (!expected || expected == class);
    if (is_added) {
        entry->class = class;
        ring_expect(entry, class);
    }
    struct class *present = entry->class;
    pthread_mutex_unlock(&tables_mutex);

    if (is_added && class->loader != loader && !class->loader->is_permanent)
        root_create(thread, loader->roots, *class->mirror);
    if (present || !expected)
        return present;
    return LINKAGE_ERROR(
        thread, LinkageError,
        "loader constraint violation: loader %s wants to load %s %s. A different %s "
        "with the same name was previously loaded by %s. (%s)",
        describe_loader(text, loader), describe_kind(class), class_external_name(class),
        describe_kind(expected), describe_loader(text, expected->loader),
        describe_origin_and_parent(text, expected));
}

/* Finds the next class name, at or after `text`, on which loaders could differ. */
static const char *next_constrained_name(const char *text)
{
    for (; (text = strchr(text, 'L')); text = strchr(text, ';'))
        if (!is_reserved_name(++text))
            return text;
    return NULL;
}

bool descriptor_needs_constraints(const struct symbol *descriptor)
{
    return next_constrained_name(descriptor->text);
}

const struct symbol *loaders_constrain(struct loader *first, struct loader *second,
                                       const struct symbol *descriptor)
{
    first = first->resolver;
    second = second->resolver;
    if (first == second)
        return NULL;
    for (const char *text = descriptor->text; (text = next_constrained_name(text));) {
        SCRATCH_SYMBOLS(held);
        const struct symbol *name = symbol_intern_for(&held, text, strcspn(text, ";"));
        pthread_mutex_lock(&tables_mutex);
        bool agree = join_rings(entry_for(first, name), entry_for(second, name));
        pthread_mutex_unlock(&tables_mutex);
        if (!agree)
            return name;
        text += name->length;
    }
    return NULL;
}

void dictionary_forget_dead_loaders(struct loader *loader)
{
    pthread_mutex_lock(&tables_mutex);
    HASH_TABLE_FOR_EACH(slot, &loader->dictionary) {
        struct entry *entry = slot->item;
        if (entry && loader_is_dead(loader)) {
            entry->previous->next = entry->next;
            entry->next->previous = entry->previous;
        } else if (entry && entry->expected && loader_is_dead(entry->expected->loader)) {
            entry->expected = NULL;
        }
    }
    pthread_mutex_unlock(&tables_mutex);
}
