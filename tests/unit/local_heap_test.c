/* The thread-local heap: the barrier's rules, the hazards of docs/memory.md, and VerifyEscapes. */
#include "base/memory.h"
#include "heap_fixture.h"
#include "vm/monitor.h"
#include "vm/safepoint.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static struct thread *thread;
static union scoped_frame outer, inner;

/* Leaves the thread in `outer`, with an empty chunk. */
static void start(void)
{
    thread = start_heap(64 * MEGABYTE, 8 * MEGABYTE);
    enter_frame(thread, &outer);
    new_node(thread, REGION_LOCAL, 0);
    rewind_scope(thread, 0);
}

TestSuite(local_heap, .init = start);

static struct object *local_node(void)
{
    return new_node(thread, REGION_LOCAL, 7);
}

static void assert_escaped(struct object *value)
{
    cr_assert_not(local_heap_contains(thread, value));
    for (; thread->scopes; leave_frame(thread))
        for (int i = MARKS_PER_FRAME; i-- > 0;)
            cr_assert_eq(rewind_scope(thread, i), 0);
    cr_assert_eq(node_id(value), 7);
}

Test(local_heap, rewinding_reuses_memory_and_costs_no_heap_bytes)
{
    struct object *first = local_node();
    cr_assert_eq(rewind_scope(thread, 0), NODE_SIZE);
    cr_assert_eq(local_node(), first);
    cr_assert_eq(heap_bytes_of(thread), 0);
    leave_frame(thread);
    cr_assert_eq(heap_bytes_of(thread), NODE_SIZE);
}

Test(local_heap, chunks_lie_above_other_objects)
{
    cr_assert_lt((char *)new_node(thread, REGION_HEAP, 1), thread->local_floor);
}

Test(local_heap, reused_memory_is_zeroed)
{
    allocate_in_region(thread, node_array_class, 100, REGION_LOCAL, 0);
    rewind_scope(thread, 0);
    struct object *array = allocate_in_region(thread, node_array_class, 100, REGION_LOCAL, 0);
    cr_assert(local_heap_contains(thread, array));
    for (int32_t i = 0; i < 100; i++)
        cr_assert_null(load_element(array, i));
}

Test(local_heap, a_large_object_goes_to_the_heap_and_leaves_the_scope_intact)
{
    local_node();
    struct object *array = allocate_in_region(thread, node_array_class, 200000, REGION_LOCAL, 0);
    cr_assert_not(local_heap_contains(thread, array));
    cr_assert_eq(rewind_scope(thread, 0), NODE_SIZE);
}

Test(local_heap, stores_within_a_scope_or_to_older_objects_cost_nothing)
{
    struct object *older = local_node();
    enter_frame(thread, &inner);
    struct object *first = local_node(), *second = local_node();
    store_reference(thread, first, NODE_LEFT, second);
    store_reference(thread, second, NODE_LEFT, older);
    cr_assert_eq(rewind_scope(thread, 0), 2 * NODE_SIZE);
}

Test(local_heap, a_store_across_a_mark_spares_the_scopes_further_out)
{
    struct object *owner = local_node();
    open_scope(thread, 1);
    struct object *value = local_node();
    enter_frame(thread, &inner);
    local_node();
    store_reference(thread, owner, NODE_LEFT, value);
    cr_assert_eq(rewind_scope(thread, 0), 0);
    leave_frame(thread);
    cr_assert_eq(rewind_scope(thread, 1), 0);
    cr_assert_eq(rewind_scope(thread, 0), 3 * NODE_SIZE);
}

Test(local_heap, a_store_into_the_heap_escapes)
{
    enter_frame(thread, &inner);
    struct object *value = local_node();
    store_reference(thread, new_node(thread, REGION_HEAP, 1), NODE_LEFT, value);
    cr_assert_eq(heap_bytes_of(thread), 2 * NODE_SIZE);
    assert_escaped(value);
}

Test(local_heap, a_store_into_an_escaped_object_escapes)
{
    struct object *holder = local_node();
    local_heap_note_escape(thread, holder);
    struct object *value = local_node();
    store_reference(thread, holder, NODE_LEFT, value);
    assert_escaped(value);
}

Test(local_heap, an_exchange_escapes)
{
    struct object *value = local_node();
    cr_assert_null(
        exchange_reference(thread, new_node(thread, REGION_HEAP, 1), NODE_LEFT, NULL, value));
    assert_escaped(value);
}

