/* The constant pool (section 4.4), in three passes: read the entries, follow those that only name
 * a text, and, unless the file is trusted, check what the others refer to. */
#include "classfile/names.h"
#include "classfile/parser.h"

enum {
    POOL_MODULE = 19,
    POOL_PACKAGE = 20,
};

static const uint8_t first_version_with_tag[UINT8_MAX + 1] = {
    [POOL_METHOD_HANDLE] = VERSION_JAVA_7,  [POOL_METHOD_TYPE] = VERSION_JAVA_7,
    [POOL_INVOKE_DYNAMIC] = VERSION_JAVA_7, [POOL_DYNAMIC] = VERSION_JAVA_11,
    [POOL_MODULE] = VERSION_JAVA_9,         [POOL_PACKAGE] = VERSION_JAVA_9,
};

/* Texts that have been read, and wait to be interned together. */
struct text_batch {
    size_t count;
    struct spelling spellings[64];
};

static void intern_batch(struct parser *parser, struct text_batch *batch)
{
    symbol_intern_all(parser->symbols, batch->spellings, batch->count);
    batch->count = 0;
}

static void take_utf8(struct parser *parser, struct text_batch *batch, const struct symbol **result)
{
    uint16_t length = take_u2(parser);
    const uint8_t *bytes = take_bytes(parser, length);
    REQUIRE(parser, parser->trusted || is_modified_utf8(bytes, length, parser->file->major_version),
            "Illegal UTF8 string in constant pool");
    batch->spellings[batch->count++] =
        (struct spelling){(const char *)bytes, length, .result = result};
    if (batch->count == COUNT_OF(batch->spellings))
        intern_batch(parser, batch);
}

static void read_value(struct parser *parser, uint8_t tag, union pool_value *value,
                       struct text_batch *batch)
{
    switch (tag) {
    case POOL_UTF8:
        take_utf8(parser, batch, &value->symbol);
        break;
    case POOL_INTEGER:
    case POOL_FLOAT:
        value->int_value = (int32_t)take_u4(parser);
        break;
    case POOL_LONG:
    case POOL_DOUBLE: {
        uint64_t high = take_u4(parser);
        value->long_value = (int64_t)(high << 32 | take_u4(parser));
        break;
    }
    case POOL_CLASS:
    case POOL_STRING:
    case POOL_METHOD_TYPE:
        value->first = take_u2(parser);
        break;
    case POOL_FIELD ... POOL_NAME_AND_TYPE:
    case POOL_DYNAMIC:
    case POOL_INVOKE_DYNAMIC:
        value->first = take_u2(parser);
        value->second = take_u2(parser);
        break;
    case POOL_METHOD_HANDLE:
        value->first = take_u1(parser);
        value->second = take_u2(parser);
        break;
    case POOL_MODULE:
    case POOL_PACKAGE:
        take_u2(parser);
        if (!parser->module_tag)
            parser->module_tag = tag;
        break;
    default:
        refuse(parser, "Unknown constant tag %u", tag);
    }
}

static void read_entries(struct parser *parser, struct constant_pool *pool)
{
    struct text_batch batch;
    batch.count = 0;
    for (uint32_t index = 1; index < pool->count; index++) {
        uint8_t tag = take_u1(parser);
        REQUIRE(parser, version_is_at_least(parser, first_version_with_tag[tag]),
                "Class file version does not support constant tag %u", tag);
        pool->tags[index] = tag;
        read_value(parser, tag, &pool->values[index], &batch);
        if (tag == POOL_LONG || tag == POOL_DOUBLE) {
            REQUIRE(parser, index + 1 < pool->count, "Invalid constant pool entry %u", index);
            index++;
        }
    }
    intern_batch(parser, &batch);
}

static const struct symbol *text_at(struct parser *parser, uint16_t index)
{
    return parser->file->pool.values[require_entry(parser, index, POOL_UTF8, "a text")].symbol;
}

