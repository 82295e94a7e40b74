/* Basic blocks and the liveness of locals. The code is decoded once, into blocks and a list of its
 * loads and stores; liveness then runs backwards over that list alone.
 *
 * What a handler reads is live throughout its range, whether or not an instruction can throw. The
 * verifier demands the same, so a live local always has one type. */
#include "classfile/flow.h"

#include <string.h>

enum {
    MILESTONE_DISTANCE = 256 /* In bytes of code. */
};

/* The live locals at regular places, so that no question scans much of a long block. */
struct milestone {
    uint32_t first_access; /* At or after it. */
    struct bit_set live;
};

/* Until the blocks are numbered, block_at is 1 where one starts. It has room for the code's end. */
static void scan_instructions(struct flow *flow)
{
    const struct bytecode *code = flow->code;
    for (uint32_t bci = 0; bci < code->length;) {
        struct instruction instruction = instruction_decode(code->bytes, bci);
        bool is_store = instruction_stores_local(&instruction);
        if (is_store || instruction_loads_local(&instruction) ||
            instruction.opcode == BYTECODE_IINC || instruction.opcode == BYTECODE_RET)
            VECTOR_PUSH(flow->arena, &flow->accesses, {bci, (uint16_t)instruction.index, is_store});
        bci = instruction.next;
        if (!instruction_has(&instruction, BYTECODE_BRANCHES | BYTECODE_STOPS))
            continue;
        flow->block_at[bci] = 1;
        for (uint32_t i = 0; i < instruction_jump_count(&instruction); i++)
            flow->block_at[instruction_jump(&instruction, i)] = 1;
    }
}

static void mark_try_ranges(struct flow *flow)
{
    for (uint32_t i = 0; i < flow->code->handler_count; i++) {
        const struct exception_handler *entry = &flow->code->handlers[i];
        flow->block_at[entry->start] = flow->block_at[entry->end] = 1;
        flow->block_at[entry->handler] = 1;
    }
}

static void create_blocks(struct flow *flow)
{
    uint32_t length = flow->code->length, last = 0, access = 0;
    flow->block_at[0] = 0;
    for (uint32_t bci = 0; bci < length; bci++)
        last = flow->block_at[bci] += last;
    flow->block_count = last + 1;
    flow->blocks = ARENA_ARRAY(flow->arena, struct flow_block, flow->block_count);
    for (uint32_t index = 0, bci = 0; index <= last; index++) {
        struct flow_block *block = &flow->blocks[index];
        block->start = bci;
        while (bci < length && flow->block_at[bci] == index)
            bci++;
        block->end = bci;
        block->first_access = access;
        while (access < flow->accesses.count && flow->accesses.items[access].bci < bci)
            access++;
        block->access_end = access;
        block->live_in = bit_set_create(flow->arena, flow->code->max_locals);
    }
}

static void attach_handlers(struct flow *flow)
{
    const struct exception_handler *entries = flow->code->handlers;
    for (uint32_t i = 0; i < flow->code->handler_count; i++)
        for (uint32_t bci = entries[i].start; bci < entries[i].end;) {
            struct flow_block *block = &flow->blocks[flow->block_at[bci]];
            /* The room doubles whenever the count reaches a power of two. */
            uint32_t count = block->handler_count++;
            if (!(count & (count - 1))) {
                uint32_t *grown = ARENA_ARRAY(flow->arena, uint32_t, count ? 2 * count : 1);
                block->handlers =
                    count ? memcpy(grown, block->handlers, count * sizeof(uint32_t)) : grown;
            }
            block->handlers[count] = i;
            bci = block->end;
        }
}

static struct instruction last_instruction(const struct flow *flow, const struct flow_block *block)
{
    const uint8_t *bytes = flow->code->bytes;
    uint32_t bci = block->start;
    while (instruction_next(bytes, bci) < block->end)
        bci = instruction_next(bytes, bci);
    return instruction_decode(bytes, bci);
}

/* `last_source` holds, for each block, the end of the latest block that was linked to it. */
static void add_successor(const struct flow *flow, struct flow_block *block, uint32_t bci,
                          uint32_t *last_source)
{
    uint32_t successor = flow->block_at[bci];
    if (last_source[successor] != block->end)
        block->successors[block->successor_count++] = successor;
    last_source[successor] = block->end;
}

