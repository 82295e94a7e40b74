/* The tier policy: which method to compile, at which level, and when. */
#pragma once

#include "vm/class.h"

/* Sets the hooks that the interpreter calls. */
void policy_initialize(void);

/* Forgets the method's counts, profile and failures. */
void policy_reset(struct method *method);
/* From now until level 4 or a setback, a few calls or back edges take the method a level up. */
void policy_hasten(struct method *method);
