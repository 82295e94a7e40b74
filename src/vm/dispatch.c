/* Method selection (the specification's section 5.4.6), and the tables that remember it.
 *
 * The vtable is built when a class is defined, in time linear in its length. It serves the methods
 * that classes declare. A method that an interface declares is selected on its first call for each
 * receiver class and kept in the itable, so no class pays for defaults that it never runs. */
#include "vm/dispatch.h"
#include "vm/class_construction.h"
#include "vm/class_description.h"
#include "vm/compiler_hooks.h"
#include "vm/exception.h"

/* The method of `class` that takes the place of its superclass's vtable entry, or null. */
static struct method *class_overrider(const struct class *class, uint32_t vtable_index)
{
    const struct method *inherited = class->super->vtable[vtable_index];
    struct method *method = class_declared_method(class, inherited->name, inherited->descriptor);
    if (!method || !method_is_inheritable(method))
        return NULL;
    /* The present entry may be hidden from this package while one that it replaced is not. */
    for (const struct class *super = class->super; super && vtable_index < super->vtable_length;
         super = super->super)
        if (method_is_visible_in(super->vtable[vtable_index], class->package))
            return method;
    return NULL;
}

/* Whether all that overrides the entry from now on also overrides `method`. */
static bool can_share_entry(const struct class *class, const struct method *method, uint32_t index)
{
    const struct method *inherited = class->super->vtable[index];
    return method->access & (ACCESS_PUBLIC | ACCESS_PROTECTED) ||
           (!(inherited->access & (ACCESS_PUBLIC | ACCESS_PROTECTED)) &&
            inherited->holder->package == class->package &&
            inherited->vtable_index == (int32_t)index);
}

uint32_t class_plan_vtable(struct class *class)
{
    uint32_t length = class->super ? class->super->vtable_length : 0;
    if (class_is_interface(class))
        return length;
    for (uint32_t i = 0; i < length; i++) {
        struct method *method = class_overrider(class, i);
        if (method && method->vtable_index == NO_VTABLE_INDEX && can_share_entry(class, method, i))
            method->vtable_index = (int32_t)i;
    }
    for (uint32_t i = 0; i < class->method_count; i++) {
        struct method *method = &class->methods[i];
        if (method->vtable_index == NO_VTABLE_INDEX &&
            !((class->access | method->access) & ACCESS_FINAL) && method_is_inheritable(method))
            method->vtable_index = (int32_t)length++;
    }
    return length;
}

void class_fill_vtable(struct class *class)
{
    for (uint32_t i = 0; class->super && i < class->super->vtable_length; i++) {
        struct method *method = class_is_interface(class) ? NULL : class_overrider(class, i);
        class->vtable[i] = method ? method : class->super->vtable[i];
    }
    for (uint32_t i = 0; i < class->method_count; i++)
        if (class->methods[i].vtable_index != NO_VTABLE_INDEX)
            class->vtable[class->methods[i].vtable_index] = &class->methods[i];
}

static struct method *inheritable_method(const struct class *class, const struct symbol *name,
                                         const struct symbol *descriptor)
{
    struct method *method = class_declared_method(class, name, descriptor);
    return method && method_is_inheritable(method) ? method : NULL;
}

/* What the class's interface at `index` declares, unless a subinterface declares it again. */
static struct method *most_specific_at(const struct class *class, uint32_t index,
                                       const struct symbol *name, const struct symbol *descriptor)
{
    const struct class *interface = class->all_interfaces[index];
    struct method *method = inheritable_method(interface, name, descriptor);
    for (uint32_t i = 0; method && i < class->all_interface_count; i++)
        if (i != index && class_has_secondary_super(class->all_interfaces[i], interface) &&
            inheritable_method(class->all_interfaces[i], name, descriptor))
            return NULL;
    return method;
}

struct inherited_method find_in_superinterfaces(const struct class *class,
                                                const struct symbol *name,
                                                const struct symbol *descriptor)
{
    struct method *best = NULL;
    for (uint32_t i = 0; i < class->all_interface_count; i++) {
        struct method *method = most_specific_at(class, i, name, descriptor);
        if (!method || (best && method->access & ACCESS_ABSTRACT))
            continue;
        if (best && !(best->access & ACCESS_ABSTRACT))
            return (struct inherited_method){best, true};
        best = method;
    }
    return (struct inherited_method){best, false};
}

/* Stands in the itable for default methods that conflict. */
static struct method *conflict_marker(const struct class *receiver, const struct method *method)
{
    struct method *marker = loader_allocate(receiver->loader, sizeof *marker);
    marker->entry = compiler_hooks.interpreter_entry;
    marker->holder = method->holder;
    marker->name = method->name;
    marker->descriptor = method->descriptor;
    marker->signature = method->signature;
    marker->info = method->info;
    marker->access = ACCESS_PUBLIC | ACCESS_ABSTRACT;
    marker->vtable_index = NO_VTABLE_INDEX;
    return marker;
}

static struct method *find_in_superclasses(const struct class *class, const struct method *wanted)
{
    struct method *method = NULL;
    for (; class && !method; class = class->super)
        method = inheritable_method(class, wanted->name, wanted->descriptor);
    return method;
}

