/* The text of winnow --help. scripts/format_help.py turns it into the manual page and the tables
 * of docs/options.md, and relies on its shape: "Title:" lines, then entries of two lines each. */
#include "tools/help.h"

#include "base/options.h"

#include <stdio.h>
#include <stdlib.h>

static const char introduction[] =
    "Usage: winnow [options] CLASS [arguments]\n"
    "       winnow [options] -jar FILE [arguments]\n"
    "       winnow [options] -m MODULE[/CLASS] [arguments]\n"
    "       winnow [options] SOURCE.java [arguments]\n"
    "\n"
    "Runs a Java 17 program on Winnow, a virtual machine whose compiler removes allocations or\n"
    "moves them to a thread-local heap. It takes the options of java, and @files that hold them.\n";

struct entry {
    const char *usage, *help;
};

static const struct entry standard_options[] = {
    {"-cp PATH, -p PATH", "Where to find classes, and modules"},
    {"-DKEY=VALUE", "Set a system property"},
    {"--add-modules, --add-exports, --add-opens, --add-reads, --patch-module",
     "Change the module graph, as for java"},
    {"--enable-preview", "Allow the preview features of Java 17"},
    {"-ea[:NAME], -da[:NAME]", "Enable or disable assertions, in all classes, one, or PACKAGE..."},
    {"-esa, -dsa", "Enable or disable assertions in the boot loader's classes"},
    {"-verbose:gc, -verbose:class", "Print each collection, or each class as it loads"},
    {"-Xmx, -Xms, -Xmn, -Xss",
     "Largest heap, smallest heap, nursery and thread stack, as in -Xmx2g"},
    {"-Xint, -Xcomp", "Only interpret, or compile every method at its first call"},
    {"-Xbatch", "Wait for each compilation"},
    {"-Xverify:none, -Xverify:remote, -Xverify:all",
     "Verify no classes, those outside the boot loader (the default), or all"},
    {"-Xshare:off", "Neither read nor write the start-up snapshot"},
    {"-Xbootclasspath/a:PATH", "Append to the boot loader's path"},
    {"-version, --help", "Print the version, or this help"},
};

static const struct entry variables[] = {
    {"EV", "EV=1 traces escape analysis on standard error; EV='Foo::bar*' only for those methods"},
    {"WINNOW_JDK",
     "The folder of the OpenJDK 17 to run on, instead of the one found at build time"},
    {"JAVA_TOOL_OPTIONS, JDK_JAVA_OPTIONS", "Options that come before the command line's"},
    {"_JAVA_OPTIONS", "Options that come after the command line's"},
};

static void print_section(const char *title, const struct entry *entries, size_t count)
{
    printf("\n%s:\n", title);
    for (size_t i = 0; i < count; i++)
        printf("  %s\n      %s\n", entries[i].usage, entries[i].help);
}

static struct entry describe(struct arena *arena, const struct option_description *option)
{
    static const char *const placeholders[] = {
        [OPTION_boolean] = "",     [OPTION_integer] = "=N", [OPTION_size] = "=SIZE",
        [OPTION_real] = "=NUMBER", [OPTION_text] = "=TEXT", [OPTION_list] = "=TEXT",
    };
    const char *sign = option->type == OPTION_boolean ? "[+-]" : "";
    char *initial = option_format_value(option);
    struct entry entry = {
        arena_format(arena, "-XX:%s%s%s", sign, option->name, placeholders[option->type]),
        *initial ? arena_format(arena, "%s (default: %s)", option->help, initial) : option->help,
    };
    free(initial);
    return entry;
}

void print_help(void)
{
    SCRATCH_ARENA(arena);
    size_t count = 0;
    const struct option_description *all = options_all(&count);
    struct entry *vm_options = ARENA_ARRAY(&arena, struct entry, count);
    for (size_t i = 0; i < count; i++)
        vm_options[i] = describe(&arena, &all[i]);
    fputs(introduction, stdout);
    print_section("Standard options", standard_options, COUNT_OF(standard_options));
    print_section("VM options", vm_options, count);
    print_section("Environment", variables, COUNT_OF(variables));
}
