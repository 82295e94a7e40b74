/* The scopes of one compiled method, and the feedback that closes those which do not pay.
 *
 * A scope whose marks the barrier keeps raising frees little, and makes many stores slow. So it is
 * closed, with all those inside it, and its garbage is left to a scope further out. When bytes are
 * being lost that a closed scope might have freed, all are opened again. */
#pragma once

#include "vm/mm/allocation_site.h"

enum {
    SCOPE_PATIENCE = 1024
};

/* Below 2 GB, and reused but never freed. Threads race to update it, which may only blur the
 * feedback. */
struct scope_site {
    struct dial open_marks; /* The outermost so many are in use. */
    uint8_t mark_count;
    int32_t patience; /* The raises that it will yet bear. */
    uint8_t doublings;
    uint32_t name; /* An allocation site, for VerifyEscapes. */
    struct scope_site *next, *next_in_list;
};

/* Thread-safe. */
struct scope_site *scope_site_create(struct site_list *owner, const char *description,
                                     uint32_t mark_count);
/* Releases its allocation sites too, and leaves it empty. */
void site_list_release(struct site_list *owner);

/* `lost_bytes` will never be rewound, because of an escape or because their chunk is full. */
void scope_sites_note_loss(size_t lost_bytes, bool is_overflow);
