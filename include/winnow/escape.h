/* The interface between Winnow and an escape analysis: -XX:EscapeAnalysis=./yours.so.
 *
 * An analysis is one function. It is asked about one graph at a time, reads that graph, and judges
 * its values. Whatever it leaves unjudged escapes. Its verdicts are advice: a wrong one costs heap
 * bytes and cannot corrupt a program, unless -XX:+TrustEscapeAnalysis is given.
 *
 * The function runs on several threads at once, and is entered again from within `summarize`, which
 * may also abandon the compilation and never return. So keep its state in memory from `allocate`,
 * and hold no lock across `summarize`. All pointers here are good until the function returns.
 *
 *     cc -shared -fPIC $(pkg-config --cflags winnow) yours.c -o yours.so */
#ifndef WINNOW_ESCAPE_H
#define WINNOW_ESCAPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Rises with every change to this file that a built plugin would notice. */
#define WINNOW_ESCAPE_VERSION 1

/* What an analysis reads: a method's SSA graph. */

/* "The others" are the inputs that are not named; they are primitives. */
enum winnow_operation {
    WINNOW_PRIMITIVE, /* Arithmetic or control, in which no reference takes part. */
    WINNOW_CONSTANT,  /* In no block. A reference is null, or an object that anyone may reach. */
    WINNOW_PARAMETER, /* `integer` is its index. The receiver is 0, and primitives count. */
    WINNOW_NEW,       /* An instance; an array, whose length is the input; or a box, of the input.
                         A box may instead come from the cache of valueOf. */
    WINNOW_PHI,     /* Any one of its inputs; there is one for each of the block's predecessors. */
    WINNOW_SELECT,  /* Compares inputs 0 and 1, and is input 2 or 3. */
    WINNOW_LOAD,    /* From input 0, which for a static field is a constant. */
    WINNOW_STORE,   /* The last input, into input 0. */
    WINNOW_COPY,    /* Elements, from the first input that is a reference to the second. */
    WINNOW_CLONE,   /* A fresh copy of the first input that is a reference. */
    WINNOW_INSPECT, /* Needs its inputs' addresses and keeps none, as == and instanceof do. */
    WINNOW_LOCK,
    WINNOW_UNLOCK,
    WINNOW_CALL,        /* The inputs are the arguments. */
    WINNOW_RETURN,      /* The input, if there is one. */
    WINNOW_THROW,       /* The input, to the caller. */
    WINNOW_UNSEEN_CODE, /* Leaves for code that may do anything with the inputs, and return
                           anything. Only in a graph that is analysed for its callers. */
    WINNOW_UNKNOWN,     /* May do anything with its inputs, and give any object. */
};

struct winnow_class_count {
    const char *name;
    uint32_t count;
};

struct winnow_node {
    uint32_t index; /* In graph->nodes, for your own tables. */
    enum winnow_operation operation;
    const char *name; /* The exact operation, as -XX:PrintIR shows it. */
    bool is_reference;
    uint32_t input_count;
    const struct winnow_node *const *inputs;
    const struct winnow_block *block;
    /* A parameter's index, or a constant's bits. For a constant reference, 0 if it is null. */
    int64_t integer;
    /* Of a reference, if it is known: as "java.lang.String" or "[I". Exact for WINNOW_NEW. */
    const char *class_name;
    /* The field or the callee, with the class that declares it. Both are null for an element, for
     * an access through Unsafe, which may be to any field, and for a method handle's callee. */
    const char *member_class, *member;
    /* Where it was written, which may be an inlined method. Null and -1 if that is unknown. */
    const char *source_class, *source_method;
    int32_t line;
    /* The profile of a call's receiver. A last entry without a name counts all other classes. */
    uint32_t receiver_count;
    const struct winnow_class_count *receivers;
};

struct winnow_block {
    uint32_t index;      /* In graph->blocks. */
    float frequency;     /* Its runs for each run of the method, from the branch profiles. */
    uint32_t loop_depth; /* 0 outside all loops. */
    bool is_loop_header; /* Its first predecessor is then the only one outside the loop. */
    const struct winnow_block *dominator; /* Null for the entry. */
    uint32_t predecessor_count, successor_count;
    const struct winnow_block *const *predecessors, *const *successors;
    uint32_t node_count;
    const struct winnow_node *nodes; /* A part of graph->nodes. */
};

enum winnow_purpose {
    WINNOW_FOR_REMOVAL,   /* Of a method being compiled, after inlining. Decides the states. */
    WINNOW_FOR_PLACEMENT, /* The same, once objects have been removed. Decides the placements. */
    WINNOW_FOR_CALLERS,   /* Of a callee, with nothing inlined. Only the summary counts. */
};

struct winnow_graph {
    const char *class_name, *method, *descriptor;
    enum winnow_purpose purpose;
    /* In reverse postorder, so a node follows its inputs, except for phis and constants. The
     * constants come last. */
    uint32_t block_count, node_count;
    const struct winnow_block *blocks;
    const struct winnow_node *nodes;
};

/* Summaries. They speak of roles: the objects that a method and its caller can both name. */

