/* Reads a tool's command line, and prints its help, of which scripts/format_help.py makes the
 * manual page. */
#include "tools/common/flags.h"
#include "config.h"
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* What getopt_long returns, beyond the characters that it uses for errors. */
enum {
    FOUND_HELP = 256,
    FOUND_VERSION,
    FOUND_FIRST_FLAG
};

static void print_help(const struct flag *flags, size_t count, const char *introduction)
{
    printf("%s\n\nOptions:\n", introduction);
    for (size_t i = 0; i < count; i++)
        printf("  --%s%s%s\n      %s\n", flags[i].name, flags[i].argument ? " " : "",
               flags[i].argument ? flags[i].argument : "", flags[i].help);
    puts("  --help\n      Print this help\n  --version\n      Print the version");
}

static struct option *describe_for_getopt(const struct flag *flags, size_t count)
{
    struct option *known = ARENA_ARRAY(&tool_arena, struct option, count + 3);
    for (size_t i = 0; i < count; i++)
        known[i] = (struct option){flags[i].name, flags[i].argument != NULL, NULL,
                                   FOUND_FIRST_FLAG + (int)i};
    known[count] = (struct option){"help", no_argument, NULL, FOUND_HELP};
    known[count + 1] = (struct option){"version", no_argument, NULL, FOUND_VERSION};
    return known;
}

word_list flags_read(struct flag *flags, size_t count, const char *introduction, char **arguments)
{
    const struct option *known = describe_for_getopt(flags, count);
    int argument_count = 0;
    while (arguments[argument_count])
        argument_count++;
    for (int found; (found = getopt_long(argument_count, arguments, "", known, NULL)) != -1;) {
        if (found >= FOUND_FIRST_FLAG) {
            VECTOR_PUSH(&tool_arena, &flags[found - FOUND_FIRST_FLAG].given, optarg ? optarg : "");
            continue;
        }
        if (found == FOUND_HELP)
            print_help(flags, count, introduction);
        else if (found == FOUND_VERSION)
            printf("%s " PACKAGE_VERSION "\n", program_invocation_short_name);
        else
            fail("see %s --help", program_invocation_short_name);
        exit(tool_exit_status(true));
    }
    return (word_list){(const char **)arguments + optind, (uint32_t)(argument_count - optind), 0};
}

const char *flag_text(const struct flag *flag)
{
    return flag->given.count ? VECTOR_LAST(&flag->given) : NULL;
}

double flag_number(const struct flag *flag, double initial)
{
    const char *text = flag_text(flag);
    if (!text)
        return initial;
    char *end;
    double number = strtod(text, &end);
    if (end == text || *end || !isfinite(number) || number < 0)
        fail("--%s needs a number that is not negative, not '%s'", flag->name, text);
    return number;
}
