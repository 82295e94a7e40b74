/* The registers at the start of a block that is not a loop header, and the moves that bring each
 * predecessor's registers into line with them. */
#include "jit/back_end/allocator.h"

enum {
    SHORT_LATCH_LENGTH = 8 /* In instructions. */
};

static const struct machine_block *predecessor_at(const struct allocator *allocator, uint32_t index)
{
    return machine_block_of(allocator->code, allocator->block->block->predecessors.items[index]);
}

/* Sets each held value's `reg` as the state has it, or back to AT_HOME. */
static void show_state(const struct register_state *state, bool is_shown)
{
    FOR_EACH_REGISTER(reg, state->occupied)
        state->holds[reg]->reg = (int8_t)(is_shown ? (int)reg : AT_HOME);
}

/* Sets the weight of each phi, and of each value that `main` holds, to the share of arrivals that
 * bring it in a register. */
static void weigh_arrivals(const struct allocator *allocator, const struct register_state *main)
{
    const struct machine_block *block = allocator->block;
    uint32_t count = block->block->predecessors.count;
    const float least_frequency = 1e-20f;
    float total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += predecessor_at(allocator, i)->block->frequency + least_frequency;
    FOR_EACH_REGISTER(reg, main->occupied)
        main->holds[reg]->weight = 0;
    VECTOR_FOR_EACH(phi, &block->phis)
        (*phi)->weight = 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct machine_block *predecessor = predecessor_at(allocator, i);
        float share = (predecessor->block->frequency + least_frequency) / total;
        FOR_EACH_REGISTER(reg, predecessor->exit->occupied)
            predecessor->exit->holds[reg]->weight += share;
        if (!block->phis.count)
            continue;
        show_state(predecessor->exit, true);
        VECTOR_FOR_EACH(phi, &block->phis) {
            const struct machine_value *input = phi_input(allocator->code, *phi, i);
            (*phi)->weight += input->is_constant || input->reg != AT_HOME ? share : 0;
        }
        show_state(predecessor->exit, false);
    }
}

/* Holding it costs a load on each edge that lacks it, which pays if it would be loaded anyway. */
static bool is_worth_holding(const struct allocator *allocator, const struct machine_value *value,
                             int reg)
{
    if (value->weight > (value->next_use < PAST_BACK_EDGE ? 0.3f : 0.9f))
        return true;
    return allocator->loop_entry && allocator->loop_entry->holds[reg] == value &&
           value->next_use < PAST_CALL && value->weight > 0.5f;
}

static bool wants_register(const struct allocator *allocator, const struct machine_value *phi)
{
    distance next_use = next_use_in(&allocator->live, phi);
    if (next_use == DEAD)
        return false;
    return phi->weight > (next_use < PAST_BACK_EDGE ? 0.1f : next_use < PAST_CALL ? 0.5f : 0.95f);
}

/* A free register, or that of a value which is needed later than the phi, or AT_HOME. */
static int claim_register(struct allocator *allocator, const struct machine_value *phi)
{
    register_set allowed = registers_for(allocator, phi);
    if (allowed & ~allocator->registers.occupied)
        return choose_register(allocator, phi, allowed & ~allocator->registers.occupied);
    int best = AT_HOME;
    distance furthest = phi->next_use;
    FOR_EACH_REGISTER(reg, allowed) {
        const struct machine_value *held = allocator->registers.holds[reg];
        if (held->block != allocator->block && held->next_use > furthest) {
            best = (int)reg;
            furthest = held->next_use;
        }
    }
    if (best != AT_HOME)
        vacate(allocator, best);
    return best;
}

static void place_phis(struct allocator *allocator, uint32_t main_index)
{
    const struct register_state *main = predecessor_at(allocator, main_index)->exit;
    /* First those that can stay where their most frequent input is. */
    VECTOR_FOR_EACH(phi, &allocator->block->phis) {
        if ((*phi)->reg != AT_HOME || !wants_register(allocator, *phi))
            continue;
        const struct machine_value *input = phi_input(allocator->code, *phi, main_index);
        FOR_EACH_REGISTER(reg, main->occupied & ~allocator->registers.occupied) {
            if (main->holds[reg] == input)
                occupy(allocator, *phi, (int)reg, false);
        }
    }
    VECTOR_FOR_EACH(phi, &allocator->block->phis) {
        if ((*phi)->reg == AT_HOME && wants_register(allocator, *phi)) {
            int reg = claim_register(allocator, *phi);
            if (reg != AT_HOME)
                occupy(allocator, *phi, reg, false);
        }
        if (next_use_in(&allocator->live, *phi) != DEAD)
            note_definition(*phi, (*phi)->reg);
    }
}

