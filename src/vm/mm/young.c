/* The young collection: copies what is reachable in eden and the survivor space to the spare one,
 * or to the old space once it is old enough or does not fit.
 *
 * It works depth first from a stack of fields, which reads most structures in the order that they
 * were allocated, and leaves children beside their parents. Each field is pushed once, and only if
 * it holds a young object. Afterwards the dirty cards are those with a young object. */
#include "vm/mm/collector.h"
#include "vm/mm/scan.h"
#include "vm/mm/spaces.h"
#include <string.h>

enum {
    MAX_TENURING_AGE = 7,
    CARDS_PER_BATCH = 8 /* Few enough that what scanning prefetches is still cached when copied. */
};

/* The loop works on a copy of this, which the C compiler keeps in registers. */
struct copier {
    narrow_reference **stack_top;
    char *spare_top, *old_top;
    narrow_reference first_young;
    unsigned shift;
};

static struct copier shared;
static uint32_t tenuring_age = MAX_TENURING_AGE;
static size_t bytes_by_age[MAX_TENURING_AGE + 1];

/* Backwards, so that the first field is popped first. */
static ALWAYS_INLINE void push_run(void *context, narrow_reference *first, narrow_reference *end)
{
    struct copier *copier = context;
    while (end > first) {
        narrow_reference value = *--end;
        if (value >= copier->first_young) {
            __builtin_prefetch((void *)((uintptr_t)value << copier->shift), 1);
            *copier->stack_top++ = end;
        }
    }
}

static ALWAYS_INLINE struct object *copy_of(const struct object *forwarded, unsigned shift)
{
    if (UNLIKELY(FIELD(uint32_t, forwarded, offsetof(struct object, type)) != TYPE_FORWARDED))
        report_poisoned_object(forwarded);
    return (struct object *)((uintptr_t)FIELD(uint32_t, forwarded, 0) << shift);
}

static ALWAYS_INLINE struct object *evacuate(struct copier *copier, struct object *object)
{
    uint32_t type = atomic_load_explicit(&object->type, memory_order_relaxed);
    if (type & TYPE_FORWARDED)
        return copy_of(object, copier->shift);
    const struct class *class = (struct class *)(uintptr_t)(type & -(uint32_t)CLASS_ALIGNMENT);
    size_t size = size_as(object, class);
    uint32_t age = (type & AGE_MASK) >> AGE_SHIFT;
    char *copy = copier->spare_top;
    if (age < tenuring_age && copy + size <= spaces.spare.end) {
        copier->spare_top += size;
        bytes_by_age[age + 1] += size;
        type += 1 << AGE_SHIFT;
    } else {
        copy = copier->old_top;
        copier->old_top += size;
        note_old_object(copy, size);
    }
    __builtin_prefetch(copy + 512, 1);
    move_object(copy, object, size);
    FIELD(uint32_t, copy, offsetof(struct object, type)) = type;
    FIELD(uint64_t, object, 0) = (uint64_t)TYPE_FORWARDED << 32 | (uintptr_t)copy >> copier->shift;

    struct object *moved = (struct object *)copy;
    for_each_run(moved, class, push_run, copier);
    if (UNLIKELY(has_referent(class)) && *referent_slot(moved) >= copier->first_young &&
        !reference_discover(moved, class))
        *copier->stack_top++ = referent_slot(moved);
    return moved;
}

static void drain(void)
{
    struct copier copier = shared;
    narrow_reference **const bottom = spaces.work_stack;
    while (copier.stack_top > bottom) {
        narrow_reference *slot = *--copier.stack_top;
        if (copier.stack_top - bottom >= PREFETCH_DEPTH)
            __builtin_prefetch(
                (void *)((uintptr_t)*copier.stack_top[-PREFETCH_DEPTH] << copier.shift), 1);
        struct object *copy = evacuate(&copier, (void *)((uintptr_t)*slot << copier.shift));
        *slot = (narrow_reference)((uintptr_t)copy >> copier.shift);
        if (is_young(copy) && !is_young(slot))
            heap_layout.cards[(uintptr_t)slot >> CARD_SHIFT] = CARD_DIRTY;
    }
    shared = copier;
}