enum {
    WINNOW_ROLE_FOREIGN,      /* One that other threads may reach. */
    WINNOW_ROLE_FRESH,        /* One that the method, or a callee, allocates. */
    WINNOW_ROLE_FRESH_RESULT, /* Those of them that are returned. */
    /* Then two for each parameter: itself, and its contents, which are all that it reaches. */
    WINNOW_ROLE_FIRST_PARAMETER = 4,
    WINNOW_ROLE_COUNT = 32,
    /* Later parameters have no role, and escape. */
    WINNOW_TRACKED_PARAMETERS = (WINNOW_ROLE_COUNT - WINNOW_ROLE_FIRST_PARAMETER) / 2
};

/* Sets of roles. */
#define WINNOW_ROLE(role) ((uint32_t)1 << (role))
#define WINNOW_ARGUMENT(index) WINNOW_ROLE(WINNOW_ROLE_FIRST_PARAMETER + 2 * (index))
#define WINNOW_CONTENTS(index) WINNOW_ROLE(WINNOW_ROLE_FIRST_PARAMETER + 2 * (index) + 1)

/* All zero, it is a method that does nothing. Each member is a set of roles. */
struct winnow_summary {
    uint32_t inspected, escaping;
    uint32_t returned;                     /* What the result may be. */
    uint32_t stored_in[WINNOW_ROLE_COUNT]; /* The roles that come to hold each role directly. */
};

/* What an analysis answers. */

enum winnow_state {
    WINNOW_ESCAPE_NONE,          /* Only its fields are touched. */
    WINNOW_ESCAPE_METHOD,        /* Its address is needed, but it dies with the method. */
    WINNOW_ESCAPE_METHOD_RETURN, /* The caller may reach it, through the result or a parameter. */
    WINNOW_ESCAPE_GLOBAL,        /* Anyone may reach it. */
};

/* Of an allocation that is not removed, or of the fresh result of a call or a clone. An object with
 * a finalizer, a Reference, a Throwable and a large array go to the heap in any case. */
enum winnow_placement {
    /* Thread-local up to WINNOW_ESCAPE_METHOD; else the heap, or on trial with -XX:+PlaceOnTrial.
     */
    WINNOW_PLACE_BY_STATE,
    WINNOW_PLACE_HEAP,
    WINNOW_PLACE_LOCAL,
    WINNOW_PLACE_ON_TRIAL,    /* Thread-local, until its escapes cost more than it saves. */
    WINNOW_PLACE_WITH_OWNER,  /* On trial, whenever `owner` is thread-local. */
    WINNOW_PLACE_WITH_RESULT, /* Where the caller wants this method's result. */
};

struct winnow_reason;

struct winnow_verdict {
    enum winnow_state state;
    enum winnow_placement placement;
    const struct winnow_node *owner;    /* It must dominate the value, or else that is the heap. */
    const struct winnow_reason *reason; /* From `explain`, for the report. May be null. */
    /* The compiler replaces an object by its fields wherever it can prove that safe, if its state
     * is at most WINNOW_ESCAPE_METHOD. With this it tries in any state, to spare the paths on which
     * the object does not escape. */
    bool tries_removal;
    /* No other thread can reach the value while the method runs. If the analysis is trusted, locks
     * on the value are elided. -XX:+VerifyEscapes checks the claim wherever it is locked. */
    bool is_unshared;
};

/* One graph's analysis. */
struct winnow_request;

struct winnow_host {
    const struct winnow_graph *(*graph)(struct winnow_request *request);
    /* Zeroed, and released with the compilation. */
    void *(*allocate)(struct winnow_request *request, size_t size);
    /* Joins the summaries of all that `call` may invoke, which your own function makes on demand.
     * Winnow caches them, and repeats a recursion until its summaries stop growing. False if some
     * callee is unknown, native, too large, too deep or without a summary. */
    bool (*summarize)(struct winnow_request *request, const struct winnow_node *call,
                      struct winnow_summary *summary);
    /* One step of a reason. The report reads "it", the `phrase` (UTF-8, as "is stored in"), the
     * field or callee of `at` and its place, and then ", which" and the `cause`. Both of those may
     * be null. */
    const struct winnow_reason *(*explain)(struct winnow_request *request, const char *phrase,
                                           const struct winnow_node *at,
                                           const struct winnow_reason *cause);
    /* For any reference that is not a constant. The last verdict on a value counts. */
    void (*judge)(struct winnow_request *request, const struct winnow_node *value,
                  const struct winnow_verdict *verdict);
    /* Gives the graph's own summary. */
    void (*export_summary)(struct winnow_request *request, const struct winnow_summary *summary);
};

struct winnow_analysis {
    uint32_t version; /* Stays the first member in every version. */
    const char *name; /* For reports. */
    void (*analyze)(const struct winnow_host *host, struct winnow_request *request);
};

/* A plugin has this once, at file scope. */
#define WINNOW_ANALYSIS(name, analyze)     \
    __attribute__((visibility("default"))) \
    const struct winnow_analysis winnow_analysis = {WINNOW_ESCAPE_VERSION, name, analyze}

#endif
