/* Allocation sites of compiled code, by the number that an unhashed object's header carries.
 * Site 0 stands for the interpreter and the runtime. Sites never move.
 *
 * When its code goes, a site's number is used again. A header may still carry it, which can only
 * blur the feedback. Options that tell of sites keep them all. */
#pragma once

#include "vm/thread.h"

/* A request says where to allocate, and on whose word: its low byte is the offset of a buffer
 * within thread->buffers, and above that is the number of the site to blame. 0 asks for the heap.
 */
enum {
    REQUEST_LOCAL = REGION_LOCAL * sizeof(struct allocation_buffer),
    REQUEST_REGION_MASK = 0xff,
    REQUEST_SITE_SHIFT = 8,
    SITE_LIMIT = 1 << 20, /* The header's bits above a site's number are the report's. */
};

/* How far a site on trial is trusted. Its code works out a context, which is a buffer's offset:
 * where the likely owner lies, or where the caller wants its result. It then allocates in the
 * buffer at `trust >> context & REQUEST_LOCAL`. */
enum trust {
    TRUST_NEVER = 0,
    TRUST_IN_LOCAL_CONTEXT = REQUEST_LOCAL << REQUEST_LOCAL,
    TRUST_ALWAYS = TRUST_IN_LOCAL_CONTEXT | REQUEST_LOCAL,
};

/* Below 2 GB. Threads race to update it, which may only blur the feedback. */
struct allocation_site {
    const char *description; /* "new Point at Shape.java:12 in Shape::area" */
    /* Code that allocates on trial reads it each time, so feedback needs no recompilation. Those of
     * neighbouring sites lie together, to spare the cache. */
    enum trust *trust;
    enum trust first_trust; /* What the compiler thought. */
    uint32_t checks;        /* Times that -XX:+VerifyEscapes could have traced for it. */
    uint32_t next;          /* In its list. */
    /* The rest is the feedback's. */
    uint64_t lost_bytes;       /* What its escapes have kept from being rewound. */
    uint64_t heap_bytes;       /* What it has allocated on the heap, estimated from samples. */
    uint64_t retry_at;         /* The heap_bytes at which a convicted site is tried again. */
    uint32_t debt, debt_count; /* The cost and number of its escapes since it was last judged. */
    uint32_t escapes;
    uint8_t acquittals, convictions;
    bool is_busy; /* Sampled on the heap since the last amnesty. */
};

/* The sites of one piece of code. A zeroed list is empty. */
struct site_list {
    uint32_t first;
    struct scope_site *scopes; /* See scope_site.h. */
};

/* Copies the description, and trusts it always. Returns 0 when the table is full. Thread-safe. */
uint32_t allocation_site_create(struct site_list *owner, const char *description);
void allocation_sites_release(struct site_list *owner);
uint32_t allocation_site_count(void);
struct allocation_site *allocation_site_at(uint32_t number);
/* For an object whose header is about to lose its site. Only the latest are remembered. */
void allocation_site_note_hash(uint32_t number, uint32_t hashed_identity);
/* May be site 0 once the object has been hashed. */
struct allocation_site *allocation_site_of(const struct object *object);
