/* Placing the heap in the address space, and handing out its memory: see spaces.h. */
#include "vm/mm/spaces.h"
#include "base/options.h"
#include "vm/mm/low_memory.h"
#include "vm/mm/pages.h"

/* How far 32-bit references reach, without and with a shift. */
#define UNSHIFTED_LIMIT (4 * GIGABYTE)
#define SHIFTED_LIMIT (32 * GIGABYTE)
#define PLACEMENT_STEP (256 * MEGABYTE)

#define STRESS_LEEWAY (16 * MEGABYTE) /* How far old_lower_start can go. */

enum {
    ALIGNMENT_SHIFT = 3,
    SURVIVOR_SHARE = 10, /* Each survivor space is a tenth of the nursery, as in HotSpot. */
    SPACE_ALIGNMENT = 4096
};

struct heap_layout heap_layout;
struct spaces spaces = {.lock = PTHREAD_MUTEX_INITIALIZER};

static char *lowest_address;

static size_t survivor_size_in(size_t nursery_size)
{
    return align_up(nursery_size / SURVIVOR_SHARE, SPACE_ALIGNMENT);
}

static size_t eden_size_in(size_t nursery_size)
{
    return align_up(nursery_size - 2 * survivor_size_in(nursery_size), SPACE_ALIGNMENT);
}

static char *place_space(struct space *space, char *start, size_t size)
{
    *space = (struct space){start, start, start};
    char *end = start + align_up(size, HUGE_PAGE_SIZE);
    pages_prefer_huge(start, end);
    return end;
}

/* Tries to end below `limit`. An adaptive nursery gives up some of its range for that. */
static bool place_heap(uintptr_t start, uintptr_t limit, size_t max_nursery_size)
{
    size_t leeway = options.stress_collector ? STRESS_LEEWAY : 0;
    size_t old_size = align_up(spaces.max_size, HUGE_PAGE_SIZE);
    size_t padding = leeway + 4 * HUGE_PAGE_SIZE;
    size_t least_nursery_size =
        options.nursery_size ? max_nursery_size : smaller(max_nursery_size, 512 * MEGABYTE);
    for (; start + old_size + least_nursery_size + padding <= limit; start += PLACEMENT_STEP) {
        size_t nursery_size = smaller(max_nursery_size, limit - start - old_size - padding);
        if (!pages_reserve_at(start, old_size + nursery_size + padding))
            continue;
        lowest_address = (char *)start;
        char *next = place_space(&spaces.old, lowest_address + leeway, old_size);
        heap_layout.nursery_start = next;
        next = place_space(&spaces.survivor, next, survivor_size_in(nursery_size));
        next = place_space(&spaces.spare, next, survivor_size_in(nursery_size));
        spaces.end = place_space(&spaces.eden, next, eden_size_in(nursery_size));
        spaces.max_nursery_size = nursery_size;
        return true;
    }
    return false;
}

/* A pointer for each young field, or for each object of the heap. */
static size_t work_stack_size(void)
{
    return larger(2 * spaces.max_nursery_size, spaces.max_size);
}

void spaces_initialize(size_t max_size, size_t max_nursery_size)
{
    uintptr_t start = low_memory_initialize();
    spaces.max_size = max_size;
    if (!place_heap(start, UNSHIFTED_LIMIT, max_nursery_size) &&
        !place_heap(start, SHIFTED_LIMIT, max_nursery_size))
        exit_with_error("a heap of %zu MB and a nursery of %zu MB are more than 32-bit references "
                        "reach; use a smaller -Xmx or -Xmn",
                        max_size / MEGABYTE, max_nursery_size / MEGABYTE);
    heap_layout.reference_shift = (uintptr_t)spaces.end <= UNSHIFTED_LIMIT ? 0 : ALIGNMENT_SHIFT;
    size_t card_count = (uintptr_t)spaces.end >> CARD_SHIFT;
    heap_layout.cards = low_memory_require(card_count);
    spaces.covering_objects = pages_reserve(card_count * sizeof(narrow_reference));
    spaces.work_stack = pages_reserve(work_stack_size());
    spaces.old_untouched = spaces.old.start;
    spaces.chunks = spaces.eden.end;
}

size_t young_used(void)
{
    return space_used(&spaces.survivor) + space_used(&spaces.eden) +
           (size_t)(spaces.eden.end - spaces.chunks);
}

size_t heap_room(void)
{
    return spaces.max_size - space_used(&spaces.old) - young_used();
}

size_t eden_room(void)
{
    return smaller((size_t)(spaces.chunks - spaces.eden.top), heap_room());
}

char *eden_claim(enum region region, size_t size)
{
    if (region == REGION_LOCAL)
        return spaces.chunks -= size;
    spaces.eden.top += size;
    return spaces.eden.top - size;
}

char *old_claim(size_t size, bool past_end, size_t *dirty_size)
{
    char *start = spaces.old.top;
    if (size > heap_room() || (!past_end && start + size > spaces.old.end))
        return NULL;
    spaces.old.top += size;
    note_old_object(start, size);
    *dirty_size =
        start < spaces.old_untouched ? smaller(size, (size_t)(spaces.old_untouched - start)) : 0;
    return start;
}

void spaces_list_used(struct space ranges[USED_RANGE_COUNT])
{
    ranges[0] = spaces.old;
    ranges[1] = spaces.survivor;
    ranges[2] = spaces.eden;
    if (spaces.chunks < spaces.eden.end)
        ranges[2].top = spaces.eden.end;
}

bool spaces_contain(const void *address)
{
    return space_contains(&spaces.old, address) || space_contains(&spaces.survivor, address) ||
           space_contains(&spaces.eden, address) ||
           ((const char *)address >= spaces.chunks && (const char *)address < spaces.eden.end);
}

void eden_reset(void)
{
    spaces.eden.top = spaces.eden.start;
    spaces.chunks = spaces.eden.end;
}

static void resize(struct space *space, size_t capacity)
{
    char *end = space->start + larger(capacity, space_used(space));
    pages_discard(end, space->end);
    space->end = end;
}

void nursery_resize(size_t size)
{
    resize(&spaces.survivor, survivor_size_in(size));
    resize(&spaces.spare, survivor_size_in(size));
    resize(&spaces.eden, eden_size_in(size));
    eden_reset();
}

void old_lower_start(void)
{
    if (spaces.old.start > lowest_address && heap_room() >= CARD_SIZE)
        spaces.old.start -= CARD_SIZE;
}

void old_resize(size_t capacity)
{
    spaces.old.end = spaces.old.start + capacity;
    pages_discard(spaces.work_stack, (char *)spaces.work_stack + work_stack_size());
    if (spaces.old_untouched > spaces.old.end) {
        pages_clear(spaces.old.end, spaces.old_untouched);
        spaces.old_untouched = spaces.old.end;
    }
}
