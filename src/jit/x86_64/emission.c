/* Operands, moves, slow paths and calls of stubs, for the emit functions. */
#include "jit/x86_64/emission.h"

struct constant_transfer {
    const struct machine_value *value;
    struct location target;
};

struct place data_place(struct assembler *out, const void *bytes, int size)
{
    struct section *section = out->section;
    enter_section(out, SECTION_DATA);
    emit_alignment(out, size);
    label start = label_here(out);
    for (int done = 0; done < size; done += 8)
        emit_bytes(out, FIELD(const uint64_t, bytes, done), 8);
    out->section = section;
    return at_label(start);
}

static struct place constant_place(struct assembler *out, struct node *constant)
{
    if (is_immediate(constant))
        return immediate((int32_t)constant->integer);
    if (constant->type == JAVA_REFERENCE)
        return absolute(constant->object);
    /* A constant needs no slot, so that field remembers its label. */
    struct machine_value *shared = value_of(emitter_of(out)->code, constant);
    if (!shared->slot)
        shared->slot = data_place(out, &constant->integer, 8).number;
    return at_label((label)shared->slot);
}

struct place frame_place(struct assembler *out, int32_t offset)
{
    int32_t above_stack_pointer = offset + (int32_t)emitter_of(out)->code->frame_size;
    return offset < INT8_MIN && above_stack_pointer <= INT8_MAX
               ? memory_at(RSP, above_stack_pointer)
               : memory_at(RBP, offset);
}

struct place place_of(struct assembler *out, const struct machine_value *value, int reg)
{
    if (reg != AT_HOME)
        return in_register(reg);
    return value->is_constant ? constant_place(out, value->node) : frame_place(out, value->slot);
}

void add_site(struct assembler *out, enum site_kind kind, const struct instruction *self)
{
    VECTOR_PUSH(out->arena, &emitter_of(out)->sites, {kind, label_here(out), self});
}

struct place access_place(struct assembler *out, const struct instruction *self)
{
    if (self->null_guard)
        add_site(out, SITE_NULL_FAULT, self);
    return address_place(self);
}

struct place source_place(struct assembler *out, const struct instruction *self, uint32_t index)
{
    return self->address.is_access ? access_place(out, self) : input_place(out, self, index);
}

struct place place_at(struct assembler *out, const void *address)
{
    if (fits_32_bits((intptr_t)address))
        return absolute(address);
    emit_load_integer(out, SCRATCH_REGISTER, (intptr_t)address);
    return memory_at(SCRATCH_REGISTER, 0);
}

void emit_value_move(struct assembler *out, struct place target, const struct machine_value *value,
                     int reg)
{
    const struct node *node = value->node;
    int size = size_of_type(value->type);
    if (value->is_constant && reg == AT_HOME && target.kind == PLACE_REGISTER) {
        if (!node->integer) {
            emit_clear(out, target.base);
            return;
        }
        if (node->type == JAVA_LONG) {
            emit_load_integer(out, target.base, node->integer);
            return;
        }
    }
    emit_move(out, size, target, place_of(out, value, reg));
}

void add_transfer(struct assembler *out, const struct machine_value *value, int reg,
                  struct location target)
{
    struct emitter *emitter = emitter_of(out);
    if (value->is_constant && reg == AT_HOME)
        VECTOR_PUSH(out->arena, &emitter->constant_transfers, {value, target});
    else
        VECTOR_PUSH(out->arena, &emitter->transfers,
                    {location_of(value, reg), target, .size = size_of_type(value->type)});
}

static struct place location_place(struct assembler *out, struct location location)
{
    return location.kind == IN_REGISTER ? in_register(location.index)
                                        : frame_place(out, location.index);
}

static void emit_transfer(void *out, const struct transfer *transfer)
{
    emit_move(out, transfer->size, location_place(out, transfer->to),
              location_place(out, transfer->from));
}

void emit_transfers(struct assembler *out)
{
    struct emitter *emitter = emitter_of(out);
    sequence_transfers(emitter->transfers.items, emitter->transfers.count,
                       (struct location){IN_REGISTER, SCRATCH_REGISTER}, emit_transfer, out);
    VECTOR_FOR_EACH(constant, &emitter->constant_transfers)
        emit_value_move(out, location_place(out, constant->target), constant->value, AT_HOME);
    emitter->transfers.count = emitter->constant_transfers.count = 0;
}

static struct machine_block *destination_of(struct assembler *out, const struct block *block)
{
    return machine_block_of(emitter_of(out)->code, block)->destination;
}

label block_label(struct assembler *out, const struct block *block)
{
    struct machine_block *destination = destination_of(out, block);
    if (!destination->label)
        destination->label = label_create(out);
    return destination->label;
}

bool follows(struct assembler *out, const struct block *block)
{
    return emitter_of(out)->block->next == destination_of(out, block);
}

void emit_jump_to_block(struct assembler *out, const struct block *block)
{
    if (!follows(out, block))
        emit_jump(out, block_label(out, block));
}

void begin_slow_path(struct assembler *out, enum condition_code code)
{
    label entry = label_create(out);
    emit_jump_if(out, code, entry);
    enter_section(out, SECTION_SLOW);
    label_bind(out, entry);
}

void end_slow_path(struct assembler *out, label resume)
{
    emit_jump(out, resume);
    enter_section(out, SECTION_MAIN);
}

void emit_epilogue(struct assembler *out)
{
    const struct emitter *emitter = emitter_of(out);
    if (emitter->has_frame) {
        emit_binary(out, X_ADD, 8, in_register(RSP), immediate((int32_t)emitter->code->frame_size));
        emit_bytes(out, BYTE_POP_RBP, 1);
    }
    emit_bytes(out, BYTE_RETURN, 1);
}

void emit_stub_call(struct assembler *out, enum stub stub)
{
    ASSERT(emitter_of(out)->has_frame, "a stub is called without a frame");
    emit_unary(out, X_CALL, 4, stub_place(stub));
}

void emit_stub_argument(struct assembler *out, int index, struct place source)
{
    struct place argument = THREAD_FIELD(stub_arguments);
    argument.number += index * (int32_t)sizeof(uintptr_t);
    emit_move(out, 8, argument, source);
}

void emit_runtime_path(struct assembler *out, const struct instruction *self, const void *function)
{
    emit_load_integer(out, SCRATCH_REGISTER, (intptr_t)function);
    emit_stub_call(out, self->has_site ? STUB_SLOW_PATH : STUB_LEAF_PATH);
    if (self->has_site)
        add_site(out, SITE_SLOW_PATH, self);
}
