/* The Code attribute and its tables for debuggers. The instructions are the verifier's concern. */
#include "classfile/parser.h"

static void parse_handler(struct parser *parser, uint32_t length, struct exception_handler *handler)
{
    handler->start = take_u2(parser);
    handler->end = take_u2(parser);
    handler->handler = take_u2(parser);
    handler->catch_class = take_optional(parser, POOL_CLASS, "catch type");
    REQUIRE(parser, handler->start < handler->end && handler->end <= length,
            "Illegal exception table range");
    REQUIRE(parser, handler->handler < length, "Illegal exception table handler");
}

void check_line_numbers(struct parser *parser, struct member_info *method)
{
    for (uint32_t count = take_u2(parser); count > 0; count--) {
        REQUIRE(parser, take_u2(parser) < method->code->length, "Invalid pc in LineNumberTable");
        take_u2(parser);
    }
}

static void check_variables(struct parser *parser, const struct bytecode *code, bool is_generic)
{
    const char *table = parser->attribute_name;
    for (uint32_t count = take_u2(parser); count > 0; count--) {
        uint32_t start = take_u2(parser), length = take_u2(parser);
        REQUIRE(parser, start < code->length, "Invalid pc %u in %s", start, table);
        REQUIRE(parser, start + length <= code->length, "Invalid length %u in %s", length, table);
        const struct symbol *name = take_symbol(parser, POOL_UTF8, "local variable name");
        const struct symbol *type = take_symbol(parser, POOL_UTF8, "local variable signature");
        check_field_naming(parser, name, is_generic ? NULL : type);
        uint32_t slot = take_u2(parser);
        uint32_t size = is_generic ? 1 : java_types[java_type_of(type->text[0])].slots;
        REQUIRE(parser, slot + size <= code->max_locals, "Invalid index %u in %s", slot, table);
    }
}

void check_local_variables(struct parser *parser, struct member_info *method)
{
    check_variables(parser, method->code, false);
}

void check_local_variable_types(struct parser *parser, struct member_info *method)
{
    check_variables(parser, method->code, true);
}

/* Each variable must be new. Given those that are `declared`, it collects the generic ones, each of
 * which must be among them. */
static struct hash_table collect_variables(struct parser *parser, const struct bytecode *code,
                                           const struct hash_table *declared)
{
    struct hash_table variables = {0};
    struct variable_search search = variable_search(parser->file, code, declared);
    for (struct local_variable variable; variable_search_next(&search, &variable);) {
        uint64_t range = (uint64_t)variable.start << 32 | variable.end;
        uint64_t identity = (uint64_t)variable.name_index << 32 | variable.slot;
        const char *name = parser->file->pool.values[variable.name_index].symbol->text;
        REQUIRE(parser, !declared || pair_set_contains(declared, range, identity),
                "LVTT entry for '%s' does not match any LVT entry", name);
        REQUIRE(parser, pair_set_add(parser, &variables, range, identity),
                "Duplicated %s attribute entry '%s'", search.tables.name, name);
    }
    return variables;
}

static void check_variables_agree(struct parser *parser, const struct bytecode *code)
{
    struct hash_table declared = collect_variables(parser, code, NULL);
    if (declared.count)
        collect_variables(parser, code, &declared);
}

void parse_code(struct parser *parser, struct member_info *method)
{
    struct bytecode *code = method->code = ARENA_NEW(parser->arena, struct bytecode);
    code->max_stack = take_u2(parser);
    code->max_locals = take_u2(parser);
    code->length = take_u4(parser);
    REQUIRE(parser, code->length > 0 && code->length <= UINT16_MAX, "Invalid method Code length %u",
            code->length);
    code->bytes = arena_copy(parser->arena, take_bytes(parser, code->length), code->length);
    code->handler_count = take_u2(parser);
    if (code->handler_count)
        code->handlers = ARENA_ARRAY(parser->arena, struct exception_handler, code->handler_count);
    for (uint32_t i = 0; i < code->handler_count; i++)
        parse_handler(parser, code->length, &code->handlers[i]);

    if (parser->trusted) {
        code->attributes = (struct attribute){parser->next, (uint32_t)(parser->end - parser->next)};
        take_rest(parser);
    } else {
        code->attributes = check_attributes(parser, IN_CODE, method);
        if (version_is_at_least(parser, VERSION_JAVA_5))
            check_variables_agree(parser, code);
    }
    code->attributes = keep_attributes(parser, code->attributes);
}
