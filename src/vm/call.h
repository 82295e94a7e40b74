/* Calling Java from C. Everything here needs a running thread with no exception pending, may
 * collect, and returns zero if the callee leaves an exception pending. */
#pragma once

#include "vm/well_known.h"

/* Runs exactly `method`, be it interpreted, compiled, native or a linker; its class is initialized.
 * `arguments` are laid out as slots, and are copied before anything can collect. */
union value call_method(struct thread *thread, struct method *method, const union value *arguments);

/* Initializes the class for a static method, and dispatches on the receiver for a virtual one. Each
 * reference is passed as a `handle`, which may be null, and each long as an int64_t. */
union value call_java(struct thread *thread, struct method *method, ...);
union value call_known(struct thread *thread, enum known_method method, ...);
/* Initializes the class, allocates, and runs the constructor with the arguments as above. */
struct object *construct_known(struct thread *thread, enum known_method constructor, ...);

/* A new box, without the caches; and a box's type and value, or JAVA_VOID for any other object. */
struct object *box_value(struct thread *thread, enum java_type type, union value value);
enum java_type unbox_value(const struct object *box, union value *value);
