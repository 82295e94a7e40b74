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
    bool (*is_available)(void); /* If not null: whether the processor can run it. */
    const char *const *fields;  /* See library/array_function.h. */
};

/* Each ends with a zeroed entry. */
extern const struct intrinsic number_intrinsics[], object_intrinsics[], array_intrinsics[],
    string_intrinsics[], marker_intrinsics[], search_intrinsics[], coding_intrinsics[],
    base64_intrinsics[], big_integer_intrinsics[], checksum_intrinsics[], digest_intrinsics[],
    cipher_intrinsics[];

bool build_unsafe_access(struct parser *parser, struct invocation *call);
/* Keeps the arguments alive. References escape, as they would into a method that nobody can see. */
bool build_blackhole(struct parser *parser, struct invocation *call, const struct intrinsic *self);

/* Declares the function that builds an intrinsic. */
#define INTRINSIC(name)                                                            \
    static bool name(UNUSED struct parser *parser, UNUSED struct invocation *call, \
                     UNUSED const struct intrinsic *self)

/* For an intrinsic that covers only the calls for which the comparison holds: what is emitted
 * between these two gives their result, and the other calls go to the method itself. */
struct arm begin_special_case(struct parser *parser, struct comparison comparison);
void end_special_case(struct parser *parser, struct invocation *call, struct arm others);

/* The struct class * of a Class that is not null. */
struct node *class_in_mirror(struct parser *parser, struct node *mirror);
/* Copies elements between arrays that need no checks. */
void emit_copy(struct parser *parser, enum java_type type, struct node *const arguments[5]);
