/* Forks and joins in the graph under construction. A join gets its block and phis only when all of
 * its arms are known, so a single arm simply carries on in its own block. */
#include "jit/builder/parser.h"

struct arm leave_arm(struct builder *builder)
{
    struct arm arm = {builder->emitter.block, builder->frequency};
    builder->emitter.block = NULL;
    return arm;
}

void enter_arm(struct builder *builder, struct arm arm)
{
    builder->emitter.block = arm.block;
    builder->frequency = arm.frequency;
}

struct arm add_arm(struct builder *builder, struct arm from, float probability)
{
    struct block *block = block_create(builder->graph);
    block->probability = probability;
    block_link(builder->graph, from.block, block);
    block_set_dominator(block, from.block);
    return (struct arm){block, from.frequency * probability};
}

struct fork fork_on(struct builder *builder, struct comparison comparison, float probability)
{
    struct emitter *emitter = &builder->emitter;
    enum answer answer = emitter->block ? comparison_decide(emitter, &comparison) : YES;
    if (answer != MAYBE)
        return answer == YES ? (struct fork){.yes = leave_arm(builder)}
                             : (struct fork){.no = leave_arm(builder)};
    node_set_comparison(place(emitter, node_create(builder->graph, OP_BRANCH, JAVA_VOID, 2)),
                        comparison);
    struct arm from = leave_arm(builder);
    struct fork fork;
    fork.yes = add_arm(builder, from, probability);
    fork.no = add_arm(builder, from, 1 - probability);
    emitter->block = fork.yes.block;
    comparison_learn(emitter, comparison);
    emitter->block = fork.no.block;
    comparison_learn(emitter, comparison_negate(comparison));
    emitter->block = NULL;
    return fork;
}

void join_slots(struct builder *builder, struct join *join, struct node **slots)
{
    if (builder->emitter.block)
        VECTOR_PUSH(builder->graph->scratch, &join->arrivals, {leave_arm(builder), slots});
}

static struct node *merge_slot(struct builder *builder, const struct join *join, uint32_t slot)
{
    struct node *first = join->arrivals.items[0].slots[slot];
    bool differs = false;
    VECTOR_FOR_EACH(arrival, &join->arrivals) {
        struct node *value = arrival->slots[slot];
        if (!value || value->type != first->type)
            return NULL;
        differs |= value != first;
    }
    if (!differs)
        return first;
    struct node *phi = phi_create(builder->graph, builder->emitter.block, first->type);
    VECTOR_FOR_EACH(arrival, &join->arrivals)
        node_add_input(builder->graph, phi, arrival->slots[slot]);
    phi->facts = facts_of_phi(&builder->emitter, phi);
    return phi;
}

struct node **join_finish(struct builder *builder, struct join *join, uint32_t slot_count)
{
    if (join->arrivals.count <= 1) {
        enter_arm(builder, join->arrivals.count ? join->arrivals.items[0].arm : (struct arm){0});
        return join->arrivals.count ? join->arrivals.items[0].slots : NULL;
    }
    struct arm merged = {block_create(builder->graph), 0};
    struct block *dominator = join->arrivals.items[0].arm.block;
    VECTOR_FOR_EACH(arrival, &join->arrivals) {
        block_jump(builder->graph, arrival->arm.block, merged.block);
        dominator = common_dominator(dominator, arrival->arm.block);
        merged.frequency += arrival->arm.frequency;
    }
    block_set_dominator(merged.block, dominator);
    enter_arm(builder, merged);
    struct node **slots = join->arrivals.items[0].slots;
    for (uint32_t i = 0; i < slot_count; i++)
        slots[i] = merge_slot(builder, join, i);
    return slots;
}

void join_value(struct builder *builder, struct join *join, struct node *value)
{
    join_slots(builder, join, arena_copy(builder->graph->scratch, &value, sizeof(struct node *)));
}

struct node *join_finish_value(struct builder *builder, struct join *join)
{
    struct node **slots = join_finish(builder, join, 1);
    return slots ? slots[0] : NULL;
}
