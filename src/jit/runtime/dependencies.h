/* The assumptions of installed code, indexed by the class or call site that can break them. All
 * functions need code_mutex, and all but dependencies_remove the hierarchy lock. */
#pragma once

#include "jit/runtime/compiled_code.h"

/* False if the assumption does not hold now. */
bool dependency_add(struct compiled_code *code, const struct assumption *assumption);
void dependencies_remove(struct compiled_code *code);

/* These call `invalidate`, which must not remove dependencies, for the code that a newly linked
 * class or a call site's new target contradicts. They return whether there was any. */
typedef void invalidation(struct compiled_code *code, const char *reason);
bool dependencies_check_class(struct class *class, invalidation *invalidate);
bool dependencies_check_call_site(struct object *call_site, struct object *target,
                                  invalidation *invalidate);
