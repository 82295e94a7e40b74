/* Making scope sites, and opening them again: see scope_site.h. The barrier closes them. */
#include "vm/mm/scope_site.h"
#include "base/options.h"
#include "vm/mm/heap.h"

enum {
    MAX_DOUBLINGS = 6,
    TOLERATED_LOSS = 512 * KILOBYTE,
    BATCH_SIZE = 128,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct scope_site *_Atomic all_sites;

static void open_all_marks(struct scope_site *site)
{
    site->open_marks = site->mark_count;
    site->patience = options.close_pinned_scopes ? SCOPE_PATIENCE << site->doublings : INT32_MAX;
}

struct scope_site *scope_site_create(const char *description, uint32_t mark_count)
{
    static struct scope_site *batch;
    static int left;
    uint32_t name = allocation_site_create(description);
    pthread_mutex_lock(&lock);
    if (!left) {
        batch = low_memory_allocate(BATCH_SIZE * sizeof(*batch));
        ASSERT(batch, "no low memory is left for the scopes of %s", description);
        left = BATCH_SIZE;
    }
    struct scope_site *site = &batch[--left];
    *site = (struct scope_site){.address = (uint32_t)(uintptr_t)site,
                                .mark_count = mark_count,
                                .name = name,
                                .next = all_sites};
    open_all_marks(site);
    all_sites = site;
    pthread_mutex_unlock(&lock);
    return site;
}

void scope_sites_note_loss(size_t lost_bytes, bool is_overflow)
{
    static size_t total;
    if ((total += lost_bytes) < TOLERATED_LOSS)
        return;
    total = 0;
    for (struct scope_site *site = all_sites; site; site = site->next) {
        if (site->open_marks == site->mark_count)
            continue;
        if (is_overflow && site->doublings < MAX_DOUBLINGS)
            site->doublings++;
        open_all_marks(site);
    }
}
