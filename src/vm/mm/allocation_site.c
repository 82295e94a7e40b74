/* The table of allocation sites. It grows by pages of low memory, so entries never move. */
#include "vm/mm/allocation_site.h"
#include "base/memory.h"
#include "vm/mm/heap.h"

enum {
    SITES_PER_PAGE = 1024,
    PAGE_COUNT = 1024 /* A million sites take 56 MB. */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct allocation_site *pages[PAGE_COUNT];
static uint32_t next_number = 1;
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

uint32_t allocation_site_create(const char *description)
{
    pthread_mutex_lock(&lock);
    uint32_t number = has_room_for(next_number) ? next_number++ : 0;
    if (number)
        *allocation_site_at(number) =
            (struct allocation_site){.description = duplicate_text(description),
                                     .request = number << REQUEST_SITE_SHIFT | REQUEST_LOCAL};
    pthread_mutex_unlock(&lock);
    return number;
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
    return number ? &pages[number / SITES_PER_PAGE][number % SITES_PER_PAGE] : &runtime_site;
}

struct allocation_site *allocation_site_of(const struct object *object)
{
    uint32_t identity = atomic_load_explicit(&object->identity, memory_order_relaxed);
    return allocation_site_at(identity & IDENTITY_HASHED ? 0 : identity >> 1);
}
