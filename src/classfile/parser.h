/* What the parts of the class file parser share. Nothing outside this folder includes it.
 *
 * Every byte is read through take_bytes, and every pool index through a check of its tag, so no
 * input causes a stray read. A refusal leaves by longjmp: the parser holds only arena memory. */
#pragma once

#include "base/hash_table.h"
#include "classfile/class_file.h"

#include <setjmp.h>

struct parser {
    const uint8_t *next, *end;  /* `end` is that of the innermost attribute, if within one. */
    const char *attribute_name; /* Of that attribute, or null. */
    struct class_file *file;
    struct arena *arena, *scratch;
    struct symbol_holder *symbols;
    uint8_t *workspace;     /* As long as the file. */
    const char *class_name; /* For messages. */
    bool trusted, privileged, is_never_verified;
    uint8_t module_tag; /* The pool's first Module or Package tag, or 0. */
    struct class_error *error;
    jmp_buf refusal;
};

_Noreturn void refuse_with(struct parser *parser, const char *error_class, const char *format, ...)
    PRINTF_LIKE(3);
/* A ClassFormatError whose message goes on with " in class file NAME". */
_Noreturn void refuse(struct parser *parser, const char *format, ...) PRINTF_LIKE(2);
_Noreturn void refuse_length(struct parser *parser);

#define REQUIRE(parser, condition, ...) (LIKELY(condition) ? (void)0 : refuse(parser, __VA_ARGS__))

static inline const uint8_t *take_bytes(struct parser *parser, size_t count)
{
    const uint8_t *bytes = parser->next;
    if (UNLIKELY(count > (size_t)(parser->end - bytes)))
        refuse_length(parser);
    parser->next += count;
    return bytes;
}

static inline uint8_t take_u1(struct parser *parser)
{
    return *take_bytes(parser, 1);
}

static inline uint16_t take_u2(struct parser *parser)
{
    return read_u2(take_bytes(parser, 2));
}

static inline uint32_t take_u4(struct parser *parser)
{
    return read_u4(take_bytes(parser, 4));
}

static inline void take_rest(struct parser *parser)
{
    parser->next = parser->end;
}

/* Returns `index` if its entry has the tag. `role` says what the index is for. */
static inline uint16_t require_entry(struct parser *parser, uint16_t index, enum pool_tag tag,
                                     const char *role)
{
    REQUIRE(parser, pool_tag_at(&parser->file->pool, index) == tag,
            "Invalid constant pool index %u for %s", index, role);
    return index;
}

/* Takes the index of a Utf8 or Class entry. */
static inline const struct symbol *take_symbol(struct parser *parser, enum pool_tag tag,
                                               const char *role)
{
    return parser->file->pool.values[require_entry(parser, take_u2(parser), tag, role)].symbol;
}

/* Takes an index that may be 0. */
static inline uint16_t take_optional(struct parser *parser, enum pool_tag tag, const char *role)
{
    uint16_t index = take_u2(parser);
    return index ? require_entry(parser, index, tag, role) : 0;
}

static inline bool version_is_at_least(const struct parser *parser, unsigned version)
{
    return parser->file->major_version >= version;
}

/* Sets of pairs, for finding duplicates. Adding returns false if the pair was there already. */
bool pair_set_contains(const struct hash_table *set, uint64_t first, uint64_t second);
bool pair_set_add(struct parser *parser, struct hash_table *set, uint64_t first, uint64_t second);

/* parse_pool.c */
void parse_pool(struct parser *parser);
void check_bootstrap_indices(struct parser *parser);
void check_field_naming(struct parser *parser, const struct symbol *name,
                        const struct symbol *descriptor);
void check_method_naming(struct parser *parser, const struct symbol *name,
                         const struct symbol *descriptor);

/* parse_access.c: each takes the flags, checks them, and drops those without a meaning. */
uint16_t take_class_access(struct parser *parser);
uint16_t take_field_access(struct parser *parser);
uint16_t method_access(struct parser *parser, uint16_t access, const struct symbol *name);

/* parse_attributes.c */
enum attribute_place {
    IN_CLASS = 1,
    IN_FIELD = 2,
    IN_STATIC_FIELD = 4,
    IN_METHOD = 8,
    IN_CODE = 16,
    IN_COMPONENT = 32,
};

enum {
    ATTRIBUTE_HEADER_SIZE = 6
};

/* Takes a table, and returns it where it lies. `member` is null for that of the class. */
struct attribute check_attributes(struct parser *parser, enum attribute_place place,
                                  struct member_info *member);
/* Copies to the arena those of a table that may be looked up later. */
struct attribute keep_attributes(struct parser *parser, struct attribute table);
/* Both of these. */
struct attribute parse_attributes(struct parser *parser, enum attribute_place place,
                                  struct member_info *member);
/* The first version that has the attribute; 0 if it is unknown. */
unsigned attribute_first_version(const char *name);

/* Reads the whole body of one attribute. */
typedef void attribute_parser(struct parser *parser, struct member_info *member);

/* parse_code.c */
attribute_parser parse_code, check_line_numbers, check_local_variables, check_local_variable_types;
/* parse_annotations.c */
attribute_parser parse_vm_annotations;
