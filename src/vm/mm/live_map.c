/* The memory of the live map: see live_map.h. */
#include "vm/mm/live_map.h"
#include "vm/mm/pages.h"

struct live_block *live_map;

void live_map_prepare(void)
{
    if (live_map)
        return;
    live_map = pages_reserve(((uintptr_t)spaces.end / BLOCK_BYTES + 1) * sizeof *live_map);
    pages_prefer_huge((char *)live_block_of(spaces.old.start),
                      (char *)live_block_of(heap_layout.nursery_start));
}

void live_map_clear(void)
{
    struct space used[USED_RANGE_COUNT];
    spaces_list_used(used);
    for (int i = 0; i < USED_RANGE_COUNT; i++)
        pages_clear((char *)live_block_of(used[i].start), (char *)(live_block_of(used[i].top) + 1));
}
