/* Verification of a class's bytecode, as a step of linking. */
#pragma once

#include "vm/class.h"

/* Does nothing for a class that the options exempt. False with an exception pending. May collect.
 */
bool class_verify(struct thread *thread, struct class *class);

/* Loads a class that the code of `user` names, which even for a hidden class may be `user` itself.
 * Null with an exception pending. May collect. */
struct class *class_load_for_verifier(struct thread *thread, struct class *user,
                                      const struct symbol *name);
