/* The two guards for CI: comparing reports, and asserting that a method keeps off the heap. */
#include "tools/report/outputs.h"
#include "tools/report/wording.h"
#include <fnmatch.h>
#include <math.h>

/* The default for threshold.bytes: this share of all the old bytes on the heap, or a megabyte. */
static const double NOISE_SHARE = 0.01;
/* A collection strands the few thread-local objects that are in use. Up to this share of a site's
 * objects are put down to that. */
static const double STRANDED_SHARE = 0.01;

struct change {
    const struct row *row; /* The new one, if there is one. */
    double before, after;
    bool is_gone;
};

typedef VECTOR(struct change) change_list;

/* The heap bytes that it would have had at level 4 all along. How long the warm-up takes depends
 * on the machine's load, and must not look like a change. */
static double settled_bytes(const struct row *row)
{
    if (!row)
        return 0;
    double optimized = sum_of(&row->optimized).bytes;
    return optimized > 0 ? sum_of(&row->all).bytes * (row->optimized.heap.bytes / optimized)
                         : row->all.heap.bytes;
}

static int compare_changes(const void *left, const void *right)
{
    const struct change *one = left, *other = right;
    double lead = fabs(other->after - other->before) - fabs(one->after - one->before);
    return lead != 0 ? (lead > 0) - (lead < 0) : strcmp(one->row->key, other->row->key);
}

static void print_changes(const char *title, change_list *changes, size_t limit)
{
    printf("\n%s: %u\n", title, changes->count);
    if (changes->count)
        qsort(changes->items, changes->count, sizeof(struct change), compare_changes);
    struct voice voice = plain_voice(stdout);
    for (size_t i = 0; i < smaller(changes->count, limit); i++) {
        const struct change *change = &changes->items[i];
        printf("%9s -> %9s  ", size_text(change->before), size_text(change->after));
        say_site(&voice, change->row->main_site, change->row->frame);
        if (change->is_gone)
            fputs(" is gone", stdout);
        else
            say_fate(&voice, change->row->main_site);
        putchar('\n');
    }
}

static bool exceeds(double larger_bytes, double smaller_bytes, struct threshold threshold)
{
    double growth = larger_bytes - smaller_bytes;
    return growth > threshold.bytes && growth > smaller_bytes * threshold.percent / 100;
}

bool print_diff(const struct report *old, const struct report *new, const struct view *view,
                struct threshold threshold)
{
    struct table before = table_of(&old->allocations, view, BY_METHOD);
    struct table after = table_of(&new->allocations, view, BY_METHOD);
    if (threshold.bytes < 0)
        threshold.bytes = fmax(before.total.heap.bytes * NOISE_SHARE, MEGABYTE);
    change_list worse = {0}, better = {0};
    VECTOR_FOR_EACH(row, &after.rows) {
        struct change change = {*row, settled_bytes(table_find(&before, (*row)->key)),
                                settled_bytes(*row), false};
        if (exceeds(change.after, change.before, threshold))
            VECTOR_PUSH(&tool_arena, &worse, change);
        else if (exceeds(change.before, change.after, threshold))
            VECTOR_PUSH(&tool_arena, &better, change);
    }
    VECTOR_FOR_EACH(row, &before.rows) {
        if (!table_find(&after, (*row)->key) && exceeds(settled_bytes(*row), 0, threshold))
            VECTOR_PUSH(&tool_arena, &better, (struct change){*row, settled_bytes(*row), 0, true});
    }
    puts(analysis_notice(new));
    if (strcmp(old->analysis, new->analysis) != 0)
        printf("The old report describes another analysis: %s.\n", old->analysis);
    printf("Old: %s\nNew: %s\n", totals_text(old, &before.total), totals_text(new, &after.total));
    printf("Sites whose heap bytes, without warm-up, changed by over %g%% and over %s:\n",
           threshold.percent, size_text(threshold.bytes));
    print_changes("Worse", &worse, view->limit);
    print_changes("Better", &better, view->limit);
    return !worse.count;
}

/* With or without the package. */
static bool method_matches(const char *pattern, const char *method)
{
    const char *dot = strrchr(method, '.');
    return fnmatch(pattern, method, 0) == 0 || (dot && fnmatch(pattern, dot + 1, 0) == 0);
}

static bool is_within(const struct site *site, const char *pattern)
{
    VECTOR_FOR_EACH(frame, &site->context) {
        if (method_matches(pattern, (*frame)->method))
            return true;
    }
    return false;
}

static bool allocates_on_heap(const struct site *site)
{
    bool is_built_on_heap = !site->amounts.rewound.objects;
    return site->amounts.heap.objects >
           (is_built_on_heap ? 0 : STRANDED_SHARE * sum_of(&site->amounts).objects);
}

static void print_violation(const struct site *site)
{
    struct voice voice = plain_voice(stdout);
    printf("%9s  ", size_text(site->amounts.heap.bytes));
    say_site(&voice, site, NULL);
    say_fate(&voice, site);
    putchar('\n');
    for (uint32_t i = 1; i < site->context.count; i++)
        printf("%11sinlined in %s at %s\n", "", site->context.items[i]->method,
               site->context.items[i]->place);
}

static bool check_pattern(const struct report *report, const char *pattern)
{
    bool has_code = false, has_passed = true;
    VECTOR_FOR_EACH(method, &report->optimized_methods)
        has_code |= method_matches(pattern, *method);
    VECTOR_FOR_EACH(site, &report->allocations) {
        if (site->level != OPTIMIZED_LEVEL || !allocates_on_heap(site) || !is_within(site, pattern))
            continue;
        if (has_passed)
            printf("FAILED: the level 4 code of %s allocates on the heap:\n", pattern);
        has_passed = false;
        print_violation(site);
    }
    if (has_passed && !has_code)
        printf("FAILED: no method that matches %s has level 4 code. Patterns look like "
               "'Class::method*'; a longer run or -Xbatch may help.\n",
               pattern);
    else if (has_passed)
        printf("Passed: the level 4 code of %s does not allocate on the heap.\n", pattern);
    return has_passed && has_code;
}

bool assert_no_heap(const struct report *report, const word_list *patterns)
{
    bool has_passed = true;
    puts(analysis_notice(report));
    VECTOR_FOR_EACH(pattern, patterns)
        has_passed &= check_pattern(report, *pattern);
    return has_passed;
}
