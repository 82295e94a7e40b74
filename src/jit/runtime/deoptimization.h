/* Replacing a compiled frame by interpreter frames: see docs/deoptimization.md. */
#pragma once

#include "jit/runtime/machine_frame.h"

/* Arranges for the frame to be deoptimized when its callee ends, and retakes its elided locks on
 * real objects now. `owner` is the caller, or is stopped. False, with nothing done, if it is
 * condemned already or its site has no state. Never collects. */
bool condemn_frame(struct thread *owner, const struct machine_frame *frame);

/* Pops the run's newest frame, and prepares the interpreter to go on with it, throwing any pending
 * exception. If there is no memory for its objects, returns false with its locks released and
 * OutOfMemoryError pending for its caller. May collect. */
bool deoptimize(struct thread *thread, const struct machine_frame *frame);
