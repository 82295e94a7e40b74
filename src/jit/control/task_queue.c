/* The heap of tasks. Each knows its position, so that it can move up when it gets hotter. */
#include "jit/control/task_queue.h"

static bool goes_before(const struct task *left, const struct task *right)
{
    if (left->is_blocking != right->is_blocking)
        return left->is_blocking;
    if ((left->level == LEVEL_OPTIMIZED) != (right->level == LEVEL_OPTIMIZED))
        return left->level < right->level;
    return left->heat != right->heat ? left->heat > right->heat : left->id < right->id;
}

static void place(task_queue *queue, struct task *task, uint32_t position)
{
    queue->items[position] = task;
    task->position = (int32_t)position;
}

void task_queue_promote(task_queue *queue, struct task *task)
{
    uint32_t position = (uint32_t)task->position;
    for (; position && goes_before(task, queue->items[(position - 1) / 2]);
         position = (position - 1) / 2)
        place(queue, queue->items[(position - 1) / 2], position);
    place(queue, task, position);
}

void task_queue_add(task_queue *queue, struct task *task)
{
    task->position = (int32_t)queue->count;
    VECTOR_PUSH(NULL, queue, task);
    task_queue_promote(queue, task);
}

struct task *task_queue_take(task_queue *queue)
{
    struct task *first = queue->items[0], *last = VECTOR_POP(queue);
    uint32_t position = 0;
    for (uint32_t child = 1; child < queue->count; position = child, child = 2 * child + 1) {
        if (child + 1 < queue->count && goes_before(queue->items[child + 1], queue->items[child]))
            child++;
        if (!goes_before(queue->items[child], last))
            break;
        place(queue, queue->items[child], position);
    }
    place(queue, last, position);
    first->position = NOT_QUEUED;
    return first;
}
