/* Attributes (section 4.7). One table says where each may stand, since when, how often, and what
 * reads it. Any other attribute, or a known one out of its place, is skipped. */
#include "classfile/parser.h"

#include <pthread.h>
#include <string.h>

static void check_empty(UNUSED struct parser *parser, UNUSED struct member_info *member)
{
}

static void check_signature(struct parser *parser, UNUSED struct member_info *member)
{
    take_symbol(parser, POOL_UTF8, "Signature attribute");
}

static void parse_source_file(struct parser *parser, UNUSED struct member_info *member)
{
    parser->file->source_file = take_symbol(parser, POOL_UTF8, "SourceFile attribute");
}

static enum pool_tag constant_tag_for(const struct symbol *descriptor)
{
    static const enum pool_tag tags[JAVA_TYPE_COUNT] = {
        [JAVA_INT] = POOL_INTEGER,   [JAVA_LONG] = POOL_LONG,        [JAVA_FLOAT] = POOL_FLOAT,
        [JAVA_DOUBLE] = POOL_DOUBLE, [JAVA_REFERENCE] = POOL_STRING,
    };
    return tags[java_types[java_type_of(descriptor->text[0])].on_stack];
}

static void parse_constant_value(struct parser *parser, struct member_info *field)
{
    enum pool_tag tag = constant_tag_for(field->descriptor);
    field->constant_value = take_u2(parser);
    REQUIRE(parser,
            pool_tag_at(&parser->file->pool, field->constant_value) == tag &&
                (tag != POOL_STRING || field->descriptor == SYMBOL("Ljava/lang/String;")),
            "Inconsistent constant value type");
}

static void check_class_list(struct parser *parser, UNUSED struct member_info *member)
{
    for (uint32_t count = take_u2(parser); count > 0; count--)
        take_symbol(parser, POOL_CLASS, parser->attribute_name);
}

static void check_parameters(struct parser *parser, UNUSED struct member_info *method)
{
    take_bytes(parser, (size_t)take_u1(parser) * 4);
}

static void check_inner_classes(struct parser *parser, UNUSED struct member_info *member)
{
    struct hash_table seen = {0};
    bool is_strict = version_is_at_least(parser, VERSION_JAVA_5);
    for (uint32_t count = take_u2(parser); count > 0; count--) {
        const uint8_t *entry = parser->next;
        uint16_t inner = require_entry(parser, take_u2(parser), POOL_CLASS, "inner class");
        uint16_t outer = take_optional(parser, POOL_CLASS, "outer class");
        take_optional(parser, POOL_UTF8, "inner class name");
        take_class_access(parser);
        REQUIRE(parser, !outer || parser->file->pool.values[outer].symbol->text[0] != '[',
                "Outer class is an array class in InnerClasses attribute");
        REQUIRE(parser, inner != outer, "Class is both outer and inner class");
        REQUIRE(parser,
                !is_strict || pair_set_add(parser, &seen, read_u4(entry), read_u4(entry + 4)),
                "Duplicate entry in InnerClasses attribute");
    }
    if (!is_strict)
        take_rest(parser);
}

static void check_enclosing_method(struct parser *parser, UNUSED struct member_info *member)
{
    take_symbol(parser, POOL_CLASS, "enclosing class");
    take_optional(parser, POOL_NAME_AND_TYPE, "enclosing method");
}

static void check_nest_host(struct parser *parser, UNUSED struct member_info *member)
{
    take_symbol(parser, POOL_CLASS, "nest host");
}

static void check_permitted_subclasses(struct parser *parser, struct member_info *member)
{
    REQUIRE(parser, !(parser->file->access & ACCESS_FINAL),
            "PermittedSubclasses attribute in final class");
    const uint8_t *count = parser->next;
    check_class_list(parser, member);
    REQUIRE(parser, read_u2(count), "PermittedSubclasses attribute is empty");
}

static bool is_loadable(enum pool_tag tag)
{
    return (tag >= POOL_INTEGER && tag <= POOL_STRING) ||
           (tag >= POOL_METHOD_HANDLE && tag <= POOL_DYNAMIC);
}

static void parse_bootstrap_method(struct parser *parser, struct bootstrap_method *method)
{
    method->handle = require_entry(parser, take_u2(parser), POOL_METHOD_HANDLE, "bootstrap method");
    method->argument_count = take_u2(parser);
    method->arguments = ARENA_ARRAY(parser->arena, uint16_t, method->argument_count);
    for (uint32_t i = 0; i < method->argument_count; i++) {
        uint16_t index = method->arguments[i] = take_u2(parser);
        REQUIRE(parser, is_loadable(pool_tag_at(&parser->file->pool, index)),
                "Invalid constant pool index %u for bootstrap argument", index);
    }
}

