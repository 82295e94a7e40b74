/* Reads, checks and prints the values of options. */
#include "base/option_values.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* 32-bit references to 8-byte units reach 32 GB, of which the nursery and classes take one. */
#define LARGEST_HEAP (31 * GIGABYTE)

static const char size_suffixes[] = "kmgt";

/* Zero is always in range: it leaves the choice to the VM. */
static const struct range {
    const void *value;
    size_t least, most;
    size_t unit; /* Bytes for each step of the value. */
} ranges[] = {
    {&options.max_heap_size, 2 * MEGABYTE, LARGEST_HEAP, 1},
    {&options.initial_heap_size, MEGABYTE, LARGEST_HEAP, 1},
    {&options.nursery_size, 64 * KILOBYTE, LARGEST_HEAP, 1},
    {&options.thread_stack_kilobytes, 136 * KILOBYTE, GIGABYTE, KILOBYTE},
};

bool option_parse_size(const char *text, size_t *size)
{
    if (!isdigit((unsigned char)*text))
        return false;
    char *end = NULL;
    errno = 0;
    *size = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    if (errno || !*end)
        return !errno;
    const char *suffix = strchr(size_suffixes, tolower((unsigned char)*end));
    return suffix && !end[1] &&
           !__builtin_mul_overflow(*size, KILOBYTE << 10 * (suffix - size_suffixes), size);
}

static const char *format_size(struct arena *arena, size_t size)
{
    size_t power = 0;
    for (; size && size % KILOBYTE == 0 && size_suffixes[power]; power++)
        size /= KILOBYTE;
    return arena_format(arena, "%zu%.1s", size, power ? &size_suffixes[power - 1] : "");
}

static char *check_range(const struct option_description *option, size_t value)
{
    SCRATCH_ARENA(arena);
    for (const struct range *range = ranges; range < ranges + COUNT_OF(ranges); range++)
        if (range->value == option->value && value &&
            (value < range->least / range->unit || value > range->most / range->unit))
            return format_text("the size must be between %s and %s",
                               format_size(&arena, range->least), format_size(&arena, range->most));
    return NULL;
}

static char *set_size(const struct option_description *option, const char *text)
{
    if (!option_parse_size(text, option->value))
        return duplicate_text("expected a size, such as 512k, 64m or 2g");
    return check_range(option, *(option_size *)option->value);
}

static char *set_integer(const struct option_description *option, const char *text)
{
    size_t value = 0;
    if (!option_parse_size(text, &value) || value > INT64_MAX)
        return duplicate_text("expected a whole number that is not negative");
    *(option_integer *)option->value = (option_integer)value;
    return check_range(option, value);
}

static char *set_real(const struct option_description *option, const char *text)
{
    char *end = NULL;
    double value = strtod(text, &end);
    if (end == text || *end || !isfinite(value) || value < 0)
        return duplicate_text("expected a number that is not negative");
    if (strstr(option->name, "Percentage") && value > 100)
        return duplicate_text("expected a percentage, from 0 to 100");
    *(option_real *)option->value = value;
    return NULL;
}

char *option_set_value(struct option_description *option, const char *text)
{
    option->was_set = true;
    switch (option->type) {
    case OPTION_boolean:
        *(option_boolean *)option->value = strcmp(text, "true") == 0;
        break;
    case OPTION_integer:
        return set_integer(option, text);
    case OPTION_size:
        return set_size(option, text);
    case OPTION_real:
        return set_real(option, text);
    case OPTION_text:
        *(option_text *)option->value = text;
        break;
    case OPTION_list:
        VECTOR_PUSH(NULL, (option_list *)option->value, text);
        break;
    }
    return NULL;
}

char *options_find_conflict(void)
{
    SCRATCH_ARENA(arena);
    if (options.max_heap_size && options.initial_heap_size > options.max_heap_size)
        return format_text("the initial heap (-Xms%s) is larger than the largest heap (-Xmx%s)",
                           format_size(&arena, options.initial_heap_size),
                           format_size(&arena, options.max_heap_size));
    if (options.stop_at_level > 4)
        return duplicate_text("-XX:TieredStopAtLevel takes a level from 0 to 4");
    return NULL;
}

static char *format_list(const option_list *list)
{
    SCRATCH_ARENA(arena);
    const char *text = "";
    VECTOR_FOR_EACH(item, list)
        text = arena_format(&arena, "%s%s%s", text, *text ? " " : "", *item);
    return duplicate_text(text);
}

char *option_format_value(const struct option_description *option)
{
    const void *value = option->value;
    switch (option->type) {
    case OPTION_boolean:
        return duplicate_text(*(const option_boolean *)value ? "true" : "false");
    case OPTION_integer:
        return format_text("%" PRId64, *(const option_integer *)value);
    case OPTION_size:
        return format_text("%zu", *(const option_size *)value);
    case OPTION_real:
        return format_text("%g", *(const option_real *)value);
    case OPTION_text:
        return duplicate_text(*(const option_text *)value ? *(const option_text *)value : "");
    case OPTION_list:
        return format_list(value);
    }
    FATAL("option %s has no type", option->name);
}

/* In HotSpot's columns, which scripts cut apart. */
void options_print_values(void)
{
    static const char *const type_names[] = {
        [OPTION_boolean] = "bool", [OPTION_integer] = "intx", [OPTION_size] = "size_t",
        [OPTION_real] = "double",  [OPTION_text] = "ccstr",   [OPTION_list] = "ccstrlist",
    };
    size_t count = 0;
    const struct option_description *all = options_all(&count);
    puts("[Global flags]");
    for (const struct option_description *option = all; option < all + count; option++) {
        char *value = option_format_value(option);
        printf("%9s %-40s = %-20s {product} {%s}\n", type_names[option->type], option->name, value,
               option->was_set ? "command line" : "default");
        free(value);
    }
    fflush(stdout);
}