static void link_blocks(struct flow *flow)
{
    uint32_t *last_source = ARENA_ARRAY(flow->arena, uint32_t, flow->block_count);
    for (struct flow_block *block = flow->blocks; block < flow->blocks + flow->block_count;
         block++) {
        struct instruction last = last_instruction(flow, block);
        uint32_t jump_count = instruction_jump_count(&last);
        block->successors = ARENA_ARRAY(flow->arena, uint32_t, jump_count + 1);
        /* In old class files, unreachable code may run off the end. */
        if (!instruction_has(&last, BYTECODE_STOPS) && block->end < flow->code->length)
            add_successor(flow, block, block->end, last_source);
        for (uint32_t i = 0; i < jump_count; i++)
            add_successor(flow, block, instruction_jump(&last, i), last_source);
    }
}

/* A block's edges are its successors and then its handlers. */
static struct flow_block *edge_target(const struct flow *flow, const struct flow_block *block,
                                      uint32_t edge)
{
    return edge < block->successor_count
               ? &flow->blocks[block->successors[edge]]
               : flow_handler_block(flow, block, edge - block->successor_count);
}

/* Marks the reachable blocks, and lists each after those that it leads to, back edges aside. */
static uint32_t list_in_postorder(struct flow *flow, struct flow_block **order)
{
    struct visit {
        struct flow_block *block;
        uint32_t edge;
    } *path = ARENA_ARRAY(flow->arena, struct visit, flow->block_count);
    uint32_t depth = 1, count = 0;
    path[0].block = flow->blocks;
    flow->blocks->is_reachable = true;
    while (depth > 0) {
        struct visit *visit = &path[depth - 1];
        if (visit->edge == visit->block->successor_count + visit->block->handler_count) {
            order[count++] = path[--depth].block;
            continue;
        }
        struct flow_block *next = edge_target(flow, visit->block, visit->edge++);
        if (!next->is_reachable)
            path[depth++] = (struct visit){next, 0};
        next->is_reachable = true;
    }
    return count;
}

void flow_live_locals(const struct flow *flow, uint32_t bci, struct bit_set live)
{
    const struct flow_block *block = &flow->blocks[flow->block_at[bci]];
    uint32_t access_end = block->access_end, next = bci / MILESTONE_DISTANCE + 1;
    bit_set_clear(live);
    live.word_count = block->live_in.word_count;
    if (flow->milestones && next * MILESTONE_DISTANCE < block->end) {
        access_end = flow->milestones[next].first_access;
        bit_set_unite(live, flow->milestones[next].live);
    } else {
        for (uint32_t i = 0; i < block->successor_count; i++)
            bit_set_unite(live, flow->blocks[block->successors[i]].live_in);
    }
    for (uint32_t i = access_end; i > block->first_access; i--) {
        const struct local_access *access = &flow->accesses.items[i - 1];
        if (access->bci < bci)
            break;
        if (access->is_store)
            bit_set_remove(live, access->local);
        else
            bit_set_add(live, access->local);
    }
    for (uint32_t i = 0; i < block->handler_count; i++)
        bit_set_unite(live, flow_handler_block(flow, block, i)->live_in);
}

/* In this order, the rounds are bounded by the nesting of loops. */
static void solve_liveness(struct flow *flow)
{
    struct flow_block **order = ARENA_ARRAY(flow->arena, struct flow_block *, flow->block_count);
    uint32_t count = list_in_postorder(flow, order);
    struct bit_set live = bit_set_create(flow->arena, flow->code->max_locals);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < count; i++) {
            flow_live_locals(flow, order[i]->start, live);
            changed |= bit_set_unite(order[i]->live_in, live);
        }
    }
}

/* From the end, so that each is computed from the next. */
static void place_milestones(struct flow *flow)
{
    uint32_t last = (flow->code->length - 1) / MILESTONE_DISTANCE, access = flow->accesses.count;
    flow->milestones = last ? ARENA_ARRAY(flow->arena, struct milestone, last + 1) : NULL;
    for (uint32_t i = last; i > 0; i--) {
        uint32_t bci = i * MILESTONE_DISTANCE;
        while (access > 0 && flow->accesses.items[access - 1].bci >= bci)
            access--;
        flow->milestones[i] =
            (struct milestone){access, bit_set_create(flow->arena, flow->code->max_locals)};
        flow_live_locals(flow, bci, flow->milestones[i].live);
    }
}

struct flow *flow_analyze(struct arena *arena, const struct class_file *file,
                          const struct bytecode *code, const struct signature *signature)
{
    struct flow *flow = ARENA_NEW(arena, struct flow);
    *flow = (struct flow){.file = file, .code = code, .signature = signature, .arena = arena};
    flow->block_at = ARENA_ARRAY(arena, uint32_t, code->length + 1);
    scan_instructions(flow);
    mark_try_ranges(flow);
    create_blocks(flow);
    attach_handlers(flow);
    link_blocks(flow);
    solve_liveness(flow);
    place_milestones(flow);
    return flow;
}
