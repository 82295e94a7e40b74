/* Reads, matches and prints method patterns. */
#include "jit/control/method_pattern.h"
#include "base/text.h"

static char *read_until(struct arena *arena, const char **text, const char *ends)
{
    size_t length = strcspn(*text, ends);
    *text += length;
    return text_copy(arena, *text - length, length);
}

static char *read_name(struct arena *arena, const char **text)
{
    *text += strspn(*text, PATTERN_SEPARATORS);
    return read_until(arena, text, PATTERN_SEPARATORS "(");
}

static const char *parse_name(char *text, struct name_pattern *pattern)
{
    if (!*text)
        return "expected a class and a method, as in java.lang.String::indexOf";
    pattern->is_open_before = *text == '*';
    text += pattern->is_open_before;
    size_t length = strlen(text);
    pattern->is_open_after = length && text[length - 1] == '*';
    text[length - pattern->is_open_after] = '\0';
    pattern->text = text;
    if (strchr(text, '*'))
        return "a * may only begin or end a name";
    return strpbrk(text, ":;[])\"'") ? "a name holds a character that no Java name can" : NULL;
}

static const char *parse_method_name(char *text, struct name_pattern *pattern)
{
    if (strpbrk(text, "./"))
        return "write the class as java.lang.String::indexOf or as java/lang/String.indexOf";
    if (strpbrk(text, "<>") && strcmp(text, "<init>") != 0 && strcmp(text, "<clinit>") != 0)
        return "<init> and <clinit> must be written out";
    return parse_name(text, pattern);
}

const char *method_pattern_read(struct arena *arena, const char **text,
                                struct method_pattern *pattern)
{
    *pattern = (struct method_pattern){.descriptor_prefix = ""};
    char *class = read_name(arena, text), *name = NULL;
    char *colons = strstr(class, "::"), *dot = strchr(class, '.');
    if (colons) {
        *colons = '\0';
        name = colons + 2;
        if (strchr(class, '/'))
            return "a class before :: is written with dots, not slashes";
    } else if (dot) {
        *dot = '\0';
        name = dot + 1;
    } else {
        name = read_name(arena, text);
    }
    const char *after_separators = *text + strspn(*text, PATTERN_SEPARATORS);
    if (*after_separators == '(') {
        *text = after_separators;
        pattern->descriptor_prefix =
            text_replace(read_until(arena, text, PATTERN_SEPARATORS), '.', '/');
        if (strchr(pattern->descriptor_prefix, '*'))
            return "a descriptor cannot hold a *; leave its end out instead";
    }
    return parse_name(text_replace(class, '.', '/'), &pattern->class)
               ?: parse_method_name(name, &pattern->name);
}

const char *method_pattern_parse(struct arena *arena, const char *text,
                                 struct method_pattern *pattern)
{
    const char *error = method_pattern_read(arena, &text, pattern);
    if (!error && text[strspn(text, PATTERN_SEPARATORS)])
        return "there is more text after the pattern";
    return error;
}

static bool name_matches(const struct name_pattern *pattern, const char *name)
{
    if (pattern->is_open_after)
        return pattern->is_open_before ? strstr(name, pattern->text)
                                       : text_after(name, pattern->text);
    size_t length = strlen(name), wanted = strlen(pattern->text);
    size_t skipped = pattern->is_open_before && length > wanted ? length - wanted : 0;
    return strcmp(name + skipped, pattern->text) == 0;
}

static bool class_matches(const struct method_pattern *pattern, const char *name)
{
    if (name_matches(&pattern->class, name))
        return true;
    const char *package_end = pattern->ignores_package ? strrchr(name, '/') : NULL;
    return package_end && name_matches(&pattern->class, package_end + 1);
}

bool method_pattern_matches(const struct method_pattern *pattern, const struct method *method)
{
    return name_matches(&pattern->name, method->name->text) &&
           class_matches(pattern, method->holder->name->text) &&
           text_after(method->descriptor->text, pattern->descriptor_prefix);
}

static void print_name(FILE *output, const struct name_pattern *pattern)
{
    fprintf(output, "%s%s%s", pattern->is_open_before ? "*" : "", pattern->text,
            pattern->is_open_after ? "*" : "");
}

void method_pattern_print(FILE *output, const struct method_pattern *pattern)
{
    print_name(output, &pattern->class);
    fputc('.', output);
    print_name(output, &pattern->name);
    fputs(pattern->descriptor_prefix, output);
}
