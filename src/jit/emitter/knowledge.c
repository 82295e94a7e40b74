/* What branches and guards have shown: facts about one value, and relations between two. */
#include "jit/emitter/emitter.h"

/* Entries from blocks that do not dominate pile up, so a search looks only at the newest. */
enum {
    SEARCH_LIMIT = 48
};

enum {
    ANY_ORDER = IF_LESS | IF_EQUAL | IF_GREATER
};

/* Each entry includes all that was known when it was made. */
struct learned_facts {
    struct facts facts;
    const struct block *block;
    struct learned_facts *next;
};

struct relation {
    const struct node *right;
    enum condition condition;
    const struct block *block;
    struct relation *next;
};

static struct knowledge knowledge_of(const struct emitter *emitter, const struct node *node)
{
    const struct knowledge *known = SPARSE_FIND(&emitter->knowledge, node->id);
    return emitter->block && known ? *known : (struct knowledge){0};
}

static struct knowledge *knowledge_slot(struct emitter *emitter, const struct node *node)
{
    return SPARSE_AT(emitter->graph->scratch, &emitter->knowledge, node->id);
}

static struct facts facts_in(const struct emitter *emitter, const struct node *node,
                             const struct block *block)
{
    int budget = SEARCH_LIMIT;
    for (const struct learned_facts *each = knowledge_of(emitter, node).facts; each && budget--;
         each = each->next) {
        if (block_dominates(each->block, block))
            return each->facts;
    }
    return node->facts;
}

struct facts facts_at(const struct emitter *emitter, const struct node *node)
{
    return facts_in(emitter, node, emitter->block);
}

void facts_learn(struct emitter *emitter, struct node *node, struct facts facts)
{
    if (!emitter->block || is_constant(node))
        return;
    struct learned_facts *learned = ARENA_NEW(emitter->graph->scratch, struct learned_facts);
    struct knowledge *slot = knowledge_slot(emitter, node);
    *learned = (struct learned_facts){facts_both(node->type, facts_at(emitter, node), facts),
                                      emitter->block, slot->facts};
    slot->facts = learned;
}

struct facts facts_of_phi(const struct emitter *emitter, const struct node *phi)
{
    struct facts result = facts_unknown(phi->type);
    bool is_first = true, has_null = false;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        struct node *input = node_resolve(phi->inputs[i]);
        has_null |= is_null_constant(input);
        if (is_null_constant(input))
            continue;
        struct facts facts = facts_in(emitter, input, phi->block->predecessors.items[i]);
        result = is_first ? facts : facts_either(phi->type, result, facts);
        is_first = false;
    }
    if (phi->type == JAVA_REFERENCE) {
        result.is_non_null &= !has_null;
        result.stable_dimensions = 0;
    }
    return result;
}

static void relation_add(struct emitter *emitter, struct node *left, enum condition condition,
                         const struct node *right)
{
    if (is_constant(left))
        return;
    struct relation *relation = ARENA_NEW(emitter->graph->scratch, struct relation);
    struct knowledge *slot = knowledge_slot(emitter, left);
    *relation = (struct relation){right, condition, emitter->block, slot->relations};
    slot->relations = relation;
}

/* The outcomes that a comparison may still have, in signed and in unsigned order. */
struct outcomes {
    unsigned as_signed, as_unsigned;
};

static void restrict_outcomes(struct outcomes *outcomes, enum condition condition)
{
    unsigned order = condition & ~IF_UNSIGNED;
    unsigned equality = (order & IF_EQUAL) | (order & IF_NOT_EQUAL ? IF_NOT_EQUAL : 0);
    outcomes->as_signed &= condition & IF_UNSIGNED ? equality : order;
    outcomes->as_unsigned &= condition & IF_UNSIGNED ? order : equality;
}

static struct outcomes related_outcomes(const struct emitter *emitter, const struct node *left,
                                        const struct node *right)
{
    struct outcomes outcomes = {ANY_ORDER | (is_floating_type(left->type) ? IF_UNORDERED : 0),
                                ANY_ORDER};
    if (left == right)
        restrict_outcomes(&outcomes, IF_EQUAL | IF_UNORDERED);
    int budget = SEARCH_LIMIT;
    for (const struct relation *each = knowledge_of(emitter, left).relations; each && budget--;
         each = each->next) {
        if (each->right == right && block_dominates(each->block, emitter->block))
            restrict_outcomes(&outcomes, each->condition);
    }
    return outcomes;
}

