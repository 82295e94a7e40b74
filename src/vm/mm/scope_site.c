/* Making scope sites, and opening them again: see scope_site.h. The barrier closes them. */
#include "vm/mm/scope_site.h"
#include "base/options.h"
#include "vm/mm/low_memory.h"
#include <utlist.h>

enum {
    MAX_DOUBLINGS = 6,
    TOLERATED_LOSS = 2 * MEGABYTE,
    BATCH_SIZE = 128,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct scope_site *_Atomic all_sites;
static struct scope_site *spare_sites;

static void open_all_marks(struct scope_site *site)
{
    dial_turn(&site->open_marks, site->mark_count);
    site->patience = options.close_pinned_scopes ? SCOPE_PATIENCE << site->doublings : INT32_MAX;
}

static void add_spare_batch(void)
{
    struct scope_site *batch = low_memory_require(BATCH_SIZE * sizeof(*batch));
    for (struct scope_site *site = batch; site < batch + BATCH_SIZE; site++) {
        site->next = all_sites;
        all_sites = site;
        LL_PREPEND2(spare_sites, site, next_in_list);
    }
}

struct scope_site *scope_site_create(struct site_list *owner, const char *description,
                                     uint32_t mark_count)
{
    uint32_t name = allocation_site_create(owner, description);
    pthread_mutex_lock(&lock);
    if (!spare_sites)
        add_spare_batch();
    struct scope_site *site = spare_sites;
    spare_sites = site->next_in_list;
    *site =
        (struct scope_site){.mark_count = (uint8_t)mark_count, .name = name, .next = site->next};
    open_all_marks(site);
    LL_PREPEND2(owner->scopes, site, next_in_list);
    pthread_mutex_unlock(&lock);
    return site;
}

void site_list_release(struct site_list *owner)
{
    allocation_sites_release(owner);
    for (struct scope_site *site = owner->scopes; site; site = site->next_in_list)
        site->open_marks.copy = NULL;
    pthread_mutex_lock(&lock);
    LL_CONCAT2(owner->scopes, spare_sites, next_in_list);
    spare_sites = owner->scopes;
    pthread_mutex_unlock(&lock);
    *owner = (struct site_list){0};
}

void scope_sites_note_loss(size_t lost_bytes, bool is_overflow)
{
    static size_t total;
    if ((total += lost_bytes) < TOLERATED_LOSS)
        return;
    total = 0;
    for (struct scope_site *site = all_sites; site; site = site->next) {
        if (site->open_marks.value == site->mark_count)
            continue;
        if (is_overflow && site->doublings < MAX_DOUBLINGS)
            site->doublings++;
        open_all_marks(site);
    }
}
