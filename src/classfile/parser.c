/* The outline of a class file: its version, its place among other classes, and its members.
 * Checks come in HotSpot's order where that decides the class of the error. */
#include "classfile/parser.h"

#include "base/options.h"

#include <stdarg.h>
#include <stdio.h>

#define UNSUPPORTED_VERSION "java/lang/UnsupportedClassVersionError"
#define MAGIC 0xcafebabe

enum {
    PREVIEW_MINOR_VERSION = 0xffff,
    MAX_ARGUMENT_SLOTS = 255,
};

void refuse_with(struct parser *parser, const char *error_class, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(parser->error->message, sizeof(parser->error->message), format, arguments);
    va_end(arguments);
    parser->error->error_class = error_class;
    longjmp(parser->refusal, 1);
}

void refuse(struct parser *parser, const char *format, ...)
{
    char cause[sizeof(parser->error->message)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof(cause), format, arguments);
    va_end(arguments);
    refuse_with(parser, CLASS_FORMAT_ERROR, "%s in class file %s", cause, parser->class_name);
}

void refuse_length(struct parser *parser)
{
    if (parser->attribute_name)
        refuse(parser, "%s attribute has wrong length", parser->attribute_name);
    refuse_with(parser, CLASS_FORMAT_ERROR, "Truncated class file");
}

struct pair {
    uint64_t first, second;
};

static uint32_t hash_pair(uint64_t first, uint64_t second)
{
    return hash_word(first ^ hash_word(second));
}

static bool pairs_match(const void *item, const void *key)
{
    const struct pair *left = item, *right = key;
    return left->first == right->first && left->second == right->second;
}

bool pair_set_contains(const struct hash_table *set, uint64_t first, uint64_t second)
{
    return hash_table_find(set, hash_pair(first, second), &(struct pair){first, second},
                           pairs_match);
}

bool pair_set_add(struct parser *parser, struct hash_table *set, uint64_t first, uint64_t second)
{
    if (pair_set_contains(set, first, second))
        return false;
    set->arena = parser->scratch;
    hash_table_add(set, hash_pair(first, second),
                   arena_copy(parser->scratch, &(struct pair){first, second}, sizeof(struct pair)));
    return true;
}

static void parse_version(struct parser *parser)
{
    unsigned minor = parser->file->minor_version = take_u2(parser);
    unsigned major = parser->file->major_version = take_u2(parser);
    const char *name = parser->class_name;
    if (major < VERSION_JAVA_1)
        refuse_with(parser, UNSUPPORTED_VERSION,
                    "%s (class file version %u.%u) was compiled with an invalid major version",
                    name, major, minor);
    if (major > VERSION_LATEST)
        refuse_with(parser, UNSUPPORTED_VERSION,
                    "%s has been compiled by a more recent version of the Java Runtime (class file "
                    "version %u.%u), this version of the Java Runtime only recognizes class file "
                    "versions up to %u.0",
                    name, major, minor, VERSION_LATEST);
    if (major < VERSION_JAVA_12 || minor == 0)
        return;
    if (minor != PREVIEW_MINOR_VERSION)
        refuse_with(
            parser, UNSUPPORTED_VERSION,
            "%s (class file version %u.%u) was compiled with an invalid non-zero minor version",
            name, major, minor);
    if (major != VERSION_LATEST)
        refuse_with(parser, UNSUPPORTED_VERSION,
                    "%s (class file version %u.%u) was compiled with preview features that are "
                    "unsupported. This version of the Java Runtime only recognizes preview "
                    "features for class file version %u.%u",
                    name, major, minor, VERSION_LATEST, PREVIEW_MINOR_VERSION);
    if (!options.enable_preview)
        refuse_with(parser, UNSUPPORTED_VERSION,
                    "Preview features are not enabled for %s (class file version %u.%u). Try "
                    "running with '--enable-preview'",
                    name, major, minor);
}

static const struct symbol *plain_class_name(struct parser *parser, uint16_t index,
                                             const char *role)
{
    const struct symbol *name =
        parser->file->pool.values[require_entry(parser, index, POOL_CLASS, role)].symbol;
    REQUIRE(parser, name->text[0] != '[', "Bad %s name", role);
    return name;
}

static void parse_own_and_super_name(struct parser *parser)
{
    struct class_file *file = parser->file;
    file->this_class = take_u2(parser);
    file->name = plain_class_name(parser, file->this_class, "class");
    parser->class_name = file->name->text;

    const struct symbol *object = SYMBOL("java/lang/Object");
    uint16_t super_index = take_u2(parser);
    if (super_index || file->name != object)
        file->super_name = plain_class_name(parser, super_index, "superclass");
    REQUIRE(parser, !(file->access & ACCESS_INTERFACE) || file->super_name == object,
            "Interfaces must have java.lang.Object as superclass");
}

