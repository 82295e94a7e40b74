/* The encoder: turns an opcode of opcodes.def and its operands into bytes. Sizes are in bytes. */
#pragma once

#include "jit/x86_64/assembler.h"
#include "jit/x86_64/conventions.h"

enum __attribute__((packed)) opcode {
#define OPCODE(name, mnemonic, prefix, map, byte, extension, properties) X_##name,
#include "jit/x86_64/opcodes.def"
#undef OPCODE
    X_COUNT
};

enum opcode_property {
    SIZED = 1 << 0, /* Has sizes 4 and 8. */
    SMALL = 1 << 1, /* Has sizes 1 and 2. */
    ANY_SIZE = SIZED | SMALL,
    BYTE_SOURCE = 1 << 2,
    BYTE_IMMEDIATE = 1 << 3,
    FULL_IMMEDIATE = 1 << 4,
    SHORTENS = 1 << 5, /* Has another form for an immediate that fits a byte. */
    MEMORY_ONLY = 1 << 6,
    SSE = 1 << 7,    /* Takes its VEX form if there is AVX. */
    SCALAR = 1 << 8, /* The size chooses the prefix, as for addss and addsd... */
    PACKED = 1 << 9, /* ...or as for addps and addpd. */
    VEX_ONLY = 1 << 10,
    WIDE = 1 << 11, /* Has sizes 16, 32 and, in its EVEX form, 64. */
    REGISTER_ONLY = 1 << 12,
    THREE_OPERANDS = 1 << 13, /* In its VEX form. */
    LONG_LANES = 1 << 14,     /* Its EVEX form must say so. */
    NO_EVEX = 1 << 15,
    EVEX_ONLY = 1 << 16,
};

enum {
    NO_EXTENSION = -1,
    ABSENT = -1, /* In place of a register. */
    FLOAT_SCRATCH_REGISTER = XMM15,
    /* Instructions without operands. */
    BYTE_RETURN = 0xc3,
    BYTE_BREAKPOINT = 0xcc,
    BYTE_LOCK = 0xf0,
    BYTE_PUSH_RBP = 0x55,
    BYTE_POP_RBP = 0x5d,
};

/* An operand of a machine instruction. */
struct place {
    enum __attribute__((packed)) {
        PLACE_REGISTER,
        PLACE_IMMEDIATE,
        PLACE_MEMORY,
        PLACE_LABEL, /* The memory there. */
    } kind;
    int8_t base, index; /* The register itself is the base. */
    uint8_t shift;      /* Of the index. */
    int32_t number;     /* The immediate, the displacement or the label. */
};

static inline struct place in_register(int reg)
{
    return (struct place){PLACE_REGISTER, (int8_t)reg, ABSENT, 0, 0};
}

static inline struct place immediate(int32_t number)
{
    return (struct place){PLACE_IMMEDIATE, ABSENT, ABSENT, 0, number};
}

static inline struct place indexed(int base, int index, int shift, int32_t displacement)
{
    return (struct place){PLACE_MEMORY, (int8_t)base, (int8_t)index, (uint8_t)shift, displacement};
}

static inline struct place memory_at(int base, int32_t displacement)
{
    return indexed(base, ABSENT, 0, displacement);
}

/* For an address below 2 GB. */
static inline struct place absolute(const void *address)
{
    return memory_at(ABSENT, (int32_t)(uintptr_t)address);
}

static inline struct place at_label(label target)
{
    return (struct place){PLACE_LABEL, ABSENT, ABSENT, 0, (int32_t)target};
}

static inline bool is_memory(struct place place)
{
    return place.kind >= PLACE_MEMORY;
}

static inline bool is_register(struct place place, int reg)
{
    return place.kind == PLACE_REGISTER && place.base == reg;
}

static inline bool fits_32_bits(int64_t number)
{
    return number == (int32_t)number;
}

/* The general form. `reg` is ignored if the opcode has an extension, `third` unless a VEX form has
 * three operands, and `number` unless there is an immediate. */
void encode(struct assembler *out, enum opcode opcode, int size, int reg, int third,
            struct place place, int32_t number);

static inline void emit(struct assembler *out, enum opcode opcode, int size, int reg,
                        struct place place)
{
    encode(out, opcode, size, reg, ABSENT, place, 0);
}

static inline void emit_unary(struct assembler *out, enum opcode opcode, int size,
                              struct place place)
{
    encode(out, opcode, size, ABSENT, ABSENT, place, 0);
}

/* Emits nothing for a count of 0. */
void emit_shift(struct assembler *out, enum opcode opcode, int size, int reg, int count);
/* For the BINARY opcodes: picks the form that suits the operands, of which one may be memory. */
void emit_binary(struct assembler *out, enum opcode opcode, int size, struct place target,
                 struct place source);
/* target = left OP right. Without AVX, `right` is not the target unless `left` is too. */
void emit_vector(struct assembler *out, enum opcode opcode, int size, int target, int left,
                 struct place right);
/* X_CMOV or X_SET, for a condition that the hardware has. */
void emit_conditional(struct assembler *out, enum opcode opcode, enum condition_code code, int size,
                      int reg, struct place place);
void emit_byte_swap(struct assembler *out, int size, int reg);
/* cdq or cqo. */
void emit_sign_into_rdx(struct assembler *out, int size);

/* These two keep the flags. A move is between any two places; from memory to memory, it goes
 * through FLOAT_SCRATCH_REGISTER. */
void emit_load_integer(struct assembler *out, int reg, int64_t number);
void emit_move(struct assembler *out, int size, struct place target, struct place source);
/* Sets a register of either kind to 0. Changes the flags if it is a general one. */
void emit_clear(struct assembler *out, int reg);
