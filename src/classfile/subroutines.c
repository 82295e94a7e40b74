/* Removes jsr and ret by copying subroutines into their callers.
 *
 * It follows the return addresses through the frame, and makes one copy of a block for each
 * arrangement of them that reaches it. In a copy, ret has one target and becomes a goto, and jsr
 * becomes aconst_null and a goto. A call is over once its address is dead, so code that leaves a
 * subroutine by a jump or an exception rejoins its caller's copies.
 *
 * The flow of such code lets jsr continue with the next instruction and gives ret no successor. So
 * the address of an outer call looks dead within an inner one, and is kept for the inner's sake. */
#include "classfile/flow.h"

#include "base/hash_table.h"
#include "classfile/stack_effect.h"

#include <stdlib.h>
#include <string.h>

/* The bound on copies times slots, beside the format's own on the code's length. */
#define MAX_TRACKED_SLOTS (16 * MEGABYTE)

/* What a slot holds. Zero for anything but a return address. */
struct return_address {
    uint16_t bci;
    uint16_t nesting; /* 1 for a call from the method's own code. */
    uint32_t call;    /* The number of the copy that ends with the jsr, from 1. */
};

struct copy {
    const struct flow_block *block;
    struct return_address *slots; /* The locals and then the stack, on entry. */
    uint32_t slot_count;
    struct return_address innermost;
    struct instruction last;
    struct copy *next;      /* Where execution goes on, other than by a conditional jump. */
    struct copy **jumps;    /* One for each instruction_jump of a conditional one. */
    struct copy **handlers; /* One for each of the block's. */
    uint32_t start, end;    /* In the new code, without a goto that was added. */
};

struct inliner {
    struct arena *scratch;
    const struct flow *flow;
    struct hash_table known;
    VECTOR(struct copy *) copies;
    struct return_address *slots, *candidate; /* Frames to work in. */
    VECTOR(uint8_t) bytes;
    VECTOR(uint16_t) original_bci;
    bool is_far; /* Offsets of 16 bits may not reach. */
};

static bool copies_match(const void *item, const void *key)
{
    const struct copy *left = item, *right = key;
    return left->block == right->block && left->slot_count == right->slot_count &&
           memcmp(left->slots, right->slots, left->slot_count * sizeof(*left->slots)) == 0;
}

static void forget_calls_within(struct return_address *slots, uint32_t count, uint32_t nesting)
{
    for (uint32_t i = 0; i < count; i++)
        if (slots[i].nesting > nesting)
            slots[i] = (struct return_address){0};
}

/* The copy that is entered at `bci` with the first `slot_count` of the inliner's slots. */
static struct copy *copy_at(struct inliner *inliner, uint32_t bci, uint32_t slot_count)
{
    const struct flow *flow = inliner->flow;
    size_t size = slot_count * sizeof(struct return_address);
    struct copy wanted = {.block = &flow->blocks[flow->block_at[bci]],
                          .slots = memcpy(inliner->candidate, inliner->slots, size),
                          .slot_count = slot_count};
    for (uint32_t i = 0; i < slot_count; i++)
        if (wanted.slots[i].nesting > wanted.innermost.nesting &&
            (i >= flow->code->max_locals || bit_set_contains(wanted.block->live_in, i)))
            wanted.innermost = wanted.slots[i];
    forget_calls_within(wanted.slots, slot_count, wanted.innermost.nesting);

    uint32_t hash = hash_bytes(wanted.slots, size) ^ hash_word(bci);
    struct copy *copy = hash_table_find(&inliner->known, hash, &wanted, copies_match);
    if (!copy) {
        wanted.slots = arena_copy(inliner->scratch, wanted.slots, size);
        copy = arena_copy(inliner->scratch, &wanted, sizeof(wanted));
        hash_table_add(&inliner->known, hash, copy);
        VECTOR_PUSH(inliner->scratch, &inliner->copies, copy);
    }
    return copy;
}

/* Returns the new count of slots. */
static uint32_t track_addresses(struct inliner *inliner, const struct instruction *instruction,
                                uint32_t count)
{
    struct return_address *slots = inliner->slots;
    if (opcode_is_shuffle(instruction->opcode))
        return stack_shuffle(instruction->opcode, slots, count, sizeof(*slots));
    struct stack_effect effect = instruction_stack_effect(&inliner->flow->file->pool, instruction);
    count -= effect.taken_slots;
    if (instruction_stores_local(instruction))
        memcpy(&slots[instruction->index], &slots[count], effect.taken_slots * sizeof(*slots));
    memset(&slots[count], 0, java_types[effect.result].slots * sizeof(*slots));
    return count + java_types[effect.result].slots;
}

