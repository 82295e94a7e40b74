/* Turns the arguments that the JDK's launcher passes on into `options`. The last use wins.
 *
 * Functions that can fail return null, or a message to release with free(). */
#include "base/foreign_options.h"
#include "base/option_values.h"
#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

/* Holds the arguments, into which options point, for the life of the process. */
static struct arena storage;

/* Traditional spellings of -XX options. */
static const struct alias {
    const char *argument;
    const char *flags[3];
} aliases[] = {
    {"-Xint", {"-UseCompiler", "+UseInterpreter"}},
    {"-Xmixed", {"+UseCompiler", "+UseInterpreter"}},
    {"-Xcomp", {"+UseCompiler", "-UseInterpreter", "-BackgroundCompilation"}},
    {"-Xbatch", {"-BackgroundCompilation"}},
    {"-Xverify", {"+BytecodeVerificationRemote", "+BytecodeVerificationLocal"}},
    {"-Xverify:all", {"+BytecodeVerificationRemote", "+BytecodeVerificationLocal"}},
    {"-Xverify:remote", {"+BytecodeVerificationRemote", "-BytecodeVerificationLocal"}},
    {"-Xverify:none", {"-BytecodeVerificationRemote", "-BytecodeVerificationLocal"}},
    {"-Xshare:off", {"-UseSharedSpaces"}},
    {"-Xshare:auto", {"+UseSharedSpaces"}},
    {"-Xshare:on", {"+UseSharedSpaces"}},
    {"-verbose", {"+TraceClassLoading"}},
    {"-verbose:class", {"+TraceClassLoading"}},
    {"-verbose:gc", {"+PrintGC"}},
    {"-Xlog:gc", {"+PrintGC"}},
};

static const struct assertion_switch {
    const char *short_name, *long_name;
    bool is_for_system, enabled;
} assertion_switches[] = {
    {"-ea", "-enableassertions", false, true},
    {"-da", "-disableassertions", false, false},
    {"-esa", "-enablesystemassertions", true, true},
    {"-dsa", "-disablesystemassertions", true, false},
};

static char *define_property(UNUSED const char *target, const char *definition)
{
    size_t length = strcspn(definition, "=");
    options.starts_management_agent |= text_after(definition, "com.sun.management") != NULL;
    options_set_property(text_copy(&storage, definition, length),
                         definition + length + (definition[length] == '='));
    return NULL;
}

static char *set_property(const char *key, const char *value)
{
    options_set_property(key, value);
    return NULL;
}

static char *add_numbered_property(const char *stem, const char *value)
{
    SCRATCH_ARENA(arena);
    for (unsigned number = 0;; number++) {
        const char *key = arena_format(&arena, "%s.%u", stem, number);
        if (!options_property(key))
            return set_property(key, value);
    }
}

static char *patch_module(const char *stem, const char *patch)
{
    if (!strchr(patch, '='))
        return duplicate_text("expected MODULE=PATH");
    VECTOR_PUSH(NULL, &options.module_patches, patch);
    return add_numbered_property(stem, patch);
}

static char *append_boot_class_path(const char *key, const char *path)
{
    char *rest = text_copy(&storage, path, strlen(path));
    for (const char *entry = NULL; (entry = strsep(&rest, ":"));)
        if (*entry)
            VECTOR_PUSH(NULL, &options.boot_class_path, entry);
    const char *earlier = options_property(key);
    return set_property(key, earlier ? arena_format(&storage, "%s:%s", earlier, path) : path);
}

static char *set_option(const char *name, const char *value)
{
    return option_set_value(options_find(name), value);
}

static char *set_option_in_kilobytes(const char *name, const char *bytes)
{
    size_t size = 0;
    if (!option_parse_size(bytes, &size))
        return duplicate_text("expected a size, such as 512k or 8m");
    return set_option(name, arena_format(&storage, "%zu", size / KILOBYTE + !!(size % KILOBYTE)));
}

