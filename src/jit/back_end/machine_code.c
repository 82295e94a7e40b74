/* Making values, and reading from a snapshot where they are. */
#include "jit/back_end/machine_code.h"

struct machine_value *value_create(struct machine_code *code, struct node *node)
{
    struct machine_value *value = ARENA_NEW(code->arena, struct machine_value);
    value->node = node;
    value->type = node->type;
    value->is_constant = is_constant(node);
    value->block = value->is_constant ? NULL : machine_block_of(code, node->block);
    value->reg = AT_HOME;
    value->defined_in = value->preferred = ANY_REGISTER;
    return value;
}

static struct location locate(struct node *node, void *context)
{
    const struct machine_code *code = context;
    const struct machine_value *value = code->values[node->id];
    ASSERT(value && (value->reg != AT_HOME || value->has_slot), "node %u is nowhere", node->id);
    return location_of(value, value->reg);
}

static void list_references(struct machine_code *code, const struct snapshot *snapshot,
                            struct site_description *site)
{
    size_t limit = snapshot->reference_count + __builtin_popcount(snapshot->occupied);
    struct location *locations = ARENA_ARRAY(code->arena, struct location, limit);
    struct machine_value *const *held = snapshot->holds;
    uint32_t count = 0;
    FOR_EACH_REGISTER(reg, snapshot->occupied) {
        if ((*held++)->type == JAVA_REFERENCE)
            locations[count++] = (struct location){IN_REGISTER, (int32_t)reg};
    }
    for (uint32_t i = 0; i < snapshot->reference_count; i++) {
        const struct machine_value *value = snapshot->references[i];
        if (value->reg == AT_HOME || value->is_always_home ||
            snapshot->also_home & register_bit(value->reg))
            locations[count++] = location_of(value, AT_HOME);
    }
    site->references = locations;
    site->reference_count = count;
}

void site_open(struct machine_code *code, const struct instruction *instruction,
               struct site_description *site)
{
    struct machine_value *const *held = instruction->snapshot->holds;
    FOR_EACH_REGISTER(reg, instruction->snapshot->occupied)
        (*held++)->reg = (int8_t)reg;
    if (site_collects(instruction))
        list_references(code, instruction->snapshot, site);
    site->locate = locate;
    site->context = code;
}

void site_close(const struct instruction *instruction)
{
    struct machine_value *const *held = instruction->snapshot->holds;
    for (register_set rest = instruction->snapshot->occupied; rest; rest &= rest - 1)
        (*held++)->reg = AT_HOME;
}
