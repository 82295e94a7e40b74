/* Reads directives. Their syntax is JSON with unquoted and repeated keys, comments and trailing
 * commas, which no JSON library takes. Escapes in strings stay undecoded, as on HotSpot. */
#include "jit/control/directive_parser.h"
#include "base/text.h"
#include <ctype.h>
#include <setjmp.h>

static const char *const block_names[BLOCK_COUNT] = {"c1", "c2"};

struct parser {
    struct arena *arena;
    const char *source;
    const char *next;
    const char *token; /* The start of the last one that was looked at. */
    /* How far lines have been counted; reports come in the text's order. */
    const char *counted, *line_start;
    int line;
    FILE *errors;
    jmp_buf escape;
    directive_list directives;
    /* The keys that are being read apply to the blocks in [first_block, last_block]. */
    struct parsed_directive *directive;
    int first_block, last_block;
};

static void report(struct parser *parser, const char *cause)
{
    for (; parser->counted < parser->token; parser->counted++) {
        if (*parser->counted == '\n') {
            parser->line++;
            parser->line_start = parser->counted + 1;
        }
    }
    fprintf(parser->errors, "%s:%d:%td: %s\n", parser->source, parser->line,
            parser->token - parser->line_start + 1, cause);
}

static _Noreturn void fail(struct parser *parser, const char *cause)
{
    report(parser, cause);
    longjmp(parser->escape, 1);
}

/* The next character that is neither white space nor in a comment. */
static char peek(struct parser *parser)
{
    for (;;) {
        parser->token = parser->next += strspn(parser->next, " \t\r\n");
        if (text_after(parser->next, "//")) {
            parser->next += strcspn(parser->next, "\r\n");
        } else if (text_after(parser->next, "/*")) {
            const char *end = strstr(parser->next + 2, "*/");
            if (!end)
                fail(parser, "this comment is never closed");
            parser->next = end + 2;
        } else {
            return *parser->next;
        }
    }
}

static bool accept(struct parser *parser, char wanted)
{
    bool is_there = peek(parser) == wanted;
    parser->next += is_there;
    return is_there;
}

static void expect(struct parser *parser, char wanted)
{
    if (!accept(parser, wanted))
        fail(parser, arena_format(parser->arena, "expected '%c'", wanted));
}

static const char *read_string(struct parser *parser)
{
    if (!accept(parser, '"'))
        fail(parser, "expected a string in double quotes");
    const char *start = parser->next;
    for (; *parser->next != '"'; parser->next++) {
        parser->next += *parser->next == '\\';
        if (!*parser->next || *parser->next == '\n')
            fail(parser, "this string is never closed");
    }
    return text_copy(parser->arena, start, (size_t)(parser->next++ - start));
}

/* A key, a number, true or false; empty if there is none. */
static const char *read_word(struct parser *parser)
{
    peek(parser);
    while (isalnum((unsigned char)*parser->next) || *parser->next == '_')
        parser->next++;
    return text_copy(parser->arena, parser->token, (size_t)(parser->next - parser->token));
}

typedef void item_reader(struct parser *parser);

static void read_items(struct parser *parser, char closer, item_reader *read_item)
{
    while (!accept(parser, closer)) {
        read_item(parser);
        if (!accept(parser, ',') && peek(parser) != closer)
            fail(parser, arena_format(parser->arena, "expected ',' or '%c'", closer));
    }
}

static void read_one_or_many(struct parser *parser, item_reader *read_item)
{
    if (accept(parser, '['))
        read_items(parser, ']', read_item);
    else
        read_item(parser);
}

static void report_dropped(struct parser *parser, const char *text, const char *error)
{
    report(parser, arena_format(parser->arena, "ignoring \"%s\": %s", text, error));
}

static void read_match(struct parser *parser)
{
    struct method_pattern pattern;
    const char *text = read_string(parser);
    const char *error = method_pattern_parse(parser->arena, text, &pattern);
    if (error)
        report_dropped(parser, text, error);
    else
        VECTOR_PUSH(parser->arena, &parser->directive->matches, pattern);
}

const char *inline_rule_parse(struct arena *arena, const char *text, struct inline_rule *rule)
{
    if (*text != '+' && *text != '-')
        return "begin with + to force inlining, or with - to forbid it";
    rule->forces = *text == '+';
    return method_pattern_parse(arena, text + 1, &rule->callee);
}

static struct directive_block *use_block(struct parser *parser, int index)
{
    parser->directive->blocks[index].is_used = true;
    return &parser->directive->blocks[index];
}

