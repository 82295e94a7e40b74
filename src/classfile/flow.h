/* Basic blocks, live locals and slot types of verified code without subroutines.
 *
 * The collector uses it to find the references in an interpreter frame, and the compiler to keep
 * dead values out of its frame states. Both must use this one liveness, because deoptimization
 * leaves dead locals zero and on-stack replacement reads only live ones. */
#pragma once

#include "base/bit_set.h"
#include "base/vector.h"
#include "classfile/bytecode.h"
#include "classfile/class_file.h"

struct flow_block {
    uint32_t start, end;      /* Bytecode indices; `end` is exclusive. */
    uint32_t successor_count; /* Distinct normal successors. */
    uint32_t handler_count;   /* Blocks are cut at the ends of try ranges, so these cover it all. */
    uint32_t *successors;     /* Indices into `blocks`. */
    uint32_t *handlers;       /* Indices into the code's exception table, in its order. */
    bool is_reachable;
    struct bit_set live_in;   /* Locals. A long or double is its first slot alone. */
    enum java_type *types_in; /* See flow_slot_types. Computed on first use. */
    uint32_t stack_depth_in;
    uint32_t first_access, access_end; /* Its part of the flow's `accesses`. */
};

struct local_access {
    uint32_t bci;
    uint16_t local;
    bool is_store;
};

struct flow {
    const struct class_file *file;
    const struct bytecode *code;
    const struct signature *signature;
    struct arena *arena;
    uint32_t block_count;
    struct flow_block *blocks;            /* In bytecode order. */
    uint32_t *block_at;                   /* For each bci, the index of the block that holds it. */
    VECTOR(struct local_access) accesses; /* In bytecode order. */
    struct milestone *milestones;         /* Null in a short method. */
    bool has_types;
};

/* The block that begins the handler numbered `index` among those of `block`. */
static inline struct flow_block *flow_handler_block(const struct flow *flow,
                                                    const struct flow_block *block, uint32_t index)
{
    return &flow->blocks[flow->block_at[flow->code->handlers[block->handlers[index]].handler]];
}

/* Blocks and liveness. `signature` includes the receiver; only flow_slot_types needs it. */
struct flow *flow_analyze(struct arena *arena, const struct class_file *file,
                          const struct bytecode *code, const struct signature *signature);

/* Sets `live`, of at least max_locals bits, to the locals that may be read by or after the
 * instruction at `bci`, or by a handler of it. */
void flow_live_locals(const struct flow *flow, uint32_t bci, struct bit_set live);

/* Fills `types`, max_locals locals and then the operand stack, as they are before the instruction
 * at `bci`, and returns the stack's depth. Small integers are JAVA_INT. A dead local, and the
 * second slot of a long or double, is JAVA_VOID; so is a stack slot whose type depends on the
 * path taken, which verified code can never pop. */
uint32_t flow_slot_types(struct flow *flow, uint32_t bci, enum java_type *types);

/* Returns equivalent code without jsr and ret, or `code` itself if it has none. The code must have
 * been verified. Null if the result would be unreasonably large. */
const struct bytecode *inline_subroutines(struct arena *arena, const struct class_file *file,
                                          const struct bytecode *code);
