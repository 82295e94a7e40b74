/* Rows: the sites of a report, summed over contexts, levels and files, and ranked. */
#pragma once

#include "tools/report/model.h"
#include <uthash.h>

struct view {
    bool charges_callers; /* What the JDK allocates belongs to the line that called into it. */
    word_list packages;   /* If there are any, only what is charged to these is shown. */
    size_t limit;         /* On the rows of a list in plain text. */
};

enum grouping {
    BY_LINE,   /* And type. */
    BY_METHOD, /* And type, so that it does not matter if lines move. */
    BY_REASON,
};

struct row {
    const char *key;
    const struct frame *frame; /* What it is charged to. Null for the VM itself. */
    struct amounts all, optimized;
    const struct site *main_site; /* The one that explains it: at level 4 if there is one. */
    double main_weight;
    UT_hash_handle hh;
};

typedef VECTOR(struct row *) row_list;

struct table {
    row_list rows; /* Most heap first. */
    struct amounts total;
    struct row *by_key;
};

struct table table_of(const site_list *sites, const struct view *view, enum grouping grouping);
/* Null if there is none. */
const struct row *table_find(const struct table *table, const char *key);
/* The frame that pays for the site when it has this caller. Null for the VM itself. */
const struct frame *charged_frame(const struct site *site, const struct caller *caller,
                                  const struct view *view);
bool view_shows(const struct view *view, const struct frame *frame);

static inline struct amount sum_of(const struct amounts *amounts)
{
    return (struct amount){amounts->removed.objects + amounts->rewound.objects +
                               amounts->heap.objects,
                           amounts->removed.bytes + amounts->rewound.bytes + amounts->heap.bytes};
}

/* What the oracle has not probed counts as it is. */
static inline double perfect_bytes(const struct amounts *amounts)
{
    return amounts->heap.bytes > amounts->oracle.gap ? amounts->heap.bytes - amounts->oracle.gap
                                                     : 0;
}

/* Locks have no bytes. */
static inline double weight_of(struct amount amount)
{
    return amount.bytes > 0 ? amount.bytes : amount.objects;
}
