/* A class_oracle for tests, which need no VM: beside the class under verification there is its
 * superclass, in another package, and every other name is an empty class directly below Object. */
#pragma once

#include "classfile/verifier.h"

/* `super` may be null for an empty one. */
bool verify_in_small_world(const struct class_file *file, const struct class_file *super,
                           struct class_error *error);
