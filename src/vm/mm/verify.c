/* The debugging options that trace the heap: -XX:+VerifyHeap and -XX:+VerifyEscapes.
 *
 * Each searches breadth first from the roots for a reference that must not exist, and stops the VM
 * with the shortest path to it. A search changes nothing, so other threads keep their scopes. */
#include "base/clock.h"
#include "base/vector.h"
#include "vm/loader.h"
#include "vm/mm/allocation_site.h"
#include "vm/mm/collector.h"
#include "vm/mm/feedback.h"
#include "vm/mm/live_map.h"
#include "vm/mm/low_memory.h"
#include "vm/mm/observer.h"
#include "vm/mm/reach.h"
#include "vm/mm/scan.h"
#include "vm/safepoint.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NO_HOLDER = UINT32_MAX,
    PRINTED_STEPS = 24,
    FIRST_CHECKS = 2,        /* Of each site; they may use half of the time, later ones a tenth. */
    CHECK_INTERVAL = 1 << 16 /* Checks thin out by powers of two until they are this far apart. */
};

/* How the search first came to an object. */
struct step {
    const struct object *object;
    const void *slot; /* A field of the holder, or for a root the text that describes it. */
    uint32_t holder;  /* An index of `steps`. */
};

struct search {
    struct reference_visitor visitor;
    const char *title;
    const char *forbidden_start, *forbidden_end; /* No reference may point here. */
    const struct thread *skipped;
    VECTOR(struct step) steps;
    uint32_t holder;
    const char *root_kind;
};

static uint64_t nanoseconds_searched;

static const char *field_name(const struct object *holder, uint32_t offset)
{
    const struct class *class = object_class(holder);
    bool is_static = class->layout == LAYOUT_MIRROR && offset >= class->instance_size;
    for (class = is_static ? mirrored_class(holder) : class; class; class = class->super)
        for (const struct field *field = class->fields; field < class->fields + class->field_count;
             field++)
            if (field->offset == offset && !(field->access & ACCESS_STATIC) == !is_static)
                return field->name->text;
    return "?";
}

static void print_holder(const struct object *holder, const void *slot)
{
    const struct class *class = object_class(holder);
    uint32_t offset = (uint32_t)((const char *)slot - (const char *)holder);
    if (class_is_array(class))
        fprintf(stderr, "  held by element %zu of a %s\n",
                (offset - ARRAY_DATA_OFFSET) / sizeof(narrow_reference), class->name->text);
    else if (class->layout == LAYOUT_MIRROR && mirrored_class(holder))
        fprintf(stderr, "  held by field %s of class %s\n", field_name(holder, offset),
                mirrored_class(holder)->name->text);
    else
        fprintf(stderr, "  held by field %s of a %s\n", field_name(holder, offset),
                class->name->text);
}

static _Noreturn void report(const struct search *search, struct step step, const char *fault)
{
    fprintf(stderr, "winnow: %s: %s\n", search->title, fault);
    for (int count = 0; step.holder != NO_HOLDER; step = search->steps.items[step.holder], count++)
        if (count < PRINTED_STEPS)
            print_holder(search->steps.items[step.holder].object, step.slot);
        else if (count == PRINTED_STEPS)
            fputs("  ...\n", stderr);
    fprintf(stderr, "  held by %s\n", (const char *)step.slot);
    FATAL("%s failed", search->title);
}

/* Null if the reference is in order. */
static const char *fault_of(const struct search *search, struct step step)
{
    const struct object *object = step.object;
    if (!spaces_contain(object) || (uintptr_t)object % OBJECT_ALIGNMENT)
        return format_text("%p is not in the used part of the heap", (const void *)object);
    if (object->type & TYPE_FORWARDED || !low_memory_contains(object_class(object)))
        return format_text("%p has been rewound or collected, or is not an object",
                           (const void *)object);
    if ((const char *)object >= search->forbidden_start &&
        (const char *)object < search->forbidden_end)
        return format_text("a %s from %s is still reachable", object_class(object)->name->text,
                           allocation_site_of(object)->description);
    if (step.holder != NO_HOLDER && is_young(object) && !is_young(step.slot) &&
        !heap_layout.cards[(uintptr_t)step.slot >> CARD_SHIFT])
        return "an old object refers to a young one, but its card is clean";
    return NULL;
}