static bool is_condemned(const struct object *object)
{
    return is_young(object) &&
           !((const char *)object >= spaces.spare.start && (const char *)object < shared.spare_top);
}

static void visit_root(UNUSED struct reference_visitor *self, struct object **slot)
{
    if (is_condemned(*slot)) {
        *slot = evacuate(&shared, *slot);
        drain();
    }
}

struct window {
    narrow_reference *first, *end;
};

static ALWAYS_INLINE void push_run_in_window(void *context, narrow_reference *first,
                                             narrow_reference *end)
{
    const struct window *window = context;
    struct copier copier = shared;
    push_run(&copier, first > window->first ? first : window->first,
             end < window->end ? end : window->end);
    shared.stack_top = copier.stack_top;
}

/* `start` is at a card's start. An old Reference keeps its young referent alive. */
static void scan_old_range(char *start, char *end)
{
    struct window window = {(narrow_reference *)start, (narrow_reference *)end};
    char *next = (char *)reference_decode(spaces.covering_objects[(uintptr_t)start >> CARD_SHIFT]);
    while (next < end) {
        const struct object *object = (struct object *)next;
        const struct class *class = object_class(object);
        for_every_run(object, class, push_run_in_window, &window);
        next += size_as(object, class);
    }
}

/* Covers the objects that were old before this collection. The last card is cleaned before anything
 * is promoted onto it. */
static void scan_dirty_cards(void)
{
    uint8_t *cards = heap_layout.cards;
    uint8_t *card = cards + ((uintptr_t)spaces.old.start >> CARD_SHIFT);
    uint8_t *last = cards + ((uintptr_t)spaces.old.top >> CARD_SHIFT);
    char *last_start = (char *)((uintptr_t)(last - cards) << CARD_SHIFT);
    if (*last && last_start < spaces.old.top) {
        *last = 0;
        scan_old_range(last_start, spaces.old.top);
        drain();
    }
    while ((card = memchr(card, CARD_DIRTY, (size_t)(last - card)))) {
        char *start = (char *)((uintptr_t)(card - cards) << CARD_SHIFT), *end = start;
        for (int i = 0; i < CARDS_PER_BATCH && card < last && *card; i++, end += CARD_SIZE)
            *card++ = 0;
        scan_old_range(start, end);
        drain();
    }
}

static struct object *survivor(struct object *object)
{
    if (!is_condemned(object))
        return object;
    return object->type & TYPE_FORWARDED ? copy_of(object, shared.shift) : NULL;
}

static void keep_alive(narrow_reference *slot)
{
    push_run(&shared, slot, slot + 1);
    drain();
}

static void visit_weak_roots(struct reference_visitor *visitor)
{
    roots_visit_young(true, visitor);
}

/* The age at which the next collection's survivors should fill no more than half their space. */
static uint32_t choose_tenuring_age(void)
{
    uint32_t age = 1;
    for (size_t total = 0; age < MAX_TENURING_AGE; age++) {
        total += bytes_by_age[age];
        if (total > space_capacity(&spaces.spare) / 2)
            break;
    }
    return age;
}

void collect_young(void)
{
    shared = (struct copier){
        .stack_top = spaces.work_stack,
        .spare_top = spaces.spare.top,
        .old_top = spaces.old.top,
        .first_young = reference_encode((struct object *)heap_layout.nursery_start),
        .shift = heap_layout.reference_shift,
    };
    memset(bytes_by_age, 0, sizeof bytes_by_age);
    struct reference_visitor visitor = {visit_root};
    scan_dirty_cards();
    visit_threads_and_monitors(&visitor, NULL);
    roots_visit_young(false, &visitor);
    references_process(&(struct tracer){survivor, keep_alive, visit_weak_roots});
    spaces.spare.top = shared.spare_top;
    spaces.old.top = shared.old_top;
    tenuring_age = choose_tenuring_age();
}