/* Whether `value` is at most `bound` by the way it was computed, and if so whether it is less. */
static unsigned derived_order(const struct emitter *emitter, const struct node *value,
                              const struct node *bound)
{
    struct facts all = facts_unknown(value->type);
    if (value->operation == OP_ADD && is_constant(value->inputs[1]) &&
        value->inputs[1]->integer < 0 && value->facts.high < all.high) {
        const struct node *base = value->inputs[0];
        return related_outcomes(emitter, base, bound).as_signed & IF_GREATER ? ANY_ORDER : IF_LESS;
    }
    if (value->operation == OP_REMAINDER && value->inputs[1] == bound &&
        facts_at(emitter, bound).low >= 0)
        return IF_LESS;
    for (uint32_t i = 0; value->operation == OP_AND && i < 2; i++) {
        const struct node *mask = value->inputs[i];
        if (mask->operation == OP_ADD && mask->inputs[0] == bound && is_constant(mask->inputs[1]) &&
            mask->inputs[1]->integer == -1 && facts_at(emitter, bound).low > 0)
            return IF_LESS;
    }
    return ANY_ORDER;
}

/* As in `object.getClass() == int.class`. The lattice of facts has no place for such a class. */
static bool expects_impossible_class(const struct comparison *comparison)
{
    if (comparison->left->operation != OP_LOAD_CLASS || !is_constant(comparison->right))
        return false;
    const struct class *class = comparison->right->address;
    return class->is_primitive || class_is_interface(class);
}

static void restrict_integers(const struct emitter *emitter, const struct comparison *comparison,
                              struct outcomes *outcomes)
{
    struct facts left = facts_at(emitter, comparison->left),
                 right = facts_at(emitter, comparison->right);
    restrict_outcomes(
        outcomes, (left.low < right.high ? IF_LESS : 0) | (left.high > right.low ? IF_GREATER : 0) |
                      (left.low <= right.high && left.high >= right.low ? IF_EQUAL : 0));
    restrict_outcomes(outcomes, derived_order(emitter, comparison->left, comparison->right));
    if (expects_impossible_class(comparison))
        restrict_outcomes(outcomes, IF_NOT_EQUAL);
    if (left.low >= 0 && right.low >= 0)
        outcomes->as_signed = outcomes->as_unsigned &= outcomes->as_signed;
    else if (left.high < 0 && right.low >= 0)
        outcomes->as_unsigned &= IF_GREATER;
}

/* Whether two different nodes are surely different objects, judging by the first. */
static bool is_another_object(const struct emitter *emitter, const struct node *one,
                              const struct node *other)
{
    struct facts facts = facts_at(emitter, one);
    if (is_fresh(one) &&
        (is_fresh(other) || is_constant(other) || other->operation == OP_PARAMETER))
        return true;
    if (is_constant(one) && is_constant(other))
        return true;
    if (is_null_constant(other))
        return facts.is_non_null;
    struct class *class = facts_at(emitter, other).class;
    return facts.is_non_null && class && facts_is_instance(facts, class) == NO;
}

static bool holds_for(int64_t left, enum condition condition, int64_t right)
{
    bool is_less = condition & IF_UNSIGNED ? (uint64_t)left < (uint64_t)right : left < right;
    return condition & (left == right ? IF_EQUAL : is_less ? IF_LESS : IF_GREATER);
}

/* Looks through a left operand that is itself the result of a comparison, or is widened. */
static bool look_through(struct graph *graph, struct comparison *comparison)
{
    struct node *left = comparison->left, *right = comparison->right;
    enum condition condition = comparison->condition;
    if (left->operation == OP_CONVERT && left->type == JAVA_LONG &&
        left->inputs[0]->type == JAVA_INT) {
        if (is_constant(right) && right->integer == (int32_t)right->integer)
            *comparison = (struct comparison){left->inputs[0], condition,
                                              int_constant(graph, (int32_t)right->integer)};
        else if (right->operation == OP_CONVERT && right->inputs[0]->type == JAVA_INT)
            *comparison = (struct comparison){left->inputs[0], condition, right->inputs[0]};
    } else if (left->type == JAVA_REFERENCE) {
        struct node *left_class = class_behind_mirror(graph, left);
        struct node *right_class = left_class ? class_behind_mirror(graph, right) : NULL;
        if (right_class)
            *comparison = (struct comparison){left_class, condition, right_class};
    } else if (!is_constant(right) || !is_integer_type(right->type)) {
        return false;
    } else if (left->operation == OP_COMPARE) {
        bool if_unordered = is_floating_type(left->inputs[0]->type) &&
                            holds_for(left->integer, condition, right->integer);
        condition = (holds_for(-1, condition, right->integer) ? IF_LESS : 0) |
                    (holds_for(0, condition, right->integer) ? IF_EQUAL : 0) |
                    (holds_for(1, condition, right->integer) ? IF_GREATER : 0) |
                    (if_unordered ? IF_UNORDERED : 0);
        *comparison = (struct comparison){left->inputs[0], condition, left->inputs[1]};
    } else if (left->operation == OP_SELECT && is_constant(left->inputs[2]) &&
               is_constant(left->inputs[3])) {
        bool if_true = holds_for(left->inputs[2]->integer, condition, right->integer);
        if (if_true != holds_for(left->inputs[3]->integer, condition, right->integer))
            *comparison = if_true ? comparison_of(left) : comparison_negate(comparison_of(left));
    } else if (left->operation == OP_IS_INSTANCE) {
        bool if_instance = holds_for(1, condition, right->integer);
        if (if_instance != holds_for(0, condition, right->integer))
            *comparison = (struct comparison){left, if_instance ? IF_NOT_EQUAL : IF_EQUAL,
                                              int_constant(graph, 0)};
    }
    return comparison->left != left;
}

