/* The side table of inflated monitors, for monitor.c.
 *
 * An object has a monitor exactly while it is LOCK_INFLATED. Monitors are freed only with the world
 * stopped, so a pointer to one is valid until the next safepoint, or while it counts as a user. */
#pragma once

#include "vm/thread.h"

enum monitor_lock {
    MONITOR_FREE,
    MONITOR_LOCKED,
    MONITOR_CONTENDED /* Locked, and someone may be asleep on it. */
};

struct monitor {
    struct object *object;
    _Atomic enum monitor_lock lock;
    _Atomic uint32_t users; /* Threads that are blocked on it, or waiting. */
    /* Null while it is free, or while the holds are still on the owner's lock stack. */
    struct thread *_Atomic owner;
    /* The rest belongs to the owner. */
    uint64_t holds;
    struct waiter *waiting, *notified;
};

/* Finds the object's monitor, or inflates its lock. The caller is running. Never collects. */
struct monitor *monitor_of(struct object *object);

/* `visit` must not inflate. */
void monitors_for_each(void (*visit)(struct monitor *monitor, void *context), void *context);

static inline uint32_t lock_bits(const struct object *object)
{
    return atomic_load_explicit(&object->type, memory_order_acquire) & LOCK_MASK;
}

/* False if the bits were not `from`. */
static inline bool change_lock_bits(struct object *object, uint32_t from, uint32_t to)
{
    uint32_t rest = atomic_load_explicit(&object->type, memory_order_relaxed) & ~LOCK_MASK;
    uint32_t expected = rest | from;
    return atomic_compare_exchange_strong(&object->type, &expected, rest | to);
}
