/* Growable arrays. A zeroed vector is empty. One vector always grows in the same arena, or, given
 * a null arena, in C memory that its owner releases with free(vector.items). */
#pragma once

#include "base/arena.h"

#define VECTOR(type)              \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }

/* Returns the items in storage with at least twice the room, and updates `capacity`. */
void *vector_grow(struct arena *arena, void *items, uint32_t *capacity, size_t item_size);

#define VECTOR_PUSH(arena, vector, ...)                                                     \
    do {                                                                                    \
        __auto_type pushed_to = (vector);                                                   \
        __typeof__(*pushed_to->items) pushed = __VA_ARGS__;                                 \
        if (UNLIKELY(pushed_to->count == pushed_to->capacity))                              \
            pushed_to->items =                                                              \
                vector_grow(arena, pushed_to->items, &pushed_to->capacity, sizeof(pushed)); \
        pushed_to->items[pushed_to->count++] = pushed;                                      \
    } while (0)

#define VECTOR_POP(vector) ((vector)->items[--(vector)->count])
#define VECTOR_LAST(vector) ((vector)->items[(vector)->count - 1])

/* `item` points at each element in turn. The vector must not grow meanwhile. */
#define VECTOR_FOR_EACH(item, vector)                                                          \
    for (__auto_type item = (vector)->items; item && item < (vector)->items + (vector)->count; \
         item++)
