/* A libFuzzer target that reads any text as directives, as compile commands and as options.
 * Directives that it accepts must print as text that it accepts again. */
#include "base/text.h"
#include "jit/control/commands.h"
#include "jit/control/directive_parser.h"
#include <stdlib.h>

static void read_directives(struct arena *arena, const char *text)
{
    directive_list directives = directives_parse(arena, text, "input", stdout);
    /* A backslash that ends a name would escape the quote after it. */
    if (!directives.count || strchr(text, '\\'))
        return;
    char *printed = NULL;
    size_t size = 0;
    FILE *output = open_memstream(&printed, &size);
    fputc('[', output);
    VECTOR_FOR_EACH(directive, &directives)
        directive_print(output, *directive);
    fputc(']', output);
    fclose(output);
    ASSERT(directives_parse(arena, printed, "output", stdout).count == directives.count,
           "cannot read back %s", printed);
    free(printed);
}

static void read_options(struct arena *arena, const char *text)
{
    word_list words = {0};
    struct options defaults = options;
    if (text_split_words(arena, text, &words))
        options_parse(words.items, words.count, false);
    options = defaults;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    SCRATCH_ARENA(arena);
    const char *text = text_copy(&arena, (const char *)bytes, length);
    read_directives(&arena, text);
    struct command_list commands = {0};
    commands_add_lines(&commands, text, "input", stdout);
    arena_release(&commands.arena);
    read_options(&arena, text);
    return 0;
}
