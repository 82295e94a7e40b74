/* The second half of a full collection: slides every live object, young ones included, to the
 * bottom of the old space, in order. The live map gives each new address without reading the
 * object, so one pass both updates the references and moves. */
#include "vm/loader.h"
#include "vm/mm/collector.h"
#include "vm/mm/live_map.h"
#include "vm/mm/low_memory.h"
#include "vm/mm/scan.h"
#include <string.h>

/* Below it every word is live, so nothing moves. */
static char *first_gap;

/* Returns the destination after that of the range's last live word. */
static uint32_t plan_range(const struct space *range, uint32_t destination)
{
    struct live_block *block = live_block_of(range->start);
    for (; block < live_block_of(range->top + BLOCK_BYTES - 1); block++) {
        block->destination = destination;
        destination += (uint32_t)__builtin_popcountll(block->bits);
    }
    return destination;
}

static char *find_first_gap(void)
{
    char *address = spaces.old.start;
    while (address + BLOCK_BYTES <= spaces.old.top && live_block_of(address)->bits == UINT64_MAX)
        address += BLOCK_BYTES;
    return address;
}

static ALWAYS_INLINE struct object *new_address(const struct object *object)
{
    const struct live_block *block = live_block_of(object);
    uint64_t below = block->bits & ~(UINT64_MAX << live_index_of(object));
    return (
        struct object *)(((uintptr_t)block->destination + (unsigned)__builtin_popcountll(below)) *
                         OBJECT_ALIGNMENT);
}

static ALWAYS_INLINE void update_run(UNUSED void *context, narrow_reference *first,
                                     narrow_reference *end)
{
    for (; first < end; first++) {
        struct object *object = reference_decode(*first);
        if ((char *)object >= first_gap)
            *first = reference_encode(new_address(object));
    }
}

static void update_root(UNUSED struct reference_visitor *self, struct object **slot)
{
    if ((char *)*slot >= first_gap)
        *slot = new_address(*slot);
}

/* A frame may name a root, which must be updated only once: with its pool. */
static void update_unless_pooled(struct reference_visitor *self, struct object **slot)
{
    if (!low_memory_contains(slot))
        update_root(self, slot);
}

static void update_roots(void)
{
    visit_threads_and_monitors(&(struct reference_visitor){update_unless_pooled}, NULL);
    struct reference_visitor visitor = {update_root};
    root_pool_visit(strong_roots, &visitor);
    root_pool_visit(weak_roots, &visitor);
    for (struct loader *loader = all_loaders; loader; loader = loader->next)
        if (loader->is_marked)
            root_pool_visit(loader->roots, &visitor);
}

/* The first live word at or after `address`; something at or after `end` if there is none. */
static ALWAYS_INLINE char *next_live(char *address, const char *end)
{
    uint64_t bits = live_block_of(address)->bits >> live_index_of(address);
    if (LIKELY(bits & 1))
        return address;
    while (!bits) {
        address = (char *)(((uintptr_t)address | (BLOCK_BYTES - 1)) + 1);
        if (address >= end)
            return address;
        bits = live_block_of(address)->bits;
    }
    return address + (size_t)__builtin_ctzll(bits) * OBJECT_ALIGNMENT;
}

static char *move_range(const struct space *range, char *destination)
{
    char *next = range->start, *end = range->top;
    while ((next = next_live(next, end)) < end) {
        __builtin_prefetch(next + 512);
        const struct object *object = (struct object *)next;
        const struct class *class = object_class(object);
        size_t size = size_as(object, class);
        if (destination != next) {
            move_object(destination, object, size);
            note_old_object(destination, size);
        }
        for_every_run((struct object *)destination, class, update_run, NULL);
        destination += size;
        next += size;
    }
    return destination;
}

void compact_heap(void)
{
    struct space used[USED_RANGE_COUNT];
    spaces_list_used(used);
    uint32_t planned = (uint32_t)((uintptr_t)spaces.old.start / OBJECT_ALIGNMENT);
    for (int i = 0; i < USED_RANGE_COUNT; i++)
        planned = plan_range(&used[i], planned);
    first_gap = find_first_gap();
    update_roots();

    char *top = spaces.old.start;
    for (int i = 0; i < USED_RANGE_COUNT; i++)
        top = move_range(&used[i], top);
    ASSERT((uintptr_t)top / OBJECT_ALIGNMENT == planned, "live objects overlap");

    live_map_clear();
    memset(heap_layout.cards + ((uintptr_t)spaces.old.start >> CARD_SHIFT), 0,
           space_used(&spaces.old) / CARD_SIZE + 1);
    if (spaces.old.top > spaces.old_untouched)
        spaces.old_untouched = spaces.old.top;
    spaces.old.top = top;
}
