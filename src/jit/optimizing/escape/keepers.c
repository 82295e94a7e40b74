/* The links between values and their likely keepers: see keepers.h. */
#include "jit/optimizing/escape/analysis.h"

/* A link counts if at least this share of a value's objects take it. */
static const float LIKELY_SHARE = 0.2F;

enum {
    MAX_CHAIN_LENGTH = 12
};

/* How long a link keeps a value, in ascending order. */
enum tenure {
    TENURE_NONE,
    TENURE_CARRIED, /* By a phi. */
    TENURE_HELD,    /* By an object of this method. */
    TENURE_RETURNED,
    TENURE_OWNED,
    TENURE_PUBLISHED,
};

struct link {
    enum link_kind kind;
    struct node *value, *target;
    struct link *next_to_target;
};

static struct value_record *record_of(const struct analysis *analysis, const struct node *node)
{
    return &analysis->values[node->id];
}

/* Seen from outside its loop, a value is made once for each entry to the loop. */
static float frequency_seen_from(const struct node *value, const struct block *block)
{
    const struct block *home = value->block;
    if (value->operation == OP_PHI && block_is_loop_header(home) &&
        !loop_contains(home->loop, block))
        home = home->predecessors.items[0];
    return home->frequency;
}

void keepers_link(struct analysis *analysis, struct node *value, enum link_kind kind,
                  struct node *target, const struct block *block)
{
    if (is_constant(value) || value == target ||
        block->frequency < LIKELY_SHARE * frequency_seen_from(value, block))
        return;
    struct link *link = ARENA_NEW(analysis->sets.arena, struct link);
    *link = (struct link){kind, value, target, NULL};
    if (target) {
        link->next_to_target = record_of(analysis, target)->links_to_it;
        record_of(analysis, target)->links_to_it = link;
    }
    VECTOR_PUSH(analysis->sets.arena, &analysis->links, link);
}

void keepers_set_source(struct analysis *analysis, const struct node *value, struct node *source)
{
    if (!record_of(analysis, value)->source)
        record_of(analysis, value)->source = source;
}

static enum tenure own_tenure(const struct analysis *analysis, const struct link *link)
{
    switch (link->kind) {
    case LINK_BECOMES:
        return TENURE_CARRIED;
    case LINK_RETURNED:
        return TENURE_RETURNED;
    case LINK_PUBLISHED:
        return TENURE_PUBLISHED;
    default:
        if (is_constant(link->target))
            return TENURE_PUBLISHED;
        const struct escape_set *holder = set_find(record_of(analysis, link->target)->set);
        bool is_new = is_allocation(link->target) || holder->origins == ROLE_BIT(ROLE_FRESH);
        return is_new ? TENURE_HELD : TENURE_OWNED;
    }
}

static void offer(struct analysis *analysis, node_list *work, const struct link *link,
                  enum tenure tenure)
{
    struct value_record *record = record_of(analysis, link->value);
    if (tenure <= record->tenure)
        return;
    record->tenure = tenure;
    record->keeping_link = link;
    VECTOR_PUSH(analysis->sets.arena, work, link->value);
}

void keepers_solve(struct analysis *analysis)
{
    node_list work = {0};
    VECTOR_FOR_EACH(link, &analysis->links)
        offer(analysis, &work, *link, own_tenure(analysis, *link));
    while (work.count) {
        const struct value_record *target = record_of(analysis, VECTOR_POP(&work));
        for (const struct link *link = target->links_to_it; link; link = link->next_to_target)
            offer(analysis, &work, link, target->tenure);
    }
}

bool exists_before(const struct analysis *analysis, const struct node *early,
                   const struct node *late)
{
    return record_of(analysis, early)->order < record_of(analysis, late)->order &&
           block_dominates(early->block, late->block);
}

static bool is_loaded_from_constant(const struct node *node)
{
    while (node->operation == OP_LOAD_FIELD || node->operation == OP_LOAD_ELEMENT)
        node = node->inputs[0];
    return is_constant(node);
}

struct keeper keeper_of(const struct analysis *analysis, struct node *value, bool parameters_only)
{
    struct node *node = value;
    bool is_holder = false;
    for (int length = 0; length < MAX_CHAIN_LENGTH; length++) {
        const struct value_record *record = record_of(analysis, node);
        if (is_holder && node != value) {
            if (is_loaded_from_constant(node))
                return (struct keeper){KEPT_BY_CONSTANT, NULL};
            if (parameters_only ? node->operation == OP_PARAMETER
                                : exists_before(analysis, node, value))
                return (struct keeper){KEPT_BY_OWNER, node};
            if (record->source && record->tenure < TENURE_RETURNED) {
                node = record->source;
                continue;
            }
        }
        const struct link *link = record->keeping_link;
        if (!link)
            break;
        if (!link->target)
            return (struct keeper){link->kind == LINK_RETURNED ? KEPT_BY_RESULT : KEPT_BY_CONSTANT,
                                   NULL};
        is_holder |= link->kind == LINK_STORED_IN;
        node = link->target;
    }
    return (struct keeper){KEPT_BY_NOTHING, NULL};
}

bool is_kept_beyond(const struct analysis *analysis, struct node *value, const struct loop *loop)
{
    for (int length = 0; length < MAX_CHAIN_LENGTH; length++) {
        const struct value_record *record = record_of(analysis, value);
        if (record->tenure >= TENURE_RETURNED || !record->keeping_link)
            return record->tenure >= TENURE_RETURNED;
        value = record->keeping_link->target;
        if (loop && (!loop_contains(loop, value->block) ||
                     (value->operation == OP_PHI && value->block == loop->header)))
            return true;
    }
    return false;
}