/* Arguments whose value follows a prefix. */
static const struct prefixed_form {
    const char *prefix;
    char *(*apply)(const char *target, const char *value);
    const char *target;
} prefixed_forms[] = {
    {"-D", define_property, NULL},
    {"-Xmx", set_option, "MaxHeapSize"},
    {"-Xms", set_option, "InitialHeapSize"},
    {"-Xmn", set_option, "NewSize"},
    {"-Xss", set_option_in_kilobytes, "ThreadStackSize"},
    {"-Xbootclasspath/a:", append_boot_class_path, "jdk.boot.class.path.append"},
    {"--add-modules=", add_numbered_property, "jdk.module.addmods"},
    {"--add-reads=", add_numbered_property, "jdk.module.addreads"},
    {"--add-exports=", add_numbered_property, "jdk.module.addexports"},
    {"--add-opens=", add_numbered_property, "jdk.module.addopens"},
    {"--enable-native-access=", add_numbered_property, "jdk.module.enable.native.access"},
    {"--patch-module=", patch_module, "jdk.module.patch"},
    {"--module-path=", set_property, "jdk.module.path"},
    {"--upgrade-module-path=", set_property, "jdk.module.upgrade.path"},
    {"--limit-modules=", set_property, "jdk.module.limitmods"},
};

struct suggestion {
    const char *unknown, *nearest;
    size_t distance;
};

static void consider(struct suggestion *suggestion, const char *name, const char *spelling)
{
    size_t distance = text_distance(suggestion->unknown, name);
    if (distance < suggestion->distance)
        *suggestion = (struct suggestion){suggestion->unknown, spelling, distance};
}

static const char *usage_of(const struct option_description *option)
{
    return option->type == OPTION_boolean ? arena_format(&storage, "-XX:+%s", option->name)
                                          : arena_format(&storage, "-XX:%s=VALUE", option->name);
}

static char *describe_unknown(const char *name)
{
    /* When more than a third of the letters must change, a suggestion misleads. */
    struct suggestion suggestion = {name, NULL, strlen(name) / 3 + 1};
    size_t count = 0;
    const struct option_description *all = options_all(&count);
    for (size_t i = 0; i < count; i++)
        consider(&suggestion, all[i].name, usage_of(&all[i]));
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        consider(&suggestion, aliases[i].argument, aliases[i].argument);
    for (size_t i = 0; i < COUNT_OF(prefixed_forms); i++) {
        const char *prefix = prefixed_forms[i].prefix;
        const char *value = name + strnlen(name, strlen(prefix));
        const char *mended = arena_format(&storage, "%s%s", prefix, value);
        /* Much resembles a short prefix, so a size must follow it. */
        bool has_fit_value = strlen(prefix) > strlen("-Xmx") || isdigit((unsigned char)*value);
        if (text_distance(name, mended) <= strlen(prefix) / 3 && strlen(prefix) > 2 &&
            has_fit_value)
            consider(&suggestion, mended, mended);
    }
    if (suggestion.nearest)
        return format_text("unknown option; did you mean %s?", suggestion.nearest);
    return duplicate_text("unknown option; winnow --help lists them");
}

static char *parse_foreign(const char *name, bool is_switched_off)
{
    const struct foreign_options *foreign = foreign_options_find(name);
    if (!foreign)
        return options.ignore_unrecognized_options ? NULL : describe_unknown(name);
    if (is_switched_off || foreign->treatment == FOREIGN_ACCEPTED)
        return NULL;
    if (foreign->treatment == FOREIGN_REFUSED)
        return duplicate_text(foreign->message);
    fprintf(stderr, "winnow: warning: %s %s\n", name, foreign->message);
    return NULL;
}

/* `flag` is what follows "-XX:": +Name, -Name or Name=value. */
static char *parse_flag(const char *flag)
{
    bool has_sign = *flag == '+' || *flag == '-';
    const char *name_start = flag + has_sign;
    const char *name_end = name_start + strcspn(name_start, "=:");
    const char *name = text_copy(&storage, name_start, (size_t)(name_end - name_start));
    struct option_description *option = options_find(name);
    if (!option)
        return parse_foreign(name, *flag == '-');
    bool is_switch = option->type == OPTION_boolean;
    if (has_sign != is_switch || *name_end != (is_switch ? '\0' : '='))
        return format_text("write it as %s", usage_of(option));
    if (is_switch)
        return option_set_value(option, *flag == '+' ? "true" : "false");
    return option_set_value(option, name_end + 1);
}

static void add_assertion_rule(const char *name, bool enabled)
{
    size_t length = strlen(name);
    bool is_package = length >= 3 && strcmp(name + length - 3, "...") == 0;
    name = text_copy(&storage, name, is_package ? length - 3 : length);
    VECTOR_PUSH(NULL, &options.assertion_rules, {name, is_package, enabled});
}

