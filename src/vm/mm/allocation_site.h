/* Allocation sites of compiled code, by the number that an unhashed object's header carries.
 * Site 0 stands for the interpreter and the runtime. Sites are permanent and never move. */
#pragma once

#include "vm/mm/object.h"

struct allocation_site {
    const char *description; /* "new Point at Shape.java:12" */
    /* REGION_HEAP or REGION_LOCAL. Code that allocates on trial reads it each time, so feedback
     * takes effect without recompiling. Below 2 GB, like the whole struct. */
    uint32_t region;
    uint32_t escapes;    /* Times that the barrier has blamed it. Racy. */
    uint64_t lost_bytes; /* Bytes that those escapes kept from being rewound. Racy. */
    uint64_t checks;     /* Times that -XX:+VerifyEscapes could have traced for it. Racy. */
};

/* Copies the description, and sets REGION_LOCAL. Returns 0 when the table is full. Thread-safe. */
uint32_t allocation_site_create(const char *description);
struct allocation_site *allocation_site_at(uint32_t number);
/* Site 0 once the object has been hashed. */
struct allocation_site *allocation_site_of(const struct object *object);
