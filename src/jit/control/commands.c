/* Reads compile commands. As on HotSpot, a malformed one is reported and the VM carries on. */
#include "jit/control/commands.h"
#include "base/text.h"
#include <errno.h>

struct command_list compile_commands;

/* As the older form, `option,Pattern,type,Name,value`, spells them. */
static const char *const type_names[] = {
    [OPTION_boolean] = "bool", [OPTION_integer] = "intx", [OPTION_size] = "uintx",
    [OPTION_real] = "double",  [OPTION_text] = "ccstr",   [OPTION_list] = "ccstrlist",
};

static bool is_type_name(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(type_names); i++)
        if (strcasecmp(word, type_names[i]) == 0)
            return true;
    return false;
}

/* Empty at the end of the text. */
static const char *read_word(struct arena *arena, const char **text)
{
    const char *start = *text + strspn(*text, PATTERN_SEPARATORS);
    *text = start + strcspn(start, PATTERN_SEPARATORS);
    return text_copy(arena, start, (size_t)(*text - start));
}

static void print_help(FILE *output)
{
    fputs("-XX:CompileCommand=COMMAND,PATTERN[,VALUE], as in dontinline,java.lang.String::index*\n"
          "Commands: quiet help",
          output);
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
        if (setting_descriptions[setting].places & IN_COMMANDS)
            fprintf(output, " %s", setting_descriptions[setting].name);
    fputc('\n', output);
}

static void echo(FILE *output, enum setting setting, const struct method_command *command)
{
    const struct setting_description *description = &setting_descriptions[setting];
    fprintf(output, "CompileCommand: %s ", description->name);
    method_pattern_print(output, &command->pattern);
    fprintf(output, " %s %s = ", type_names[description->type], description->name);
    setting_print(output, setting, command->value);
    fputc('\n', output);
}

static const char *unknown_command(struct command_list *list, const char *name)
{
    return arena_format(&list->arena, "there is no command \"%s\"; see -XX:CompileCommand=help",
                        name);
}

static const char *add_setting(struct command_list *list, const char *name,
                               const struct method_pattern *pattern, const char *value,
                               FILE *output)
{
    enum setting setting = setting_find(name, IN_COMMANDS);
    if (setting == SETTING_COUNT)
        return unknown_command(list, name);
    if (!*value && setting_descriptions[setting].type != OPTION_boolean)
        return "expected a value after the pattern";
    struct method_command command = {.pattern = *pattern};
    const char *error =
        setting_parse(&list->arena, setting, *value ? value : "true", &command.value);
    if (error)
        return error;
    VECTOR_PUSH(&list->arena, &list->by_setting[setting], command);
    if (!list->is_quiet)
        echo(output, setting, &command);
    return NULL;
}

/* What follows the pattern of an `option`: names of booleans, and triples of type, name, value. */
static const char *add_options(struct command_list *list, const struct method_pattern *pattern,
                               const char *text, FILE *output)
{
    const char *word = read_word(&list->arena, &text), *error = NULL;
    do {
        const char *value = "";
        if (is_type_name(word)) {
            word = read_word(&list->arena, &text);
            value = read_word(&list->arena, &text);
        }
        error = add_setting(list, word, pattern, value, output);
        word = read_word(&list->arena, &text);
    } while (!error && *word);
    return error;
}

/* Returns null, or what is wrong. */
static const char *add_command(struct command_list *list, const char *line, FILE *output)
{
    const char *name = read_word(&list->arena, &line);
    if (strcasecmp(name, "quiet") == 0) {
        list->is_quiet = true;
        return NULL;
    }
    if (strcasecmp(name, "help") == 0) {
        print_help(output);
        return NULL;
    }
    bool is_option = strcasecmp(name, "option") == 0;
    enum setting setting = setting_find(name, IN_COMMANDS);
    if (!is_option && setting == SETTING_COUNT)
        return unknown_command(list, name);
    struct method_pattern pattern;
    const char *error = method_pattern_read(&list->arena, &line, &pattern);
    if (error || is_option)
        return error ?: add_options(list, &pattern, line, output);
    const char *value = read_word(&list->arena, &line);
    /* Text may be a list of words. */
    if (setting_descriptions[setting].type != OPTION_text && *read_word(&list->arena, &line))
        return "there is more text after the value";
    return add_setting(list, name, &pattern, value, output);
}

void commands_add_lines(struct command_list *list, const char *text, const char *source,
                        FILE *output)
{
    for (int number = 1; *text; number++) {
        text += strspn(text, " \t");
        const char *line = text_copy(&list->arena, text, strcspn(text, "#\r\n"));
        const char *error = *line ? add_command(list, line, output) : NULL;
        if (error)
            fprintf(output,
                    "CompileCommand: An error occurred during parsing\n"
                    "Error: %s:%d: %s\nLine: '%s'\n",
                    source, number, error, line);
        text += strcspn(text, "\r\n");
        text += *text == '\r';
        text += *text == '\n';
    }
}

void commands_initialize(void)
{
    VECTOR_FOR_EACH(command, &options.compile_commands)
        commands_add_lines(&compile_commands, *command, "-XX:CompileCommand", stdout);
    const char *path = options.compile_command_file;
    if (path) {
        const char *text = text_read_file(&compile_commands.arena, path);
        if (!text)
            exit_with_error("cannot read the CompileCommandFile %s: %s", path, strerror(errno));
        commands_add_lines(&compile_commands, text, path, stdout);
    }
    fflush(stdout);
}

struct setting_value commands_find(const struct command_list *list, enum setting setting,
                                   const struct method *method)
{
    for (uint32_t i = list->by_setting[setting].count; i-- > 0;) {
        const struct method_command *command = &list->by_setting[setting].items[i];
        if (method_pattern_matches(&command->pattern, method))
            return command->value;
    }
    return (struct setting_value){0};
}