static bool parse_assertion_switch(const struct assertion_switch *form, const char *argument)
{
    const char *rest = text_after(argument, form->short_name);
    if (!rest)
        rest = text_after(argument, form->long_name);
    if (!rest || (*rest && (*rest != ':' || form->is_for_system)))
        return false;
    if (*rest && rest[1])
        add_assertion_rule(rest + 1, form->enabled);
    else if (form->is_for_system)
        options.system_assertions = form->enabled;
    else
        options.user_assertions = form->enabled;
    return true;
}

static char *apply_alias(const struct alias *alias)
{
    char *error = NULL;
    for (size_t i = 0; !error && i < COUNT_OF(alias->flags) && alias->flags[i]; i++)
        error = parse_flag(alias->flags[i]);
    return error;
}

static char *parse_argument(const char *argument)
{
    const char *value = text_after(argument, "-XX:");
    if (value)
        return parse_flag(value);
    for (size_t i = 0; i < COUNT_OF(prefixed_forms); i++)
        if ((value = text_after(argument, prefixed_forms[i].prefix)))
            return prefixed_forms[i].apply(prefixed_forms[i].target, value);
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (strcmp(argument, aliases[i].argument) == 0)
            return apply_alias(&aliases[i]);
    for (size_t i = 0; i < COUNT_OF(assertion_switches); i++)
        if (parse_assertion_switch(&assertion_switches[i], argument))
            return NULL;
    if (strcmp(argument, "--enable-preview") != 0)
        return parse_foreign(argument, false);
    options.enable_preview = true;
    return NULL;
}

/* Returns whether there was no error. */
static bool report(const char *subject, char *error)
{
    if (!error)
        return true;
    fprintf(stderr, "winnow: %s: %s\n", subject, error);
    free(error);
    return false;
}

static bool add_from_environment(word_list *arguments, const char *variable)
{
    const char *text = secure_getenv(variable);
    if (!text || !*text)
        return true;
    fprintf(stderr, "Picked up %s: %s\n", variable, text);
    return text_split_words(&storage, text, arguments) ||
           report(variable, duplicate_text("a quote is not closed"));
}

/* The launcher's own additions are not among the input arguments. */
static bool is_from_launcher(const char *argument)
{
    return text_after(argument, "-Djava.class.path") ||
           text_after(argument, "-Dsun.java.command") ||
           text_after(argument, "-Dsun.java.launcher");
}

static bool parse_arguments(const word_list *arguments)
{
    /* This one also covers the arguments before it. */
    VECTOR_FOR_EACH(argument, arguments)
        if (strcmp(*argument, "-XX:+IgnoreUnrecognizedVMOptions") == 0)
            options.ignore_unrecognized_options = true;
    VECTOR_FOR_EACH(argument, arguments) {
        if (!report(*argument, parse_argument(*argument)))
            return false;
        if (!is_from_launcher(*argument))
            VECTOR_PUSH(NULL, &options.arguments, *argument);
    }
    return true;
}

bool options_parse(const char *const *arguments, size_t count, bool ignore_unrecognized)
{
    word_list all = {0};
    options.ignore_unrecognized_options = ignore_unrecognized;
    if (!add_from_environment(&all, "JAVA_TOOL_OPTIONS"))
        return false;
    for (size_t i = 0; i < count; i++)
        VECTOR_PUSH(&storage, &all, text_copy(&storage, arguments[i], strlen(arguments[i])));
    if (!add_from_environment(&all, "_JAVA_OPTIONS") || !parse_arguments(&all) ||
        !report("conflicting options", options_find_conflict()))
        return false;
    if (options.starts_management_agent)
        add_numbered_property("jdk.module.addmods", "jdk.management.agent");
    /* Runs under -Xbatch must repeat, and the one that writes the snapshot would differ. */
    if (!options.background_compilation && !options_find("UseSharedSpaces")->was_set)
        options.use_snapshot = false;
    if (options_find("MaxDirectMemorySize")->was_set)
        options_set_property("sun.nio.MaxDirectMemorySize",
                             arena_format(&storage, "%zu", options.max_direct_memory_size));
    return true;
}
