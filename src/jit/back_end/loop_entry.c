/* The registers at a loop's header. They go to the values that the loop uses most, less what its
 * own intermediate values need, so that loads and stores happen before the loop and not in it. */
#include "jit/back_end/allocator.h"

#include <stdlib.h>

/* Of the loop's own blocks; only calls are counted in its inner loops too. */
struct loop_survey {
    const struct loop *loop;
    float call_frequency;
    register_set clobbers;
    int pressure[2]; /* By kind of register: the most that values defined in the loop need. */
};

static bool competes(const struct loop_survey *survey, const struct machine_value *value,
                     distance next_use)
{
    return next_use < ONLY_IN_STATES && loop_contains(survey->loop, value->block->block);
}

static void measure_pressure(struct live_set *live, struct loop_survey *survey,
                             const struct machine_block *block)
{
    int counts[2] = {0, 0};
    gather_live_out(live, block);
    VECTOR_FOR_EACH(value, &live->members)
        counts[is_floating_type((*value)->type)] += competes(survey, *value, (*value)->next_use);
    for (const struct instruction *each = block->last; each; each = each->previous) {
        int needs[2] = {counts[0], counts[1]};
        if (each->result && next_use_in(live, each->result) < ONLY_IN_STATES)
            counts[is_floating_type(each->result->type)]--;
        FOR_EACH_OPERAND(operand, each) {
            struct machine_value *value = operand->value;
            if (value->block && next_use_in(live, value) >= ONLY_IN_STATES) {
                counts[is_floating_type(value->type)] += competes(survey, value, 0);
                live_set_add(live, value, 0);
            }
        }
        for (int kind = 0; kind < 2; kind++) {
            int need = needs[kind] > counts[kind] ? needs[kind] : counts[kind];
            need += kind ? 0
                         : each->temporary_count +
                               __builtin_popcount(each->clobbers & live->code->allocatable[0]);
            if (need > survey->pressure[kind])
                survey->pressure[kind] = need;
        }
        survey->clobbers |= each->clobbers;
    }
}

/* Also sets the weight of each value that is live at the header to the frequency of its uses. */
static struct loop_survey survey_loop(struct allocator *allocator)
{
    const struct machine_block *header = allocator->block;
    struct loop_survey survey = {.loop = header->block->loop};
    VECTOR_FOR_EACH(live, &header->live_in)
        live->value->weight = 0;
    for (const struct machine_block *block = header;
         block <= &allocator->code->blocks[survey.loop->last_index]; block++) {
        float frequency = block->block->frequency;
        survey.call_frequency += block->call_count ? frequency : 0;
        if (block->block->loop != survey.loop)
            continue;
        for (const struct instruction *each = block->first; each; each = each->next) {
            FOR_EACH_OPERAND(operand, each)
                operand->value->weight += operand->needs_register ? frequency : 0.75f * frequency;
        }
        if (frequency > 0.1f * header->block->frequency)
            measure_pressure(&allocator->live, &survey, block);
    }
    return survey;
}

static int heavier_first(const void *left, const void *right)
{
    const struct machine_value *first = *(struct machine_value *const *)left;
    const struct machine_value *second = *(struct machine_value *const *)right;
    if (first->weight != second->weight)
        return first->weight > second->weight ? -1 : 1;
    return first->node->id < second->node->id ? -1 : first->node->id > second->node->id;
}

static int register_holding(const struct register_state *state, const struct machine_value *value)
{
    FOR_EACH_REGISTER(reg, state->occupied) {
        if (state->holds[reg] == value)
            return (int)reg;
    }
    return AT_HOME;
}

/* Whether holding the value saves more than the loads after calls cost. */
static bool is_candidate(const struct allocator *allocator, const struct loop_survey *survey,
                         const struct machine_block *before, const struct machine_value *value)
{
    const struct machine_block *header = allocator->block;
    if (value->block == header)
        return value->next_use < PAST_CALL ||
               survey->call_frequency < 0.4f * header->block->frequency;
    if (value->weight > survey->call_frequency + before->block->frequency)
        return true;
    return survey->call_frequency < 0.5f * before->block->frequency &&
           !survey->loop->has_inner_loops && register_holding(before->exit, value) != AT_HOME;
}

static value_list choose_residents(struct allocator *allocator, const struct loop_survey *survey,
                                   const struct machine_block *before, int kind)
{
    const struct machine_block *header = allocator->block;
    value_list chosen = {0};
    int intermediates = survey->pressure[kind];
    VECTOR_FOR_EACH(live, &header->live_in) {
        struct machine_value *value = live->value;
        if (is_floating_type(value->type) != kind)
            continue;
        if (value->block == header) {
            /* At home, a phi costs a store as well as the loads. */
            value->weight = 2 * value->weight + 0.5f * header->block->frequency;
            intermediates -= live->next_use < ONLY_IN_STATES;
        }
        if (is_candidate(allocator, survey, before, value))
            VECTOR_PUSH(allocator->code->arena, &chosen, value);
    }
    int total = __builtin_popcount(allocator->code->allocatable[kind]);
    int room = total - (intermediates > 1 ? intermediates : 1);
    if (chosen.count > 1 && (int)chosen.count > room) {
        qsort(chosen.items, chosen.count, sizeof(*chosen.items), heavier_first);
        /* One more is needed for loading those that are left out. */
        room = room - 1 > total / 2 ? room - 1 : total / 2;
        if ((int)chosen.count > room)
            chosen.count = (uint32_t)room;
    }
    return chosen;
}

static void place_resident(struct allocator *allocator, const struct register_state *before,
                           struct machine_value *value, int reg)
{
    int former = register_holding(before, value);
    occupy(allocator, value, reg,
           value->block != allocator->block &&
               (former == AT_HOME || before->also_home & register_bit(former)));
    value->preferred = (int8_t)reg;
}

/* Values stay where they arrive if they can, and phis then where their first inputs do. */
static void place_residents(struct allocator *allocator, const struct loop_survey *survey,
                            const struct register_state *before, value_list residents)
{
    for (int places_phis = 0; places_phis < 2; places_phis++) {
        VECTOR_FOR_EACH(each, &residents) {
            if (((*each)->block == allocator->block) != places_phis)
                continue;
            int reg = register_holding(before,
                                       places_phis ? phi_input(allocator->code, *each, 0) : *each);
            if (reg != AT_HOME &&
                !((allocator->registers.occupied | survey->clobbers) & register_bit(reg)))
                place_resident(allocator, before, *each, reg);
        }
    }
    VECTOR_FOR_EACH(each, &residents) {
        if ((*each)->reg != AT_HOME)
            continue;
        register_set free = registers_for(allocator, *each) & ~allocator->registers.occupied;
        register_set safe = free & ~survey->clobbers;
        place_resident(allocator, before, *each,
                       choose_register(allocator, *each, safe ? safe : free));
    }
}

void enter_loop(struct allocator *allocator)
{
    struct machine_block *header = allocator->block;
    const struct machine_block *before =
        machine_block_of(allocator->code, header->block->predecessors.items[0]);
    struct loop_survey survey = survey_loop(allocator);
    note_next_uses(&allocator->live, header);
    for (int kind = 0; kind < 2; kind++)
        place_residents(allocator, &survey, before->exit,
                        choose_residents(allocator, &survey, before, kind));
    VECTOR_FOR_EACH(live, &header->live_in) {
        if (live->value->block == header)
            note_definition(live->value, live->value->reg);
    }
}
