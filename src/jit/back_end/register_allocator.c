/* The register allocator: one forward walk over the blocks in reverse postorder.
 *
 * A value is loaded when an instruction needs it, and when no register is free, the one whose next
 * use is furthest off makes way. Each block starts from its most frequent predecessor's registers,
 * so what happens in a cold block costs moves on that block's own edge alone. */
#include "jit/back_end/allocator.h"

enum {
    SOON = 64,         /* A use this near makes it worth loading what could be read from memory. */
    PARTNER_STEPS = 4, /* How far to follow phis that flow into phis. */
    STRESS_REGISTERS = 7 /* Of each kind. The greediest instruction needs as many. */
};

/* The register in `available` that the value would like, or ANY_REGISTER. */
static int wished_register(const struct machine_value *value, register_set available)
{
    const struct machine_value *partner = value->partner;
    for (int step = 0; partner && step < PARTNER_STEPS; step++, partner = partner->partner) {
        if (partner->preferred >= 0 && available & register_bit(partner->preferred))
            return partner->preferred;
    }
    return value->preferred >= 0 && available & register_bit(value->preferred) ? value->preferred
                                                                               : ANY_REGISTER;
}

int choose_register(const struct allocator *allocator, const struct machine_value *value,
                    register_set available)
{
    int wished = value ? wished_register(value, available) : ANY_REGISTER;
    if (wished != ANY_REGISTER)
        return wished;
    register_set spare = allocator->loop_entry ? available & ~allocator->loop_entry->occupied : 0;
    return __builtin_ctz(spare ? spare : available);
}

void note_definition(struct machine_value *value, int reg)
{
    value->defined_in = (int8_t)reg;
    if (reg == AT_HOME) {
        value->has_slot = value->is_always_home = true;
        return;
    }
    if (value->is_phi)
        value->preferred = (int8_t)reg;
    if (value->partner && value->partner->preferred == ANY_REGISTER)
        value->partner->preferred = (int8_t)reg;
}

void add_move(struct allocator *allocator, struct move move, float frequency)
{
    if (move.to == AT_HOME && move.source == move.target) {
        move.source->has_slot = true;
        move.source->store_frequency += frequency;
    }
    struct move *added = *allocator->next_move = ARENA_NEW(allocator->code->arena, struct move);
    *added = move;
    allocator->next_move = &added->next;
}

static void move_value(struct allocator *allocator, struct machine_value *value, int to)
{
    add_move(allocator, (struct move){value, value, value->reg, .to = (int8_t)to},
             allocator->block->block->frequency);
}

static bool is_also_home(const struct allocator *allocator, int reg)
{
    return allocator->registers.also_home & register_bit(reg);
}

static void evict(struct allocator *allocator, int reg)
{
    if (!is_also_home(allocator, reg))
        move_value(allocator, allocator->registers.holds[reg], AT_HOME);
    vacate(allocator, reg);
}

static distance eviction_merit(const struct allocator *allocator, int reg)
{
    const struct machine_value *value = allocator->registers.holds[reg];
    distance merit = value->next_use - allocator->now;
    /* What the loop's header keeps at home will not be in a register in the next iteration. */
    if (merit >= PAST_BACK_EDGE && allocator->loop_entry &&
        allocator->loop_entry->holds[reg] != value &&
        !loop_contains(allocator->block->block->loop, value->block->block))
        merit += ONLY_IN_STATES;
    return is_also_home(allocator, reg) ? 2 * merit : merit;
}

static register_set free_among(const struct allocator *allocator, register_set set)
{
    return set & ~(allocator->registers.occupied | allocator->locked);
}

/* Locks and returns a free register among `allowed`, evicting if it must. */
static int take_register(struct allocator *allocator, const struct machine_value *value,
                         register_set allowed)
{
    int best = ANY_REGISTER;
    if (free_among(allocator, allowed)) {
        best = choose_register(allocator, value, free_among(allocator, allowed));
    } else {
        distance best_merit = 0;
        FOR_EACH_REGISTER(reg, allowed & ~allocator->locked) {
            distance merit = eviction_merit(allocator, (int)reg);
            if (merit >= best_merit) {
                best = (int)reg;
                best_merit = merit;
            }
        }
        ASSERT(best != ANY_REGISTER, "an instruction needs more registers than there are");
        evict(allocator, best);
    }
    allocator->locked |= register_bit(best);
    return best;
}

static void add_reference(struct allocator *allocator, struct machine_value *value)
{
    if (value->type != JAVA_REFERENCE || value->is_constant)
        return;
    value->reference_index = allocator->references.count;
    VECTOR_PUSH(allocator->code->arena, &allocator->references, value);
}

