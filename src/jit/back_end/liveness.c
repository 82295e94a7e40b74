/* Liveness in two backward passes. The first ignores what flows round back edges, which leaves each
 * loop header with all that is live throughout its loop; the second spreads that over the loop.
 * A frame state is walked at most once for each block, however many instructions share it. */
#include "jit/back_end/liveness.h"

struct summarizer {
    struct live_set *set;
    uint32_t *state_stamps; /* By node id. */
    value_list kept;
};

static void keep_state(struct summarizer *summarizer, struct node *state)
{
    struct live_set *set = summarizer->set;
    struct machine_code *code = set->code;
    for (; state && summarizer->state_stamps[state->id] != code->stamp; state = state->state) {
        summarizer->state_stamps[state->id] = code->stamp;
        for (uint32_t i = 0; i < state->input_count; i++) {
            struct node *input = state->inputs[i];
            if (!input || is_constant(input))
                continue;
            if (is_part_of_state(input)) {
                keep_state(summarizer, input);
                continue;
            }
            struct machine_value *value = value_of(code, input);
            if (value->stamp != code->stamp) {
                live_set_add(set, value, ONLY_IN_STATES);
                VECTOR_PUSH(code->arena, &summarizer->kept, value);
            }
        }
    }
}

static void keep_states(struct summarizer *summarizer, struct instruction *instruction)
{
    summarizer->kept.count = 0;
    if (instruction->has_site)
        keep_state(summarizer, instruction->node->state);
    if (instruction->null_guard)
        keep_state(summarizer, instruction->null_guard->state);
    uint32_t count = instruction->kept.count = summarizer->kept.count;
    if (count)
        instruction->kept.items = arena_copy(summarizer->set->code->arena, summarizer->kept.items,
                                             count * sizeof(struct machine_value *));
}

/* An input would like to be where it is moved to, or where the result that replaces it would. */
static void pass_wishes_back(const struct instruction *instruction, const struct operand *operand)
{
    struct machine_value *value = operand->value, *result = instruction->result;
    ptrdiff_t index = operand - instruction->inputs;
    if (operand->hint != ANY_REGISTER) {
        value->preferred = operand->hint;
    } else if (result && index < 2 && instruction->shared_inputs >> index & 1 &&
               !(instruction->address.is_access && !index) && value->type == result->type &&
               value->block == result->block && !value->partner &&
               value->preferred == ANY_REGISTER) {
        value->partner = result->partner;
        value->preferred = result->preferred;
    }
}

/* The set's members, less those that the block's instructions define. */
static struct live_list list_live_in(const struct live_set *set, const struct machine_block *block)
{
    struct live_list list = {ARENA_ARRAY(set->code->arena, struct live_value, set->members.count),
                             0};
    VECTOR_FOR_EACH(member, &set->members) {
        if ((*member)->block != block || (*member)->is_phi)
            list.items[list.count++] = (struct live_value){*member, (*member)->next_use};
    }
    return list;
}

static void summarize(struct summarizer *summarizer, struct machine_block *block)
{
    struct live_set *set = summarizer->set;
    for (struct instruction *each = block->first; each; each = each->next) {
        each->position = block->length;
        block->length += each->is_call ? PAST_CALL : 1;
        block->call_count += each->is_call;
    }
    live_set_start(set);
    for (struct instruction *each = block->last; each; each = each->previous) {
        if (each->has_site || each->null_guard)
            keep_states(summarizer, each);
        FOR_EACH_OPERAND(operand, each) {
            pass_wishes_back(each, operand);
            live_set_add(set, operand->value, each->position);
        }
    }
    block->used = list_live_in(set, block);
}

static distance edge_length(const struct block *from, const struct block *to)
{
    if (to->index <= from->index)
        return PAST_BACK_EDGE;
    if (from->loop && !loop_contains(from->loop, to))
        return PAST_LOOP_EXIT;
    if (from->successors.count == 1 || to->probability > 0.3f)
        return 0;
    return to->probability > 16.0f / PAST_COLD_EDGE ? (distance)(16 / to->probability)
                                                    : PAST_COLD_EDGE;
}