static void link_handlers(struct inliner *inliner, struct copy *copy)
{
    uint32_t local_count = inliner->flow->code->max_locals;
    memcpy(inliner->slots, copy->slots, local_count * sizeof(*copy->slots));
    inliner->slots[local_count] = (struct return_address){0};
    copy->handlers = ARENA_ARRAY(inliner->scratch, struct copy *, copy->block->handler_count);
    for (uint32_t i = 0; i < copy->block->handler_count; i++)
        copy->handlers[i] = copy_at(
            inliner, flow_handler_block(inliner->flow, copy->block, i)->start, local_count + 1);
}

static void link_successors(struct inliner *inliner, struct copy *copy, uint32_t number)
{
    const struct instruction *last = &copy->last;
    uint32_t count = copy->slot_count;
    memcpy(inliner->slots, copy->slots, count * sizeof(*copy->slots));
    for (uint32_t bci = copy->block->start; bci < copy->block->end; bci = last->next) {
        copy->last = instruction_decode(inliner->flow->code->bytes, bci);
        count = track_addresses(inliner, last, count);
    }
    if (last->opcode == BYTECODE_JSR)
        inliner->slots[count - 1] =
            (struct return_address){(uint16_t)last->next, copy->innermost.nesting + 1, number};
    if (last->opcode == BYTECODE_JSR || last->opcode == BYTECODE_GOTO) {
        copy->next = copy_at(inliner, last->target, count);
    } else if (last->opcode == BYTECODE_RET) {
        struct return_address address = inliner->slots[last->index];
        forget_calls_within(inliner->slots, count, address.nesting - 1U);
        copy->next = copy_at(inliner, address.bci, count);
    } else {
        if (!instruction_has(last, BYTECODE_STOPS))
            copy->next = copy_at(inliner, last->next, count);
        copy->jumps = ARENA_ARRAY(inliner->scratch, struct copy *, instruction_jump_count(last));
        for (uint32_t i = 0; i < instruction_jump_count(last); i++)
            copy->jumps[i] = copy_at(inliner, instruction_jump(last, i), count);
    }
}

static bool discover_copies(struct inliner *inliner)
{
    const struct bytecode *code = inliner->flow->code;
    size_t frame_size = (size_t)code->max_locals + code->max_stack + 1;
    inliner->slots = ARENA_ARRAY(inliner->scratch, struct return_address, frame_size);
    inliner->candidate = ARENA_ARRAY(inliner->scratch, struct return_address, frame_size);
    copy_at(inliner, 0, code->max_locals);
    for (uint32_t i = 0; i < inliner->copies.count; i++) {
        if (inliner->copies.count > UINT16_MAX ||
            inliner->copies.count * frame_size > MAX_TRACKED_SLOTS)
            return false;
        link_handlers(inliner, inliner->copies.items[i]);
        link_successors(inliner, inliner->copies.items[i], i + 1);
    }
    return true;
}

/* Keeps each call's copies together and in their old order, and the entry first. */
static int compare_copies(const void *left_item, const void *right_item)
{
    const struct copy *left = *(struct copy *const *)left_item;
    const struct copy *right = *(struct copy *const *)right_item;
    if (left->innermost.call != right->innermost.call)
        return (int)left->innermost.call - (int)right->innermost.call;
    return (int)left->block->start - (int)right->block->start;
}

static void emit(struct inliner *inliner, uint32_t original_bci, uint32_t value, unsigned size)
{
    while (size-- > 0) {
        VECTOR_PUSH(inliner->scratch, &inliner->bytes, (uint8_t)(value >> 8 * size));
        VECTOR_PUSH(inliner->scratch, &inliner->original_bci, (uint16_t)original_bci);
    }
}

static void emit_unchanged(struct inliner *inliner, uint32_t start, uint32_t end)
{
    for (uint32_t bci = start; bci < end; bci++)
        emit(inliner, bci, inliner->flow->code->bytes[bci], 1);
}

static void emit_jump(struct inliner *inliner, uint32_t bci, enum opcode opcode, uint32_t target)
{
    uint32_t offset = target - inliner->bytes.count;
    emit(inliner, bci, opcode, 1);
    emit(inliner, bci, offset, bytecode_descriptions[opcode].length - 1U);
}

static void emit_goto(struct inliner *inliner, uint32_t bci, const struct copy *target)
{
    emit_jump(inliner, bci, inliner->is_far ? BYTECODE_GOTO_W : BYTECODE_GOTO, target->start);
}

static void emit_branch(struct inliner *inliner, const struct copy *copy)
{
    const struct instruction *branch = &copy->last;
    if (!inliner->is_far) {
        emit_jump(inliner, branch->bci, branch->opcode, copy->jumps[0]->start);
        return;
    }
    uint32_t taken = inliner->bytes.count + bytecode_descriptions[branch->opcode].length +
                     bytecode_descriptions[BYTECODE_GOTO_W].length;
    emit_jump(inliner, branch->bci, branch->opcode, taken);
    emit_goto(inliner, branch->bci, copy->next);
    emit_goto(inliner, branch->bci, copy->jumps[0]);
}

