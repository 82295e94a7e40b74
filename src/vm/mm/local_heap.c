/* The barrier's slow path, which keeps the invariant of the thread-local heap (local_heap.h). */
#include "vm/mm/local_heap.h"
#include "base/options.h"
#include "vm/mm/feedback.h"
#include "vm/mm/observer.h"

enum {
    FEW_BYTES = 512, /* A raise that pins more is rare beside the allocation that came before it. */
    FEW_RECORDS = 16,
};

/* Sets the mark `first`, and those inside it, to `top`. */
static inline WITHOUT_VECTORS void raise_marks(struct scope_record *record, uint32_t first,
                                               char *top)
{
    for (uint32_t i = first; i < record->mark_count; i++)
        record->marks[i] = top;
}

/* In the end this closes the scope `first`, and those inside it: see scope_site.h. */
static inline WITHOUT_VECTORS void wear_patience(struct scope_record *record, uint32_t first)
{
    struct scope_site *site = SCOPE_SITE_OF(record);
    if (first < record->mark_count && --site->patience < 0) {
        record->mark_count = first;
        dial_turn(&site->open_marks, (uint8_t)first);
        site->patience = SCOPE_PATIENCE;
    }
}

static inline WITHOUT_VECTORS void pin_marks(struct scope_record *record, uint32_t first, char *top)
{
    if (top - record->marks[first] <= FEW_BYTES)
        wear_patience(record, first);
    raise_marks(record, first, top);
}

static void escape(struct thread *thread, const struct object *value)
{
    size_t lost_bytes = (size_t)(thread->buffers[REGION_LOCAL].top - thread->local_floor);
    if (UNLIKELY(allocation_observer))
        allocation_observer->escaping(value);
    feedback_note_escape(thread, value, lost_bytes);
    scope_sites_note_loss(lost_bytes, false);
    local_heap_give_up(thread);
}

/* No site is blamed, since a scope further out may yet reclaim the bytes. */
KEEPS_REGISTERS void local_heap_protect(struct thread *thread, const char *address,
                                        const struct object *value)
{
    struct scope_record *outermost = NULL;
    uint32_t index = 0, length = 0;
    for (struct scope_record *record = thread->scopes; record; record = record->outer) {
        for (uint32_t i = 0; i < record->mark_count; i++) {
            if (record->marks[i] > address && record->marks[i] <= (const char *)value) {
                outermost = record;
                index = i;
                break;
            }
        }
        length++;
        if (record->mark_count && record->marks[0] <= address)
            break;
    }
    /* So that a deep recursion does not make every store walk the whole stack. */
    if (length > FEW_RECORDS)
        wear_patience(thread->scopes, 0);
    if (!outermost)
        return;
    char *top = thread->mark_bound = thread->buffers[REGION_LOCAL].top;
    for (struct scope_record *record = thread->scopes; record != outermost; record = record->outer)
        pin_marks(record, 0, top);
    pin_marks(outermost, index, top);
}

void local_heap_note_store(struct thread *thread, const void *address, struct object *value)
{
    if (options.break_escape_barrier)
        return;
    if (!local_heap_contains(thread, address))
        escape(thread, value);
    else if ((const char *)address < (const char *)value)
        local_heap_protect(thread, address, value);
}

void local_heap_note_escape(struct thread *thread, struct object *value)
{
    if (local_heap_contains(thread, value))
        escape(thread, value);
}

void local_heap_give_up(struct thread *owner)
{
    char *top = owner->buffers[REGION_LOCAL].top;
    owner->mark_bound = owner->local_floor = top ? top : (char *)UINTPTR_MAX;
    for (struct scope_record *record = owner->scopes; record; record = record->outer)
        raise_marks(record, 0, top);
}

void local_heap_unwind(struct thread *thread, const void *stack_address)
{
    while (thread->scopes && (const char *)thread->scopes < (const char *)stack_address)
        thread->scopes = thread->scopes->outer;
}

const char *local_heap_lowest_mark(const struct thread *thread)
{
    const char *lowest = thread->buffers[REGION_LOCAL].top;
    for (const struct scope_record *record = thread->scopes; record; record = record->outer)
        for (uint32_t i = 0; i < record->mark_count; i++)
            if (record->marks[i] < lowest)
                lowest = record->marks[i];
    return lowest;
}