static void follow(struct search *search, const struct object *object, const void *slot)
{
    if (!object)
        return;
    struct step step = {object, slot, search->holder};
    const char *fault = fault_of(search, step);
    if (fault)
        report(search, step, fault);
    if (live_map_claim(object))
        VECTOR_PUSH(NULL, &search->steps, step);
}

static void follow_root(struct reference_visitor *self, struct object **slot)
{
    struct search *search = (struct search *)self;
    follow(search, *slot, search->root_kind);
}

static void follow_run(void *search, narrow_reference *first, narrow_reference *end)
{
    for (; first < end; first++)
        follow(search, reference_decode(*first), first);
}

static void run_search(struct search search)
{
    int64_t start = clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    live_map_prepare();
    search.visitor.visit = follow_root;
    search.holder = NO_HOLDER;
    search.root_kind = "a class loader's classes or constants";
    for (struct loader *loader = all_loaders; loader; loader = loader->next)
        root_pool_visit(loader->roots, &search.visitor);
    search.root_kind = "a global reference";
    root_pool_visit(strong_roots, &search.visitor);
    root_pool_visit(weak_roots, &search.visitor);
    search.root_kind = "a thread's frames, handles or locks";
    visit_threads_and_monitors(&search.visitor, search.skipped);
    for (search.holder = 0; search.holder < search.steps.count; search.holder++) {
        const struct object *object = search.steps.items[search.holder].object;
        for_every_run(object, object_class(object), follow_run, &search);
    }
    live_map_clear();
    free(search.steps.items);
    nanoseconds_searched += clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID) - start;
}

void verify_heap(const char *when)
{
    char *title = format_text("VerifyHeap %s", when);
    run_search((struct search){.title = title});
    free(title);
}

static bool is_sampled(struct allocation_site *site)
{
    uint64_t count = ++site->checks;
    if (count & (count - 1) && count % CHECK_INTERVAL)
        return false;
    /* A second's credit lets a short program have all of its first checks. */
    uint64_t elapsed = heap_uptime() + NANOSECONDS_PER_SECOND;
    return nanoseconds_searched < elapsed / (count <= FIRST_CHECKS ? 2 : 10);
}

void local_heap_verify_and_rewind(struct thread *thread, char **mark)
{
    char **top = &thread->buffers[REGION_LOCAL].top;
    struct allocation_site *scope = allocation_site_at(SCOPE_SITE_OF(thread->scopes)->name);
    if (*mark != *top && is_sampled(scope)) {
        char *title = format_text("VerifyEscapes, rewinding in %s", scope->description);
        world_stop(thread);
        run_search(
            (struct search){.title = title, .forbidden_start = *mark, .forbidden_end = *top});
        world_resume(thread);
        free(title);
    }
    ASSERT(*mark == *top || local_heap_contains(thread, *mark),
           "VerifyEscapes: %s rewinds to a mark outside its thread's local heap",
           scope->description);
    feedback_count_last_object(thread);
    if (*mark != *top)
        memset(*mark, POISON_BYTE, (size_t)(*top - *mark));
    *top = *mark;
}

void local_heap_verify_unshared(struct thread *thread, struct object *object)
{
    if (!is_sampled(allocation_site_of(object)))
        return;
    HANDLE_SCOPE(thread);
    handle unshared = handle_create(thread, object);
    world_stop(thread);
    run_search((struct search){.title = "VerifyEscapes, for an object proved unshared",
                               .forbidden_start = (char *)*unshared,
                               .forbidden_end = (char *)*unshared + 1,
                               .skipped = thread});
    world_resume(thread);
}

void local_heap_audit_unshared(struct thread *thread, struct object *object)
{
    if (!allocation_observer || !is_sampled(allocation_site_of(object)))
        return;
    HANDLE_SCOPE(thread);
    handle claimed = handle_create(thread, object);
    int64_t start = clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    struct sought_object sought = {.slot = claimed};
    reach_search(thread, &sought, 1);
    if (sought.reacher == REACHED_BY_OTHERS)
        allocation_observer->found_shared(*claimed);
    nanoseconds_searched += clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID) - start;
}
