/* The life of a struct loader: see loader.h. */
#include "base/options.h"
#include "vm/boot_members.h"
#include "vm/class_construction.h"
#include "vm/compiler_hooks.h"
#include "vm/dictionary.h"
#include "vm/mm/heap.h"
#include "vm/mm/roots.h"
#include "vm/module.h"
#include <malloc.h>
#include <stdlib.h>

struct loader *boot_loader, *all_loaders;
pthread_mutex_t tables_mutex = PTHREAD_MUTEX_INITIALIZER;
_Atomic uint64_t loaded_class_count;
static uint64_t unloaded_class_count;

#define LEAST_HEADROOM (32 * MEGABYTE)

/* How much more memory the classes that can be unloaded may take before a full collection. */
static _Atomic int64_t headroom = LEAST_HEADROOM;

void *loader_allocate(struct loader *loader, size_t size)
{
    pthread_mutex_lock(&loader->arena_mutex);
    void *memory = arena_allocate(&loader->arena, size);
    pthread_mutex_unlock(&loader->arena_mutex);
    return memory;
}

/* The caller holds tables_mutex, or is the only thread. */
static struct loader *loader_create(struct thread *thread, struct object *class_loader)
{
    struct loader *loader = allocate_zeroed(sizeof *loader);
    pthread_mutex_init(&loader->arena_mutex, NULL);
    loader->definer = loader->resolver = loader;
    loader->dictionary.arena = loader->packages.arena = &loader->table_arena;
    /* A report names classes that are long gone. */
    loader->symbols = options.escape_report ? NULL : &loader->own_symbols;
    loader->roots = root_pool_create(loader);
    loader->object = root_create(thread, loader->roots, class_loader);
    loader->unnamed_module = module_create(loader, NULL);
    loader->next = all_loaders;
    all_loaders = loader;
    return loader;
}

void loader_create_boot(struct thread *thread)
{
    boot_loader = loader_create(thread, NULL);
    boot_loader->is_permanent = boot_loader->is_built_in = boot_loader->is_privileged = true;
    boot_loader->symbols = NULL;
    java_base = module_create(boot_loader, symbol_of("java.base"));
}

struct loader *loader_create_for_hidden_class(struct thread *thread, struct loader *definer)
{
    pthread_mutex_lock(&tables_mutex);
    struct loader *loader = loader_create(thread, *definer->object);
    pthread_mutex_unlock(&tables_mutex);
    loader->definer = definer;
    loader->resolver = definer->resolver;
    loader->is_permanent = true;
    return loader;
}

struct loader *loader_of(struct thread *thread, struct object *class_loader)
{
    if (!class_loader)
        return boot_loader;
    _Atomic(struct loader *) *address =
        &FIELD(_Atomic(struct loader *), class_loader, offsets.class_loader_address);
    if (LIKELY(*address))
        return *address;

    struct loader *resolver = NULL;
    if (is_boot_class(object_class(class_loader),
                      SYMBOL("jdk/internal/reflect/DelegatingClassLoader")))
        resolver =
            loader_of(thread, load_reference(class_loader, offsets.class_loader_parent_loader))
                ->resolver;
    bool is_platform = is_boot_class(
        object_class(class_loader), SYMBOL("jdk/internal/loader/ClassLoaders$PlatformClassLoader"));
    bool is_application = is_boot_class(object_class(class_loader),
                                        SYMBOL("jdk/internal/loader/ClassLoaders$AppClassLoader"));

    pthread_mutex_lock(&tables_mutex);
    if (!*address) {
        struct loader *loader = loader_create(thread, class_loader);
        loader->resolver = resolver ? resolver : loader;
        loader->is_privileged = is_platform;
        loader->is_permanent = loader->is_built_in = is_platform || is_application;
        if (loader->is_built_in)
            loader->symbols = NULL;
        *address = loader;
    }
    pthread_mutex_unlock(&tables_mutex);
    return *address;
}

static void loader_free(struct loader *loader)
{
    for (struct class *class = loader->classes, *next; class; class = next) {
        next = class->next_in_loader;
        unloaded_class_count += class->file && *class->mirror;
        low_memory_release(class, class_size(class->vtable_length));
    }
    root_pool_destroy(loader->roots);
    symbol_holder_release(&loader->own_symbols);
    arena_release(&loader->arena);
    arena_release(&loader->table_arena);
    pthread_mutex_destroy(&loader->arena_mutex);
    free(loader);
}

void loaders_note_growth(struct thread *thread, size_t length)
{
    int64_t estimate = (int64_t)(4 * length + 4 * KILOBYTE);
    int64_t before = atomic_fetch_sub(&headroom, estimate);
    if (before >= 0 && before < estimate)
        heap_collect(thread, COLLECT_FULL, "Metadata GC Threshold");
}

static void renew_headroom(void)
{
    size_t live = 0;
    for (struct loader *loader = all_loaders; loader; loader = loader->next)
        if (!loader->is_permanent && loader->is_marked)
            live += loader->arena.size;
    headroom = (int64_t)larger(live, LEAST_HEADROOM);
}

void loaders_unload_unmarked(void)
{
    renew_headroom();
    /* Dead classes refer to each other, so nothing is freed until all have been unlinked. */
    struct loader *dead = NULL;
    for (struct loader *loader = all_loaders; loader; loader = loader->next) {
        if (!loader_is_dead(loader))
            continue;
        dead = loader;
        for (struct class *class = loader->classes; class; class = class->next_in_loader)
            hierarchy_remove(class);
    }
    if (!dead)
        return;
    compiler_hooks.loaders_unloading();
    for (struct loader *loader = all_loaders; loader; loader = loader->next) {
        dictionary_forget_dead_loaders(loader);
        modules_forget_dead_loaders(loader);
    }
    for (struct loader **link = &all_loaders; *link;) {
        struct loader *loader = *link;
        if (loader_is_dead(loader)) {
            *link = loader->next;
            loader_free(loader);
        } else {
            link = &loader->next;
        }
    }
    /* Each thread has a heap of its own in the C library, which would stay at its peak. */
    malloc_trim(0);
}

struct class_statistics class_statistics(void)
{
    return (struct class_statistics){loaded_class_count, unloaded_class_count};
}

/* A hidden class that has a loader to itself was the first class that the loader made. */
root loader_anchor(const struct loader *loader)
{
    if (loader->definer == loader)
        return loader->object;
    const struct class *class = loader->classes;
    while (class->next_in_loader)
        class = class->next_in_loader;
    return class->mirror;
}
