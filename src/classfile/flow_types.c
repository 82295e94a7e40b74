/* The basic type of every slot of a frame.
 *
 * A live local has the same type on every path, so the first path to a block decides. The stack
 * has no liveness, and a stack map may call one of its slots unusable: there, paths that disagree
 * leave JAVA_VOID. */
#include "classfile/flow.h"
#include "classfile/stack_effect.h"

#include <string.h>

struct inference {
    struct flow *flow;
    VECTOR(struct flow_block *) pending;
};

/* Returns the slots that the value takes. */
static uint32_t put_value(enum java_type *slot, enum java_type type)
{
    uint32_t size = java_types[type].slots;
    if (size > 0)
        slot[0] = java_types[type].on_stack;
    if (size > 1)
        slot[1] = JAVA_VOID;
    return size;
}

/* Fills `types` as they are at `end`, within or after `block`, and returns the stack's depth. */
static uint32_t run_block(const struct flow *flow, const struct flow_block *block, uint32_t end,
                          enum java_type *types)
{
    enum java_type *stack = types + flow->code->max_locals;
    uint32_t depth = block->stack_depth_in;
    memcpy(types, block->types_in, flow->code->max_locals + depth);
    for (uint32_t bci = block->start; bci < end;) {
        struct instruction instruction = instruction_decode(flow->code->bytes, bci);
        bci = instruction.next;
        if (opcode_is_shuffle(instruction.opcode)) {
            depth = stack_shuffle(instruction.opcode, stack, depth, sizeof(*stack));
            continue;
        }
        struct stack_effect effect = instruction_stack_effect(&flow->file->pool, &instruction);
        depth -= effect.taken_slots;
        if (instruction_stores_local(&instruction))
            put_value(&types[instruction.index], stack[depth]);
        depth += put_value(&stack[depth], effect.result);
    }
    return depth;
}

static void flow_into(struct inference *inference, struct flow_block *block,
                      const enum java_type *locals, const enum java_type *stack, uint32_t depth)
{
    const struct flow *flow = inference->flow;
    uint32_t local_count = flow->code->max_locals;
    bool changed = !block->types_in;
    if (changed) {
        block->types_in = ARENA_ARRAY(flow->arena, enum java_type, local_count + depth + 1);
        block->stack_depth_in = depth;
        BIT_SET_FOR_EACH(local, block->live_in)
            block->types_in[local] = locals[local];
        memcpy(block->types_in + local_count, stack, depth);
    }
    for (uint32_t i = 0; i < depth; i++) {
        enum java_type *known = &block->types_in[local_count + i];
        if (*known != stack[i] && *known != JAVA_VOID) {
            *known = JAVA_VOID;
            changed = true;
        }
    }
    if (changed)
        VECTOR_PUSH(flow->arena, &inference->pending, block);
}

static void infer_block_types(struct flow *flow)
{
    static const enum java_type exception = JAVA_REFERENCE;
    const struct bytecode *code = flow->code;
    struct inference inference = {.flow = flow};
    enum java_type *types =
        ARENA_ARRAY(flow->arena, enum java_type, code->max_locals + code->max_stack + 1);
    const enum java_type *stack = types + code->max_locals;
    for (uint32_t i = 0, slot = 0; i < flow->signature->parameter_count; i++)
        slot += put_value(&types[slot], flow->signature->parameters[i]);
    flow_into(&inference, flow->blocks, types, stack, 0);
    while (inference.pending.count > 0) {
        const struct flow_block *block = VECTOR_POP(&inference.pending);
        uint32_t depth = run_block(flow, block, block->end, types);
        for (uint32_t i = 0; i < block->successor_count; i++)
            flow_into(&inference, &flow->blocks[block->successors[i]], types, stack, depth);
        for (uint32_t i = 0; i < block->handler_count; i++)
            flow_into(&inference, flow_handler_block(flow, block, i), block->types_in, &exception,
                      1);
    }
    flow->has_types = true;
}

uint32_t flow_slot_types(struct flow *flow, uint32_t bci, enum java_type *types)
{
    if (!flow->has_types)
        infer_block_types(flow);
    const struct flow_block *block = &flow->blocks[flow->block_at[bci]];
    ASSERT(block->is_reachable, "no types at the unreachable bci %u", bci);
    uint32_t depth = run_block(flow, block, bci, types);

    uint64_t words[block->live_in.word_count + 1];
    struct bit_set live = {words, block->live_in.word_count};
    flow_live_locals(flow, bci, live);
    for (uint32_t local = 0; local < flow->code->max_locals; local++)
        if (!bit_set_contains(live, local))
            types[local] = JAVA_VOID;
    return depth;
}
