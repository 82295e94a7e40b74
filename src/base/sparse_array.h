/* Arrays without an end, whose elements are zero until they are written. They take memory in small
 * pieces, which never move. A zeroed array is empty. One array always grows in the same arena. */
#pragma once

#include "base/vector.h"

enum {
    SPARSE_PIECE_LENGTH = 16
};

#define SPARSE_ARRAY(type) VECTOR(type *)

/* The element's address, or null if it is still zero. */
#define SPARSE_FIND(array, index)                                         \
    ({                                                                    \
        uint32_t found_piece = (index) / SPARSE_PIECE_LENGTH;             \
        found_piece < (array)->count && (array)->items[found_piece]       \
            ? &(array)->items[found_piece][(index) % SPARSE_PIECE_LENGTH] \
            : NULL;                                                       \
    })

/* The element's address. */
#define SPARSE_AT(arena, array, index)                                                \
    ({                                                                                \
        uint32_t piece = (index) / SPARSE_PIECE_LENGTH;                               \
        while ((array)->count <= piece)                                               \
            VECTOR_PUSH(arena, array, NULL);                                          \
        if (!(array)->items[piece])                                                   \
            (array)->items[piece] =                                                   \
                arena_allocate(arena, SPARSE_PIECE_LENGTH * sizeof **(array)->items); \
        &(array)->items[piece][(index) % SPARSE_PIECE_LENGTH];                        \
    })
