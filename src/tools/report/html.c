/* One page that needs no other file: the flame graph, the tables and the source. */
#include "tools/report/html.h"
#include "tools/report/outputs.h"

enum {
    MAX_ROWS = 1000 /* Of a table. Browsers are slow with many more. */
};

/* The assembler includes the two files, and a NUL after each. */
#define INCLUDED_TEXT(name, file)                                                           \
    extern const char name[]; /* NOLINT(bugprone-macro-parentheses) */                      \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"tools/report/" file "\"\n.byte 0\n" \
            ".popsection")
INCLUDED_TEXT(page_style, "page.css");
INCLUDED_TEXT(page_script, "page.js");

static void html_code(FILE *output, const char *text)
{
    fputs("<code>", output);
    html_text(output, text);
    fputs("</code>", output);
}

struct voice html_voice(void)
{
    return (struct voice){stdout, html_text, html_code, sources_print_place};
}

static void print_element(const char *tag, const char *text)
{
    printf("<%s>", tag);
    html_text(stdout, text ? text : "");
    printf("</%s>", tag);
}

static void print_number(double value, const char *text)
{
    printf("<td data-value=\"%.0f\">%s</td>", value, text ? text : FORMAT("%.0f", value));
}

static void print_bytes(const struct row *row)
{
    const struct amount amounts[] = {row->all.heap, row->all.rewound, row->all.removed};
    for (size_t i = 0; i < COUNT_OF(amounts); i++)
        print_number(amounts[i].bytes, size_text(amounts[i].bytes));
}

static void print_explanation(const struct row *row)
{
    struct voice voice = html_voice();
    fputs("<td>", stdout);
    say_row(&voice, row);
    fputs("</td>", stdout);
}

static void print_site_cells(const struct row *row)
{
    print_bytes(row);
    print_element("td", row->main_site->placement);
    print_explanation(row);
}

static void print_reason_cells(const struct row *row)
{
    print_bytes(row);
    print_element("td", row->key);
}

static void print_lock_cells(const struct row *row)
{
    print_number(row->all.heap.objects, NULL);
    print_number(row->all.removed.objects, NULL);
    print_explanation(row);
}

static void print_table(const char *title, const char *const *columns, const struct table *table,
                        void (*print_cells)(const struct row *row))
{
    printf("<h2>%s</h2>\n", title);
    if (table->rows.count > MAX_ROWS)
        printf("<p>The first %d of %u. The CSV has them all.</p>\n", MAX_ROWS, table->rows.count);
    fputs("<div class=\"scroll\"><table><thead><tr>", stdout);
    for (; *columns; columns++)
        printf("<th><button>%s</button></th>", *columns);
    puts("</tr></thead><tbody>");
    for (size_t i = 0; i < smaller(table->rows.count, MAX_ROWS); i++) {
        fputs("<tr>", stdout);
        print_cells(table->rows.items[i]);
        puts("</tr>");
    }
    puts("</tbody></table></div>");
}

static void print_oracle_cells(const struct row *row)
{
    const struct findings *found = &row->all.oracle;
    const double sizes[] = {row->all.heap.bytes, perfect_bytes(&row->all), found->died_in_method,
                            found->died_in_callers};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        print_number(sizes[i], size_text(sizes[i]));
    print_number(found->probes, NULL);
    print_explanation(row);
}

static void print_oracle_table(const struct table *sites)
{
    struct table ranked = rank_by_gap(sites);
    print_table("Distance from perfect",
                (const char *[]){"Heap", "Perfect", "Died in the method", "Died in callers",
                                 "Probes", "Site", NULL},
                &ranked, print_oracle_cells);
    print_element("p", oracle_text(&sites->total));
}

void print_html(const struct report *report, const struct view *view, const char *source_path)
{
    struct table sites = table_of(&report->allocations, view, BY_LINE);
    struct table reasons = table_of(&report->allocations, view, BY_REASON);
    struct table locks = table_of(&report->locks, view, BY_LINE);
    if (source_path)
        sources_gather(source_path, &sites);
    printf("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
           "<meta name=\"viewport\" content=\"width=device-width\">\n"
           "<title>Escape report</title>\n<style>\n%s</style></head>\n"
           "<body><h1>Escape report</h1>\n",
           page_style);
    print_element("p", totals_text(report, &sites.total));
    print_element("aside", FORMAT("%s %s", analysis_notice(report), analysis_record(report)));
    print_flame_graph(report, view);
    print_table("Sites", (const char *[]){"Heap", "Rewound", "Removed", "Placement", "Site", NULL},
                &sites, print_site_cells);
    if (sites.total.oracle.probes > 0)
        print_oracle_table(&sites);
    sources_print();
    print_table(
        "Reasons",
        (const char *[]){"Heap", "Rewound", "Removed", "The object, or what holds it", NULL},
        &reasons, print_reason_cells);
    print_table("Locks", (const char *[]){"Taken", "Elided", "Lock", NULL}, &locks,
                print_lock_cells);
    printf("<script>\n%s</script></body></html>\n", page_script);
}