/* May be called twice, for a value that an instruction reads twice. */
static void end_life(struct allocator *allocator, struct machine_value *value)
{
    value_list *references = &allocator->references;
    if (value->reg != AT_HOME)
        vacate(allocator, value->reg);
    if (value->reference_index < references->count &&
        references->items[value->reference_index] == value) {
        struct machine_value *last = VECTOR_POP(references);
        references->items[last->reference_index = value->reference_index] = last;
    }
}

static void end_inputs(struct allocator *allocator, const struct instruction *instruction)
{
    FOR_EACH_OPERAND(operand, instruction) {
        if (operand->next_use == DEAD)
            end_life(allocator, operand->value);
    }
}

/* Whether the value dies as the one input that the instruction wants in that very register. */
static bool may_be_clobbered(const struct instruction *instruction,
                             const struct machine_value *value)
{
    bool is_input = false;
    FOR_EACH_OPERAND(operand, instruction) {
        if (operand->value != value)
            continue;
        if (operand->hint != value->reg || operand->next_use != DEAD)
            return false;
        is_input = true;
    }
    return is_input && !instruction->has_site && !instruction->null_guard;
}

static void clear_clobbered(struct allocator *allocator, const struct instruction *instruction)
{
    FOR_EACH_REGISTER(reg, instruction->clobbers & allocator->registers.occupied) {
        struct machine_value *value = allocator->registers.holds[reg];
        if (may_be_clobbered(instruction, value))
            continue;
        register_set refuges =
            free_among(allocator, registers_for(allocator, value) & ~instruction->clobbers);
        if (!refuges) {
            evict(allocator, (int)reg);
            continue;
        }
        int refuge = choose_register(allocator, value, refuges);
        bool is_home = is_also_home(allocator, (int)reg);
        move_value(allocator, value, refuge);
        vacate(allocator, (int)reg);
        occupy(allocator, value, refuge, is_home);
    }
}

static void load_inputs(struct allocator *allocator, const struct instruction *instruction)
{
    FOR_EACH_OPERAND(operand, instruction) {
        if (operand->value->reg != AT_HOME)
            allocator->locked |= register_bit(operand->value->reg);
    }
    FOR_EACH_OPERAND(operand, instruction) {
        struct machine_value *value = operand->value;
        if (value->reg != AT_HOME || !value->block)
            continue;
        register_set allowed = registers_for(allocator, value) & ~instruction->clobbers;
        if (operand->needs_register ||
            (operand->next_use - allocator->now < SOON && free_among(allocator, allowed))) {
            int reg = take_register(allocator, value, allowed);
            move_value(allocator, value, reg);
            occupy(allocator, value, reg, true);
        }
    }
}

/* The registers that the result may take over from values that die. */
static register_set shareable_registers(const struct instruction *instruction)
{
    register_set dying = 0, barred = 0;
    for (uint32_t i = 0; i < instruction->input_count; i++) {
        const struct operand *operand = &instruction->inputs[i];
        if (operand->reg == AT_HOME)
            continue;
        if (operand->next_use == DEAD && i < 8 && instruction->shared_inputs >> i & 1)
            dying |= register_bit(operand->reg);
        else
            barred |= register_bit(operand->reg);
    }
    if (instruction->shared_inputs == SHARES_ALL) {
        VECTOR_FOR_EACH(kept, &instruction->kept)
            dying |= (*kept)->reg == AT_HOME ? 0 : register_bit((*kept)->reg);
    }
    return dying & ~barred;
}

static int choose_result_register(struct allocator *allocator,
                                  const struct instruction *instruction)
{
    const struct machine_value *result = instruction->result;
    register_set allowed = registers_for(allocator, result) & ~instruction->clobbers;
    register_set shareable = shareable_registers(instruction) & allowed;
    register_set available = shareable | free_among(allocator, allowed);
    if (!available)
        return take_register(allocator, result, allowed);
    int wished = wished_register(result, available);
    if (wished != ANY_REGISTER)
        return wished;
    /* Working in place saves a move, except where the result is only loaded. */
    if (instruction->shared_inputs != SHARES_ALL || !instruction->address.is_access) {
        FOR_EACH_OPERAND(operand, instruction) {
            if (operand->reg != AT_HOME && shareable & register_bit(operand->reg))
                return operand->reg;
        }
    }
    return choose_register(allocator, NULL, available);
}

