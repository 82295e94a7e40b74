/* An escape analysis that bets: docs/plugins.md builds it and compares it with the others.
 *
 * A classical analysis asks whether an object can escape. This one estimates the odds that it will,
 * from the branch profiles, and makes it thread-local if they are low. It has no alias sets and
 * proves nothing. It need not, since Winnow's barrier repairs every bet that it loses.
 *
 * Each value has odds of being published, of being returned, and of being kept by each parameter.
 * They flow backwards, from a use to its input, scaled by how often that use is reached. */
#include <winnow/escape.h>

static const float WORTH_A_BET = 0.2F;   /* Odds below this count as "no". */
static const float UNKNOWN_CALL = 0.1F;  /* That a callee without a summary keeps an argument. */
static const float LOADED_HOLDER = 0.5F; /* That an object of unknown origin outlives the method. */
enum {
    ROUNDS = 3 /* One sweep from the end settles all but what goes round a loop. */
};

struct odds {
    float published, returned, kept;
    const struct winnow_node *keeper; /* The parameter that most likely keeps it. */
    const struct winnow_reason *reason;
};

struct bets {
    const struct winnow_host *host;
    struct winnow_request *request;
    const struct winnow_graph *graph;
    struct odds *odds;                 /* By node. */
    struct winnow_summary **summaries; /* By node; null for a call that has none. */
};

static float highest(const struct odds *odds)
{
    float leaving = odds->returned > odds->kept ? odds->returned : odds->kept;
    return odds->published > leaving ? odds->published : leaving;
}

/* The share of a value's objects that reach `block`. */
static float share_reaching(const struct winnow_node *value, const struct winnow_block *block)
{
    return block->frequency < value->block->frequency ? block->frequency / value->block->frequency
                                                      : 1;
}

/* `value` meets the fate `use` at the node `at`, whenever `block` runs. */
static void flow(struct bets *bets, const struct winnow_node *value, struct odds use,
                 const struct winnow_block *block, const char *phrase, const struct winnow_node *at)
{
    if (!value->is_reference || value->operation == WINNOW_CONSTANT)
        return;
    struct odds *odds = &bets->odds[value->index];
    float share = share_reaching(value, block);
    if (highest(&use) * share > highest(odds))
        odds->reason =
            phrase ? bets->host->explain(bets->request, phrase, at, use.reason) : use.reason;
    if (use.published * share > odds->published)
        odds->published = use.published * share;
    if (use.returned * share > odds->returned)
        odds->returned = use.returned * share;
    if (use.kept * share > odds->kept) {
        odds->kept = use.kept * share;
        odds->keeper = use.keeper;
    }
}

/* The fate of whatever is stored in `holder`. */
static struct odds fate_in(const struct bets *bets, const struct winnow_node *holder)
{
    const struct winnow_node *root = holder;
    while (root->operation == WINNOW_LOAD)
        root = root->inputs[0];
    struct odds fate = bets->odds[root->index];
    if (root->operation == WINNOW_CONSTANT) {
        fate.published = 1;
    } else if (root->operation == WINNOW_PARAMETER) {
        fate.kept = 1;
        fate.keeper = root;
    } else if (root->operation != WINNOW_NEW && fate.published < LOADED_HOLDER) {
        fate.published = LOADED_HOLDER;
    }
    return fate;
}

static void visit_call(struct bets *bets, const struct winnow_node *call)
{
    const struct winnow_summary *summary = bets->summaries[call->index];
    for (uint32_t i = 0; i < call->input_count; i++) {
        const struct winnow_node *argument = call->inputs[i];
        bool is_known = summary && i < WINNOW_TRACKED_PARAMETERS;
        if (!is_known || summary->escaping & WINNOW_ARGUMENT(i)) {
            flow(bets, argument, (struct odds){.published = is_known ? 1 : UNKNOWN_CALL},
                 call->block, is_known ? "is usually published by" : "is passed to", call);
            continue;
        }
        if (summary->returned & WINNOW_ARGUMENT(i))
            flow(bets, argument, bets->odds[call->index], call->block, "comes back from", call);
        uint32_t holders = summary->stored_in[WINNOW_ROLE_FIRST_PARAMETER + 2 * i];
        for (uint32_t other = 0; other < call->input_count && other < WINNOW_TRACKED_PARAMETERS;
             other++) {
            if (holders & WINNOW_CONTENTS(other))
                flow(bets, argument, fate_in(bets, call->inputs[other]), call->block,
                     "is stored by", call);
        }
    }
}

