/* The analysis of one graph, and its verdicts. It ignores the order of instructions. */
#pragma once

#include "jit/optimizing/escape/settings.h"
#include "jit/optimizing/escape/summary.h"

enum __attribute__((packed)) placement {
    PLACE_HEAP,
    PLACE_ON_TRIAL,
    PLACE_WITH_OWNER,
    PLACE_WITH_RESULT,
    PLACE_LOCAL,
};

struct choice {
    enum placement placement;
    struct node *owner;
};

/* What a plugin said of a value, besides its state and reason. */
struct advice {
    bool tries_removal;
    bool has_choice; /* Otherwise the state decides. */
    struct choice choice;
};

/* Of an allocating instruction. If it was copied, the placement is that of the hottest copy. */
struct verdict {
    const struct allocation *allocation;
    enum escape_state state;
    const struct reason *reason; /* Null for ESCAPE_NONE. */
    enum placement placement;
    bool must_stay;         /* The chosen analysis does not allow its removal. */
    float frequency;        /* Of the instruction as it was written. */
    float placed_frequency; /* Of its hottest copy. */
    float final_frequency;  /* Of all the copies that are left. */
};

enum __attribute__((packed)) freshness {
    NEVER_FRESH,
    MAYBE_FRESH, /* The callee is unknown. */
    OFTEN_FRESH,
};

struct value_record {
    struct escape_set *set;
    uint32_t order;           /* In the walk over the graph. */
    enum freshness freshness; /* Of a call's result. */
    const struct advice *advice;
    /* The rest belongs to keepers.c. */
    uint8_t tenure;
    const struct link *keeping_link;
    struct link *links_to_it;
    struct node *source;
};

struct needed_assumption {
    struct assumption assumption;
    uint32_t assumed_calls; /* See struct escape_set. */
};

struct analysis {
    struct graph *graph;
    enum winnow_purpose purpose;
    struct summarizer *summarizer;
    struct summary *summary; /* The one that a plugin exported. */
    struct escape_sets sets;
    struct value_record *values; /* By node id, for the nodes that existed then. */
    VECTOR(struct link *) links;
    VECTOR(struct needed_assumption) assumptions;
    uint32_t call_count;
    node_list monitors;
    VECTOR(struct verdict *) verdicts;
    char *trace_text; /* What sets.trace has written. */
    size_t trace_size;
};

static inline bool is_summary_graph(const struct graph *graph)
{
    return graph != graph->compilation->graph;
}

/* Whether, in a summary graph, the node leaves the rest of the method to the interpreter. */
static inline bool leaves_for_unseen_code(const struct graph *graph, const struct node *node)
{
    return node->operation == OP_DEOPTIMIZE && is_summary_graph(graph) &&
           (node->trap == TRAP_UNRESOLVED || node->trap == TRAP_UNUSUAL);
}

/* Of all analyses so far. The time is the processor's, and is measured only for a report. */
extern struct analysis_cost {
    _Atomic int64_t graphs, nanoseconds;
} analysis_cost;

/* Runs the chosen analysis. May collect. */
struct analysis *analyze_graph(struct graph *graph, struct summarizer *summarizer,
                               enum winnow_purpose purpose, bool is_traced);
/* The built-in analyses' entry: applies the rules to every node, and solves. */
void analyze_by_rules(const struct winnow_host *host, struct winnow_request *request);
/* Whether the node needs its inputs' addresses, and nothing more. */
bool only_inspects(const struct node *node);
/* Gives an obstacle to each solved set that does not escape, but needs memory on some path. */
void find_obstacles(struct analysis *analysis);
/* Null for a primitive or the null constant. Not necessarily a representative. */
struct escape_set *set_of(struct analysis *analysis, const struct node *node);
/* The rule for what is not understood: its inputs are global, and its result is foreign. */
void analyze_unknown(struct analysis *analysis, struct node *node, enum reason_kind kind);
void analyze_call(struct analysis *analysis, struct node *call);
void analyze_runtime_call(struct analysis *analysis, struct node *call);
/* Adds the effects of all the call's targets to `effects`. False if some are unknown. */
bool join_callee_summaries(struct analysis *analysis, const struct node *call,
                           struct winnow_summary *effects);

/* Made on first use, from the set that `analysis` has for the allocating node. */
struct verdict *verdict_of(struct analysis *analysis, const struct node *node);
