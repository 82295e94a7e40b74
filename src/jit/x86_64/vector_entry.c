/* The ordinary nodes before a vector loop, which work out how many iterations it may do. They
 * compute in longs, so nothing overflows. */
#include "jit/x86_64/vector_plan.h"

struct entry {
    struct graph *graph;
    struct node *jump; /* New nodes go before it. */
};

#define INSERT(entry, operation, type, ...) \
    node_insert_for((entry)->jump, NODE((entry)->graph, operation, type, __VA_ARGS__))

/* An int or null, plus a constant, as a long. */
static struct node *widened(const struct entry *entry, struct node *value, int64_t addend)
{
    if (!value || is_constant(value))
        return long_constant(entry->graph, addend + (value ? value->integer : 0));
    value = INSERT(entry, OP_CONVERT, JAVA_LONG, value);
    return addend ? INSERT(entry, OP_ADD, JAVA_LONG, value, long_constant(entry->graph, addend))
                  : value;
}

static struct node *choose(const struct entry *entry, struct node *left, enum condition condition,
                           struct node *right, struct node *if_true, struct node *if_false)
{
    struct node *node = INSERT(entry, OP_SELECT, JAVA_LONG, left, right, if_true, if_false);
    node->condition = condition;
    return node;
}

/* Upwards. A sum that is not negative cannot have wrapped round. */
static struct node *count_up(const struct entry *entry, const struct bound *bound,
                             struct node *first)
{
    struct node *zero = long_constant(entry->graph, 0);
    struct node *count = widened(entry, bound->limit, (bound->condition & IF_EQUAL) != 0);
    if (first != zero)
        count = INSERT(entry, OP_SUBTRACT, JAVA_LONG, count, first);
    bool excludes_negative =
        bound->condition & IF_UNSIGNED || bound->offset.variable || bound->offset.constant < 0;
    if (excludes_negative && !(is_constant(first) && first->integer >= 0))
        count = choose(entry, first, IF_LESS, zero, zero, count);
    return count;
}

/* Downwards, to the limit; or from below the limit to 0. */
static struct node *count_down(const struct entry *entry, const struct bound *bound,
                               struct node *first)
{
    int includes_limit = (bound->condition & IF_EQUAL) != 0;
    bool is_ceiling = bound->condition & IF_LESS;
    struct node *floor = is_ceiling ? long_constant(entry->graph, -1)
                                    : widened(entry, bound->limit, -includes_limit);
    struct node *ceiling = is_ceiling ? widened(entry, bound->limit, includes_limit)
                                      : long_constant(entry->graph, INT32_MAX);
    return choose(entry, first, IF_LESS, ceiling,
                  INSERT(entry, OP_SUBTRACT, JAVA_LONG, first, floor),
                  long_constant(entry->graph, 0));
}

/* The iterations that stay within the bound. */
static struct node *count_within(const struct entry *entry, const struct vector_plan *plan,
                                 const struct bound *bound)
{
    struct node *first = widened(entry, plan->counter->inputs[0], bound->offset.constant);
    if (bound->offset.variable)
        first = INSERT(entry, OP_ADD, JAVA_LONG, first, widened(entry, bound->offset.variable, 0));
    return (plan->direction > 0 ? count_up : count_down)(entry, bound, first);
}

/* A vector does `earlier` for all its lanes before `later` for any. That is wrong only if `later`
 * in one iteration touches what `earlier` does in a following one of the same vector. */
static struct node *unless_overlapping(const struct entry *entry, const struct vector_step *earlier,
                                       const struct vector_step *later, int lanes,
                                       struct node *count)
{
    struct node *zero = long_constant(entry->graph, 0), *if_same_array = zero;
    int32_t lead = later->offset.constant - earlier->offset.constant;
    if (earlier->offset.variable != later->offset.variable) {
        struct node *gap = later->offset.variable ?: int_constant(entry->graph, 0);
        if (earlier->offset.variable)
            gap = INSERT(entry, OP_SUBTRACT, JAVA_INT, gap, earlier->offset.variable);
        gap = INSERT(entry, OP_ADD, JAVA_INT, gap, int_constant(entry->graph, lead - 1));
        if_same_array =
            choose(entry, gap, IF_BELOW, int_constant(entry->graph, lanes - 1), zero, count);
    } else if (lead <= 0 || lead >= lanes) {
        return count;
    }
    return choose(entry, earlier->node->inputs[0], IF_EQUAL, later->node->inputs[0], if_same_array,
                  count);
}

