/* Turning moves that are meant to happen all at once into a sequence. */
#pragma once

#include "jit/code_site.h"

struct transfer {
    struct location from, to;
    int size;
    enum {
        TRANSFER_WAITING,
        TRANSFER_BEGUN,
        TRANSFER_DONE
    } progress;
};

typedef void transfer_function(void *context, const struct transfer *transfer);

/* No two transfers have the same target, and none mentions `scratch`, which breaks the cycles.
 * Changes the transfers. */
void sequence_transfers(struct transfer *transfers, uint32_t count, struct location scratch,
                        transfer_function *perform, void *context);
