/* Writes small class files for tests. Pool entries are added as they are asked for. */
#pragma once

#include "base/vector.h"
#include "classfile/bytecode.h"
#include "classfile/class_file.h"

struct bytes {
    const uint8_t *items;
    size_t count;
};

#define BYTES(...) \
    ((struct bytes){(const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})})
/* Two bytes within BYTES. */
#define U2(value) (uint8_t)((value) >> 8), (uint8_t)(value)

struct section {
    VECTOR(uint8_t) bytes;
    uint16_t count;
};

/* A member that is zero takes the default beside it. */
struct class_builder {
    const char *name;       /* "Test" */
    const char *super_name; /* "java/lang/Object" */
    uint16_t version;       /* The latest. */
    uint16_t minor_version, access;
    struct section pool, fields, methods, attributes;
};

struct method_plan {
    const char *name;               /* "run", which is static. */
    const char *descriptor;         /* "()V" */
    uint16_t max_stack, max_locals; /* 8 */
    uint16_t access;
    struct bytes code, handlers, stack_map;
};

extern struct arena test_arena;

uint16_t add_entry(struct class_builder *builder, struct bytes entry);
uint16_t add_text(struct class_builder *builder, const char *text);
uint16_t add_class(struct class_builder *builder, const char *name);
uint16_t add_reference(struct class_builder *builder, enum pool_tag tag, const char *class_name,
                       const char *name, const char *descriptor);
void add_field(struct class_builder *builder, uint16_t access, const char *name,
               const char *descriptor);
void add_method(struct class_builder *builder, struct method_plan plan);
void add_attribute(struct class_builder *builder, const char *name, struct bytes body);

struct bytes build_bytes(struct class_builder *builder);
struct class_file *parse_bytes(struct bytes bytes, struct class_error *error);
/* Fails the test if the parser refuses it. */
struct class_file *build_class(struct class_builder *builder);
