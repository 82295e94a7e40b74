/* Asks whether particular objects can still be reached, and changes nothing. */
#pragma once

#include "vm/thread.h"

enum reacher {
    REACHED_BY_NOTHING,
    REACHED_BY_THREAD, /* Only the caller's own frames, handles and locks. */
    REACHED_BY_OTHERS, /* Any other root that is not weak. */
};

struct sought_object {
    struct object *const *slot; /* A root or a handle. It may hold null. */
    enum reacher reacher;       /* The answer. */
};

/* Stops the world and traces the heap. The caller's frames must be walkable. May collect. */
void reach_search(struct thread *thread, struct sought_object *objects, uint32_t count);
