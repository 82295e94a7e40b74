/* A compiled frame's state, unpacked: the frames that the interpreter would have, and the objects
 * that were never allocated. It needs neither the frame nor its code once it is taken. */
#pragma once

#include "jit/runtime/machine_frame.h"

struct snapshot_value {
    enum __attribute__((packed)) {
        SNAPSHOT_PRIMITIVE,
        SNAPSHOT_REFERENCE,
        SNAPSHOT_VIRTUAL, /* value.i is its index among the objects. */
    } kind;
    bool is_elided_lock;
    enum java_type type; /* In an object: of the field or element at `offset`. */
    uint32_t offset;
    union value value;
};

struct snapshot_frame {
    struct method *method;
    uint32_t bci;
    uint32_t local_count, stack_depth, lock_count;
    struct snapshot_value *values; /* In that order. */
};

struct snapshot_object {
    struct class *class;
    root cache; /* As in struct allocation. */
    int32_t cache_low;
    uint32_t value_count;
    struct snapshot_value *values;
};

struct snapshot {
    VECTOR(struct snapshot_frame) frames; /* Oldest first. */
    VECTOR(struct snapshot_object) objects;
    /* Those of kind SNAPSHOT_REFERENCE. The collector does not know of them. */
    VECTOR(struct snapshot_value *) references;
    VECTOR(struct snapshot_value *) locks; /* Of all frames, oldest first. */
};

/* The frame's site has a state. Never collects. */
struct snapshot snapshot_take(struct arena *arena, const struct machine_frame *frame);
/* For frame_cursor_local. */
struct object *snapshot_local(const struct frame_cursor *cursor, uint32_t index);