static void parse_bootstrap_methods(struct parser *parser, UNUSED struct member_info *member)
{
    struct class_file *file = parser->file;
    file->bootstrap_count = take_u2(parser);
    file->bootstrap_methods =
        ARENA_ARRAY(parser->arena, struct bootstrap_method, file->bootstrap_count);
    for (uint32_t i = 0; i < file->bootstrap_count; i++)
        parse_bootstrap_method(parser, &file->bootstrap_methods[i]);
}

static void parse_record(struct parser *parser, UNUSED struct member_info *member)
{
    struct class_file *file = parser->file;
    file->is_record = true;
    file->component_count = take_u2(parser);
    file->components = ARENA_ARRAY(parser->arena, struct member_info, file->component_count);
    for (uint32_t i = 0; i < file->component_count; i++) {
        struct member_info *component = &file->components[i];
        component->name = take_symbol(parser, POOL_UTF8, "record component name");
        component->descriptor = take_symbol(parser, POOL_UTF8, "record component signature");
        check_field_naming(parser, component->name, component->descriptor);
        component->attributes = parse_attributes(parser, IN_COMPONENT, component);
    }
}

enum {
    IN_MEMBER_OR_CLASS = IN_CLASS | IN_FIELD | IN_STATIC_FIELD | IN_METHOD,
    IN_DECLARATION = IN_MEMBER_OR_CLASS | IN_COMPONENT,
};

enum attribute_trait {
    PARSED = 1, /* Into the class_file, so even in a trusted file. */
    REPEATS = 2,
    NEST = 4,   /* A class may have only one attribute with this trait. */
    UNREAD = 8, /* Nothing looks it up afterwards, so its bytes are not kept. */
};

/* The most frequent come first. */
static const struct attribute_kind {
    const char *name;
    uint8_t places, first_version, traits;
    attribute_parser *parse; /* Null leaves the body unchecked. */
} kinds[] = {
    {"Code", IN_METHOD, VERSION_JAVA_1, PARSED | UNREAD, parse_code},
    {"RuntimeVisibleAnnotations", IN_DECLARATION, VERSION_JAVA_5, PARSED, parse_vm_annotations},
    {"ConstantValue", IN_STATIC_FIELD, VERSION_JAVA_1, PARSED | UNREAD, parse_constant_value},
    {"LineNumberTable", IN_CODE, VERSION_JAVA_1, REPEATS, check_line_numbers},
    {"LocalVariableTable", IN_CODE, VERSION_JAVA_1, REPEATS, check_local_variables},
    {"Signature", IN_DECLARATION, VERSION_JAVA_5, 0, check_signature},
    {"Exceptions", IN_METHOD, VERSION_JAVA_1, REPEATS, check_class_list},
    {"StackMapTable", IN_CODE, VERSION_JAVA_6, 0, NULL},
    {"LocalVariableTypeTable", IN_CODE, VERSION_JAVA_5, REPEATS | UNREAD,
     check_local_variable_types},
    {"SourceFile", IN_CLASS, VERSION_JAVA_1, PARSED | UNREAD, parse_source_file},
    {"InnerClasses", IN_CLASS, VERSION_JAVA_1, 0, check_inner_classes},
    {"BootstrapMethods", IN_CLASS, VERSION_JAVA_7, PARSED | UNREAD, parse_bootstrap_methods},
    {"NestHost", IN_CLASS, VERSION_JAVA_11, NEST, check_nest_host},
    {"NestMembers", IN_CLASS, VERSION_JAVA_11, NEST, check_class_list},
    {"EnclosingMethod", IN_CLASS, VERSION_JAVA_5, 0, check_enclosing_method},
    {"MethodParameters", IN_METHOD, VERSION_JAVA_1, 0, check_parameters},
    {"Deprecated", IN_MEMBER_OR_CLASS, VERSION_JAVA_1, REPEATS | UNREAD, check_empty},
    {"Synthetic", IN_MEMBER_OR_CLASS, VERSION_JAVA_1, REPEATS | UNREAD, check_empty},
    {"Record", IN_CLASS, VERSION_JAVA_16, PARSED | UNREAD, parse_record},
    {"PermittedSubclasses", IN_CLASS, VERSION_JAVA_17, 0, check_permitted_subclasses},
    {"SourceDebugExtension", IN_CLASS, VERSION_JAVA_1, UNREAD, NULL},
    {"AnnotationDefault", IN_METHOD, VERSION_JAVA_5, 0, NULL},
    {"RuntimeInvisibleAnnotations", IN_DECLARATION, VERSION_JAVA_5, UNREAD, NULL},
    {"RuntimeVisibleParameterAnnotations", IN_METHOD, VERSION_JAVA_5, 0, NULL},
    {"RuntimeInvisibleParameterAnnotations", IN_METHOD, VERSION_JAVA_5, UNREAD, NULL},
    {"RuntimeVisibleTypeAnnotations", IN_DECLARATION, VERSION_JAVA_5, 0, NULL},
    {"RuntimeInvisibleTypeAnnotations", IN_DECLARATION, VERSION_JAVA_5, UNREAD, NULL},
};

