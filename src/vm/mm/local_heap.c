/* The barrier's slow path, which keeps the invariant of the thread-local heap (local_heap.h). */
#include "vm/mm/local_heap.h"
#include "base/options.h"
#include "vm/mm/feedback.h"

/* Sets the mark `first` of the record `last`, and every mark inside it, to `top`. A null `last`
 * stands for all marks. */
static inline WITHOUT_VECTORS void raise_marks(struct thread *thread,
                                               const struct scope_record *last, uint32_t first)
{
    char *top = thread->buffers[REGION_LOCAL].top;
    for (struct scope_record *record = thread->scopes; record; record = record->outer) {
        for (uint32_t i = record == last ? first : 0; i < record->mark_count; i++)
            record->marks[i] = top;
        if (record == last)
            return;
    }
}

static void escape(struct thread *thread, const struct object *value)
{
    feedback_note_escape(thread, value,
                         (size_t)(thread->buffers[REGION_LOCAL].top - thread->local_floor));
    local_heap_give_up(thread);
}

/* No site is blamed, since a scope further out may yet reclaim the bytes. */
KEEPS_REGISTERS void local_heap_protect(struct thread *thread, const char *address,
                                        const struct object *value)
{
    const struct scope_record *outermost = NULL;
    uint32_t index = 0;
    for (const struct scope_record *record = thread->scopes; record; record = record->outer) {
        for (uint32_t i = 0; i < record->mark_count; i++) {
            if (record->marks[i] > address && record->marks[i] <= (const char *)value) {
                outermost = record;
                index = i;
                break;
            }
        }
        if (record->mark_count && record->marks[0] <= address)
            break;
    }
    if (!outermost)
        return;
    raise_marks(thread, outermost, index);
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
    owner->local_floor = top ? top : (char *)UINTPTR_MAX;
    raise_marks(owner, NULL, 0);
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
