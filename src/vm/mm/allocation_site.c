/* The table of allocation sites. It grows by pages of low memory, so entries never move. */
#include "vm/mm/allocation_site.h"
#include "base/memory.h"
#include "base/options.h"
#include "vm/mm/heap.h"
#include <stdlib.h>

enum {
    REMEMBERED_HASHES = 256,
    SITES_PER_PAGE = 1024,
    PAGE_COUNT = SITE_LIMIT / SITES_PER_PAGE /* A million sites take 64 MB. */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct allocation_site *pages[PAGE_COUNT];
static _Atomic uint64_t hashed_sites[REMEMBERED_HASHES]; /* The identity, and above it the site. */
static uint32_t next_number = 1;
static struct site_list released;
static struct allocation_site runtime_site = {.description = "the interpreter or the runtime"};

static bool has_room_for(uint32_t number)
{
    uint32_t page = number / SITES_PER_PAGE;
    if (page == PAGE_COUNT)
        return false;
    if (!pages[page])
        pages[page] = low_memory_allocate(SITES_PER_PAGE * sizeof(struct allocation_site));
    return pages[page];
}

static uint32_t take_first(struct site_list *list)
{
    uint32_t number = list->first;
    list->first = allocation_site_at(number)->next;
    return number;
}

static void put_first(struct site_list *list, uint32_t number, struct allocation_site contents)
{
    contents.next = list->first;
    *allocation_site_at(number) = contents;
    list->first = number;
}

uint32_t allocation_site_create(struct site_list *owner, const char *description)
{
    pthread_mutex_lock(&lock);
    uint32_t number = take_first(&released);
    if (!number && has_room_for(next_number))
        number = next_number++;
    if (number)
        put_first(owner, number,
                  (struct allocation_site){.description = duplicate_text(description),
                                           .trust = {TRUST_ALWAYS},
                                           .first_trust = TRUST_ALWAYS});
    pthread_mutex_unlock(&lock);
    return number;
}

void allocation_sites_release(struct site_list *owner)
{
    for (uint32_t number = owner->first; number; number = allocation_site_at(number)->next)
        allocation_site_at(number)->trust.copy = NULL;
    if (options.escape_report || options.print_allocation_sites || options.verify_escapes)
        return;
    pthread_mutex_lock(&lock);
    for (uint32_t number; (number = take_first(owner));) {
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): site 0 is in no list. */
        free((char *)allocation_site_at(number)->description);
        put_first(&released, number, (struct allocation_site){.description = "discarded code"});
    }
    pthread_mutex_unlock(&lock);
}

uint32_t allocation_site_count(void)
{
    pthread_mutex_lock(&lock);
    uint32_t count = next_number;
    pthread_mutex_unlock(&lock);
    return count;
}

struct allocation_site *allocation_site_at(uint32_t number)
{
    number %= SITE_LIMIT;
    return number ? &pages[number / SITES_PER_PAGE][number % SITES_PER_PAGE] : &runtime_site;
}

static _Atomic uint64_t *slot_of_hash(uint32_t identity)
{
    return &hashed_sites[(identity >> 1) % REMEMBERED_HASHES];
}

void allocation_site_note_hash(uint32_t number, uint32_t hashed_identity)
{
    atomic_store_explicit(slot_of_hash(hashed_identity), (uint64_t)number << 32 | hashed_identity,
                          memory_order_relaxed);
}

struct allocation_site *allocation_site_of(const struct object *object)
{
    uint32_t identity = atomic_load_explicit(&object->identity, memory_order_relaxed);
    if (!(identity & IDENTITY_HASHED))
        return allocation_site_at(identity >> 1);
    uint64_t remembered = atomic_load_explicit(slot_of_hash(identity), memory_order_relaxed);
    return allocation_site_at((uint32_t)remembered == identity ? (uint32_t)(remembered >> 32) : 0);
}
