/* See heap_fixture.h. */
#include "heap_fixture.h"
#include "base/options.h"
#include "vm/loader.h"
#include "vm/mm/feedback.h"
#include "vm/mm/scan.h"
#include "vm/mm/spaces.h"
#include <stdlib.h>
#include <string.h>

struct class *node_class, *node_array_class;

static struct class *make_class(const char *name, enum layout layout)
{
    static struct loader loader = {.is_marked = true};
    struct class *class = low_memory_allocate(sizeof *class);
    class->name = symbol_of(name);
    class->layout = layout;
    class->loader = &loader;
    /* Each is its own root of the hierarchy, and cloneable. */
    class->primary_supers[0] = (uint32_t)(uintptr_t)known_classes[KNOWN_cloneable];
    return class;
}

struct thread *start_heap(size_t max_size, size_t nursery_size)
{
    options.max_heap_size = max_size;
    options.nursery_size = nursery_size;
    heap_initialize();
    known_classes[KNOWN_cloneable] = make_class("Cloneable", LAYOUT_INSTANCE);

    static struct reference_run children = {NODE_LEFT, 2};
    static struct field left = {.offset = NODE_LEFT};
    left.name = symbol_of("left");
    node_class = make_class("Node", LAYOUT_INSTANCE);
    node_class->instance_size = NODE_SIZE;
    node_class->references = &children;
    node_class->reference_run_count = node_class->field_count = 1;
    node_class->fields = &left;

    node_array_class = make_class("[LNode;", LAYOUT_REFERENCE_ARRAY);
    node_array_class->element_type = JAVA_REFERENCE;
    node_array_class->element = node_class;
    return thread_attach();
}

struct object *new_node(struct thread *thread, enum region region, int32_t id)
{
    struct object *node = allocate_in_region(thread, node_class, 0, region, 0);
    FIELD(int32_t, node, NODE_ID) = id;
    return node;
}

struct object *new_node_at(struct thread *thread, uint32_t site)
{
    bool is_local = allocation_site_at(site)->trust.value & CONTEXT_HEAP;
    return allocate_in_region(thread, node_class, 0, is_local ? REGION_LOCAL : REGION_HEAP, site);
}

int32_t node_id(const struct object *node)
{
    return node ? FIELD(int32_t, node, NODE_ID) : 0;
}

void enter_frame(struct thread *thread, union scoped_frame *frame)
{
    const struct scope_site *site =
        scope_site_create(&(struct site_list){0}, "a test", MARKS_PER_FRAME);
    frame->record =
        (struct scope_record){thread->scopes, site->open_marks.value, (uint32_t)(uintptr_t)site};
    thread->scopes = &frame->record;
    for (int i = 0; i < MARKS_PER_FRAME; i++)
        open_scope(thread, i);
}

void leave_frame(struct thread *thread)
{
    thread->scopes = thread->scopes->outer;
}

void open_scope(struct thread *thread, int index)
{
    thread->scopes->marks[index] = thread->mark_bound = thread->buffers[REGION_LOCAL].top;
}

size_t rewind_scope(struct thread *thread, int index)
{
    char *mark = thread->scopes->marks[index];
    size_t size = (size_t)(thread->buffers[REGION_LOCAL].top - mark);
    feedback_count_last_object(thread);
    if (size)
        memset(mark, POISON_BYTE, size);
    thread->buffers[REGION_LOCAL].top = mark;
    return size;
}

void seed_picks(uint32_t seed)
{
    srandom(seed);
}

uint32_t pick(uint32_t bound)
{
    return (uint32_t)random() % bound;
}
