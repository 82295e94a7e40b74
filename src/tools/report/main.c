/* winnow-report: reads the command line, and the reports that it names. */
#include "config.h"
#include "tools/report/outputs.h"
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>

/* FLAG(constant, name, argument, help). scripts/format_help.py makes the manual page of --help. */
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
         "if there is none; may be repeated")                                                     \
    FLAG(HELP, "help", NULL, "Print this help")                                                   \
    FLAG(VERSION, "version", NULL, "Print the version")

enum flag {
#define AS_CONSTANT(constant, name, argument, help) FLAG_##constant,
    FLAGS(AS_CONSTANT) FLAG_COUNT
};

static const struct {
    const char *name, *argument, *help;
} flags[] = {
#define AS_ENTRY(constant, name, argument, help) {name, argument, help},
    FLAGS(AS_ENTRY)};

/* What was given for each flag, in order. A switch has empty texts. */
static word_list given[FLAG_COUNT];

static void print_help(void)
{
    puts("Usage: winnow-report [options] FILE...\n"
         "       winnow-report [options] --diff OLD NEW\n\n"
         "Merges the reports that winnow -XX:EscapeReport=FILE has written, ranks allocation "
         "sites\nby the bytes that they left on the heap, and says why. It writes to standard "
         "output,\nand exits with 1 if a check fails and with 2 for an error.\n\nOptions:");
    for (size_t i = 0; i < FLAG_COUNT; i++)
        printf("  --%s%s%s\n      %s\n", flags[i].name, flags[i].argument ? " " : "",
               flags[i].argument ? flags[i].argument : "", flags[i].help);
}

static void read_flags(int count, char **arguments)
{
    struct option known[FLAG_COUNT + 1] = {0};
    for (int i = 0; i < FLAG_COUNT; i++)
        known[i] = (struct option){flags[i].name, flags[i].argument != NULL, NULL, i};
    for (int flag; (flag = getopt_long(count, arguments, "", known, NULL)) != -1;) {
        if (flag >= FLAG_COUNT)
            fail("see winnow-report --help");
        VECTOR_PUSH(&report_arena, &given[flag], optarg ? optarg : "");
    }
}

static const char *text_of(enum flag flag)
{
    return given[flag].count ? VECTOR_LAST(&given[flag]) : NULL;
}

static double number_of(enum flag flag, double initial)
{
    const char *text = text_of(flag);
    if (!text)
        return initial;
    char *end;
    double number = strtod(text, &end);
    if (end == text || *end || !isfinite(number) || number < 0)
        fail("--%s needs a number that is not negative, not '%s'", flags[flag].name, text);
    return number;
}

static void check_combination(int file_count)
{
    static const enum flag needs[][2] = {{FLAG_SOURCE_PATH, FLAG_HTML},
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

static bool compare(char **files, const struct view *view)
{
    struct threshold threshold = {number_of(FLAG_THRESHOLD, 10), number_of(FLAG_MIN_BYTES, -1)};
    struct report old = {0}, new = {0};
    report_load(&old, files[0]);
    report_load(&new, files[1]);
    return print_diff(&old, &new, view, threshold) || !text_of(FLAG_FAIL_ON_REGRESSION);
}

/* False if a check fails. */
static bool run(char **files, int file_count)
{
    check_combination(file_count);
    struct view view = {.charges_callers = text_of(FLAG_CHARGE_CALLERS),
                        .packages = given[FLAG_PACKAGE],
                        .limit = (size_t)fmin(number_of(FLAG_TOP, 20), UINT32_MAX)};
    if (text_of(FLAG_DIFF))
        return compare(files, &view);
    struct report report = {0};
    for (int i = 0; i < file_count; i++)
        report_load(&report, files[i]);
    if (text_of(FLAG_ASSERT_NO_HEAP))
        return assert_no_heap(&report, &given[FLAG_ASSERT_NO_HEAP]);
    if (text_of(FLAG_CSV))
        print_csv(&report, &view);
    else if (text_of(FLAG_HTML))
        print_html(&report, &view, text_of(FLAG_SOURCE_PATH));
    else
        print_ranking(&report, &view);
    return true;
}

int main(int count, char **arguments)
{
    bool has_passed = true;
    read_flags(count, arguments);
    if (text_of(FLAG_HELP))
        print_help();
    else if (text_of(FLAG_VERSION))
        puts("winnow-report " PACKAGE_VERSION);
    else
        has_passed = run(arguments + optind, count - optind);
    if (fflush(stdout) != 0 || ferror(stdout))
        fail("cannot write the output: %s", strerror(errno));
    return has_passed ? 0 : STATUS_CHECK_FAILED;
}
