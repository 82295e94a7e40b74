/* Seeded random programs of allocations, stores, calls, loops and collections, run on the heap and
 * on a model that never frees. Whatever the program can reach must always agree with the model. */
#include "base/options.h"
#include "heap_fixture.h"

#include <criterion/criterion.h>

enum {
    MAX_NODES = 1 << 20,
    MAX_DEPTH = 7,
    TABLE_LENGTH = 300, /* Spans several cards. */
    GLOBAL_COUNT = 4
};

static struct thread *thread;
static struct {
    int32_t children[2];
    uint32_t last_check;
} model[MAX_NODES];
static int32_t node_count, table_model[TABLE_LENGTH], global_model[GLOBAL_COUNT];
static root table, globals[GLOBAL_COUNT];
static uint32_t check_number;
static uint64_t rewound_bytes;

static void check_node(const struct object *node, int32_t id)
{
    if ((node && object_class(node) != node_class) || node_id(node) != id)
        cr_assert_fail("node %d has been lost", id);
    if (!node || model[id].last_check == check_number)
        return;
    model[id].last_check = check_number;
    check_node(load_reference(node, NODE_LEFT), model[id].children[0]);
    check_node(load_reference(node, NODE_RIGHT), model[id].children[1]);
}

static void check_all(void)
{
    check_number++;
    for (handle variable = thread->handle_base; variable < thread->handle_top; variable++)
        check_node(*variable, node_id(*variable));
    for (int i = 0; i < GLOBAL_COUNT; i++)
        check_node(*globals[i], global_model[i]);
    for (int i = 0; i < TABLE_LENGTH; i++)
        check_node(load_element(*table, i), table_model[i]);
}

/* The handles are the program's variables. Recent ones are the likeliest. */
static struct object *pick_variable(void)
{
    uint32_t count = (uint32_t)(thread->handle_top - thread->handle_base);
    return thread->handle_top[-1 - (int)pick(1 + pick(1 + pick(count)))];
}

static void allocate_node(enum region region)
{
    cr_assert_lt(++node_count, MAX_NODES);
    handle_create(thread, new_node(thread, region, node_count));
}

static void store_field(void)
{
    struct object *target = pick_variable(), *value = pick_variable();
    uint32_t side = pick(2);
    store_reference(thread, target, side ? NODE_RIGHT : NODE_LEFT, value);
    model[node_id(target)].children[side] = node_id(value);
}

static void load_field(void)
{
    struct object *value = load_reference(pick_variable(), NODE_LEFT);
    if (value)
        handle_create(thread, value);
}

static void publish(void)
{
    struct object *value = pick_variable();
    uint32_t index = pick(2 * TABLE_LENGTH);
    if (index < TABLE_LENGTH) {
        store_element(thread, *table, (int32_t)index, value);
        table_model[index] = node_id(value);
    } else {
        root_store(thread, globals[index % GLOBAL_COUNT], value);
        global_model[index % GLOBAL_COUNT] = node_id(value);
    }
}

static void run_block(int depth, int next_mark);

/* As compiled code does, it does not rewind over a result. */
static void run_scope(int depth, int mark)
{
    handle first_variable = thread->handle_top;
    open_scope(thread, mark);
    run_block(depth, mark + 1);
    struct object *result = pick(4) ? NULL : pick_variable();
    thread->handle_top = first_variable;
    if (result)
        handle_create(thread, result);
    if (!local_heap_contains(thread, result) || (char *)result < thread->scopes->marks[mark])
        rewound_bytes += rewind_scope(thread, mark);
    if (!pick(16))
        check_all();
}

static void run_call(int depth)
{
    union scoped_frame frame;
    enter_frame(thread, &frame);
    run_scope(depth, 0);
    leave_frame(thread);
}

static void run_block(int depth, int next_mark)
{
    for (uint32_t steps = pick(12); steps; steps--) {
        uint32_t choice = pick(1000);
        if (choice < 400)
            allocate_node(choice < 10 ? REGION_HEAP : REGION_LOCAL);
        else if (choice < 650)
            store_field();
        else if (choice < 750)
            load_field();
        else if (choice < 900 && depth < MAX_DEPTH)
            run_call(depth + 1);
        else if (choice < 990 && next_mark < MARKS_PER_FRAME)
            run_scope(depth, next_mark);
        else if (choice >= 990 && choice < 999)
            publish();
        else if (choice == 999)
            heap_collect(thread, pick(12) ? COLLECT_YOUNG : COLLECT_FULL, "test");
    }
}

static void run_programs(size_t max_size, size_t nursery_size, unsigned shift, uint32_t seed)
{
    options.verify_heap = true;
    thread = start_heap(max_size, nursery_size);
    cr_assert_eq(heap_layout.reference_shift, shift);
    table =
        root_create(thread, strong_roots, allocate_array(thread, node_array_class, TABLE_LENGTH));
    for (int i = 0; i < GLOBAL_COUNT; i++)
        globals[i] = root_create(thread, strong_roots, NULL);
    seed_picks(seed);
    while (node_count < 100000) {
        HANDLE_SCOPE(thread);
        allocate_node(REGION_LOCAL);
        run_call(0);
        check_all();
    }
    uint64_t node_bytes = (uint64_t)node_count * NODE_SIZE;
    cr_assert_gt(rewound_bytes, node_bytes / 10);
    cr_assert_eq(heap_bytes_of(thread), object_size(*table) + node_bytes - rewound_bytes);
}

Test(heap_model, with_plain_references)
{
    run_programs(64 * MEGABYTE, 8 * MEGABYTE, 0, 1);
}

Test(heap_model, with_shifted_references)
{
    run_programs(24 * GIGABYTE, 0, 3, 2);
}

Test(heap_model, with_a_tiny_nursery)
{
    run_programs(8 * MEGABYTE, 256 * KILOBYTE, 0, 3);
}
