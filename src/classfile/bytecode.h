/* The instruction set, and decoding of one instruction of well-formed code. */
#pragma once

#include "base/diagnostics.h"

enum opcode {
#define BYTECODE(name, mnemonic, length, flags) BYTECODE_##name,
#include "classfile/bytecodes.def"
#undef BYTECODE
    BYTECODE_COUNT
};

enum bytecode_flag {
    BYTECODE_BRANCHES = 1, /* Has one jump target. */
    BYTECODE_STOPS = 2,    /* Never continues with the next instruction. */
    BYTECODE_THROWS = 4,
};

struct bytecode_description {
    const char *mnemonic;
    uint8_t length, flags;
};

extern const struct bytecode_description bytecode_descriptions[BYTECODE_COUNT];

/* An instruction in normal form. `wide` is absorbed, and families are reduced to one member:
 * xload_n and xstore_n to xload and xstore; iconst_n and bipush to sipush; lconst_1, fconst_n and
 * dconst_1 to xconst_0 with `value`; ldc_w and ldc2_w to ldc; goto_w and jsr_w to goto and jsr. */
struct instruction {
    enum opcode opcode;
    uint32_t bci, next; /* Bytecode indices of this instruction and the following one. */
    uint32_t index;     /* A local, a pool entry, or newarray's element type. */
    int32_t value;      /* A constant, iinc's increment, or multianewarray's dimensions. */
    uint32_t target;    /* Of a branch, or a switch's default. */
    uint32_t case_count;
    const uint8_t *cases;
};

struct switch_case {
    int32_t key;
    uint32_t target;
};

struct instruction instruction_decode(const uint8_t *bytes, uint32_t bci);
/* Cases come in ascending order of their keys. */
struct switch_case instruction_case(const struct instruction *instruction, uint32_t index);
/* For code that is not verified yet: whether a whole instruction lies between `bci` and `length`.
 */
bool instruction_is_decodable(const uint8_t *bytes, uint32_t length, uint32_t bci);

/* The bci of the instruction after the one at `bci`. */
static inline uint32_t instruction_next(const uint8_t *bytes, uint32_t bci)
{
    uint32_t length = bytecode_descriptions[bytes[bci]].length;
    return length ? bci + length : instruction_decode(bytes, bci).next;
}

static inline bool instruction_has(const struct instruction *instruction, enum bytecode_flag flag)
{
    return bytecode_descriptions[instruction->opcode].flags & flag;
}

static inline bool instruction_is_switch(const struct instruction *instruction)
{
    return instruction->cases;
}

/* The places that an instruction jumps to, with repeats: its cases, then its `target`. */
static inline uint32_t instruction_jump_count(const struct instruction *instruction)
{
    return instruction_is_switch(instruction) ? instruction->case_count + 1
                                              : instruction_has(instruction, BYTECODE_BRANCHES);
}

static inline uint32_t instruction_jump(const struct instruction *instruction, uint32_t index)
{
    return index < instruction->case_count ? instruction_case(instruction, index).target
                                           : instruction->target;
}

static inline bool instruction_loads_local(const struct instruction *instruction)
{
    return instruction->opcode >= BYTECODE_ILOAD && instruction->opcode <= BYTECODE_ALOAD;
}

static inline bool instruction_stores_local(const struct instruction *instruction)
{
    return instruction->opcode >= BYTECODE_ISTORE && instruction->opcode <= BYTECODE_ASTORE;
}
