/* Where evicted values are stored, and when.
 *
 * A value is stored once, at its definition, unless the stores at its evictions run less often.
 * A phi shares a slot with the inputs whose lives do not overlap its own, so that no copy is
 * needed, and a slot is used again once the last life in it has ended. */
#include "jit/back_end/liveness.h"

struct range {
    uint32_t start, end; /* The end is not included. */
};

typedef VECTOR(struct range) range_list;

/* Values that share a slot, as a union-find set. */
struct slot_group {
    struct slot_group *parent;
    range_list ranges; /* Ascending. */
    int32_t slot;
};

static bool needs_own_slot(const struct machine_value *value)
{
    return value->has_slot && !value->slot;
}

static void add_range(struct arena *arena, range_list *ranges, struct range range)
{
    if (ranges->count && VECTOR_LAST(ranges).end == range.start)
        VECTOR_LAST(ranges).end = range.end;
    else
        VECTOR_PUSH(arena, ranges, range);
}

static void start_range(struct machine_code *code, value_list *stored, struct machine_value *value,
                        struct range range)
{
    if (!needs_own_slot(value))
        return;
    if (!value->group) {
        value->group = ARENA_NEW(code->arena, struct slot_group);
        VECTOR_PUSH(code->arena, stored, value);
    }
    add_range(code->arena, &value->group->ranges, range);
}

static void end_range(const struct machine_value *value, uint32_t end)
{
    if (value->group)
        VECTOR_LAST(&value->group->ranges).end = end;
}

/* Returns the values that need slots, in the order in which their lives start. */
static value_list build_ranges(struct machine_code *code)
{
    value_list stored = {0};
    uint32_t position = 0;
    FOR_EACH_MACHINE_BLOCK(block, code) {
        uint32_t end = position + (uint32_t)(block->length % PAST_CALL) + block->call_count + 1;
        VECTOR_FOR_EACH(live, &block->live_in)
            start_range(code, &stored, live->value, (struct range){position, end});
        for (const struct instruction *each = block->first; each; each = each->next) {
            position++;
            FOR_EACH_OPERAND(operand, each) {
                if (operand->next_use == DEAD)
                    end_range(operand->value, position);
            }
            VECTOR_FOR_EACH(kept, &each->kept)
                end_range(*kept, position);
            if (each->result)
                start_range(code, &stored, each->result, (struct range){position, end});
        }
        position = end;
    }
    return stored;
}

static struct slot_group *group_of(struct machine_value *value)
{
    while (value->group->parent) {
        struct slot_group *group = value->group;
        value->group = group->parent;
        if (group->parent->parent)
            group->parent = group->parent->parent;
    }
    return value->group;
}

/* Does nothing if their lives overlap. `merged` is scratch space. */
static void try_to_unite(struct arena *arena, struct slot_group *left, struct slot_group *right,
                         range_list *merged)
{
    const range_list *lists[2] = {&left->ranges, &right->ranges};
    uint32_t taken[2] = {0, 0};
    merged->count = 0;
    while (taken[0] < lists[0]->count || taken[1] < lists[1]->count) {
        int side = taken[0] == lists[0]->count ||
                   (taken[1] < lists[1]->count &&
                    lists[1]->items[taken[1]].start < lists[0]->items[taken[0]].start);
        struct range range = lists[side]->items[taken[side]++];
        if (merged->count && VECTOR_LAST(merged).end > range.start)
            return;
        add_range(arena, merged, range);
    }
    range_list former = left->ranges;
    left->ranges = *merged;
    *merged = former;
    right->parent = left;
}

static void unite_phis(struct machine_code *code)
{
    range_list scratch = {0};
    for (uint32_t index = code->graph->blocks.count; index--;) {
        const struct machine_block *block = &code->blocks[index];
        VECTOR_FOR_EACH(phi, &block->phis) {
            for (uint32_t i = block->block->predecessors.count; (*phi)->group && i--;) {
                struct machine_value *input = phi_input(code, *phi, i);
                if (input->group && group_of(input) != group_of(*phi))
                    try_to_unite(code->arena, group_of(*phi), group_of(input), &scratch);
            }
        }
    }
}

static void place_groups(struct machine_code *code, value_list stored)
{
    VECTOR(uint32_t) busy_until = {0};
    VECTOR_FOR_EACH(value, &stored) {
        struct slot_group *group = group_of(*value);
        if (!group->slot) {
            uint32_t index = 0;
            while (index < busy_until.count && busy_until.items[index] > group->ranges.items->start)
                index++;
            if (index == busy_until.count)
                VECTOR_PUSH(code->arena, &busy_until, 0);
            busy_until.items[index] = VECTOR_LAST(&group->ranges).end;
            group->slot = -(int32_t)(code->frame_size + (index + 1) * SLOT_SIZE);
        }
        (*value)->slot = group->slot;
        if ((*value)->store_frequency >= 0.99f * (*value)->block->block->frequency)
            (*value)->is_always_home = true;
    }
    code->frame_size += busy_until.count * SLOT_SIZE;
}

static void drop_needless_stores(struct move **link)
{
    while (*link) {
        const struct move *move = *link;
        if (move->to == AT_HOME && move->source->slot == move->target->slot &&
            (move->source_is_home || move->source->is_always_home))
            *link = move->next;
        else
            link = &(*link)->next;
    }
}

void assign_slots(struct machine_code *code)
{
    value_list stored = build_ranges(code);
    if (!stored.count)
        return;
    unite_phis(code);
    place_groups(code, stored);
    FOR_EACH_MACHINE_BLOCK(block, code) {
        for (struct instruction *each = block->first; each; each = each->next)
            drop_needless_stores(&each->moves);
        drop_needless_stores(&block->edge_moves);
    }
}
