/* How large the heap and its spaces are. The nursery follows the share of time that collections
 * take; the old space follows the live data. */
#include "base/control_group.h"
#include "base/options.h"
#include "vm/mm/collector.h"
#include "vm/mm/pages.h"
#include "vm/mm/spaces.h"
#include <unistd.h>

#define SMALLEST_DEFAULT_HEAP (8 * MEGABYTE)
#define LARGEST_DEFAULT_HEAP (30 * GIGABYTE)
#define SMALLEST_NURSERY (256 * KILOBYTE)
#define LARGEST_NURSERY GIGABYTE
#define MODEST_NURSERY (256 * MEGABYTE)
#define LEAST_OLD_HEADROOM (64 * MEGABYTE)

static size_t wanted_nursery_size, first_nursery_size;
static uint64_t last_collection_end;
static double recent_pauses, recent_time; /* Sums that halve at each collection. */

static size_t available_memory(void)
{
    if (options.max_ram)
        return options.max_ram;
    size_t physical = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)getpagesize();
    return options.use_container_limits ? smaller(physical, control_group_memory("")) : physical;
}

static size_t share_of_memory(double percentage)
{
    double share = (double)available_memory() * percentage / 100;
    return align_up(smaller((size_t)share, LARGEST_DEFAULT_HEAP), HUGE_PAGE_SIZE);
}

static void choose_default_sizes(void)
{
#ifdef __SANITIZE_ADDRESS__
    /* ASan's shadow memory starts at 2 GB, and the heap must lie below it. */
    options.max_heap_size = options.max_heap_size ?: GIGABYTE;
#endif
    if (!options.max_heap_size)
        options.max_heap_size =
            larger(larger(share_of_memory(options.max_ram_percentage), SMALLEST_DEFAULT_HEAP),
                   larger(options.initial_heap_size, options.nursery_size / 2 * 3));
    if (!options.initial_heap_size && options.initial_ram_percentage > 0)
        options.initial_heap_size =
            smaller(share_of_memory(options.initial_ram_percentage), options.max_heap_size);
}

static void resize_nursery(void)
{
    size_t room = spaces.max_size - space_used(&spaces.old);
    nursery_resize(larger(smaller(wanted_nursery_size, room), SMALLEST_NURSERY));
}

/* The next full collection is due when the live data has doubled. In a crowded heap it is due when
 * the nursery would have to shrink, or half of the remaining room has gone. */
static void resize_old_space(size_t live)
{
    live = smaller(live, spaces.max_size);
    size_t room = spaces.max_size - live;
    size_t headroom = larger(larger(live, LEAST_OLD_HEADROOM), wanted_nursery_size);
    if (options.initial_heap_size > live + wanted_nursery_size)
        headroom = larger(headroom, options.initial_heap_size - live - wanted_nursery_size);
    old_resize(live + smaller(headroom, room - smaller(wanted_nursery_size, room / 2)));
}

/* The share of time in collections that is worth a doubling. The more memory that takes, the more
 * it must save: 1.4% at 16 MB, 4% at 128 MB, 26% at 1 GB. */
static double costly_share(void)
{
    return 0.01 + 0.25 * (double)wanted_nursery_size / GIGABYTE;
}

static void adapt_nursery(uint64_t start, uint64_t end)
{
    recent_pauses = recent_pauses / 2 + (double)(end - start);
    recent_time = recent_time / 2 + (double)(end - last_collection_end);
    last_collection_end = end;
    double share = recent_pauses / recent_time;
    if (share > costly_share())
        wanted_nursery_size = smaller(2 * wanted_nursery_size, spaces.max_nursery_size);
    else if (share < costly_share() / 20)
        wanted_nursery_size = larger(wanted_nursery_size / 2, first_nursery_size);
}

void sizing_initialize(void)
{
    choose_default_sizes();
    size_t max_size = options.max_heap_size & -(size_t)OBJECT_ALIGNMENT;
    size_t largest = options.nursery_size ? smaller(options.nursery_size, max_size)
                                          : smaller(max_size / 3, LARGEST_NURSERY);
    spaces_initialize(max_size, larger(largest, SMALLEST_NURSERY));
    wanted_nursery_size = spaces.max_nursery_size;
    if (!options.nursery_size)
        wanted_nursery_size =
            smaller(wanted_nursery_size, larger(FIRST_NURSERY, options.initial_heap_size / 3));
    first_nursery_size = wanted_nursery_size;
    resize_nursery();
    resize_old_space(0);
}

size_t nursery_capacity(void)
{
    return space_capacity(&spaces.eden) + space_capacity(&spaces.survivor);
}

size_t old_capacity(void)
{
    return larger(space_capacity(&spaces.old), space_used(&spaces.old));
}

void sizing_adapt(enum collection_kind kind, uint64_t start, uint64_t end, size_t old_request)
{
    size_t live = space_used(&spaces.old) + old_request;
    /* A full collection's time concerns the nursery only if a large object has missed it. */
    if (!options.nursery_size && (kind == COLLECT_YOUNG || old_request))
        adapt_nursery(start, end);
    else /* Once the live data has gone, a huge nursery goes too. */
        wanted_nursery_size =
            smaller(wanted_nursery_size, larger(larger(live, MODEST_NURSERY), first_nursery_size));
    resize_nursery();
    if (kind == COLLECT_FULL)
        resize_old_space(live);
}