static void follow_texts(struct parser *parser, struct constant_pool *pool)
{
    for (uint32_t index = 1; index < pool->count; index++) {
        enum pool_tag tag = pool->tags[index];
        if (tag == POOL_CLASS || tag == POOL_STRING || tag == POOL_METHOD_TYPE)
            pool->values[index].symbol = text_at(parser, pool->values[index].first);
    }
}

static _Noreturn void refuse_name(struct parser *parser, const char *kind,
                                  const struct symbol *name)
{
    refuse_with(parser, CLASS_FORMAT_ERROR, "Illegal %s name \"%s\" in class %s", kind, name->text,
                parser->class_name);
}

static _Noreturn void refuse_descriptor(struct parser *parser, const char *kind, const char *name,
                                        const struct symbol *descriptor)
{
    refuse_with(parser, CLASS_FORMAT_ERROR, "%s \"%s\" in class %s has illegal signature \"%s\"",
                kind, name, parser->class_name, descriptor->text);
}

void check_field_naming(struct parser *parser, const struct symbol *name,
                        const struct symbol *descriptor)
{
    if (!is_field_name(name, parser->file->major_version))
        refuse_name(parser, "field", name);
    if (descriptor && !is_field_descriptor(descriptor, parser->file->major_version))
        refuse_descriptor(parser, "Field", name->text, descriptor);
}

static bool suits_initializer(const struct parser *parser, const struct symbol *name,
                              const struct symbol *descriptor)
{
    if (name == SYMBOL("<clinit>") && version_is_at_least(parser, VERSION_JAVA_7))
        return descriptor == SYMBOL("()V");
    return descriptor->text[descriptor->length - 1] == 'V';
}

void check_method_naming(struct parser *parser, const struct symbol *name,
                         const struct symbol *descriptor)
{
    if (!is_method_name(name, parser->file->major_version))
        refuse_name(parser, "method", name);
    if (!is_method_descriptor(descriptor, parser->file->major_version) ||
        (name->text[0] == '<' && !suits_initializer(parser, name, descriptor)))
        refuse_descriptor(parser, "Method", name->text, descriptor);
}

static void check_name_and_type(struct parser *parser, union pool_value entry)
{
    const struct symbol *name = text_at(parser, entry.first);
    const struct symbol *descriptor = text_at(parser, entry.second);
    if (descriptor->text[0] == '(')
        check_method_naming(parser, name, descriptor);
    else
        check_field_naming(parser, name, descriptor);
}

/* Entries may refer forwards, so this checks all that pool_member follows. */
static struct member_reference checked_member(struct parser *parser, uint16_t index)
{
    const struct constant_pool *pool = &parser->file->pool;
    union pool_value name_and_type = pool->values[require_entry(
        parser, pool->values[index].second, POOL_NAME_AND_TYPE, "a name and type")];
    text_at(parser, name_and_type.first);
    text_at(parser, name_and_type.second);
    return pool_member(pool, index);
}

static void check_member(struct parser *parser, uint16_t index, enum pool_tag tag)
{
    struct member_reference member = checked_member(parser, index);
    bool is_field = tag == POOL_FIELD || tag == POOL_DYNAMIC;
    if (tag != POOL_DYNAMIC && tag != POOL_INVOKE_DYNAMIC)
        require_entry(parser, member.class_index, POOL_CLASS, "a member's class");
    if (is_field == (member.descriptor->text[0] == '('))
        refuse_descriptor(parser, is_field ? "Field" : "Method", member.name->text,
                          member.descriptor);
    REQUIRE(parser, tag != POOL_METHOD || member.name != SYMBOL("<clinit>"),
            "Bad method name at constant pool index %u", index);
}