static bool is_short_latch(const struct allocator *allocator)
{
    const struct block *block = allocator->block->block;
    return block->loop && block->successors.count == 1 &&
           block->successors.items[0] == block->loop->header &&
           allocator->block->length <= SHORT_LATCH_LENGTH;
}

/* Each path can then bring its values straight to where the next iteration wants them. */
static void anticipate_loop_header(struct allocator *allocator)
{
    const struct block *latch = allocator->block->block, *header = latch->loop->header;
    const struct register_state *wanted = allocator->loop_entry;
    FOR_EACH_REGISTER(reg, wanted->occupied) {
        struct machine_value *value = wanted->holds[reg];
        if (value->block->block == header)
            value = phi_input(allocator->code, value, block_predecessor_index(header, latch));
        if (value->reg == AT_HOME && next_use_in(&allocator->live, value) != DEAD &&
            (value->block != allocator->block || value->is_phi))
            occupy(allocator, value, (int)reg, wanted->also_home & register_bit((int)reg));
    }
}

void enter_block(struct allocator *allocator)
{
    uint32_t count = allocator->block->block->predecessors.count, main_index = 0;
    note_next_uses(&allocator->live, allocator->block);
    if (!count)
        return;
    for (uint32_t i = 1; i < count; i++) {
        if (predecessor_at(allocator, i)->block->frequency >
            predecessor_at(allocator, main_index)->block->frequency)
            main_index = i;
    }
    const struct register_state *main = predecessor_at(allocator, main_index)->exit;
    if (count > 1)
        weigh_arrivals(allocator, main);
    if (count > 1 && is_short_latch(allocator))
        anticipate_loop_header(allocator);
    FOR_EACH_REGISTER(reg, main->occupied & ~allocator->registers.occupied) {
        struct machine_value *value = main->holds[reg];
        if (value->reg == AT_HOME && next_use_in(&allocator->live, value) != DEAD &&
            (count == 1 || is_worth_holding(allocator, value, (int)reg)))
            occupy(allocator, value, (int)reg, main->also_home & register_bit((int)reg));
    }
    place_phis(allocator, main_index);
}

/* The live set holds the block's live-in values, phis aside, and marks with a distance of 0 those
 * that it expects at home. */
static void resolve_edge(struct allocator *allocator, const struct machine_block *block,
                         uint32_t index)
{
    struct machine_block *from =
        machine_block_of(allocator->code, block->block->predecessors.items[index]);
    const struct register_state *exit = from->exit;
    float frequency = from->block->frequency;
    allocator->next_move = &from->edge_moves;
    show_state(exit, true);
    FOR_EACH_REGISTER(reg, exit->occupied & ~exit->also_home) {
        struct machine_value *value = exit->holds[reg];
        if (next_use_in(&allocator->live, value) == 0)
            add_move(allocator, (struct move){value, value, value->reg, .to = AT_HOME}, frequency);
    }
    FOR_EACH_REGISTER(reg, block->entry->occupied) {
        struct machine_value *value = block->entry->holds[reg];
        if (value->block != block && value->reg != (int)reg)
            add_move(allocator, (struct move){value, value, value->reg, .to = (int8_t)reg}, 0);
    }
    VECTOR_FOR_EACH(phi, &block->phis) {
        struct machine_value *input = phi_input(allocator->code, *phi, index);
        int8_t to = (*phi)->defined_in;
        bool is_home = input->reg == AT_HOME || exit->also_home & register_bit(input->reg);
        if (to != ANY_REGISTER && (to == AT_HOME || to != input->reg))
            add_move(allocator, (struct move){input, *phi, input->reg, to, is_home, NULL}, 0);
    }
    show_state(exit, false);
}

void resolve_edges(struct allocator *allocator, struct machine_block *block)
{
    live_set_start(&allocator->live);
    VECTOR_FOR_EACH(live, &block->live_in) {
        if (live->value->block != block)
            live_set_add(&allocator->live, live->value, 0);
    }
    FOR_EACH_REGISTER(reg, block->entry->occupied & ~block->entry->also_home)
        block->entry->holds[reg]->next_use = 1;
    for (uint32_t i = 0; i < block->block->predecessors.count; i++)
        resolve_edge(allocator, block, i);
}
