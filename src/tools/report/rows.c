/* Grouping and ranking sites: see rows.h. */
#include "tools/report/rows.h"
#include "tools/report/wording.h"

static const struct frame *first_outside_jdk(const frame_list *frames)
{
    VECTOR_FOR_EACH(frame, frames) {
        if (!(*frame)->is_jdk)
            return *frame;
    }
    return NULL;
}

const struct frame *charged_frame(const struct site *site, const struct caller *caller,
                                  const struct view *view)
{
    const struct frame *frame = NULL;
    if (view->charges_callers && !(frame = first_outside_jdk(&site->context)))
        frame = first_outside_jdk(&caller->frames);
    return frame || !site->context.count ? frame : site->context.items[0];
}

bool view_shows(const struct view *view, const struct frame *frame)
{
    VECTOR_FOR_EACH(package, &view->packages) {
        const char *rest = frame ? text_after(frame->class, *package) : NULL;
        if (rest && (!*rest || *rest == '.' || *rest == '$'))
            return true;
    }
    return !view->packages.count;
}

static void add_amount(struct amount *sum, struct amount amount, double share)
{
    sum->objects += amount.objects * share;
    sum->bytes += amount.bytes * share;
}

static void add_amounts(struct amounts *sum, const struct amounts *amounts, double share)
{
    add_amount(&sum->removed, amounts->removed, share);
    add_amount(&sum->rewound, amounts->rewound, share);
    add_amount(&sum->heap, amounts->heap, share);
    sum->hotspot_bytes += amounts->hotspot_bytes * share;
    sum->refuted_by_barrier += amounts->refuted_by_barrier * share;
    sum->refuted_by_verifier += amounts->refuted_by_verifier * share;
    sum->oracle.probes += amounts->oracle.probes * share;
    sum->oracle.bytes += amounts->oracle.bytes * share;
    sum->oracle.died_in_method += amounts->oracle.died_in_method * share;
    sum->oracle.died_in_callers += amounts->oracle.died_in_callers * share;
    sum->oracle.gap += amounts->oracle.gap * share;
}

static const char *key_of(const struct site *site, const struct frame *frame,
                          enum grouping grouping)
{
    if (grouping == BY_REASON)
        return reason_title(site);
    const char *place = !frame ? "" : grouping == BY_LINE ? frame->key : frame->method;
    return FORMAT("%s\n%s", place, site->type ? site->type : "");
}

const struct row *table_find(const struct table *table, const char *key)
{
    struct row *row;
    HASH_FIND_STR(table->by_key, key, row);
    return row;
}

static struct row *row_of(struct table *table, const char *key, const struct frame *frame)
{
    struct row *row = (struct row *)table_find(table, key);
    if (!row) {
        row = arena_copy(&tool_arena, &(struct row){.key = key, .frame = frame}, sizeof *row);
        HASH_ADD_KEYPTR(hh, table->by_key, key, strlen(key), row);
        VECTOR_PUSH(&tool_arena, &table->rows, row);
    }
    return row;
}

static void add_site(struct row *row, const struct site *site, double share)
{
    bool is_optimized = site->level == OPTIMIZED_LEVEL;
    add_amounts(&row->all, &site->amounts, share);
    if (is_optimized)
        add_amounts(&row->optimized, &site->amounts, share);
    double weight = share * weight_of(site->amounts.heap);
    bool was_optimized = row->main_site && row->main_site->level == OPTIMIZED_LEVEL;
    if (!row->main_site ||
        (is_optimized == was_optimized ? weight > row->main_weight : is_optimized)) {
        row->main_site = site;
        row->main_weight = weight;
    }
}

static int compare_rows(const void *left, const void *right)
{
    const struct row *one = *(struct row *const *)left, *other = *(struct row *const *)right;
    double leads[] = {other->all.heap.bytes - one->all.heap.bytes,
                      other->all.heap.objects - one->all.heap.objects,
                      sum_of(&other->all).objects - sum_of(&one->all).objects};
    for (size_t i = 0; i < COUNT_OF(leads); i++) {
        if (leads[i] != 0)
            return leads[i] < 0 ? -1 : 1;
    }
    return strcmp(one->key, other->key);
}

struct table table_of(const site_list *sites, const struct view *view, enum grouping grouping)
{
    struct table table = {0};
    VECTOR_FOR_EACH(site, sites) {
        struct row *row = NULL;
        const struct frame *last = NULL;
        VECTOR_FOR_EACH(caller, &site->callers) {
            const struct frame *frame = charged_frame(site, caller, view);
            if (!view_shows(view, frame))
                continue;
            if (!row || frame != last)
                row = row_of(&table, key_of(site, frame, grouping), frame);
            last = frame;
            add_site(row, site, caller->share);
            add_amounts(&table.total, &site->amounts, caller->share);
        }
    }
    if (table.rows.count)
        qsort(table.rows.items, table.rows.count, sizeof(struct row *), compare_rows);
    return table;
}