static void read_inline_rule(struct parser *parser)
{
    struct inline_rule rule;
    const char *text = read_string(parser);
    const char *error = inline_rule_parse(parser->arena, text, &rule);
    if (error)
        report_dropped(parser, text, error);
    for (int i = parser->first_block; !error && i <= parser->last_block; i++)
        VECTOR_PUSH(parser->arena, &use_block(parser, i)->inline_rules, rule);
}

static void read_setting(struct parser *parser, enum setting setting)
{
    const struct setting_description *description = &setting_descriptions[setting];
    const char *text = description->type == OPTION_text ? read_string(parser) : read_word(parser);
    struct setting_value value;
    const char *error = setting_parse(parser->arena, setting, text, &value);
    if (error)
        fail(parser, arena_format(parser->arena, "%s: %s", description->name, error));
    for (int i = parser->first_block; i <= parser->last_block; i++)
        use_block(parser, i)->values[setting] = value;
}

static item_reader read_member;

static void read_object(struct parser *parser, int first_block, int last_block)
{
    expect(parser, '{');
    parser->first_block = first_block;
    parser->last_block = last_block;
    read_items(parser, '}', read_member);
    parser->first_block = BLOCK_C1;
    parser->last_block = BLOCK_C2;
}

static void read_member(struct parser *parser)
{
    const char *key = peek(parser) == '"' ? read_string(parser) : read_word(parser);
    bool is_match = strcasecmp(key, "match") == 0, is_inline = strcasecmp(key, "inline") == 0;
    enum setting setting = setting_find(key, IN_DIRECTIVES);
    int block = 0;
    while (block < BLOCK_COUNT && strcasecmp(key, block_names[block]) != 0)
        block++;
    bool is_outer_key = is_match || block < BLOCK_COUNT;
    if (is_outer_key && parser->first_block == parser->last_block)
        fail(parser, arena_format(parser->arena, "a c1 or c2 block cannot hold \"%s\"", key));
    if (!is_outer_key && !is_inline && setting == SETTING_COUNT)
        fail(parser, *key ? arena_format(parser->arena, "there is no key \"%s\"", key)
                          : "expected a key or '}'");
    expect(parser, ':');
    if (is_match || is_inline)
        read_one_or_many(parser, is_match ? read_match : read_inline_rule);
    else if (block < BLOCK_COUNT)
        read_object(parser, block, block);
    else
        read_setting(parser, setting);
}

static void read_directive(struct parser *parser)
{
    parser->directive = ARENA_NEW(parser->arena, struct parsed_directive);
    read_object(parser, BLOCK_C1, BLOCK_C2);
    if (!parser->directive->matches.count)
        fail(parser, "the directive that ends here needs a valid \"match\"");
    VECTOR_PUSH(parser->arena, &parser->directives, parser->directive);
}

directive_list directives_parse(struct arena *arena, const char *text, const char *source,
                                FILE *errors)
{
    struct parser parser = {.arena = arena,
                            .source = source,
                            .next = text,
                            .counted = text,
                            .line_start = text,
                            .line = 1,
                            .errors = errors};
    if (setjmp(parser.escape))
        return (directive_list){0};
    if (peek(&parser))
        read_one_or_many(&parser, read_directive);
    if (!parser.directives.count)
        fail(&parser, "expected at least one directive");
    if (peek(&parser))
        fail(&parser, "there is more text after the directives");
    return parser.directives;
}

static void print_pattern(FILE *output, const char *sign, const struct method_pattern *pattern)
{
    fprintf(output, "\"%s", sign);
    method_pattern_print(output, pattern);
    fputs("\", ", output);
}

static void print_block(FILE *output, const struct directive_block *block)
{
    VECTOR_FOR_EACH(rule, &block->inline_rules) {
        fputs("inline: ", output);
        print_pattern(output, rule->forces ? "+" : "-", &rule->callee);
    }
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (!block->values[setting].is_set)
            continue;
        const char *quote = setting_descriptions[setting].type == OPTION_text ? "\"" : "";
        fprintf(output, "%s: %s", setting_descriptions[setting].name, quote);
        setting_print(output, setting, block->values[setting]);
        fprintf(output, "%s, ", quote);
    }
}

void directive_print(FILE *output, const struct parsed_directive *directive)
{
    fputs("{\n  match: [ ", output);
    VECTOR_FOR_EACH(pattern, &directive->matches)
        print_pattern(output, "", pattern);
    fputs("],\n", output);
    for (int i = 0; i < BLOCK_COUNT; i++) {
        fprintf(output, "  %s: { ", block_names[i]);
        print_block(output, &directive->blocks[i]);
        fputs("},\n", output);
    }
    fputs("},\n", output);
}
