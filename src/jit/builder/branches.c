/* Conditional branches and switches: profiled at level 3, and pruned by that profile at level 4. */
#include "jit/builder/parser.h"

/* A way that was not taken in fewer runs than this is not yet evidence. */
enum {
    PRUNING_COUNT = 24
};

static uint32_t *counts_of(const struct parser *parser)
{
    bool is_wanted = parser->builder->profiles || parser->builder->optimizes;
    return is_wanted ? profile_branch_counts(parser->method, parser->instruction.bci) : NULL;
}

static float share_of(uint64_t count, uint64_t total, uint32_t ways)
{
    return total ? ((float)count + 0.01F) / ((float)total + 0.01F * (float)ways) : 1 / (float)ways;
}

/* The counts say how often this branch runs for each call, which covers the loops around it. */
static void correct_frequency(struct parser *parser, uint64_t total)
{
    uint32_t entries = total ? *profile_entry_count(parser->method) : 0;
    if (total && parser->block->is_header)
        parser->builder->frequency =
            parser->entry_frequency * (float)total / (float)(entries ? entries : 1);
}

static void follow(struct parser *parser, struct arm arm, uint32_t *count, uint32_t bci)
{
    enter_arm(parser->builder, arm);
    if (parser->builder->profiles)
        emit_profiling(parser, OP_COUNT, count, NULL);
    jump_to(parser, bci);
}

void parse_branch(struct parser *parser, struct comparison comparison)
{
    uint32_t *counts = counts_of(parser);
    uint64_t taken = counts ? counts[0] : 0, total = counts ? taken + counts[1] : 0;
    float marked = marked_probability(parser->builder, comparison);
    if (parser->builder->optimizes && marked < 0) {
        correct_frequency(parser, total);
        if (total >= PRUNING_COUNT && (!taken || taken == total) &&
            comparison_decide(parser->emitter, &comparison) == MAYBE &&
            may_guess(parser, TRAP_UNREACHED)) {
            guard(parser, taken ? comparison : comparison_negate(comparison), TRAP_UNREACHED);
            jump_to(parser, taken ? parser->instruction.target : parser->instruction.next);
            return;
        }
    }
    struct fork fork =
        fork_on(parser->builder, comparison, marked < 0 ? share_of(taken, total, 2) : marked);
    follow(parser, fork.no, counts ? counts + 1 : NULL, parser->instruction.next);
    follow(parser, fork.yes, counts, parser->instruction.target);
}

/* The cases that share a target. The first counts for them all. */
struct way {
    uint32_t bci, first_count;
    int32_t low, high;
};

typedef VECTOR(struct way) way_list;

/* The default's way is the first, and its cases are left out. */
static struct switch_cases *group_cases(struct parser *parser, way_list *ways)
{
    struct arena *arena = parser->graph->arena;
    const struct instruction *instruction = &parser->instruction;
    const struct flow *flow = parser->map->flow;
    struct switch_cases *cases = arena_allocate(
        arena, sizeof(*cases) + instruction->case_count * sizeof(struct switch_entry));
    uint32_t *way_of_block = ARENA_ARRAY(arena, uint32_t, flow->block_count);
    VECTOR_PUSH(arena, ways, {instruction->target, 0, INT32_MIN, INT32_MAX});
    for (uint32_t i = 0; i < instruction->case_count; i++) {
        struct switch_case each = instruction_case(instruction, i);
        uint32_t *way = &way_of_block[flow->block_at[each.target]];
        if (each.target == instruction->target)
            continue;
        if (!*way) {
            *way = ways->count;
            VECTOR_PUSH(arena, ways, {each.target, 1 + i, each.key, each.key});
        }
        ways->items[*way].high = each.key;
        cases->entries[cases->count++] = (struct switch_entry){each.key, *way};
    }
    return cases;
}

void parse_switch(struct parser *parser)
{
    struct builder *builder = parser->builder;
    struct node *key = pop(parser, JAVA_INT);
    uint32_t *counts = counts_of(parser);
    way_list ways = {0};
    struct switch_cases *cases = group_cases(parser, &ways);
    if (is_constant(key) || !cases->count) {
        struct way *way = &ways.items[switch_successor(cases, key->integer)];
        follow(parser, leave_arm(builder), counts ? counts + way->first_count : NULL, way->bci);
        return;
    }
    uint64_t total = 0;
    for (uint32_t i = 0; counts && i < ways.count; i++)
        total += counts[ways.items[i].first_count];
    bool prunes = builder->optimizes && total >= (uint64_t)PRUNING_COUNT * ways.count &&
                  may_guess(parser, TRAP_UNREACHED);
    correct_frequency(parser, total);
    place(parser->emitter, NODE(parser->graph, OP_SWITCH, JAVA_VOID, key))->cases = cases;
    struct arm from = leave_arm(builder);
    VECTOR_FOR_EACH(way, &ways) {
        uint32_t *counter = counts ? counts + way->first_count : NULL,
                 count = counter ? *counter : 0;
        enter_arm(builder, add_arm(builder, from, share_of(count, total, ways.count)));
        facts_learn(parser->emitter, key, facts_range(way->low, way->high));
        if (prunes && !count)
            emit_trap(parser, TRAP_UNREACHED);
        follow(parser, leave_arm(builder), counter, way->bci);
    }
}