static void visit(struct bets *bets, const struct winnow_node *node)
{
    const struct winnow_block *block = node->block;
    switch (node->operation) {
    case WINNOW_PHI:
        for (uint32_t i = 0; i < node->input_count; i++)
            flow(bets, node->inputs[i], bets->odds[node->index], block->predecessors[i], NULL,
                 NULL);
        break;
    case WINNOW_SELECT:
        for (uint32_t i = 2; i < node->input_count; i++)
            flow(bets, node->inputs[i], bets->odds[node->index], block, NULL, NULL);
        break;
    case WINNOW_STORE:
        flow(bets, node->inputs[node->input_count - 1], fate_in(bets, node->inputs[0]), block,
             node->member ? "is stored in" : "is stored in an array", node);
        break;
    case WINNOW_CALL:
        visit_call(bets, node);
        break;
    case WINNOW_RETURN:
        if (node->input_count)
            flow(bets, node->inputs[0], (struct odds){.returned = 1}, block, "is returned", node);
        break;
    case WINNOW_THROW:
    case WINNOW_UNKNOWN:
        for (uint32_t i = 0; i < node->input_count; i++)
            flow(bets, node->inputs[i], (struct odds){.published = 1}, block, "leaves the method",
                 node);
        break;
    default: /* Code that has never run is no reason to lose a bet. */
        break;
    }
}

static struct winnow_verdict verdict_for(const struct odds *odds)
{
    struct winnow_verdict verdict = {
        .state = WINNOW_ESCAPE_METHOD_RETURN, .reason = odds->reason, .tries_removal = true};
    if (odds->published >= WORTH_A_BET) {
        verdict.state = WINNOW_ESCAPE_GLOBAL;
    } else if (odds->kept >= WORTH_A_BET) {
        verdict.placement = WINNOW_PLACE_WITH_OWNER;
        verdict.owner = odds->keeper;
    } else if (odds->returned >= WORTH_A_BET) {
        verdict.placement = WINNOW_PLACE_WITH_RESULT;
    } else {
        verdict.state = WINNOW_ESCAPE_METHOD;
    }
    return verdict;
}

/* Callers hear only of what is likely. */
static void add_to_summary(struct winnow_summary *summary, uint32_t index, const struct odds *odds)
{
    if (odds->published >= WORTH_A_BET)
        summary->escaping |= WINNOW_ARGUMENT(index);
    if (odds->returned >= WORTH_A_BET)
        summary->returned |= WINNOW_ARGUMENT(index);
    if (odds->kept >= WORTH_A_BET && odds->keeper->integer < WINNOW_TRACKED_PARAMETERS)
        summary->stored_in[WINNOW_ROLE_FIRST_PARAMETER + 2 * index] |=
            WINNOW_CONTENTS(odds->keeper->integer);
}

static void answer(const struct bets *bets)
{
    struct winnow_summary summary = {0};
    for (uint32_t i = 0; i < bets->graph->node_count; i++) {
        const struct winnow_node *node = &bets->graph->nodes[i];
        struct winnow_verdict verdict = verdict_for(&bets->odds[i]);
        bets->host->judge(bets->request, node, &verdict);
        if (node->operation == WINNOW_PARAMETER && node->integer < WINNOW_TRACKED_PARAMETERS)
            add_to_summary(&summary, (uint32_t)node->integer, &bets->odds[i]);
    }
    bets->host->export_summary(bets->request, &summary);
}

static void analyze(const struct winnow_host *host, struct winnow_request *request)
{
    const struct winnow_graph *graph = host->graph(request);
    struct bets bets = {host, request, graph,
                        host->allocate(request, graph->node_count * sizeof(*bets.odds)),
                        host->allocate(request, graph->node_count * sizeof(*bets.summaries))};
    for (uint32_t i = 0; i < graph->node_count; i++) {
        if (graph->nodes[i].operation != WINNOW_CALL)
            continue;
        struct winnow_summary *summary = host->allocate(request, sizeof(*summary));
        if (host->summarize(request, &graph->nodes[i], summary))
            bets.summaries[i] = summary;
    }
    for (int round = 0; round < ROUNDS; round++) {
        for (uint32_t i = graph->node_count; i--;)
            visit(&bets, &graph->nodes[i]);
    }
    answer(&bets);
}

WINNOW_ANALYSIS("odds", analyze);
