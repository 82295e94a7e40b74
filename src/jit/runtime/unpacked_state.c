/* Reads the format of site_table.h against a frame. */
#include "jit/runtime/unpacked_state.h"

struct reader {
    struct arena *arena;
    const struct machine_frame *frame;
    const uint8_t *cursor;
    struct unpacked_state unpacked;
};

static void read_value(struct reader *reader, struct unpacked_value *into)
{
    uint64_t number = read_number(&reader->cursor), payload = number >> VALUE_TAG_BITS;
    enum value_tag tag = number & ((1 << VALUE_TAG_BITS) - 1);
    switch (tag) {
    case VALUE_ZERO:
        return;
    case VALUE_PRIMITIVE:
        into->value = *machine_frame_slot(reader->frame, payload);
        return;
    case VALUE_CONSTANT:
        into->value.j = unfold_sign(read_number(&reader->cursor));
        return;
    case VALUE_REFERENCE:
    case VALUE_ROOT:
        into->kind = UNPACKED_REFERENCE;
        into->value.reference = tag == VALUE_ROOT
                                    ? *(root)payload
                                    : machine_frame_slot(reader->frame, payload)->reference;
        VECTOR_PUSH(reader->arena, &reader->unpacked.references, into);
        return;
    case VALUE_OBJECT:
        into->kind = UNPACKED_VIRTUAL;
        into->value.i = (int32_t)payload;
        return;
    case VALUE_ELIDED:
        into->is_elided_lock = true;
        read_value(reader, into);
    }
}

/* Leaves the cursor after the state's values. */
static struct unpacked_frame read_frame(struct reader *reader, struct packed_position position)
{
    reader->cursor = position.rest;
    struct unpacked_frame frame = {.method = position.method, .bci = position.bci};
    frame.local_count = read_number(&reader->cursor);
    frame.stack_depth = read_number(&reader->cursor);
    frame.lock_count = read_number(&reader->cursor);
    uint32_t first_lock = frame.local_count + frame.stack_depth;
    frame.values = ARENA_ARRAY(reader->arena, struct unpacked_value, first_lock + frame.lock_count);
    for (uint32_t i = 0; i < first_lock + frame.lock_count; i++) {
        read_value(reader, &frame.values[i]);
        if (i >= first_lock)
            VECTOR_PUSH(reader->arena, &reader->unpacked.locks, &frame.values[i]);
    }
    return frame;
}

static void read_state(struct reader *reader, uint32_t state)
{
    struct packed_position position = read_position(reader->frame->code->sites, state);
    if (position.caller)
        read_state(reader, position.caller);
    struct unpacked_frame frame = read_frame(reader, position);
    VECTOR_PUSH(reader->arena, &reader->unpacked.frames, frame);
}

static void read_object(struct reader *reader, struct class *class)
{
    struct unpacked_object object = {.class = class};
    object.value_count = read_number(&reader->cursor);
    object.cache = (root)read_number(&reader->cursor);
    if (object.cache)
        object.cache_low = (int32_t)unfold_sign(read_number(&reader->cursor));
    object.values = ARENA_ARRAY(reader->arena, struct unpacked_value, object.value_count);
    for (uint32_t i = 0; i < object.value_count; i++) {
        struct unpacked_value *value = &object.values[i];
        if (class_is_array(class)) {
            value->type = class->element_type;
            value->offset = ARRAY_DATA_OFFSET + i * java_types[value->type].size;
        } else {
            uint64_t field = read_number(&reader->cursor);
            value->type = field & ((1 << FIELD_TYPE_BITS) - 1);
            value->offset = field >> FIELD_TYPE_BITS;
        }
        read_value(reader, value);
    }
    VECTOR_PUSH(reader->arena, &reader->unpacked.objects, object);
}

struct unpacked_state unpack_state(struct arena *arena, const struct machine_frame *frame)
{
    struct reader reader = {.arena = arena, .frame = frame};
    read_state(&reader, frame->site->state);
    for (uintptr_t class; (class = read_number(&reader.cursor));)
        read_object(&reader, (struct class *)class);
    return reader.unpacked;
}

struct object *unpacked_local(const struct frame_cursor *cursor, uint32_t index)
{
    SCRATCH_ARENA(arena);
    struct machine_frame frame = {.run = run_of(cursor->frame),
                                  .own = cursor->compiled.frame_pointer};
    struct reader reader = {.arena = &arena, .frame = &frame};
    struct unpacked_value value =
        read_frame(&reader, read_position(cursor->compiled.sites, cursor->compiled.state))
            .values[index];
    ASSERT(value.kind != UNPACKED_VIRTUAL, "a local of %s was removed", cursor->method->name->text);
    return value.value.reference;
}