static bool may_conflict(const struct vector_step *earlier, const struct vector_step *later)
{
    bool are_accesses = (earlier->kind == STEP_STORE || earlier->kind == STEP_LOAD) &&
                        (later->kind == STEP_STORE || later->kind == STEP_LOAD);
    return are_accesses && (earlier->kind == STEP_STORE || later->kind == STEP_STORE) &&
           java_types[earlier->node->memory_type].size == java_types[later->node->memory_type].size;
}

static struct node *vector_end(const struct entry *entry, const struct vector_plan *plan)
{
    struct node *start = plan->counter->inputs[0], *count = NULL;
    VECTOR_FOR_EACH(bound, &plan->bounds) {
        struct node *within = count_within(entry, plan, bound);
        count = count ? INSERT(entry, OP_MINIMUM, JAVA_LONG, count, within) : within;
    }
    for (int later = 0; later < plan->step_count; later++) {
        for (int earlier = 0; earlier < later; earlier++) {
            /* Downwards, the two change roles. */
            const struct vector_step *pair[] = {&plan->steps[earlier], &plan->steps[later]};
            if (may_conflict(pair[0], pair[1]))
                count = unless_overlapping(entry, pair[plan->direction < 0],
                                           pair[plan->direction > 0], plan->lanes, count);
        }
    }
    count = INSERT(entry, OP_MAXIMUM, JAVA_LONG, count, long_constant(entry->graph, 0));
    count = INSERT(entry, OP_AND, JAVA_LONG, count, long_constant(entry->graph, -plan->lanes));
    if (plan->direction < 0)
        return INSERT(entry, OP_SUBTRACT, JAVA_LONG, widened(entry, start, 0), count);
    if (is_constant(start) && !start->integer)
        return count;
    return INSERT(entry, OP_ADD, JAVA_LONG, count, widened(entry, start, 0));
}

static struct node *add_vector_loop(const struct entry *entry, struct vector_plan *plan,
                                    struct node *end)
{
    struct node *start = plan->counter->inputs[0], *reduction = plan->reduction;
    struct node *node = INSERT(entry, OP_VECTOR_LOOP,
                               reduction         ? reduction->type
                               : plan->may_leave ? JAVA_INT
                                                 : JAVA_VOID,
                               start, end, reduction ? reduction->inputs[0] : start);
    VECTOR_FOR_EACH(operand, &plan->operands)
        node_add_input(entry->graph, node, *operand);
    node->address = plan;
    if (reduction)
        reduction->inputs[0] = node;
    return node;
}

static void follow_plans(struct graph *graph, struct vector_plan *first)
{
    struct entry entry = {graph, first->loop->header->predecessors.items[0]->last};
    for (const struct vector_plan *plan = first; plan; plan = plan->next) {
        VECTOR_FOR_EACH(sum, &plan->sums)
            node_insert_for(entry.jump, *sum);
    }
    struct node *end = vector_end(&entry, first), *last = NULL;
    for (struct vector_plan *plan = first; plan; plan = plan->next)
        last = add_vector_loop(&entry, plan, end);
    first->counter->inputs[0] = first->may_leave ? last : INSERT(&entry, OP_CONVERT, JAVA_INT, end);
}

void add_vector_loops(struct graph *graph)
{
    VECTOR_FOR_EACH(loop, &graph->loops) {
        struct vector_plan *plan = plan_vector_loop(graph, *loop);
        if (plan)
            follow_plans(graph, plan);
    }
}
