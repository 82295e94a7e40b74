/* A compiled frame's state, unpacked: the frames that the interpreter would have, and the objects
 * that were never allocated. It needs neither the frame nor its code once it is unpacked. */
#pragma once

#include "jit/runtime/machine_frame.h"

struct unpacked_value {
    enum __attribute__((packed)) {
        UNPACKED_PRIMITIVE,
        UNPACKED_REFERENCE,
        UNPACKED_VIRTUAL, /* value.i is its index among the objects. */
    } kind;
    bool is_elided_lock;
    enum java_type type; /* In an object: of the field or element at `offset`. */
    uint32_t offset;
    union value value;
};

struct unpacked_frame {
    struct method *method;
    uint32_t bci;
    uint32_t local_count, stack_depth, lock_count;
    struct unpacked_value *values; /* In that order. */
};

struct unpacked_object {
    struct class *class;
    root cache; /* As in struct allocation. */
    int32_t cache_low;
    uint32_t value_count;
    struct unpacked_value *values;
};

struct unpacked_state {
    VECTOR(struct unpacked_frame) frames; /* Oldest first. */
    VECTOR(struct unpacked_object) objects;
    /* Those of kind UNPACKED_REFERENCE. The collector does not know of them. */
    VECTOR(struct unpacked_value *) references;
    VECTOR(struct unpacked_value *) locks; /* Of all frames, oldest first. */
};

/* The frame's site has a state. Never collects. */
struct unpacked_state unpack_state(struct arena *arena, const struct machine_frame *frame);
/* For frame_cursor_local. */
struct object *unpacked_local(const struct frame_cursor *cursor, uint32_t index);
