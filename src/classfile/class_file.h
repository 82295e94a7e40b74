/* A parsed class file whose format has been checked. It is immutable and lives in one arena, with
 * copies of those of the file's bytes that are needed later. */
#pragma once

#include "classfile/descriptor.h"

/* Major versions of the format. */
enum {
    VERSION_JAVA_1 = 45,
    VERSION_JAVA_1_4 = 48,
    VERSION_JAVA_5,
    VERSION_JAVA_6,
    VERSION_JAVA_7,
    VERSION_JAVA_8,
    VERSION_JAVA_9,
    VERSION_JAVA_11 = 55,
    VERSION_JAVA_12,
    VERSION_JAVA_16 = 60,
    VERSION_JAVA_17,
    VERSION_LATEST = VERSION_JAVA_17,
};

enum access_flag {
    ACCESS_PUBLIC = 0x1,
    ACCESS_PRIVATE = 0x2,
    ACCESS_PROTECTED = 0x4,
    ACCESS_STATIC = 0x8,
    ACCESS_FINAL = 0x10,
    ACCESS_SYNCHRONIZED = 0x20,
    ACCESS_SUPER = 0x20,
    ACCESS_VOLATILE = 0x40,
    ACCESS_BRIDGE = 0x40,
    ACCESS_TRANSIENT = 0x80,
    ACCESS_VARARGS = 0x80,
    ACCESS_NATIVE = 0x100,
    ACCESS_INTERFACE = 0x200,
    ACCESS_ABSTRACT = 0x400,
    ACCESS_STRICT = 0x800,
    ACCESS_SYNTHETIC = 0x1000,
    ACCESS_ANNOTATION = 0x2000,
    ACCESS_ENUM = 0x4000,
    ACCESS_MODULE = 0x8000,
};

/* The JDK's annotations for its VM. Recorded for privileged classes only. */
enum vm_annotation {
    ANNOTATION_CALLER_SENSITIVE = 0x1,
    ANNOTATION_HIDDEN = 0x2,
    ANNOTATION_LAMBDA_FORM = 0x4,
    ANNOTATION_FORCE_INLINE = 0x8,
    ANNOTATION_DONT_INLINE = 0x10,
    ANNOTATION_STABLE = 0x20,
    ANNOTATION_SCOPED = 0x40,
    ANNOTATION_RESERVED_STACK = 0x80,
};

enum __attribute__((packed)) pool_tag {
    POOL_UNUSED = 0,
    POOL_UTF8 = 1,
    POOL_INTEGER = 3,
    POOL_FLOAT,
    POOL_LONG,
    POOL_DOUBLE,
    POOL_CLASS,
    POOL_STRING,
    POOL_FIELD,
    POOL_METHOD,
    POOL_INTERFACE_METHOD,
    POOL_NAME_AND_TYPE,
    POOL_METHOD_HANDLE = 15,
    POOL_METHOD_TYPE,
    POOL_DYNAMIC,
    POOL_INVOKE_DYNAMIC,
};

/* What a method handle does with its member. */
enum reference_kind {
    KIND_GET_FIELD = 1,
    KIND_GET_STATIC,
    KIND_PUT_FIELD,
    KIND_PUT_STATIC,
    KIND_INVOKE_VIRTUAL,
    KIND_INVOKE_STATIC,
    KIND_INVOKE_SPECIAL,
    KIND_NEW_INVOKE_SPECIAL,
    KIND_INVOKE_INTERFACE,
};

union pool_value {
    const struct symbol *symbol; /* Utf8; and, already followed, Class, String and MethodType. */
    int32_t int_value;
    float float_value;
    int64_t long_value;
    double double_value;
    struct {
        uint16_t first, second;
    }; /* The two operands of any other entry, in the class file's order. */
};

enum {
    RANK_STRIDE = 16
};

struct constant_pool {
    uint16_t count, resolvable_count;
    uint16_t *ranks; /* The pool_rank of every RANK_STRIDE-th entry. */
    enum pool_tag *tags;
    union pool_value *values;
};

/* An attribute's body, for those that are read rarely or by Java. `bytes` is null if absent. */
struct attribute {
    const uint8_t *bytes;
    uint32_t length;
};

struct exception_handler {
    uint32_t start, end, handler;
    uint16_t catch_class; /* A pool index; 0 catches everything. */
};

struct bytecode {
    const uint8_t *bytes;
    uint32_t length;
    uint16_t max_stack, max_locals, handler_count;
    struct exception_handler *handlers;
    struct attribute attributes;  /* The Code attribute's own table, from its count on. */
    const uint16_t *original_bci; /* For each bci, if subroutines were inlined; else null. */
};

