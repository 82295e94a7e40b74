/* Compilations that wait for a thread: blocking ones first, then the lowest level, the hottest and
 * the oldest. The caller locks. */
#pragma once

#include "jit/compilation.h"

enum {
    NOT_QUEUED = -1
};

struct task {
    struct method *method;
    enum level level;
    int32_t entry_bci;
    uint32_t id;
    const struct directive *directive;
    uint32_t invalidations; /* The method's, when it was queued. One more cancels the task. */
    bool is_blocking;
    uint32_t heat;      /* How often it has been asked for. */
    int64_t stale_time; /* It is dropped if nobody has asked again by then. */
    int32_t position;   /* In its queue, or NOT_QUEUED. */
};

/* A binary heap. A zeroed one is empty. */
typedef VECTOR(struct task *) task_queue;

void task_queue_add(task_queue *queue, struct task *task);
/* After a queued task has become hotter, or blocking. */
void task_queue_promote(task_queue *queue, struct task *task);
/* The queue is not empty. */
struct task *task_queue_take(task_queue *queue);