Test(local_heap, a_root_escapes)
{
    assert_escaped(*root_create(thread, weak_roots, local_node()));
}

Test(local_heap, cloning_lets_the_fields_escape)
{
    struct object *original = local_node();
    store_reference(thread, original, NODE_RIGHT, local_node());
    assert_escaped(load_reference(clone_object(thread, original), NODE_RIGHT));
}

Test(local_heap, copying_an_array_lets_the_elements_escape)
{
    struct object *source = allocate_in_region(thread, node_array_class, 9, REGION_LOCAL, 0);
    struct object *target = allocate_array(thread, node_array_class, 9);
    store_element(thread, source, 8, local_node());
    cr_assert(array_copy(thread, source, 0, target, 0, 8));
    cr_assert(local_heap_contains(thread, source));
    cr_assert(array_copy(thread, source, 1, target, 0, 8));
    assert_escaped(load_element(target, 7));
}

Test(local_heap, inflating_a_monitor_escapes)
{
    for (int i = 0; i < LOCK_STACK_SIZE; i++)
        monitor_enter(thread, local_node());
    struct object *value = local_node();
    cr_assert(local_heap_contains(thread, value));
    monitor_enter(thread, value);
    assert_escaped(value);
}

Test(local_heap, a_new_chunk_takes_every_mark)
{
    char *chunk_end = thread->buffers[REGION_LOCAL].end;
    struct object *earlier = local_node(), *latest;
    enter_frame(thread, &inner);
    do
        latest = local_node();
    while (thread->buffers[REGION_LOCAL].end == chunk_end);
    cr_assert_eq(thread->local_floor, (char *)latest);
    cr_assert_eq(outer.record.marks[0], (char *)latest);
    cr_assert_eq(rewind_scope(thread, 1), NODE_SIZE);
    assert_escaped(earlier);
}

static void *collect_from_another_thread(UNUSED void *argument)
{
    struct thread *other = thread_attach();
    heap_collect(other, COLLECT_YOUNG, "test");
    thread_detach(other);
    return NULL;
}

Test(local_heap, a_collection_takes_the_marks_of_every_thread)
{
    handle value = handle_create(thread, local_node());
    enter_frame(thread, &inner);
    pthread_t other;
    thread_become_safe(thread);
    pthread_create(&other, NULL, collect_from_another_thread, NULL);
    pthread_join(other, NULL);
    thread_become_running(thread);
    cr_assert_eq(heap_bytes_of(thread), NODE_SIZE);
    assert_escaped(*value);
}

Test(local_heap, a_collection_turns_a_local_holder_into_an_ordinary_one)
{
    handle holder = handle_create(thread, local_node());
    heap_collect(thread, COLLECT_FULL, "test");
    struct object *value = local_node();
    store_reference(thread, *holder, NODE_LEFT, value);
    assert_escaped(value);
}

Test(local_heap, unwinding_unlinks_frames_without_rewinding)
{
    union scoped_frame stack[3];
    thread->scopes = NULL;
    for (int i = 3; i-- > 0;)
        enter_frame(thread, &stack[i]);
    struct object *thrown = local_node();
    local_heap_unwind(thread, &stack[2]);
    cr_assert_eq(thread->scopes, &stack[2].record);
    cr_assert(local_heap_contains(thread, thrown));
}

Test(local_heap, a_site_that_keeps_escaping_goes_to_the_heap)
{
    uint32_t guilty = allocation_site_create(&(struct site_list){0}, "guilty"),
             bystander = allocation_site_create(&(struct site_list){0}, "other");
    for (int i = 0; i < 1000; i++) {
        new_node_at(thread, bystander);
        local_heap_note_escape(thread, new_node_at(thread, guilty));
        rewind_scope(thread, 0);
    }
    const struct allocation_site *site = allocation_site_at(guilty);
    cr_assert_not(site->trust.value & CONTEXT_HEAP);
    cr_assert_eq(site->lost_bytes, site->escapes * 2 * NODE_SIZE);
    cr_assert(allocation_site_at(bystander)->trust.value & CONTEXT_HEAP);
}

/* Allocates `count` objects, each in a scope of its own, and lets one in `period` escape. */
static void escape_now_and_then(uint32_t site, int count, int period)
{
    for (int i = 1; i <= count; i++) {
        struct object *node = new_node_at(thread, site);
        if (i % period == 0)
            local_heap_note_escape(thread, node);
        rewind_scope(thread, 0);
    }
}

