/* The collectors on hand-made objects: what moves where, what dies, and what holds them off. */
#include "base/memory.h"
#include "heap_fixture.h"
#include "vm/mm/spaces.h"

#include <criterion/criterion.h>

static struct thread *thread;

static void start(void)
{
    thread = start_heap(256 * MEGABYTE, MEGABYTE);
}

TestSuite(collector, .init = start);

static void grow_list(handle list, int32_t length)
{
    for (int32_t id = 1; id <= length; id++) {
        struct object *node = new_node(thread, REGION_HEAP, id);
        store_reference(thread, node, NODE_RIGHT, *list);
        *list = node;
    }
}

Test(collector, a_survivor_ages_and_keeps_its_hash)
{
    handle node = handle_create(thread, new_node(thread, REGION_HEAP, 1));
    int32_t hash = object_hash(*node);
    heap_collect(thread, COLLECT_YOUNG, "test");
    cr_assert(is_young(*node));
    for (int i = 0; i < 15; i++)
        heap_collect(thread, COLLECT_YOUNG, "test");
    cr_assert_not(is_young(*node));
    cr_assert_eq(object_hash(*node), hash);
}

Test(collector, the_old_space_grows_and_shrinks_with_a_long_list)
{
    handle list = handle_create(thread, NULL);
    int32_t length = 4000000;
    grow_list(list, length);
    heap_collect(thread, COLLECT_FULL, "test");
    struct space_usage grown = heap_statistics().old;
    cr_assert_eq(grown.used, (size_t)length * NODE_SIZE);
    for (struct object *node = *list; node_id(node) == length && node; length--)
        node = load_reference(node, NODE_RIGHT);
    cr_assert_eq(length, 0);
    *list = NULL;
    heap_collect(thread, COLLECT_FULL, "test");
    cr_assert_eq(heap_statistics().old.used, 0);
    cr_assert_lt(heap_statistics().old.committed, grown.committed / 2);
}

Test(collector, a_large_array_is_old_zeroed_and_keeps_its_young_elements)
{
    int32_t length = 1000000;
    for (int round = 0; round < 2; round++) {
        HANDLE_SCOPE(thread);
        heap_collect(thread, COLLECT_FULL, "test");
        handle array = handle_create(thread, allocate_array(thread, node_array_class, length));
        cr_assert_not(is_young(*array));
        for (int32_t i = round; i < length; i += 3) {
            struct object *node = new_node(thread, REGION_HEAP, i);
            store_element(thread, *array, i, node);
        }
        int32_t wrong = 0;
        for (int32_t i = 0; i < length; i++)
            wrong += node_id(load_element(*array, i)) != (i % 3 == round ? i : 0);
        cr_assert_eq(wrong, 0);
    }
}

Test(collector, overlapping_copies_behave_as_memmove)
{
    for (int32_t distance = -9; distance <= 9; distance++) {
        struct object *array = allocate_array(thread, node_array_class, 64);
        for (int32_t i = 0; i < 64; i++)
            store_element(thread, array, i, new_node(thread, REGION_HEAP, i));
        cr_assert(array_copy(thread, array, 10, array, 10 + distance, 39));
        for (int32_t i = 0; i < 64; i++)
            cr_assert_eq(node_id(load_element(array, i)),
                         i >= 10 + distance && i < 49 + distance ? i - distance : i);
    }
}

Test(collector, weak_roots_follow_the_living_and_lose_the_dead)
{
    for (enum collection_kind kind = COLLECT_YOUNG; kind <= COLLECT_FULL; kind++) {
        root strong = root_create(thread, strong_roots, new_node(thread, REGION_HEAP, 1));
        root weak = root_create(thread, weak_roots, *strong);
        root lost = root_create(thread, weak_roots, new_node(thread, REGION_HEAP, 2));
        heap_collect(thread, kind, "test");
        cr_assert_eq(node_id(*weak), 1);
        cr_assert_eq(*weak, *strong);
        cr_assert_null(*lost);
        cr_assert_eq(root_pool_of(weak), weak_roots);
        root_release(strong);
        heap_collect(thread, kind, "test");
        cr_assert_null(*weak);
    }
    cr_assert_null(root_pool_of(handle_create(thread, NULL)));
}

Test(collector, nothing_moves_in_a_critical_section)
{
    handle pinned = handle_create(thread, new_node(thread, REGION_HEAP, 1));
    struct object *address = *pinned;
    heap_enter_critical(thread);
    heap_enter_critical(thread);
    heap_leave_critical(thread);
    grow_list(handle_create(thread, NULL), 100000);
    heap_collect(thread, COLLECT_FULL, "test");
    cr_assert_eq(*pinned, address);
    heap_leave_critical(thread);
    heap_collect(thread, COLLECT_YOUNG, "test");
    cr_assert_neq(*pinned, address);
}

Test(collector, released_low_memory_comes_back_zeroed)
{
    char *memory = low_memory_allocate(1000);
    memory[999] = 1;
    low_memory_release(memory, 1000);
    cr_assert_eq(low_memory_allocate(1000), memory);
    cr_assert_eq(memory[999], 0);
    cr_assert_null(low_memory_allocate(GIGABYTE));
}
