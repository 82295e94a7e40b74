/* See monitor_table.h. The table is keyed by identity hash, so objects may move. A direct-mapped
 * cache in front of it spares most look-ups the mutex. */
#include "vm/monitor_table.h"
#include "base/hash_table.h"
#include "vm/mm/roots.h"
#include "vm/monitor.h"
#include <stdlib.h>
#include <string.h>

/* Never held across a safepoint. */
static pthread_mutex_t table_mutex = PTHREAD_MUTEX_INITIALIZER;
static struct hash_table table;
static struct monitor *_Atomic cache[512];

static bool belongs_to(const void *monitor, const void *object)
{
    return ((const struct monitor *)monitor)->object == object;
}

/* Races with a thread that locks and unlocks the object without a monitor. */
static struct monitor *inflate(struct object *object)
{
    struct monitor *monitor = allocate_zeroed(sizeof(*monitor));
    monitor->object = object;
    uint32_t bits;
    do
        bits = lock_bits(object);
    while (!change_lock_bits(object, bits, LOCK_INFLATED));
    monitor->lock = bits == LOCK_HELD ? MONITOR_LOCKED : MONITOR_FREE;
    return monitor;
}

struct monitor *monitor_of(struct object *object)
{
    uint32_t hash = hash_word((uint32_t)object_hash(object));
    struct monitor *_Atomic *cached = &cache[hash % COUNT_OF(cache)];
    struct monitor *monitor = *cached;
    if (LIKELY(monitor && monitor->object == object))
        return monitor;
    pthread_mutex_lock(&table_mutex);
    monitor = hash_table_find(&table, hash, object, belongs_to);
    if (!monitor) {
        monitor = inflate(object);
        hash_table_add(&table, hash, monitor);
    }
    pthread_mutex_unlock(&table_mutex);
    *cached = monitor;
    return monitor;
}

void monitors_for_each(void (*visit)(struct monitor *monitor, void *context), void *context)
{
    pthread_mutex_lock(&table_mutex);
    HASH_TABLE_FOR_EACH(entry, &table)
        if (entry->item)
            visit(entry->item, context);
    pthread_mutex_unlock(&table_mutex);
}

/* The table is rebuilt, so that it shrinks after a burst of inflation. */
void monitors_deflate_idle(void)
{
    struct hash_table busy = {0};
    HASH_TABLE_FOR_EACH(entry, &table) {
        struct monitor *monitor = entry->item;
        if (!monitor)
            continue;
        if (monitor->users || monitor->lock != MONITOR_FREE) {
            hash_table_add(&busy, entry->hash, monitor);
        } else {
            change_lock_bits(monitor->object, LOCK_INFLATED, LOCK_FREE);
            free(monitor);
        }
    }
    hash_table_release(&table);
    table = busy;
    memset(cache, 0, sizeof(cache));
}

static void visit_object(struct monitor *monitor, void *context)
{
    struct reference_visitor *visitor = context;
    visitor->visit(visitor, &monitor->object);
}

void monitors_visit_references(struct reference_visitor *visitor)
{
    monitors_for_each(visit_object, visitor);
}