Test(local_heap, a_site_that_saves_more_than_it_loses_stays_local)
{
    uint32_t number = allocation_site_create(&(struct site_list){0}, "useful");
    escape_now_and_then(number, 100000, 100);
    const struct allocation_site *site = allocation_site_at(number);
    cr_assert_eq(site->escapes, 1000);
    cr_assert_eq(site->convictions, 0);
    cr_assert_gt(site->acquittals, 0);
}

Test(local_heap, a_hashed_object_is_still_charged_to_its_site)
{
    uint32_t number = allocation_site_create(&(struct site_list){0}, "hashed");
    struct object *node = new_node_at(thread, number);
    object_hash(node);
    local_heap_note_escape(thread, node);
    cr_assert_eq(allocation_site_at(number)->escapes, 1);
}

Test(local_heap, a_scope_that_is_always_pinned_closes_until_bytes_are_lost)
{
    const struct scope_site *site = SCOPE_SITE_OF(&outer.record);
    struct object *owner = local_node();
    open_scope(thread, 1);
    for (int i = 0; i <= SCOPE_PATIENCE; i++)
        store_reference(thread, owner, NODE_LEFT, local_node());
    cr_assert_eq(site->open_marks.value, 1);
    cr_assert_eq(outer.record.mark_count, 1);
    for (size_t bytes = 0; bytes < 4 * MEGABYTE; bytes += NODE_SIZE)
        local_node();
    cr_assert_eq(site->open_marks.value, MARKS_PER_FRAME);
}

Test(local_heap, a_site_that_has_mended_its_ways_is_tried_again)
{
    uint32_t number = allocation_site_create(&(struct site_list){0}, "reformed");
    escape_now_and_then(number, 100, 1);
    cr_assert_not(allocation_site_at(number)->trust.value & CONTEXT_HEAP);
    escape_now_and_then(number, 100000, INT32_MAX);
    cr_assert(allocation_site_at(number)->trust.value & CONTEXT_HEAP);
}

/* Runs `action` in a child process, which must abort and say all of `expected`. */
static void assert_stops(void (*action)(void), const char *expected)
{
    int ends[2], status;
    cr_assert_eq(pipe(ends), 0);
    pid_t child = fork();
    if (!child) {
        dup2(ends[1], STDERR_FILENO);
        action();
        _exit(0);
    }
    waitpid(child, &status, 0);
    cr_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    char message[4096] = "";
    cr_assert_gt(read(ends[0], message, sizeof message - 1), 0);
    cr_assert(strstr(message, expected), "it said: %s", message);
}

static void store_without_barrier(void)
{
    root holder = root_create(thread, strong_roots, new_node(thread, REGION_HEAP, 1));
    struct object *value =
        new_node_at(thread, allocation_site_create(&(struct site_list){0}, "Leak.java:3"));
    FIELD(narrow_reference, *holder, NODE_LEFT) = reference_encode(value);
}

static void rewind_after_broken_barrier(void)
{
    store_without_barrier();
    local_heap_verify_and_rewind(thread, &outer.record.marks[0]);
}

static void collect_after_broken_barrier(void)
{
    store_without_barrier();
    rewind_scope(thread, 0);
    heap_collect(thread, COLLECT_YOUNG, "test");
}

static void rewind_over_live_value(void)
{
    handle_create(thread, local_node());
    local_heap_verify_and_rewind(thread, &outer.record.marks[0]);
}

static void share_unshared_object(void)
{
    local_heap_verify_unshared(thread, *root_create(thread, strong_roots, local_node()));
}

Test(local_heap, verifying_catches_broken_barriers_and_rules)
{
    assert_stops(rewind_after_broken_barrier, "a Node from Leak.java:3 is still reachable\n"
                                              "  held by field left of a Node\n"
                                              "  held by a global reference\n");
    assert_stops(collect_after_broken_barrier, "which was rewound");
    assert_stops(rewind_over_live_value, "held by a thread's frames");
    assert_stops(share_unshared_object, "proved unshared");
}

Test(local_heap, verifying_accepts_what_is_dead_or_unshared)
{
    local_heap_verify_unshared(thread, *handle_create(thread, local_node()));
    open_scope(thread, 1);
    struct object *dead = local_node();
    local_heap_verify_and_rewind(thread, &outer.record.marks[1]);
    cr_assert_not(local_heap_contains(thread, dead));
    cr_assert_neq(node_id(dead), 7);
}