static bool handle_may_refer_to(struct parser *parser, unsigned kind, enum pool_tag tag)
{
    switch (kind) {
    case KIND_GET_FIELD ... KIND_PUT_STATIC:
        return tag == POOL_FIELD;
    case KIND_INVOKE_VIRTUAL:
    case KIND_NEW_INVOKE_SPECIAL:
        return tag == POOL_METHOD;
    case KIND_INVOKE_STATIC:
    case KIND_INVOKE_SPECIAL:
        return tag == POOL_METHOD ||
               (tag == POOL_INTERFACE_METHOD && version_is_at_least(parser, VERSION_JAVA_8));
    case KIND_INVOKE_INTERFACE:
        return tag == POOL_INTERFACE_METHOD;
    default:
        refuse(parser, "Bad method handle kind %u", kind);
    }
}

static void check_handle(struct parser *parser, unsigned kind, uint16_t member)
{
    REQUIRE(parser, handle_may_refer_to(parser, kind, pool_tag_at(&parser->file->pool, member)),
            "Invalid constant pool index %u for a method handle of kind %u", member, kind);
    const struct symbol *name = checked_member(parser, member).name;
    if (kind == KIND_NEW_INVOKE_SPECIAL)
        REQUIRE(parser, name == SYMBOL("<init>"), "Bad constructor name at constant pool index %u",
                member);
    else if (kind > KIND_PUT_STATIC)
        REQUIRE(parser, name->text[0] != '<', "Bad method name at constant pool index %u", member);
}

static void check_entry(struct parser *parser, uint16_t index)
{
    const struct class_file *file = parser->file;
    union pool_value entry = file->pool.values[index];
    switch (file->pool.tags[index]) {
    case POOL_CLASS:
        REQUIRE(parser, is_class_name(entry.symbol, file->major_version),
                "Illegal class name \"%s\"", entry.symbol->text);
        break;
    case POOL_NAME_AND_TYPE:
        check_name_and_type(parser, entry);
        break;
    case POOL_FIELD ... POOL_INTERFACE_METHOD:
    case POOL_DYNAMIC:
    case POOL_INVOKE_DYNAMIC:
        check_member(parser, index, file->pool.tags[index]);
        break;
    case POOL_METHOD_HANDLE:
        check_handle(parser, entry.first, entry.second);
        break;
    case POOL_METHOD_TYPE:
        if (!is_method_descriptor(entry.symbol, file->major_version))
            refuse_descriptor(parser, "Method", "", entry.symbol);
        break;
    default:
        break;
    }
}

static void rank_entries(struct parser *parser, struct constant_pool *pool)
{
    pool->ranks = ARENA_ARRAY(parser->arena, uint16_t, pool->count / RANK_STRIDE + 1);
    for (uint32_t index = 0; index < pool->count; index++) {
        if (index % RANK_STRIDE == 0)
            pool->ranks[index / RANK_STRIDE] = pool->resolvable_count;
        pool->resolvable_count += pool_tag_is_resolvable(pool->tags[index]);
    }
}

void parse_pool(struct parser *parser)
{
    struct constant_pool *pool = &parser->file->pool;
    pool->count = take_u2(parser);
    REQUIRE(parser, pool->count, "Illegal constant pool size 0");
    pool->tags = ARENA_ARRAY(parser->arena, enum pool_tag, pool->count);
    pool->values = ARENA_ARRAY(parser->arena, union pool_value, pool->count);
    read_entries(parser, pool);
    if (parser->module_tag)
        return;
    follow_texts(parser, pool);
    rank_entries(parser, pool);
    if (!parser->trusted)
        for (uint16_t index = 1; index < pool->count; index++)
            check_entry(parser, index);
}

void check_bootstrap_indices(struct parser *parser)
{
    const struct class_file *file = parser->file;
    for (uint32_t index = 1; index < file->pool.count; index++) {
        if (file->pool.tags[index] != POOL_DYNAMIC && file->pool.tags[index] != POOL_INVOKE_DYNAMIC)
            continue;
        REQUIRE(parser, file->bootstrap_count, "Missing BootstrapMethods attribute");
        REQUIRE(parser, file->pool.values[index].first < file->bootstrap_count,
                "Short length on BootstrapMethods");
    }
}