static void emit_switch(struct inliner *inliner, const struct copy *copy)
{
    const struct instruction *last = &copy->last;
    uint32_t start = inliner->bytes.count, count = last->case_count;
    bool is_table = last->opcode == BYTECODE_TABLESWITCH;
    emit(inliner, last->bci, last->opcode, 1);
    emit(inliner, last->bci, 0, -inliner->bytes.count % 4);
    emit(inliner, last->bci, copy->jumps[count]->start - start, 4);
    emit(inliner, last->bci, is_table ? (uint32_t)instruction_case(last, 0).key : count, 4);
    if (is_table)
        emit(inliner, last->bci, (uint32_t)instruction_case(last, count - 1).key, 4);
    for (uint32_t i = 0; i < count; i++) {
        if (!is_table)
            emit(inliner, last->bci, (uint32_t)instruction_case(last, i).key, 4);
        emit(inliner, last->bci, copy->jumps[i]->start - start, 4);
    }
}

static void emit_copy(struct inliner *inliner, struct copy *copy, const struct copy *following)
{
    const struct instruction *last = &copy->last;
    copy->start = inliner->bytes.count;
    emit_unchanged(inliner, copy->block->start, last->bci);
    if (last->opcode == BYTECODE_JSR)
        emit(inliner, last->bci, BYTECODE_ACONST_NULL, 1);
    else if (instruction_is_switch(last))
        emit_switch(inliner, copy);
    else if (copy->jumps && instruction_has(last, BYTECODE_BRANCHES))
        emit_branch(inliner, copy);
    else if (copy->jumps)
        emit_unchanged(inliner, last->bci, last->next);
    copy->end = inliner->bytes.count;
    if (copy->next && copy->next != following)
        emit_goto(inliner, last->bci, copy->next);
}

/* Forward jumps use the addresses that the run before has left in the copies. */
static bool emit_copies(struct inliner *inliner)
{
    struct copy **copies = inliner->copies.items;
    inliner->bytes.count = inliner->original_bci.count = 0;
    for (uint32_t i = 0; i < inliner->copies.count && inliner->bytes.count <= UINT16_MAX; i++)
        emit_copy(inliner, copies[i], i + 1 < inliner->copies.count ? copies[i + 1] : NULL);
    return inliner->bytes.count <= UINT16_MAX;
}

static bool lay_out(struct inliner *inliner)
{
    qsort(inliner->copies.items, inliner->copies.count, sizeof(struct copy *), compare_copies);
    emit_copies(inliner);
    inliner->is_far = inliner->bytes.count > INT16_MAX;
    return (!inliner->is_far || emit_copies(inliner)) && emit_copies(inliner);
}

static bool build_handler_table(struct inliner *inliner, struct arena *arena,
                                struct bytecode *result)
{
    VECTOR(struct exception_handler) table = {0};
    VECTOR_FOR_EACH(item, &inliner->copies) {
        const struct copy *copy = *item;
        for (uint32_t i = 0; i < copy->block->handler_count && copy->start < copy->end; i++)
            VECTOR_PUSH(arena, &table,
                        {copy->start, copy->end, copy->handlers[i]->start,
                         inliner->flow->code->handlers[copy->block->handlers[i]].catch_class});
        if (table.count > UINT16_MAX)
            return false;
    }
    result->handlers = table.items;
    result->handler_count = (uint16_t)table.count;
    return true;
}

static bool has_subroutines(const struct bytecode *code)
{
    for (uint32_t bci = 0; bci < code->length;) {
        struct instruction instruction = instruction_decode(code->bytes, bci);
        if (instruction.opcode == BYTECODE_JSR || instruction.opcode == BYTECODE_RET)
            return true;
        bci = instruction.next;
    }
    return false;
}

const struct bytecode *inline_subroutines(struct arena *arena, const struct class_file *file,
                                          const struct bytecode *code)
{
    if (file->major_version >= VERSION_JAVA_7 || !has_subroutines(code))
        return code;
    SCRATCH_ARENA(scratch);
    struct inliner inliner = {.scratch = &scratch,
                              .flow = flow_analyze(&scratch, file, code, NULL),
                              .known = {.arena = &scratch}};
    struct bytecode result = *code;
    if (!discover_copies(&inliner) || !lay_out(&inliner) ||
        !build_handler_table(&inliner, arena, &result))
        return NULL;
    result.length = inliner.bytes.count;
    result.bytes = arena_copy(arena, inliner.bytes.items, result.length);
    result.original_bci =
        arena_copy(arena, inliner.original_bci.items, result.length * sizeof(uint16_t));
    return arena_copy(arena, &result, sizeof(result));
}
