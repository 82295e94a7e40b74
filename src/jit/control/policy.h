/* The tier policy: which method to compile, at which level, and when. */
#pragma once

#include "vm/class.h"

/* Sets the hooks that the interpreter calls. */
void policy_initialize(void);

/* Forgets the method's counts, profile and failures. */
void policy_reset(struct method *method);
/* A few calls or back edges are to take the method to each next level, up to level 4 or a setback.
 */
void policy_hasten(struct method *method);
