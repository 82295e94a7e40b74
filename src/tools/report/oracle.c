/* What -XX:+EscapeOracle found: how far the analysis is from a perfect one, site by site. */
#include "tools/report/outputs.h"
#include "tools/report/wording.h"

static int compare_by_gap(const void *left, const void *right)
{
    const struct row *one = *(struct row *const *)left, *other = *(struct row *const *)right;
    double lead = other->all.oracle.gap - one->all.oracle.gap;
    return lead != 0 ? (lead > 0) - (lead < 0) : strcmp(one->key, other->key);
}

struct table rank_by_gap(const struct table *sites)
{
    struct table ranked = {.total = sites->total};
    VECTOR_FOR_EACH(row, &sites->rows) {
        if ((*row)->all.oracle.probes > 0)
            VECTOR_PUSH(&tool_arena, &ranked.rows, *row);
    }
    if (ranked.rows.count)
        qsort(ranked.rows.items, ranked.rows.count, sizeof(struct row *), compare_by_gap);
    return ranked;
}

const char *oracle_text(const struct amounts *total)
{
    const struct findings *found = &total->oracle;
    return FORMAT("Oracle: %.0f probes stand for %s, of which %.1f%% died in the compiled method "
                  "that made them and %.1f%% in its callers. A perfect analysis would leave %s on "
                  "the heap, in place of %s.",
                  found->probes, size_text(found->bytes),
                  percentage(found->died_in_method, found->bytes),
                  percentage(found->died_in_callers, found->bytes), size_text(perfect_bytes(total)),
                  size_text(total->heap.bytes));
}

void print_oracle(const struct table *sites, size_t limit)
{
    struct table ranked = rank_by_gap(sites);
    struct voice voice = plain_voice(stdout);
    printf("\n%s\n\n%9s %9s %9s %10s %6s  %s\n", oracle_text(&sites->total), "Heap", "Perfect",
           "In method", "In callers", "Probes", "Site, furthest from perfect first");
    for (size_t i = 0; i < smaller(ranked.rows.count, limit); i++) {
        const struct amounts *all = &ranked.rows.items[i]->all;
        printf("%9s %9s %8.0f%% %9.0f%% %6.0f  ", size_text(all->heap.bytes),
               size_text(perfect_bytes(all)),
               percentage(all->oracle.died_in_method, all->oracle.bytes),
               percentage(all->oracle.died_in_callers, all->oracle.bytes), all->oracle.probes);
        say_row(&voice, ranked.rows.items[i]);
        putchar('\n');
    }
}
