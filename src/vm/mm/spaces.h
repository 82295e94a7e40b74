/* The heap's spaces, in the order of their addresses:
 *
 *   | old ->        | survivor | survivor | eden: buffers ->      <- local chunks |
 *
 * Invariant: all spaces together never hold more than max_size, and the old space has addresses
 * for that much. So promotion cannot fail, and a full collection can always empty the nursery.
 * Only the old space can be walked from object to object. */
#pragma once

#include "base/memory.h"
#include "vm/mm/barrier.h"

/* The bytes in [start, top) are in use. */
struct space {
    char *start, *top, *end;
};

struct spaces {
    struct space old;      /* Its end is where the next full collection is due. */
    struct space survivor; /* Holds what the last young collection kept. */
    struct space spare;    /* The other survivor space, empty between collections. */
    struct space eden;
    char *chunks;        /* Local chunks lie in [chunks, eden.end). */
    char *old_untouched; /* Memory at or above both this and old.top is zero. */
    char *end;
    size_t max_size, max_nursery_size;
    narrow_reference *covering_objects; /* For each old card, the object at its first byte. */
    void *work_stack;                   /* For the running collector, which cannot overflow it. */
    pthread_mutex_t lock; /* Guards the tops, and a thread's change from one buffer to the next. */
};

extern struct spaces spaces;

enum {
    CARD_SIZE = 1 << CARD_SHIFT,
    USED_RANGE_COUNT = 3
};

static inline bool is_young(const void *address)
{
    return (const char *)address >= heap_layout.nursery_start;
}

static inline size_t space_used(const struct space *space)
{
    return (size_t)(space->top - space->start);
}

static inline size_t space_capacity(const struct space *space)
{
    return (size_t)(space->end - space->start);
}

static inline bool space_contains(const struct space *space, const void *address)
{
    return (const char *)address >= space->start && (const char *)address < space->top;
}

/* For each object that arrives in the old space, so that dirty cards can be scanned. */
static inline void note_old_object(const char *start, size_t size)
{
    for (uintptr_t address = ((uintptr_t)start + CARD_SIZE - 1) & -(uintptr_t)CARD_SIZE;
         UNLIKELY(address < (uintptr_t)start + size); address += CARD_SIZE)
        spaces.covering_objects[address >> CARD_SHIFT] =
            reference_encode((const struct object *)start);
}

/* Reserves the addresses. Exits with a message if it cannot. The spaces have no capacity yet. */
void spaces_initialize(size_t max_size, size_t max_nursery_size);

/* These need the lock, or the world stopped. */
size_t young_used(void);
size_t heap_room(void); /* What is left of max_size. */
size_t eden_room(void);
/* The caller has seen that there is room. */
char *eden_claim(enum region region, size_t size);
/* Null if the heap, or unless `past_end` the old space, is too full. Sets how many of the leading
 * bytes may not be zero. */
char *old_claim(size_t size, bool past_end, size_t *dirty_size);
/* Ranges that cover all objects, in the order of their addresses. Each starts on a card. */
void spaces_list_used(struct space ranges[USED_RANGE_COUNT]);
/* Whether `address` is in a part of the heap that has been handed out. */
bool spaces_contain(const void *address);

/* Under stress, opens a gap at the bottom so that the coming full collection moves everything. */
void old_lower_start(void);

/* These are for the end of a collection. */
void eden_reset(void);
void nursery_resize(size_t size);
/* Moves the old space's end, and gives back the memory above it and that of the work stack. */
void old_resize(size_t capacity);
