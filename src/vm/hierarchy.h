/* Class-hierarchy analysis over the linked classes, which are all that can have instances.
 *
 * An answer holds until compiler_hooks.class_linked next runs. Linking adds the class and calls
 * that hook with the hierarchy locked, before the class becomes CLASS_LINKED; so whoever checks an
 * answer and installs code under the same lock cannot miss a class. */
#pragma once

#include "vm/class.h"

/* Needs a running thread. May collect. The lock may be held across a safepoint. */
void hierarchy_lock(struct thread *thread);
void hierarchy_unlock(void);

/* The queries need the lock, and give up quickly on a large hierarchy. */

/* Stores the distinct methods that concrete subtypes of `class` select for `method`, and returns
 * their number; or returns -1 if there may be more than `capacity`, or one cannot be run. */
int hierarchy_targets(struct class *class, struct method *method, struct method **targets,
                      int capacity);

/* The only concrete class that is `class` or a subtype of it; null if there are none or more. */
struct class *hierarchy_only_concrete_class(struct class *class);
