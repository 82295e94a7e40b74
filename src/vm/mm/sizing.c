/* How large the heap and its spaces are. The nursery follows the share of time that collections
 * take; the old space follows the live data. Both start small, since most programs soon end. */
#include "base/clock.h"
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

/* What these are when the program starts, and when it is mature. */
#define LEAST_NURSERY 5 * MEGABYTE, 16 * MEGABYTE
#define LEAST_OLD_HEADROOM 6 * MEGABYTE, 64 * MEGABYTE
#define DOUBLING_PRICE 8 * NANOSECONDS_PER_MILLISECOND, 0 /* Pauses for each megabyte. */

static size_t wanted_nursery_size;
static double maturity; /* As of the last collection. */
static uint64_t pauses_since_doubling;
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

static size_t by_maturity(size_t at_first, size_t at_last)
{
    return (size_t)((double)at_first * (1 - maturity) + (double)at_last * maturity);
}

static size_t least_nursery_size(void)
{
    if (options.nursery_size)
        return spaces.max_nursery_size;
    return smaller(larger(by_maturity(LEAST_NURSERY), options.initial_heap_size / 3),
                   spaces.max_nursery_size);
}

static void resize_nursery(void)
{
    wanted_nursery_size = larger(wanted_nursery_size, least_nursery_size());
    size_t room = spaces.max_size - space_used(&spaces.old);
    nursery_resize(larger(smaller(wanted_nursery_size, room), SMALLEST_NURSERY));
}

/* The next full collection is due when the live data has doubled. In a crowded heap it is due when
 * the nursery would have to shrink, or half of the remaining room has gone. */
static void resize_old_space(size_t live)
{
    live = smaller(live, spaces.max_size);
    size_t room = spaces.max_size - live;
    size_t headroom = larger(larger(live, by_maturity(LEAST_OLD_HEADROOM)), wanted_nursery_size);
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

static void adapt_nursery(uint64_t pause)
{
    uint64_t now = heap_uptime();
    recent_pauses = recent_pauses / 2 + (double)pause;
    recent_time = recent_time / 2 + (double)(now - last_collection_end);
    last_collection_end = now;
    pauses_since_doubling += pause;
    double share = recent_pauses / recent_time;
    uint64_t price = by_maturity(DOUBLING_PRICE) * (wanted_nursery_size / MEGABYTE);
    if (share > costly_share() && pauses_since_doubling > price) {
        wanted_nursery_size = smaller(2 * wanted_nursery_size, spaces.max_nursery_size);
        pauses_since_doubling = 0;
    } else if (share < costly_share() / 20) {
        wanted_nursery_size /= 2;
    }
}

void sizing_initialize(void)
{
    choose_default_sizes();
    size_t max_size = options.max_heap_size & -(size_t)OBJECT_ALIGNMENT;
    size_t largest = options.nursery_size ? smaller(options.nursery_size, max_size)
                                          : smaller(max_size / 3, LARGEST_NURSERY);
    spaces_initialize(max_size, larger(largest, SMALLEST_NURSERY));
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

void sizing_adapt(enum collection_kind kind, uint64_t pause, size_t old_request)
{
    maturity = pages_check_maturity();
    size_t live = space_used(&spaces.old) + old_request;
    /* A full collection's time concerns the nursery only if a large object has missed it. */
    if (!options.nursery_size && (kind == COLLECT_YOUNG || old_request))
        adapt_nursery(pause);
    else /* Once the live data has gone, a huge nursery goes too. */
        wanted_nursery_size = smaller(wanted_nursery_size, larger(live, MODEST_NURSERY));
    resize_nursery();
    if (kind == COLLECT_FULL)
        resize_old_space(live);
}