static const struct symbol *kind_names[COUNT_OF(kinds)];

static void intern_kind_names(void)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        kind_names[i] = symbol_of(kinds[i].name);
}

static const struct attribute_kind *find_kind(const struct symbol *name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, intern_kind_names);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kind_names[i] == name)
            return &kinds[i];
    return NULL;
}

unsigned attribute_first_version(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcmp(kinds[i].name, name) == 0)
            return kinds[i].first_version;
    return 0;
}

/* `seen` has a bit for each kind, and one more for the trait NEST. */
static void check_occurrence(struct parser *parser, const struct attribute_kind *kind,
                             uint64_t *seen)
{
    uint64_t own = UINT64_C(1) << (kind - kinds);
    uint64_t nest = kind->traits & NEST ? UINT64_C(1) << COUNT_OF(kinds) : 0;
    REQUIRE(parser, kind->traits & REPEATS || !(*seen & own), "Multiple %s attributes", kind->name);
    REQUIRE(parser, !(*seen & nest), "Conflicting NestHost and NestMembers attributes");
    *seen |= own | nest;
}

/* The body is what was taken last. */
static void parse_body(struct parser *parser, const struct attribute_kind *kind,
                       const uint8_t *body, struct member_info *member)
{
    const uint8_t *outer_end = parser->end;
    const char *outer_name = parser->attribute_name;
    parser->end = parser->next;
    parser->next = body;
    parser->attribute_name = kind->name;
    kind->parse(parser, member);
    if (parser->next != parser->end)
        refuse_length(parser);
    parser->end = outer_end;
    parser->attribute_name = outer_name;
}

struct attribute check_attributes(struct parser *parser, enum attribute_place place,
                                  struct member_info *member)
{
    const uint8_t *start = parser->next;
    uint64_t seen = 0;
    for (uint32_t count = take_u2(parser); count > 0; count--) {
        const struct attribute_kind *kind =
            find_kind(take_symbol(parser, POOL_UTF8, "attribute name"));
        const uint8_t *body = take_bytes(parser, take_u4(parser));
        if (!kind || (parser->trusted && !(kind->traits & PARSED)) || !(kind->places & place) ||
            !version_is_at_least(parser, kind->first_version))
            continue;
        check_occurrence(parser, kind, &seen);
        if (kind->parse)
            parse_body(parser, kind, body, member);
    }
    return (struct attribute){start, (uint32_t)(parser->next - start)};
}

static bool is_worth_keeping(const struct parser *parser, const uint8_t *header)
{
    const struct symbol *name = parser->file->pool.values[read_u2(header)].symbol;
    if (parser->is_never_verified && name == SYMBOL("StackMapTable"))
        return false;
    const struct attribute_kind *kind = find_kind(name);
    return kind && !(kind->traits & UNREAD);
}

struct attribute keep_attributes(struct parser *parser, struct attribute table)
{
    uint8_t *kept = parser->workspace, *top = kept + sizeof(uint16_t);
    uint16_t count = 0;
    for (const uint8_t *next = table.bytes + sizeof count; next < table.bytes + table.length;) {
        size_t size = ATTRIBUTE_HEADER_SIZE + read_u4(next + 2);
        if (is_worth_keeping(parser, next)) {
            top = mempcpy(top, next, size);
            count++;
        }
        next += size;
    }
    if (!count)
        return (struct attribute){0};
    kept[0] = (uint8_t)(count >> 8);
    kept[1] = (uint8_t)count;
    uint32_t length = (uint32_t)(top - kept);
    return (struct attribute){arena_copy(parser->arena, kept, length), length};
}

struct attribute parse_attributes(struct parser *parser, enum attribute_place place,
                                  struct member_info *member)
{
    return keep_attributes(parser, check_attributes(parser, place, member));
}
