/* Allocation sites of compiled code, by the number that an unhashed object's header carries.
 * Site 0 stands for the interpreter and the runtime. Sites never move.
 *
 * When its code goes, a site's number is used again. A header may still carry it, which can only
 * blur the feedback. Options that tell of sites keep them all. */
#pragma once

#include "vm/mm/dial.h"
#include "vm/thread.h"

/* How far a site on trial is trusted. */
enum trust {
    TRUST_NEVER = 0,
    TRUST_IN_LOCAL_CONTEXT = 2,
    TRUST_ALWAYS = 3,
};

/* A request says where to allocate, and on whose word. It asks for the local heap unless its low
 * byte is 0, and above that byte is the number of the site to blame.
 *
 * A site on trial asks for `(number << REQUEST_SITE_SHIFT | trust) & context`. The context tells
 * where the likely owner lies, or where the caller wants its result. */
enum {
    REQUEST_HEAP = 0,
    REQUEST_PROVED_LOCAL = 0x80, /* No trust can overrule it. */
    REQUEST_REGION_MASK = 0xff,
    REQUEST_SITE_SHIFT = 8,
    CONTEXT_HEAP = ~REQUEST_REGION_MASK | (TRUST_ALWAYS ^ TRUST_IN_LOCAL_CONTEXT),
    CONTEXT_LOCAL = ~REQUEST_REGION_MASK | TRUST_ALWAYS,
    SITE_LIMIT = 1 << 20, /* The header's bits above a site's number are the report's. */
};

/* Below 2 GB. Threads race to update it, which may only blur the feedback. */
struct allocation_site {
    const char *description; /* "new Point at Shape.java:12 in Shape::area" */
    struct dial trust;       /* So feedback needs no recompilation. */

    uint32_t checks; /* Times that -XX:+VerifyEscapes could have traced for it. */
    uint32_t next;   /* In its list. */
    /* The rest is the feedback's. */
    uint64_t lost_bytes;       /* What its escapes have kept from being rewound. */
    uint64_t heap_bytes;       /* What it has allocated on the heap, estimated from samples. */
    uint64_t retry_at;         /* The heap_bytes at which a convicted site is tried again. */
    uint32_t debt, debt_count; /* The cost and number of its escapes since it was last judged. */
    uint32_t escapes;
    uint8_t acquittals, convictions;
    uint8_t first_trust; /* What the compiler thought. */
    bool is_busy;        /* Sampled on the heap since the last amnesty. */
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