/* A field, a method or a record component. */
struct member_info {
    const struct symbol *name, *descriptor;
    uint16_t access, annotations;
    uint16_t constant_value;     /* A static field's pool index, or 0. */
    struct bytecode *code;       /* Null unless it is a method with a body. */
    struct attribute attributes; /* Its table, from the count on: see class_file_attribute. */
};

struct bootstrap_method {
    uint16_t handle, argument_count;
    uint16_t *arguments;
};

struct class_file {
    uint16_t major_version, minor_version, access, annotations;
    struct constant_pool pool;
    uint16_t this_class;
    const struct symbol *name, *super_name, *source_file; /* The last two may be null. */
    uint16_t interface_count, field_count, method_count, bootstrap_count, component_count;
    const struct symbol **interface_names;
    struct member_info *fields, *methods, *components;
    struct bootstrap_method *bootstrap_methods;
    bool is_record;
    struct attribute attributes;
};

#define CLASS_FORMAT_ERROR "java/lang/ClassFormatError"

/* Why a class is refused: the name of a Java error class, with slashes, and its message. */
struct class_error {
    const char *error_class;
    char message[512];
};

struct parse_request {
    const uint8_t *bytes;
    size_t length;
    const char *expected_name;     /* For messages; may be null. */
    bool trusted;                  /* From the JDK's image: names and text need no checks. */
    bool privileged;               /* May use the VM's annotations. */
    bool is_never_verified;        /* So its stack maps are dropped. */
    struct symbol_holder *symbols; /* Gets those of the pool. */
};

/* Null, with `error` filled in, if the bytes are malformed. */
struct class_file *class_file_parse(struct arena *arena, const struct parse_request *request,
                                    struct class_error *error);

/* Finds the first attribute called `name` in a table. The parser has checked the structure of
 * every attribute that the specification requires it to. One that is newer than the file's version
 * counts as absent. */
struct attribute class_file_attribute(const struct class_file *file, struct attribute table,
                                      const char *name);

/* Visits every attribute of one name, for the kinds that may repeat. */
struct attribute_search {
    const struct constant_pool *pool;
    const char *name;
    const uint8_t *next;
    uint32_t remaining;
};

/* Visits the entries of a method's LocalVariableTables, or with `is_generic` of its
 * LocalVariableTypeTables. Their ranges are those before subroutines were inlined. */
struct variable_search {
    struct attribute_search tables;
    struct attribute rest;
};

struct local_variable {
    uint32_t start, end;
    uint16_t name_index, slot;
};

struct variable_search variable_search(const struct class_file *file, const struct bytecode *code,
                                       bool is_generic);
bool variable_search_next(struct variable_search *search, struct local_variable *found);

/* The field or method that the file declares, or null. Searches linearly. */
const struct member_info *class_file_member(const struct class_file *file,
                                            const struct symbol *name,
                                            const struct symbol *descriptor);

/* -1 if unknown. */
int class_file_line_number(const struct class_file *file, const struct bytecode *code,
                           uint32_t bci);

/* What a field, method or dynamic entry names. `class_index` is the bootstrap index for the last.
 */
struct member_reference {
    uint16_t class_index;
    const struct symbol *name, *descriptor;
};

static inline struct member_reference pool_member(const struct constant_pool *pool, uint32_t index)
{
    union pool_value entry = pool->values[index], name_and_type = pool->values[entry.second];
    return (struct member_reference){entry.first, pool->values[name_and_type.first].symbol,
                                     pool->values[name_and_type.second].symbol};
}

/* Only about a third of the entries name something that linking must find. */
static inline bool pool_tag_is_resolvable(enum pool_tag tag)
{
    return tag >= POOL_CLASS && tag != POOL_NAME_AND_TYPE;
}

/* How many resolvable entries come before `index`. */
static inline uint32_t pool_rank(const struct constant_pool *pool, uint32_t index)
{
    uint32_t rank = pool->ranks[index / RANK_STRIDE];
    for (uint32_t i = index - index % RANK_STRIDE; i < index; i++)
        rank += pool_tag_is_resolvable(pool->tags[i]);
    return rank;
}

/* POOL_UNUSED for any index that names no entry. */
static inline enum pool_tag pool_tag_at(const struct constant_pool *pool, uint32_t index)
{
    return index < pool->count ? pool->tags[index] : POOL_UNUSED;
}

static inline uint16_t read_u2(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static inline uint32_t read_u4(const uint8_t *bytes)
{
    return (uint32_t)read_u2(bytes) << 16 | read_u2(bytes + 2);
}