void gather_live_out(struct live_set *set, const struct machine_block *block)
{
    live_set_start(set);
    VECTOR_FOR_EACH(next, &block->block->successors) {
        const struct machine_block *successor = machine_block_of(set->code, *next);
        distance offset = block->length + edge_length(block->block, *next);
        uint32_t index = successor->phis.count ? block_predecessor_index(*next, block->block) : 0;
        VECTOR_FOR_EACH(live, &successor->live_in) {
            struct machine_value *value = live->value;
            live_set_add(set,
                         value->block == successor ? phi_input(set->code, value, index) : value,
                         offset + live->next_use);
        }
    }
}

/* What the header's list cannot tell yet: its phis' inputs, and what outer loops carry. */
static void gather_round_back_edge(struct live_set *set, const struct machine_block *latch,
                                   const struct block *header, bool is_first_pass)
{
    if (is_first_pass) {
        uint32_t index = block_predecessor_index(header, latch->block);
        VECTOR_FOR_EACH(phi, &machine_block_of(set->code, header)->phis)
            live_set_add(set, phi_input(set->code, *phi, index), latch->length + PAST_BACK_EDGE);
        return;
    }
    for (const struct loop *outer = header->loop->outer; outer; outer = outer->outer) {
        const struct machine_block *outer_header = machine_block_of(set->code, outer->header);
        VECTOR_FOR_EACH(live, &outer_header->live_in) {
            if (live->value->block != outer_header)
                live_set_add(set, live->value, latch->length + PAST_LOOP_EXIT + live->next_use);
        }
    }
}

static void compute_live_in(struct live_set *set, struct machine_block *block, bool is_first_pass)
{
    const block_list *successors = &block->block->successors;
    gather_live_out(set, block);
    if (successors->count == 1 && successors->items[0]->index <= block->block->index)
        gather_round_back_edge(set, block, successors->items[0], is_first_pass);
    VECTOR_FOR_EACH(used, &block->used)
        live_set_add(set, used->value, used->next_use);
    block->live_in = list_live_in(set, block);
}

/* Of the phis that a value flows into, the partner is the one in the most frequent block. */
static void choose_partners(struct machine_code *code, const struct machine_block *block)
{
    VECTOR_FOR_EACH(phi, &block->phis) {
        for (uint32_t i = 0; i < block->block->predecessors.count; i++) {
            struct machine_value *input = phi_input(code, *phi, i);
            if (!input->is_constant && input != *phi &&
                (!input->partner ||
                 input->partner->block->block->frequency < block->block->frequency))
                input->partner = *phi;
        }
    }
}

void compute_liveness(struct live_set *set)
{
    struct machine_code *code = set->code;
    struct summarizer summarizer = {
        set, ARENA_ARRAY(code->arena, uint32_t, code->graph->node_count), {0}};
    FOR_EACH_MACHINE_BLOCK(block, code)
        choose_partners(code, block);
    for (uint32_t i = code->graph->blocks.count; i--;) {
        summarize(&summarizer, &code->blocks[i]);
        compute_live_in(set, &code->blocks[i], true);
    }
    for (uint32_t i = code->graph->blocks.count; i--;) {
        if (code->blocks[i].block->loop)
            compute_live_in(set, &code->blocks[i], false);
    }
}

static void note_deaths_in_states(struct live_set *set, struct instruction *instruction)
{
    uint32_t count = 0;
    VECTOR_FOR_EACH(kept, &instruction->kept) {
        if (next_use_in(set, *kept) == DEAD) {
            instruction->kept.items[count++] = *kept;
            live_set_add(set, *kept, ONLY_IN_STATES + instruction->position);
        }
    }
    instruction->kept.count = count;
}

void note_next_uses(struct live_set *set, struct machine_block *block)
{
    gather_live_out(set, block);
    for (struct instruction *each = block->last; each; each = each->previous) {
        if (each->result)
            each->result_next_use = next_use_in(set, each->result);
        /* A call's state outlives its arguments. Elsewhere, both are needed at the same moment. */
        if (each->is_call)
            note_deaths_in_states(set, each);
        FOR_EACH_OPERAND(operand, each)
            operand->next_use = next_use_in(set, operand->value);
        FOR_EACH_OPERAND(operand, each)
            live_set_add(set, operand->value, each->position);
        if (!each->is_call)
            note_deaths_in_states(set, each);
    }
}
