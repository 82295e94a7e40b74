/* The assembler: sections of bytes, labels, and jumps that are made as short as they can be.
 *
 * Bytes that depend on a label are left out of a section and noted as fixups. assembler_finish
 * sizes them, and joins the sections in their order. */
#pragma once

#include "base/vector.h"

enum section_name {
    SECTION_MAIN,
    SECTION_SLOW, /* Slow paths and traps, out of the way of the hot code. */
    SECTION_DATA,
    SECTION_COUNT
};

/* The hardware's numbers. A code's negation differs in the lowest bit. */
enum __attribute__((packed)) condition_code {
    CC_OVERFLOW,
    CC_NO_OVERFLOW,
    CC_BELOW,
    CC_NOT_BELOW,
    CC_EQUAL,
    CC_NOT_EQUAL,
    CC_NOT_ABOVE,
    CC_ABOVE,
    CC_SIGN,
    CC_NO_SIGN,
    CC_PARITY,
    CC_NO_PARITY,
    CC_LESS,
    CC_NOT_LESS,
    CC_NOT_GREATER,
    CC_GREATER,
    /* These two take two jumps, after a comparison of floats. */
    CC_ORDERED_EQUAL,
    CC_NOT_ORDERED_EQUAL,
    CC_ALWAYS,
    CC_NEVER,
};

static inline enum condition_code negated(enum condition_code code)
{
    return code ^ 1;
}

typedef uint32_t label; /* Never 0. */

struct section {
    uint8_t *bytes;
    uint32_t size, capacity;
    VECTOR(struct fixup) fixups;
    uint32_t start; /* In the finished code. */
};

struct assembler {
    struct arena *arena;
    struct section *section; /* The one being written. */
    struct section sections[SECTION_COUNT];
    VECTOR(struct label_position) labels;
    bool has_avx; /* Whether vector instructions take their VEX form. */
};

enum {
    MAX_INSTRUCTION_SIZE = 16
};

void assembler_start(struct assembler *out, struct arena *arena, bool has_avx);
/* Returns the code. From here on, labels have offsets and sections have starts. */
uint8_t *assembler_finish(struct assembler *out, uint32_t *size);

static inline void enter_section(struct assembler *out, enum section_name name)
{
    out->section = &out->sections[name];
}

void section_grow(struct assembler *out);

/* Where the next instruction goes. Write it, then call end_instruction. */
static inline uint8_t *begin_instruction(struct assembler *out)
{
    if (UNLIKELY(out->section->size + MAX_INSTRUCTION_SIZE > out->section->capacity))
        section_grow(out);
    return out->section->bytes + out->section->size;
}

static inline void end_instruction(struct assembler *out, const uint8_t *end)
{
    out->section->size = (uint32_t)(end - out->section->bytes);
}

/* The low `size` bytes of `bits`. */
void emit_bytes(struct assembler *out, uint64_t bits, int size);

label label_create(struct assembler *out);
void label_bind(struct assembler *out, label target);
label label_here(struct assembler *out);
uint32_t label_offset(const struct assembler *out, label target);

void emit_jump_if(struct assembler *out, enum condition_code code, label target);
void emit_jump(struct assembler *out, label target);
/* Pads with instructions that do nothing, up to a multiple of `alignment`, which is at most 64. */
void emit_alignment(struct assembler *out, int alignment);
/* Four bytes: the distance to `target` from the instruction's end, `trailing` bytes later. */
void emit_relative_address(struct assembler *out, label target, int trailing);
/* Four bytes: the distance from `base` to `target`. */
void emit_label_difference(struct assembler *out, label target, label base);
