/* The type-checking verifier (the specification's section 4.10.1), for version 50 and later. */
#pragma once

#include "classfile/class_file.h"

#define VERIFY_ERROR "java/lang/VerifyError"

struct class;

/* How the verifier learns about other classes, which are opaque to it. */
struct class_oracle {
    /* As the class under verification would resolve the name. Null ends the verification. */
    struct class *(*load)(struct class_oracle *self, const struct symbol *name);
    struct class *(*super_of)(const struct class *class); /* Null for Object. */
    const struct class_file *(*file_of)(const struct class *class);
    bool (*share_package)(const struct class *left, const struct class *right);
};

/* False with `error` filled in; its class is null if the reason is that `load` has failed. */
bool verify_by_type_checking(struct class *class, struct class_oracle *oracle,
                             struct class_error *error);
