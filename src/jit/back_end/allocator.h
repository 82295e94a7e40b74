/* What the parts of the register allocator share. */
#pragma once

#include "jit/back_end/liveness.h"

struct allocator {
    struct machine_code *code;
    struct live_set live;
    struct machine_block *block;
    /* At the header of the innermost loop, or null. Its back edges must restore this. */
    const struct register_state *loop_entry;
    struct register_state registers; /* Each value's `reg` agrees with this. */
    register_set locked;             /* In use by the current instruction. */
    distance now;
    struct move **next_move;
    value_list references; /* The live ones, constants aside. */
    uint64_t stress;       /* A random generator's state, or 0. */
};

static inline register_set registers_for(const struct allocator *allocator,
                                         const struct machine_value *value)
{
    return allocator->code->allocatable[is_floating_type(value->type)];
}

static inline void occupy(struct allocator *allocator, struct machine_value *value, int reg,
                          bool is_home)
{
    struct register_state *registers = &allocator->registers;
    registers->holds[reg] = value;
    registers->occupied |= register_bit(reg);
    registers->also_home |= is_home ? register_bit(reg) : 0;
    value->reg = (int8_t)reg;
}

static inline void vacate(struct allocator *allocator, int reg)
{
    struct register_state *registers = &allocator->registers;
    registers->holds[reg]->reg = AT_HOME;
    registers->holds[reg] = NULL;
    registers->occupied &= ~register_bit(reg);
    registers->also_home &= ~register_bit(reg);
}

/* The register in `available` that the value would like, or else the one that others are least
 * likely to want. `available` is not empty. */
int choose_register(const struct allocator *allocator, const struct machine_value *value,
                    register_set available);
/* Records where a value starts, so that the phi that it flows into can follow. */
void note_definition(struct machine_value *value, int reg);
/* Appends a move, which costs `frequency` if it stores a value that is not a phi's input. */
void add_move(struct allocator *allocator, struct move move, float frequency);

/* These fill the empty registers for the start of allocator->block, and call note_next_uses. */
void enter_block(struct allocator *allocator);
void enter_loop(struct allocator *allocator);
/* Once all blocks are done: adds the moves on the edges into a block that has an entry state. */
void resolve_edges(struct allocator *allocator, struct machine_block *block);
