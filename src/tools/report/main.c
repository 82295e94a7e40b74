/* winnow-report: reads the command line, and the reports that it names. */
#include "tools/common/flags.h"
#include "tools/report/outputs.h"
#include <math.h>

#define FLAGS(FLAG)                                                                               \
    FLAG(TOP, "top", "N", "List so many sites (default: 20)")                                     \
    FLAG(CHARGE_CALLERS, "charge-callers", NULL,                                                  \
         "Charge what the JDK allocates to the line of yours that called it")                     \
    FLAG(PACKAGE, "package", "NAME",                                                              \
         "Show only this package, with those inside it, or this class; may be repeated")          \
    FLAG(CSV, "csv", NULL, "Write every site as CSV")                                             \
    FLAG(HTML, "html", NULL, "Write one page with a flame graph, sortable tables and the source") \
    FLAG(SOURCE_PATH, "source-path", "FOLDER[:FOLDER...]", "Where --html finds source files")     \
    FLAG(DIFF, "diff", NULL, "Show the sites that got worse or better from OLD to NEW")           \
    FLAG(FAIL_ON_REGRESSION, "fail-on-regression", NULL,                                          \
         "With --diff, exit with 1 if a site got worse")                                          \
    FLAG(THRESHOLD, "threshold", "PERCENT",                                                       \
         "With --diff, ignore a site that changes by no more than this (default: 10)")            \
    FLAG(MIN_BYTES, "min-bytes", "N",                                                             \
         "Or by no more than so many bytes (default: 1% of OLD's heap bytes, and at least 1 MB)") \
    FLAG(ASSERT_NO_HEAP, "assert-no-heap", "PATTERN",                                             \
         "Exit with 1 if level 4 code of methods like 'Class::name*' allocates on the heap, or "  \
         "if there is none; may be repeated")

enum flag_name {
    FLAGS(FLAG_AS_CONSTANT)
};

static struct flag flags[] = {FLAGS(FLAG_AS_ENTRY)};

static const char introduction[] =
    "Usage: winnow-report [options] FILE...\n"
    "       winnow-report [options] --diff OLD NEW\n\n"
    "Merges the reports that winnow -XX:EscapeReport=FILE has written, ranks allocation "
    "sites\nby the bytes that they left on the heap, and says why. It writes to standard "
    "output,\nand exits with 1 if a check fails and with 2 for an error.";

static const char *text_of(enum flag_name name)
{
    return flag_text(&flags[name]);
}

static void check_combination(size_t file_count)
{
    static const enum flag_name needs[][2] = {{FLAG_SOURCE_PATH, FLAG_HTML},
                                              {FLAG_FAIL_ON_REGRESSION, FLAG_DIFF},
                                              {FLAG_THRESHOLD, FLAG_DIFF},
                                              {FLAG_MIN_BYTES, FLAG_DIFF}};
    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        if (text_of(needs[i][0]) && !text_of(needs[i][1]))
            fail("--%s needs --%s", flags[needs[i][0]].name, flags[needs[i][1]].name);
    }
    int mode_count = !!text_of(FLAG_CSV) + !!text_of(FLAG_HTML) + !!text_of(FLAG_DIFF) +
                     !!text_of(FLAG_ASSERT_NO_HEAP);
    if (mode_count > 1)
        fail("give only one of --csv, --html, --diff and --assert-no-heap");
    if (text_of(FLAG_DIFF) && file_count != 2)
        fail("--diff needs two reports, OLD and NEW");
    if (!file_count)
        fail("name a report, which winnow -XX:EscapeReport=FILE writes; see winnow-report --help");
}

static bool compare(const char **files, const struct view *view)
{
    struct threshold threshold = {flag_number(&flags[FLAG_THRESHOLD], 10),
                                  flag_number(&flags[FLAG_MIN_BYTES], -1)};
    struct report old = {0}, new = {0};
    report_load(&old, files[0]);
    report_load(&new, files[1]);
    return print_diff(&old, &new, view, threshold) || !text_of(FLAG_FAIL_ON_REGRESSION);
}

/* False if a check fails. */
static bool run(const char **files, size_t file_count)
{
    check_combination(file_count);
    struct view view = {.charges_callers = text_of(FLAG_CHARGE_CALLERS),
                        .packages = flags[FLAG_PACKAGE].given,
                        .limit = (size_t)fmin(flag_number(&flags[FLAG_TOP], 20), UINT32_MAX)};
    if (text_of(FLAG_DIFF))
        return compare(files, &view);
    struct report report = {0};
    for (size_t i = 0; i < file_count; i++)
        report_load(&report, files[i]);
    if (text_of(FLAG_ASSERT_NO_HEAP))
        return assert_no_heap(&report, &flags[FLAG_ASSERT_NO_HEAP].given);
    if (text_of(FLAG_CSV))
        print_csv(&report, &view);
    else if (text_of(FLAG_HTML))
        print_html(&report, &view, text_of(FLAG_SOURCE_PATH));
    else
        print_ranking(&report, &view);
    return true;
}

int main(UNUSED int count, char **arguments)
{
    word_list files = flags_read(flags, COUNT_OF(flags), introduction, arguments);
    return tool_exit_status(run(files.items, files.count));
}
