/* The analysis of one graph, and its verdicts. It ignores the order of instructions. */
#pragma once

#include "jit/optimizing/escape/summary.h"

enum {
    MAX_CALL_TARGETS = 4
};

enum __attribute__((packed)) placement {
    PLACE_HEAP,
    PLACE_ON_TRIAL,
    PLACE_WITH_OWNER,
    PLACE_WITH_RESULT,
    PLACE_LOCAL,
};

/* Of an allocating instruction. If it was copied, the placement is that of the hottest copy. */
struct verdict {
    const struct allocation *allocation;
    enum escape_state state;
    const struct reason *reason; /* Null for ESCAPE_NONE. */
    enum placement placement;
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
    struct summarizer *summarizer;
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

/* Applies the rules to every node, and solves. May collect. */
struct analysis *analyze_graph(struct graph *graph, struct summarizer *summarizer, bool is_traced);
/* Null for a primitive or the null constant. Not necessarily a representative. */
struct escape_set *set_of(struct analysis *analysis, const struct node *node);
/* The rule for what is not understood: its inputs are global, and its result is foreign. */
void analyze_unknown(struct analysis *analysis, struct node *node, enum reason_kind kind);
void analyze_call(struct analysis *analysis, struct node *call);
void analyze_runtime_call(struct analysis *analysis, struct node *call);

/* Made on first use, from the set that `analysis` has for the allocating node. */
struct verdict *verdict_of(struct analysis *analysis, const struct node *node);
