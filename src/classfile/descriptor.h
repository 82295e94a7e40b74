/* Java's basic types, and the descriptors that spell them. */
#pragma once

#include "base/arena.h"
#include "base/symbol.h"

/* The primitives have newarray's codes. */
enum __attribute__((packed)) java_type {
    JAVA_VOID = 0,
    JAVA_BOOLEAN = 4,
    JAVA_CHAR,
    JAVA_FLOAT,
    JAVA_DOUBLE,
    JAVA_BYTE,
    JAVA_SHORT,
    JAVA_INT,
    JAVA_LONG,
    JAVA_REFERENCE,
    JAVA_TYPE_COUNT
};

struct java_type_description {
    const char *name;        /* "int" */
    char letter;             /* 'I' */
    uint8_t size;            /* In a field or an array; 4 for a reference. */
    uint8_t slots;           /* In locals and on the operand stack. */
    enum java_type on_stack; /* JAVA_INT for the small integers, else the type itself. */
    const char *box;         /* "java/lang/Integer" */
};

extern const struct java_type_description java_types[JAVA_TYPE_COUNT];

/* From the first letter of a well-formed field descriptor, or 'V'. */
enum java_type java_type_of(char letter);
/* Returns the text after one well-formed field descriptor. */
const char *descriptor_skip(const char *descriptor);
/* The result's descriptor within a well-formed method descriptor. Adds the slots that the
 * parameters take to `*slots`. */
const char *descriptor_result(const char *descriptor, uint32_t *slots);

/* The name of the class or array whose descriptor this starts with. */
const struct symbol *descriptor_class_name(struct symbol_holder *holder, const char *descriptor);

/* "java.util.List", from a name with slashes. */
char *describe_name(struct arena *text, const char *name, size_t length);
/* "int[]", from the start of a descriptor. */
const char *describe_type(struct arena *text, const char *descriptor);

/* A method descriptor, reduced to basic types. The receiver, if any, is the first parameter. */
struct signature {
    enum java_type result;
    uint16_t parameter_count, slot_count;
    enum java_type parameters[];
};

/* Permanent, and shared by all descriptors with the same basic types. Thread-safe. */
const struct signature *signature_of(const struct symbol *descriptor, bool has_receiver);
