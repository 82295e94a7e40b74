/* What each instruction does to the operand stack. */
#pragma once

#include "classfile/bytecode.h"
#include "classfile/class_file.h"

/* Lists of values, the top of the stack last. Capitals are the letters of descriptors. In an
 * instruction that only moves slots, whatever they hold, 'a' to 'd' stand for those slots. */
struct stack_pattern {
    const char *takes, *gives;
};

/* For opcodes in normal form. Null texts where it depends on the instruction's operands. */
extern const struct stack_pattern stack_patterns[BYTECODE_COUNT];

struct stack_effect {
    uint32_t taken_slots;
    enum java_type result; /* As on the stack, or JAVA_VOID. */
};

/* For a verified instruction that is no shuffle. */
struct stack_effect instruction_stack_effect(const struct constant_pool *pool,
                                             const struct instruction *instruction);

/* The type that ldc gives for an entry; JAVA_VOID if it cannot be loaded. */
enum java_type pool_constant_type(const struct constant_pool *pool, uint32_t index);

/* pop, dup, swap and their relatives. */
static inline bool opcode_is_shuffle(enum opcode opcode)
{
    return opcode >= BYTECODE_POP && opcode <= BYTECODE_SWAP;
}

/* Performs a shuffle on `depth` slots of up to 16 bytes each, and returns the new depth. */
uint32_t stack_shuffle(enum opcode opcode, void *stack, uint32_t depth, size_t slot_size);