static void take_snapshot(struct allocator *allocator, struct instruction *instruction)
{
    const struct register_state *registers = &allocator->registers;
    struct arena *arena = allocator->code->arena;
    struct snapshot *snapshot = instruction->snapshot =
        arena_allocate(arena, sizeof(*snapshot) + __builtin_popcount(registers->occupied) *
                                                      sizeof(struct machine_value *));
    struct machine_value **held = snapshot->holds;
    snapshot->occupied = registers->occupied;
    snapshot->also_home = registers->also_home;
    FOR_EACH_REGISTER(reg, registers->occupied)
        *held++ = registers->holds[reg];
    if (site_collects(instruction) && allocator->references.count) {
        snapshot->reference_count = allocator->references.count;
        snapshot->references =
            arena_copy(arena, allocator->references.items,
                       allocator->references.count * sizeof(struct machine_value *));
    }
}

static void define_result(struct allocator *allocator, const struct instruction *instruction,
                          int reg)
{
    struct machine_value *result = instruction->result;
    note_definition(result, reg);
    result->next_use = instruction->result_next_use;
    if (result->next_use == DEAD)
        return;
    if (reg != AT_HOME)
        occupy(allocator, result, reg, false);
    add_reference(allocator, result);
}

static void evict_all(struct allocator *allocator, register_set set)
{
    FOR_EACH_REGISTER(reg, set & allocator->registers.occupied)
        evict(allocator, (int)reg);
}

static register_set random_registers(struct allocator *allocator)
{
    allocator->stress = allocator->stress * UINT64_C(6364136223846793005) | 1;
    allocator->stress += UINT64_C(1442695040888963406);
    return (register_set)(allocator->stress >> 32);
}

static void allocate_instruction(struct allocator *allocator, struct instruction *instruction)
{
    allocator->locked = 0;
    allocator->now = instruction->position;
    allocator->next_move = &instruction->moves;
    if (allocator->stress && random_registers(allocator) >> 30 == 0)
        evict_all(allocator, random_registers(allocator));
    if (!instruction->is_call) {
        clear_clobbered(allocator, instruction);
        load_inputs(allocator, instruction);
    }
    FOR_EACH_OPERAND(operand, instruction) {
        operand->reg = operand->value->reg;
        operand->value->next_use = operand->next_use;
    }
    if (instruction->is_call) {
        end_inputs(allocator, instruction);
        evict_all(allocator, ~(register_set)0);
    }
    for (int i = 0; i < instruction->temporary_count; i++)
        instruction->temporaries[i] = (uint8_t)take_register(
            allocator, NULL, allocator->code->allocatable[0] & ~instruction->clobbers);
    int result_register = instruction->result ? instruction->result->defined_in : AT_HOME;
    if (result_register == ANY_REGISTER)
        result_register = choose_result_register(allocator, instruction);
    if (instruction->has_site || instruction->null_guard)
        take_snapshot(allocator, instruction);
    end_inputs(allocator, instruction);
    VECTOR_FOR_EACH(kept, &instruction->kept)
        end_life(allocator, *kept);
    if (instruction->result)
        define_result(allocator, instruction, result_register);
}

static struct register_state *copy_registers(const struct allocator *allocator)
{
    return arena_copy(allocator->code->arena, &allocator->registers, sizeof(allocator->registers));
}

static void allocate_block(struct allocator *allocator, struct machine_block *block)
{
    const struct loop *loop = block->block->loop;
    allocator->block = block;
    allocator->loop_entry = loop ? machine_block_of(allocator->code, loop->header)->entry : NULL;
    if (block_is_loop_header(block->block))
        enter_loop(allocator);
    else
        enter_block(allocator);
    if (block->block->predecessors.count > 1)
        block->entry = copy_registers(allocator);
    if (block_is_loop_header(block->block))
        allocator->loop_entry = block->entry;
    allocator->references.count = 0;
    VECTOR_FOR_EACH(live, &block->live_in)
        add_reference(allocator, live->value);

    for (struct instruction *each = block->first; each; each = each->next)
        allocate_instruction(allocator, each);

    if (block->block->successors.count)
        block->exit = copy_registers(allocator);
    FOR_EACH_REGISTER(reg, allocator->registers.occupied)
        vacate(allocator, (int)reg);
}

static void keep_few_registers(register_set *set)
{
    while (__builtin_popcount(*set) > STRESS_REGISTERS)
        *set &= ~register_bit(31 - __builtin_clz(*set));
}

void allocate_registers(struct machine_code *code, uint64_t stress_seed)
{
    struct allocator allocator = {.code = code, .live = {.code = code}, .stress = stress_seed};
    if (stress_seed) {
        keep_few_registers(&code->allocatable[0]);
        keep_few_registers(&code->allocatable[1]);
    }
    compute_liveness(&allocator.live);
    FOR_EACH_MACHINE_BLOCK(block, code)
        allocate_block(&allocator, block);
    FOR_EACH_MACHINE_BLOCK(block, code) {
        if (block->entry)
            resolve_edges(&allocator, block);
    }
}
