/* What the instructions' emit functions have to work with. They may use the flags, r11 and xmm15.
 *
 * The frame, downwards from rbp: the runtime's word, the slots, the scope record, and the outgoing
 * arguments. */
#pragma once

#include "jit/back_end/parallel_move.h"
#include "jit/x86_64/selection.h"

#define SCRATCH in_register(SCRATCH_REGISTER)
#define THREAD_FIELD(field) memory_at(THREAD_REGISTER, (int32_t)offsetof(struct thread, field))
#define LOCAL_TOP THREAD_FIELD(buffers[REGION_LOCAL].top)

enum {
    LOOP_ALIGNMENT = 32
};

struct emitter {
    struct assembler assembler; /* First, so that emitter_of can find the rest. */
    struct machine_code *code;
    const struct machine_block *block;
    bool has_frame;
    int32_t scope_record; /* From the frame pointer. */
    VECTOR(struct pending_site) sites;
    VECTOR(struct pending_dial) dials;
    /* A parallel move in the making. */
    VECTOR(struct transfer) transfers;
    VECTOR(struct constant_transfer) constant_transfers;
};

struct pending_dial {
    struct dial *dial;
    label end;
    uint32_t size; /* Of the immediate that ends there, whose first byte is the dial's copy. */
};

struct pending_site {
    enum site_kind kind;
    label position;
    const struct instruction *instruction;
};

static inline struct emitter *emitter_of(struct assembler *out)
{
    return (struct emitter *)out;
}

/* Operands. */

/* At `offset` from rbp, by way of rsp if that is shorter. */
struct place frame_place(struct assembler *out, int32_t offset);
/* In `reg`, or at home. A constant that is no immediate lies among the data, or in its root. */
struct place place_of(struct assembler *out, const struct machine_value *value, int reg);

static inline struct place input_place(struct assembler *out, const struct instruction *self,
                                       uint32_t index)
{
    return place_of(out, self->inputs[index].value, self->inputs[index].reg);
}

static inline int input_register(const struct instruction *self, uint32_t index)
{
    return index == (uint32_t)ABSENT ? ABSENT : self->inputs[index].reg;
}

static inline int result_register(const struct instruction *self)
{
    return self->result->defined_in;
}

static inline struct place result_place(const struct instruction *self)
{
    return in_register(result_register(self));
}

static inline struct place address_place(const struct instruction *self)
{
    return indexed(input_register(self, self->address.base),
                   input_register(self, self->address.index), self->address.shift,
                   self->address.displacement);
}

/* The address, for the very next machine instruction, which is the one that faults on null. */
struct place access_place(struct assembler *out, const struct instruction *self);
/* What use_source added as input `index`; for the very next machine instruction, likewise. */
struct place source_place(struct assembler *out, const struct instruction *self, uint32_t index);
/* A copy among the code's data, aligned to its size, a power of two from 8 to 64. */
struct place data_place(struct assembler *out, const void *bytes, int size);
/* The memory at any address. May use r11. */
struct place place_at(struct assembler *out, const void *address);

/* Moves. */

/* Loads or copies a value from `reg` or its home. May change the flags. */
void emit_value_move(struct assembler *out, struct place target, const struct machine_value *value,
                     int reg);
void add_transfer(struct assembler *out, const struct machine_value *value, int reg,
                  struct location target);
/* Does all that were added, as if at once. */
void emit_transfers(struct assembler *out);

/* Control. */

label block_label(struct assembler *out, const struct block *block);
/* Whether the code of the block, or of the one that it leads to, comes next. */
bool follows(struct assembler *out, const struct block *block);
void emit_jump_to_block(struct assembler *out, const struct block *block);
/* Jumps out of line if the condition holds, and continues emitting there. */
void begin_slow_path(struct assembler *out, enum condition_code code);
/* Jumps to `resume`, and continues emitting in line. */
void end_slow_path(struct assembler *out, label resume);
/* Whether only the state of the guard that follows needs it, which then emits it out of line. */
bool is_left_to_trap(const struct instruction *instruction);
void emit_epilogue(struct assembler *out);

/* Stubs. */

static inline struct place stub_place(enum stub stub)
{
    return absolute(&stub_table[stub]);
}

void emit_stub_call(struct assembler *out, enum stub stub);
/* Notes that the call just emitted is the instruction's site. */
void add_site(struct assembler *out, enum site_kind kind, const struct instruction *self);
/* Sets one of thread->stub_arguments, to 8 bytes. May use xmm15. */
void emit_stub_argument(struct assembler *out, int index, struct place source);
/* Through STUB_SLOW_PATH if the instruction has a site, and else through STUB_LEAF_PATH. */
void emit_runtime_path(struct assembler *out, const struct instruction *self, const void *function);

/* Conditions. */

/* Returns when the condition of use_condition holds. It may jump to either label first. */
enum condition_code emit_condition(struct assembler *out, const struct instruction *self,
                                   label if_true, label if_false);
enum condition_code emit_instance_test(struct assembler *out, const struct instruction *self,
                                       label if_true, label if_false);
/* Whether it leaves the flags as comparing its result with 0 would. */
bool sets_flags_by_result(const struct instruction *instruction);
/* Extends into a whole int, or just moves. */
void emit_extension(struct assembler *out, enum java_type type, int target, struct place source);
/* From the memory that holds an object's `type`. */
void emit_class_load(struct assembler *out, int target, struct place type_word);

/* The instruction just emitted ends in an immediate of `size` bytes, whose first is the dial's. */
static inline void connect_dial(struct assembler *out, struct dial *dial, uint32_t size)
{
    VECTOR_PUSH(out->arena, &emitter_of(out)->dials, {dial, label_here(out), size});
}
