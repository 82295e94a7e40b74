/* Access control (the specification's section 5.4.4). A check that fails leaves IllegalAccessError
 * pending, and may collect; given a null `thread` it loads nothing and fails silently. */
#pragma once

#include "vm/class.h"

bool check_class_access(struct thread *thread, const struct class *accessor,
                        const struct class *class);
bool check_supertype_access(struct thread *thread, const struct class *class,
                            const struct class *super);
/* `named_class` is the class in the reference. */
bool check_method_access(struct thread *thread, struct class *accessor,
                         const struct class *named_class, const struct method *method);
bool check_field_access(struct thread *thread, struct class *accessor,
                        const struct class *named_class, const struct field *field);
/* Under a security manager, asks whether `accessor`'s code may use the package of `class`. It fails
 * with what the manager throws. */
bool check_package_access(struct thread *thread, const struct class *accessor,
                          const struct class *class);

/* Never null: a class with an invalid host is its own. Only a VirtualMachineError is left pending.
 * May collect. */
struct class *class_nest_host(struct thread *thread, struct class *class);