static void parse_interfaces(struct parser *parser)
{
    struct class_file *file = parser->file;
    struct hash_table seen = {0};
    file->interface_count = take_u2(parser);
    file->interface_names =
        ARENA_ARRAY(parser->arena, const struct symbol *, file->interface_count);
    for (uint32_t i = 0; i < file->interface_count; i++) {
        const struct symbol *name = plain_class_name(parser, take_u2(parser), "interface");
        file->interface_names[i] = name;
        REQUIRE(parser, parser->trusted || pair_set_add(parser, &seen, (uintptr_t)name, 0),
                "Duplicate interface name \"%s\"", name->text);
    }
}

static void parse_field(struct parser *parser, struct member_info *field)
{
    field->access = take_field_access(parser);
    field->name = take_symbol(parser, POOL_UTF8, "field name");
    field->descriptor = take_symbol(parser, POOL_UTF8, "field signature");
    if (!parser->trusted)
        check_field_naming(parser, field->name, field->descriptor);
    field->attributes =
        parse_attributes(parser, field->access & ACCESS_STATIC ? IN_STATIC_FIELD : IN_FIELD, field);
}

static void check_method_body(struct parser *parser, const struct member_info *method)
{
    uint32_t slots = !(method->access & ACCESS_STATIC);
    descriptor_result(method->descriptor->text, &slots);
    REQUIRE(parser, slots <= MAX_ARGUMENT_SLOTS, "Too many arguments in method signature");
    if (method->access & (ACCESS_NATIVE | ACCESS_ABSTRACT)) {
        REQUIRE(parser, !method->code, "Code attribute in native or abstract methods");
    } else {
        REQUIRE(parser, method->code,
                "Absent Code attribute in method that is not native or abstract");
        REQUIRE(parser, slots <= method->code->max_locals, "Arguments can't fit into locals");
    }
}

static void parse_method(struct parser *parser, struct member_info *method)
{
    uint16_t access = take_u2(parser);
    method->name = take_symbol(parser, POOL_UTF8, "method name");
    method->descriptor = take_symbol(parser, POOL_UTF8, "method signature");
    if (!parser->trusted)
        check_method_naming(parser, method->name, method->descriptor);
    method->access = method_access(parser, access, method->name);
    method->attributes = parse_attributes(parser, IN_METHOD, method);
    if (!parser->trusted)
        check_method_body(parser, method);
}

static struct member_info *parse_members(struct parser *parser, uint16_t *count, const char *kind,
                                         void (*parse)(struct parser *, struct member_info *))
{
    struct hash_table seen = {0};
    *count = take_u2(parser);
    struct member_info *members = ARENA_ARRAY(parser->arena, struct member_info, *count);
    for (uint32_t i = 0; i < *count; i++) {
        parse(parser, &members[i]);
        const struct symbol *name = members[i].name, *descriptor = members[i].descriptor;
        REQUIRE(
            parser,
            parser->trusted || pair_set_add(parser, &seen, (uintptr_t)name, (uintptr_t)descriptor),
            "Duplicate %s name \"%s\" with signature \"%s\"", kind, name->text, descriptor->text);
    }
    return members;
}

static void parse_class(struct parser *parser)
{
    struct class_file *file = parser->file;
    uint32_t magic = take_u4(parser);
    REQUIRE(parser, magic == MAGIC, "Incompatible magic value %u", magic);
    parse_version(parser);
    parse_pool(parser);
    file->access = take_class_access(parser);
    /* Only now is it clear that the file is no module, which gets another error. */
    REQUIRE(parser, !parser->module_tag, "Unknown constant tag %u", parser->module_tag);
    parse_own_and_super_name(parser);
    parse_interfaces(parser);
    file->fields = parse_members(parser, &file->field_count, "field", parse_field);
    file->methods = parse_members(parser, &file->method_count, "method", parse_method);
    file->attributes = parse_attributes(parser, IN_CLASS, NULL);
    if (!parser->trusted)
        check_bootstrap_indices(parser);
    if (parser->next != parser->end)
        refuse_with(parser, CLASS_FORMAT_ERROR, "Extra bytes at the end of class file %s",
                    parser->class_name);
}

static bool try_parse_class(struct parser *parser)
{
    if (setjmp(parser->refusal))
        return false;
    parse_class(parser);
    return true;
}

struct class_file *class_file_parse(struct arena *arena, const struct parse_request *request,
                                    struct class_error *error)
{
    SCRATCH_ARENA(scratch);
    struct parser parser = {
        .next = request->bytes,
        .end = request->bytes + request->length,
        .file = ARENA_NEW(arena, struct class_file),
        .arena = arena,
        .scratch = &scratch,
        .symbols = request->symbols,
        .workspace = arena_allocate(&scratch, request->length),
        .class_name = request->expected_name ? request->expected_name : "<Unknown>",
        .trusted = request->trusted,
        .privileged = request->privileged,
        .is_never_verified = request->is_never_verified,
        .error = error,
    };
    return try_parse_class(&parser) ? parser.file : NULL;
}
