/* The order in which compilations leave their queue. */
#include "jit/control/task_queue.h"
#include <criterion/criterion.h>
#include <stdlib.h>

Test(task_queue, blocking_then_baseline_then_hottest_then_oldest)
{
    struct task tasks[] = {
        {.id = 4, .level = LEVEL_PROFILING, .heat = 1},
        {.id = 5, .level = LEVEL_OPTIMIZED, .heat = 9},
        {.id = 3, .level = LEVEL_PLAIN, .heat = 1},
        {.id = 1, .level = LEVEL_OPTIMIZED, .is_blocking = true},
        {.id = 2, .level = LEVEL_PROFILING, .heat = 2},
    };
    task_queue queue = {0};
    for (size_t i = 0; i < COUNT_OF(tasks); i++)
        task_queue_add(&queue, &tasks[i]);
    for (uint32_t id = 1; id <= COUNT_OF(tasks); id++)
        cr_assert_eq(task_queue_take(&queue)->id, id);
    cr_assert_eq(queue.count, 0);
}

Test(task_queue, tasks_that_get_hotter_move_up)
{
    static struct task tasks[500];
    task_queue queue = {0};
    unsigned seed = 1;
    for (uint32_t i = 0; i < COUNT_OF(tasks); i++) {
        task_queue_add(&queue, &tasks[i]);
        for (int k = 0; k < 10; k++) {
            struct task *task = &tasks[rand_r(&seed) % (i + 1)];
            task->heat++;
            task_queue_promote(&queue, task);
        }
    }
    for (uint32_t heat = UINT32_MAX, i = 0; i < COUNT_OF(tasks); i++) {
        struct task *task = task_queue_take(&queue);
        cr_assert(task->heat <= heat && task->position == NOT_QUEUED);
        heat = task->heat;
    }
    for (uint32_t i = 0; i < COUNT_OF(tasks); i++)
        cr_assert_eq(tasks[i].position, NOT_QUEUED);
}