struct method *method_select_uncached(const struct class *receiver, struct method *method)
{
    if (method->vtable_index != NO_VTABLE_INDEX)
        return receiver->vtable[method->vtable_index];
    if (!class_is_interface(method->holder) || method->access & ACCESS_PRIVATE)
        return method;
    struct method *selected = find_in_superclasses(receiver, method);
    if (selected)
        return selected;
    struct inherited_method inherited =
        find_in_superinterfaces(receiver, method->name, method->descriptor);
    if (inherited.is_conflict)
        return NULL;
    return inherited.method ? inherited.method : method;
}

/* The entry for `key`, or the empty one where it belongs. Only a writer may trust the latter. */
static struct interface_entry *itable_entry(struct interface_table *table, const struct method *key)
{
    for (uint64_t slot = dispatch_hash(key);; slot++) {
        struct interface_entry *entry = &table->entries[slot & table->mask];
        const struct method *found = entry->key;
        if (!found || found == key)
            return entry;
    }
}

static void itable_put(struct interface_table *table, const struct method *key,
                       struct method *target)
{
    struct interface_entry *entry = itable_entry(table, key);
    if (entry->key)
        return;
    entry->target = target;
    atomic_store_explicit(&entry->key, key, memory_order_release);
}

/* Readers may still be in the old table, so it stays until the loader goes. */
static void itable_grow(struct class *class)
{
    struct interface_table *old = class->itable;
    uint64_t capacity = old->mask ? 2 * (old->mask + 1) : 8;
    struct interface_table *table =
        loader_allocate(class->loader, sizeof *table + capacity * sizeof table->entries[0]);
    table->mask = capacity - 1;
    for (uint64_t i = 0; i <= old->mask; i++)
        if (old->entries[i].key)
            itable_put(table, old->entries[i].key, old->entries[i].target);
    class->itable = table;
}

static void itable_add(struct class *class, const struct method *key, struct method *target)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&mutex);
    if (++class->itable_count > (class->itable->mask + 1) / 2)
        itable_grow(class);
    itable_put(class->itable, key, target);
    pthread_mutex_unlock(&mutex);
}

struct method *method_select(struct class *receiver, struct method *method)
{
    if (!class_is_interface(method->holder))
        return method_select_uncached(receiver, method);
    struct interface_entry *entry = itable_entry(receiver->itable, method);
    if (LIKELY(entry->key == method))
        return entry->target;
    /* Compiled code calls whatever it finds under the method, so the rest go under another key. */
    const struct method *unusable_key = (const struct method *)((uintptr_t)method + 1);
    entry = itable_entry(receiver->itable, unusable_key);
    if (entry->key == unusable_key)
        return entry->target;
    if (!class_has_secondary_super(receiver, method->holder))
        return NULL;
    struct method *selected = method_select_uncached(receiver, method);
    if (!selected)
        selected = conflict_marker(receiver, method);
    itable_add(receiver, method_can_answer(selected, method) ? method : unusable_key, selected);
    return selected;
}

void throw_conflicting_defaults(struct thread *thread, const struct class *class,
                                const struct method *method)
{
    SCRATCH_ARENA(text);
    const char *list = "";
    for (uint32_t i = 0; i < class->all_interface_count; i++) {
        struct method *each = most_specific_at(class, i, method->name, method->descriptor);
        if (each)
            list =
                arena_format(&text, "%s %s.%s", list, each->holder->name->text, each->name->text);
    }
    throw_new(thread, "java/lang/IncompatibleClassChangeError", "Conflicting default methods:%s",
              list);
}

void method_throw_unselectable(struct thread *thread, struct class *receiver, struct method *method)
{
    const struct symbol *name = method->name, *descriptor = method->descriptor;
    struct method *selected = method_select_uncached(receiver, method);
    if (!selected) {
        throw_conflicting_defaults(thread, receiver, method);
        return;
    }
    LINKAGE_ERROR(thread, AbstractMethodError,
                  "Receiver class %s does not define or inherit an implementation of the resolved "
                  "method '%s%s' of %s %s.%s",
                  class_external_name(receiver),
                  method->access & ACCESS_ABSTRACT ? "abstract " : "",
                  describe_method(text, NULL, name, descriptor), describe_kind(method->holder),
                  class_external_name(method->holder),
                  selected == method || class_is_interface(selected->holder)
                      ? ""
                      : arena_format(text, " Selected method is 'abstract %s'.",
                                     describe_method(text, selected->holder, name, descriptor)));
}

struct method *method_dispatch(struct thread *thread, struct class *receiver, struct method *method)
{
    struct method *selected = method_select(receiver, method);
    if (UNLIKELY(!selected)) {
        throw_wrong_receiver(thread, receiver, method->holder, false);
        return NULL;
    }
    if (UNLIKELY(!(selected->access & ACCESS_PUBLIC)) && selected != method &&
        class_is_interface(method->holder))
        return LINKAGE_ERROR(thread, IllegalAccessError, "'%s'",
                             describe_method(text, receiver, method->name, method->descriptor));
    if (UNLIKELY(selected->access & ACCESS_ABSTRACT)) {
        method_throw_unselectable(thread, receiver, method);
        return NULL;
    }
    return selected;
}
