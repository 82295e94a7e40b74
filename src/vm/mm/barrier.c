/* The reference stores that are not inline: see barrier.h. */
#include "vm/mm/spaces.h"
#include <emmintrin.h>
#include <string.h>

enum {
    BLOCK = sizeof(__m128i) / sizeof(narrow_reference)
};

struct object *exchange_reference(struct thread *thread, struct object *object, size_t offset,
                                  struct object *expected, struct object *value)
{
    barrier(thread, (char *)object + offset, value);
    narrow_reference found = reference_encode(expected);
    __atomic_compare_exchange_n(&FIELD(narrow_reference, object, offset), &found,
                                reference_encode(value), false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    return reference_decode(found);
}

void dirty_cards(const void *start, size_t size)
{
    if (is_young(start) || !size)
        return;
    uintptr_t first = (uintptr_t)start >> CARD_SHIFT;
    uintptr_t last = ((uintptr_t)start + size - 1) >> CARD_SHIFT;
    memset(heap_layout.cards + first, CARD_DIRTY, last - first + 1);
}

static void move_block(narrow_reference *target, const narrow_reference *source)
{
    _mm_storeu_si128((__m128i *)target, _mm_loadu_si128((const __m128i *)source));
}

/* memmove may copy bytewise, and a racing reader must never see half a reference. */
static void move_whole(narrow_reference *target, const narrow_reference *source, size_t count)
{
    const volatile narrow_reference *each = source;
    if ((uintptr_t)target - (uintptr_t)source >= count * sizeof *source) {
        size_t done = 0;
#pragma GCC unroll 4
        for (; done + BLOCK <= count; done += BLOCK)
            move_block(target + done, source + done);
        for (; done < count; done++)
            target[done] = each[done];
    } else {
#pragma GCC unroll 4
        for (; count >= BLOCK; count -= BLOCK)
            move_block(target + count - BLOCK, source + count - BLOCK);
        while (count--)
            target[count] = each[count];
    }
}

/* The barrier for the youngest local value does all that those for the others would. */
static void note_copy(struct thread *thread, narrow_reference *target,
                      const narrow_reference *source, size_t count)
{
    const char *top = thread->buffers[REGION_LOCAL].top;
    if ((char *)target >= thread->mark_bound && (char *)target < top)
        return;
    narrow_reference highest = reference_encode((const struct object *)(top - OBJECT_ALIGNMENT)),
                     youngest = 0;
    for (size_t i = 0; i < count; i++) {
        narrow_reference value = source[i] <= highest ? source[i] : 0;
        youngest = value > youngest ? value : youngest;
    }
    if (local_heap_contains(thread, reference_decode(youngest)))
        local_heap_note_store(thread, target, reference_decode(youngest));
}

void copy_references(struct thread *thread, narrow_reference *target,
                     const narrow_reference *source, size_t count)
{
    /* Only a local object can refer to local objects. */
    if (local_heap_contains(thread, source))
        note_copy(thread, target, source, count);
    move_whole(target, source, count);
    dirty_cards(target, count * sizeof *target);
}
