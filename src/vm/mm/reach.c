/* A depth-first trace in the live map, which ends once it has met all that it seeks. */
#include "vm/mm/reach.h"
#include "vm/loader.h"
#include "vm/mm/collector.h"
#include "vm/mm/live_map.h"
#include "vm/mm/scan.h"
#include "vm/safepoint.h"
#include <stdlib.h>

struct trace {
    struct reference_visitor visitor;
    VECTOR(const struct object *) work;
    struct sought_object *objects;
    uint32_t count;
    uint32_t found_count; /* So many at the start of `objects` have been met. */
};

static void meet(struct trace *trace, const struct object *object)
{
    if (object && live_map_claim(object))
        VECTOR_PUSH(NULL, &trace->work, object);
}

static void meet_root(struct reference_visitor *self, struct object **slot)
{
    meet((struct trace *)self, *slot);
}

static void meet_run(void *trace, narrow_reference *first, narrow_reference *end)
{
    for (; first < end; first++)
        meet(trace, reference_decode(*first));
}

static bool has_met_all(struct trace *trace)
{
    for (; trace->found_count < trace->count; trace->found_count++) {
        const struct object *object = *trace->objects[trace->found_count].slot;
        if (object && !is_live(object))
            return false;
    }
    return true;
}

static void follow(struct trace *trace, enum reacher reacher)
{
    while (trace->work.count && !has_met_all(trace)) {
        const struct object *object = VECTOR_POP(&trace->work);
        for_every_run(object, object_class(object), meet_run, trace);
    }
    for (struct sought_object *each = trace->objects; each < trace->objects + trace->count;
         each++) {
        if (!each->reacher && *each->slot && is_live(*each->slot))
            each->reacher = reacher;
    }
}

void reach_search(struct thread *thread, struct sought_object *objects, uint32_t count)
{
    struct trace trace = {.visitor.visit = meet_root, .objects = objects, .count = count};
    world_stop(thread);
    live_map_prepare();

    for (struct loader *loader = all_loaders; loader; loader = loader->next)
        root_pool_visit(loader->roots, &trace.visitor);
    root_pool_visit(strong_roots, &trace.visitor);
    visit_threads_and_monitors(&trace.visitor, thread);
    follow(&trace, REACHED_BY_OTHERS);
    thread_visit_references(thread, &trace.visitor);
    follow(&trace, REACHED_BY_THREAD);
    live_map_clear();
    world_resume(thread);
    free(trace.work.items);
}
