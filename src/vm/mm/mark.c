/* The first half of a full collection: fills the live map, and marks the live loaders.
 *
 * An object is claimed in the map when it is pushed, and read only when it is popped, by which
 * time it may have been prefetched. */
#include "vm/compiler_hooks.h"
#include "vm/loader.h"
#include "vm/mm/collector.h"
#include "vm/mm/live_map.h"
#include "vm/mm/pages.h"
#include "vm/mm/scan.h"

static struct object **stack_top;

static ALWAYS_INLINE void push(struct object ***top, struct object *object)
{
    if (object && live_map_claim(object)) {
        __builtin_prefetch(object);
        *(*top)++ = object;
    }
}

static ALWAYS_INLINE void push_run(void *top, narrow_reference *first, narrow_reference *end)
{
    while (end > first)
        push(top, reference_decode(*--end));
}

static void push_root(UNUSED struct reference_visitor *self, struct object **slot)
{
    push(&stack_top, *slot);
}

static struct reference_visitor root_pusher = {push_root};

static void mark_loader(struct loader *loader)
{
    if (loader && !loader->is_marked) {
        loader->is_marked = true;
        root_pool_visit(loader->roots, &root_pusher);
    }
}

/* What an object keeps alive other than through its plain fields. */
static void push_hidden_edges(struct object *object, const struct class *class)
{
    mark_loader(class->loader);
    if (class->layout == LAYOUT_MIRROR && mirrored_class(object))
        mark_loader(mirrored_class(object)->loader);
    else if (class->layout == LAYOUT_LOADER)
        mark_loader(FIELD(struct loader *, object, offsets.class_loader_address));
    else if (has_referent(class) && *referent_slot(object) && !reference_discover(object, class))
        push(&stack_top, reference_decode(*referent_slot(object)));
}

static void drain(void)
{
    struct object **top = stack_top, **const bottom = spaces.work_stack;
    while (top > bottom) {
        struct object *object = *--top;
        if (top - bottom >= PREFETCH_DEPTH)
            __builtin_prefetch(top[-PREFETCH_DEPTH]);
        if (UNLIKELY(atomic_load_explicit(&object->type, memory_order_relaxed) & TYPE_FORWARDED))
            report_poisoned_object(object);
        const struct class *class = object_class(object);
        live_map_cover(object, size_as(object, class));
        for_each_run(object, class, push_run, &top);
        if (UNLIKELY(!class->loader->is_marked || (class->layout != LAYOUT_INSTANCE &&
                                                   class->layout < LAYOUT_REFERENCE_ARRAY))) {
            stack_top = top;
            push_hidden_edges(object, class);
            top = stack_top;
        }
    }
    stack_top = top;
}

static struct object *survivor(struct object *object)
{
    return is_live(object) ? object : NULL;
}

static void keep_alive(narrow_reference *slot)
{
    push_run(&stack_top, slot, slot + 1);
    drain();
}

static void visit_weak_roots(struct reference_visitor *visitor)
{
    root_pool_visit(weak_roots, visitor);
}

void mark_live_objects(void)
{
    live_map_prepare();
    stack_top = spaces.work_stack;
    for (struct loader *loader = all_loaders; loader; loader = loader->next) {
        loader->is_marked = false;
        if (loader->is_permanent)
            mark_loader(loader);
    }
    visit_threads_and_monitors(&root_pusher, NULL);
    root_pool_visit(strong_roots, &root_pusher);
    compiler_hooks.visit_compilations(&root_pusher);
    drain();
    references_process(&(struct tracer){survivor, keep_alive, visit_weak_roots});
    pages_discard((char *)spaces.work_stack + MEGABYTE,
                  (char *)spaces.work_stack + spaces.max_size);
}
