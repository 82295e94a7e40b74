/* Intrinsics: methods of the JDK for which the builder makes a graph of its own.
 *
 * One may decline, by returning false before it has emitted anything with an effect. Its guards
 * have the interpreter make the call again, so they come before its effects too. */
#pragma once

#include "jit/builder/parser.h"

struct intrinsic {
    const char *class_name, *name;
    const char *descriptor; /* A prefix of it; null matches every overload. */
    bool (*build)(struct parser *parser, struct invocation *call, const struct intrinsic *self);
    int detail;
    const struct runtime_function *function;
};

/* Each ends with a zeroed entry. */
extern const struct intrinsic number_intrinsics[], object_intrinsics[], array_intrinsics[],
    string_intrinsics[], library_intrinsics[], marker_intrinsics[];

bool build_unsafe_access(struct parser *parser, struct invocation *call);
/* Keeps the arguments alive. References escape, as they would into a method that nobody can see. */
bool build_blackhole(struct parser *parser, struct invocation *call, const struct intrinsic *self);

/* Declares the function that builds an intrinsic. */
#define INTRINSIC(name)                                                     \
    static bool name(UNUSED struct parser *parser, struct invocation *call, \
                     UNUSED const struct intrinsic *self)

/* In a table: a C function that touches nothing but arrays of primitives. */
#define ARRAY_FUNCTION(name, access)                                           \
    .function = &(const struct runtime_function)                               \
    {                                                                          \
#name, name, access, .use = USE_INSPECTS, .writes_only_elements = true \
    }

/* The struct class * of a Class that is not null. */
struct node *class_in_mirror(struct parser *parser, struct node *mirror);
/* Copies elements between arrays that need no checks. */
void emit_copy(struct parser *parser, enum java_type type, struct node *const arguments[5]);