enum answer comparison_decide(struct emitter *emitter, struct comparison *comparison)
{
    do {
        if (is_constant(comparison->left) && !is_constant(comparison->right))
            *comparison = (struct comparison){
                comparison->right, condition_mirror(comparison->condition), comparison->left};
    } while (look_through(emitter->graph, comparison));
    fold_divisibility(emitter, comparison);

    struct node *left = comparison->left, *right = comparison->right;
    struct outcomes outcomes = related_outcomes(emitter, left, right);
    if (is_integer_type(left->type)) {
        restrict_integers(emitter, comparison, &outcomes);
    } else if (left->type == JAVA_REFERENCE) {
        if (left != right &&
            (is_another_object(emitter, left, right) || is_another_object(emitter, right, left)))
            restrict_outcomes(&outcomes, IF_NOT_EQUAL);
    } else if (is_constant(left)) {
        struct node *order = NODE(emitter->graph, OP_COMPARE, JAVA_INT, left, right);
        order->integer = 2; /* Unordered, whose bit follows that of greater. */
        restrict_outcomes(&outcomes,
                          IF_LESS << (fold_constants(emitter->graph, order)->integer + 1));
    }
    unsigned possible =
        comparison->condition & IF_UNSIGNED ? outcomes.as_unsigned : outcomes.as_signed;
    return !(possible & ~comparison->condition) ? YES
           : possible & comparison->condition   ? MAYBE
                                                : NO;
}

static void learn_range(struct emitter *emitter, struct node *node, enum condition condition,
                        struct facts other)
{
    struct facts known = facts_at(emitter, node), range = known;
    int step = condition & IF_EQUAL ? 0 : 1;
    if (condition & IF_UNSIGNED) {
        if (other.low < 0 || (condition & IF_GREATER && known.low < 0))
            return;
        range.low = known.low < 0 ? 0 : known.low;
    }
    if (!(condition & IF_GREATER) && other.high > INT64_MIN && other.high - step < range.high)
        range.high = other.high - step;
    if (!(condition & IF_LESS) && other.low < INT64_MAX && other.low + step > range.low)
        range.low = other.low + step;
    if (step && other.low == other.high && range.low < range.high) {
        range.low += range.low == other.low;
        range.high -= range.high == other.low;
    }
    if (range.low == known.low && range.high == known.high)
        return;
    facts_learn(emitter, node, range);
    if (condition & IF_UNSIGNED && node->type == JAVA_INT && node->operation == OP_ADD &&
        is_constant(node->inputs[1])) {
        struct facts term = facts_range(range.low - node->inputs[1]->integer,
                                        range.high - node->inputs[1]->integer);
        if (term.low >= INT32_MIN && term.high <= INT32_MAX)
            facts_learn(emitter, node->inputs[0], term);
    }
}

static void learn_about_object(struct emitter *emitter, struct node *left, enum condition condition,
                               const struct node *right)
{
    if (left->operation == OP_IS_INSTANCE && condition == IF_NOT_EQUAL && is_constant(right) &&
        right->integer == 0) {
        struct facts facts = facts_unknown(JAVA_REFERENCE);
        if (is_constant(left->inputs[1]))
            facts =
                (left->flags & NODE_EXACT ? facts_exact : facts_checked)(left->inputs[1]->address);
        facts.is_non_null = !(left->flags & NODE_NULL_PASSES);
        facts_learn(emitter, left->inputs[0], facts);
    } else if (left->operation == OP_LOAD_CLASS && condition == IF_EQUAL && is_constant(right)) {
        facts_learn(emitter, left->inputs[0], facts_exact(right->address));
    } else if (is_null_constant(right) && condition == IF_NOT_EQUAL) {
        facts_learn(emitter, left, (struct facts){.is_non_null = true});
    } else if (left->type == JAVA_REFERENCE && condition == IF_EQUAL && !is_null_constant(right)) {
        facts_learn(emitter, left, facts_at(emitter, right));
    }
}

void comparison_learn(struct emitter *emitter, struct comparison comparison)
{
    struct node *left = comparison.left, *right = comparison.right;
    enum condition condition = comparison.condition;
    if (!emitter->block)
        return;
    learn_about_object(emitter, left, condition, right);
    if (is_integer_type(left->type)) {
        learn_range(emitter, left, condition, facts_at(emitter, right));
        if (facts_at(emitter, left).low >= 0 && facts_at(emitter, right).low >= 0)
            condition &= ~IF_UNSIGNED;
        learn_range(emitter, right, condition_mirror(condition), facts_at(emitter, left));
    }
    relation_add(emitter, left, condition, right);
    relation_add(emitter, right, condition_mirror(condition), left);
}
