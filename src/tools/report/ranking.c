/* The ranking of sites, in plain words and as CSV. */
#include "tools/report/outputs.h"
#include "tools/report/wording.h"

enum {
    MAX_PRINTED_LOCKS = 5
};

static void print_amounts(const struct row *row, const struct table *table)
{
    printf("%9s %5.1f%% %9s %9s  ", size_text(row->all.heap.bytes),
           percentage(row->all.heap.bytes, table->total.heap.bytes),
           size_text(row->all.rewound.bytes), size_text(row->all.removed.bytes));
}

static void print_heading(const char *subject)
{
    printf("\n%9s %6s %9s %9s  %s\n", "Heap", "Share", "Rewound", "Removed", subject);
}

static void print_sentence(const struct row *row)
{
    struct voice voice = plain_voice(stdout);
    say_row(&voice, row);
    putchar('\n');
}

static void print_locks(const struct table *locks, size_t limit)
{
    if (locks->rows.count)
        printf("\n%12s %12s  Lock\n", "Taken", "Elided");
    for (size_t i = 0; i < smaller(locks->rows.count, limit); i++) {
        const struct row *row = locks->rows.items[i];
        printf("%12.0f %12.0f  ", row->all.heap.objects, row->all.removed.objects);
        print_sentence(row);
    }
}

void print_ranking(const struct report *report, const struct view *view)
{
    struct table sites = table_of(&report->allocations, view, BY_LINE);
    printf("%s\n%s\n", analysis_notice(report), totals_text(report, &sites.total));
    if (*analysis_record(report))
        puts(analysis_record(report));
    print_heading("Site");
    for (size_t i = 0; i < smaller(sites.rows.count, view->limit); i++) {
        print_amounts(sites.rows.items[i], &sites);
        print_sentence(sites.rows.items[i]);
    }
    if (sites.rows.count > view->limit)
        printf("... and %zu more; --top N shows them\n", sites.rows.count - view->limit);

    if (sites.total.oracle.probes > 0)
        print_oracle(&sites, view->limit);

    struct table reasons = table_of(&report->allocations, view, BY_REASON);
    print_heading("Reason: the object, or what holds it,");
    VECTOR_FOR_EACH(row, &reasons.rows) {
        print_amounts(*row, &reasons);
        puts((*row)->key);
    }
    struct table locks = table_of(&report->locks, view, BY_LINE);
    print_locks(&locks, larger(view->limit / 4, MAX_PRINTED_LOCKS));
}

static void print_optional(bool is_known, double number, char end)
{
    if (is_known)
        printf("%.0f", number);
    putchar(end);
}

static void print_csv_row(const struct report *report, const struct row *row)
{
    const struct site *site = row->main_site;
    struct frame frame = row->frame ? *row->frame : (struct frame){0};
    char *sentence = NULL;
    size_t size = 0;
    struct voice voice = plain_voice(open_memstream(&sentence, &size));
    say_row(&voice, row);
    fclose(voice.output);
    const char *fields[] = {report->analysis,
                            site->type ? "allocation" : "lock",
                            frame.method,
                            frame.file,
                            frame.line ? FORMAT("%ld", frame.line) : NULL,
                            site->type,
                            site->state,
                            site->placement,
                            site->type ? reason_title(site) : NULL,
                            sentence};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        csv_text(stdout, fields[i]);
    free(sentence);
    const struct amounts *all = &row->all;
    printf("%.0f,%.0f,%.0f,%.0f,%.0f,%.0f,", all->heap.bytes, all->heap.objects, all->rewound.bytes,
           all->rewound.objects, all->removed.bytes, all->removed.objects);
    print_optional(estimates_hotspot(report), all->hotspot_bytes, ',');
    print_optional(report->plugin, all->refuted_by_barrier, ',');
    print_optional(report->plugin, all->refuted_by_verifier, ',');
    print_optional(all->oracle.probes > 0, all->oracle.probes, ',');
    print_optional(all->oracle.probes > 0, all->oracle.died_in_method, ',');
    print_optional(all->oracle.probes > 0, all->oracle.died_in_callers, ',');
    print_optional(all->oracle.probes > 0, perfect_bytes(all), '\n');
}

void print_csv(const struct report *report, const struct view *view)
{
    puts("analysis,kind,method,file,line,type,state,placement,reason,explanation,"
         "heap_bytes,heap_objects,rewound_bytes,rewound_objects,removed_bytes,removed_objects,"
         "hotspot_heap_bytes,refuted_by_barrier,refuted_by_verifier,"
         "probes,died_in_method_bytes,died_in_callers_bytes,perfect_heap_bytes");
    const site_list *lists[] = {&report->allocations, &report->locks};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        struct table table = table_of(lists[i], view, BY_LINE);
        VECTOR_FOR_EACH(row, &table.rows)
            print_csv_row(report, *row);
    }
}
