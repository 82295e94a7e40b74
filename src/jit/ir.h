/* The compiler's intermediate representation: SSA on a control-flow graph.
 *
 * Invariants, which ir_verify checks:
 * - The graph is reducible. A block with several successors is their only predecessor, so no edge
 *   is critical. A loop header's first predecessor is the only one outside the loop.
 * - A block holds its phis, parameters or exception first, and ends in one ENDS_BLOCK node.
 * - A value is of JAVA_INT, LONG, FLOAT, DOUBLE or REFERENCE. Addresses of the VM's data are longs.
 *   No value points into the middle of an object.
 *
 * There are no use lists. A pass replaces a node by naming its replacement, and
 * graph_apply_replacements updates the users in one sweep. Dense ids index the side tables. */
#pragma once

#include "base/sparse_array.h"
#include "vm/class.h"
#include "vm/mm/allocation_site.h"
#include <stdio.h>

enum effect {
    FLOATS = 1 << 0,
    PURE = 1 << 1, /* Equal inputs give equal results. */
    COMMUTES = 1 << 2,
    GUARDED = 1 << 3, /* Safe only below the checks that precede it. */
    READS = 1 << 4,
    WRITES = 1 << 5,
    EFFECT = 1 << 6,   /* Must stay, though it changes no object. */
    COLLECTS = 1 << 7, /* A safepoint: it has a state, to which invalidation returns. */
    THROWS = 1 << 8,
    CLOBBERS = 1 << 9, /* No register survives it. */
    ENDS_BLOCK = 1 << 10,
};

enum __attribute__((packed)) operation {
#define OPERATION(constant, name, inputs, effects) OP_##constant,
#include "jit/operations.def"
#undef OPERATION
    OPERATION_COUNT
};

enum {
    VARIABLE = -1
};

struct operation_description {
    const char *name;
    int input_count;
    unsigned effects;
};

extern const struct operation_description operations[OPERATION_COUNT];

enum __attribute__((packed)) trap {
#define TRAP(constant, name, tolerance) TRAP_##constant,
#include "jit/traps.def"
#undef TRAP
    TRAP_COUNT
};

/* A condition is the set of outcomes for which it holds. References are only equal or not. */
enum __attribute__((packed)) condition {
    IF_LESS = 1,
    IF_EQUAL = 2,
    IF_GREATER = 4,
    IF_UNORDERED = 8, /* Floats and doubles only. */
    IF_UNSIGNED = 16, /* Changes the meaning of less and greater. */
    IF_NOT_EQUAL = IF_LESS | IF_GREATER,
    IF_AT_MOST = IF_LESS | IF_EQUAL,
    IF_AT_LEAST = IF_GREATER | IF_EQUAL,
    IF_BELOW = IF_UNSIGNED | IF_LESS,
    IF_NOT_ABOVE = IF_UNSIGNED | IF_AT_MOST,
};

static inline bool is_floating_type(enum java_type type)
{
    return type == JAVA_FLOAT || type == JAVA_DOUBLE;
}

static inline enum condition condition_negate(enum condition condition, enum java_type operands)
{
    return condition ^
           (IF_LESS | IF_EQUAL | IF_GREATER | (is_floating_type(operands) ? IF_UNORDERED : 0));
}

/* For the operands in the other order. */
static inline enum condition condition_mirror(enum condition condition)
{
    return (condition & ~IF_NOT_EQUAL) | (condition & IF_LESS) << 2 | (condition & IF_GREATER) >> 2;
}

enum node_flag {
    NODE_VOLATILE = 1 << 0,       /* A store is followed by a full fence; a load acquires. */
    NODE_IMMUTABLE = 1 << 1,      /* A load that always gives the same result. */
    NODE_NO_CARD = 1 << 2,        /* A reference store needs no card mark... */
    NODE_NO_LOCAL_CHECK = 1 << 3, /* ...or no test for the thread-local heap. */
    NODE_NULL_PASSES = 1 << 4,    /* IS_INSTANCE gives 1 for null. */
    NODE_EXACT = 1 << 5,          /* IS_INSTANCE tests for that class alone. */
    /* No method in its state has a handler here or holds a lock, so an exception simply pops the
     * frame. Without this flag and without a CATCH, an exception deoptimizes the frame. */
    NODE_UNWINDS = 1 << 6,
};

/* An instruction in its inlining context. */
struct position {
    struct method *method;
    uint32_t bci;
    const struct position *caller;
};

/* What is known of a value wherever it exists. */
struct facts {
    union {
        struct {
            int64_t low, high; /* Ints and longs, inclusive. */
        };
        struct {
            struct class *class; /* It is null or an instance of this. May be null. */
            bool is_exact, is_non_null;
            uint8_t stable_dimensions; /* A constant array whose non-zero elements never change. */
        };
    };
};

/* A virtual object whose last field has this offset is the object there, unless that is null. */
enum {
    ORIGINAL_OFFSET = 0
};

/* An allocating instruction in its inlining context. Copies of a node share it. */
struct allocation {
    struct class *class;
    const struct position *position;
    uint32_t site; /* For the header: see vm/mm/allocation_site.h. */
    /* For a box: values in [cache_low, cache_low + length) are the elements of this array. */
    root cache;
    int32_t cache_low;
    /* A virtual instance's inputs are the values of these; a null input is zero. */
    uint32_t field_count;
    struct field **fields;
    struct verdict *verdict; /* Escape analysis's. */
};

struct call {
    const struct signature *signature;
    struct method *method; /* The one named; null if it is computed, as by a method handle. */
    struct class *receiver_class; /* If dispatched: the receiver is an instance of this. */
    bool is_profiled;
    float fresh_share; /* If so: of its results, those that it allocated. */
};

struct switch_cases {
    uint32_t count;
    struct switch_entry {
        int32_t key; /* Ascending. */
        uint32_t successor;
    } entries[];
};

static inline uint32_t switch_successor(const struct switch_cases *cases, int64_t key)
{
    for (uint32_t i = 0; i < cases->count; i++) {
        if (cases->entries[i].key == key)
            return cases->entries[i].successor;
    }
    return 0;
}

struct node {
    enum operation operation;
    enum java_type type; /* JAVA_VOID if it has no value. */
    enum java_type memory_type;
    enum condition condition;
    enum trap trap; /* Of a node that can throw: what an exception that deoptimizes counts as. */
    uint16_t flags;
    uint32_t id;
    uint32_t input_count;
    union {
        /* Of an allocation: a bit for each 4-byte word among the first 32 that it need not zero,
         * since stores fill them before the next safepoint or guard. */
        uint32_t unzeroed_words;
        uint32_t last_visit; /* Of a node in no block: see visit_begin. */
    };
    struct node **inputs; /* Null only for the dead slots of a state, and in a virtual object. */
    /* The FRAME_STATE in which the interpreter would continue. A state's own is its caller's. */
    struct node *state;
    union {
        int64_t integer;
        root object; /* Null for the null constant. */
        struct field *field;
        struct method *method;
        struct allocation *allocation;
        const struct call *call;
        const struct runtime_function *function;
        const struct switch_cases *cases;
        void *address;
        struct {
            uint16_t local_count, stack_depth, lock_count;
            /* The instruction is a call in progress and its arguments are gone. Otherwise it has
             * not begun, and is executed again. Every caller's state is in a call. */
            bool is_in_call;
        } frame;
    };
    struct block *block;
    struct node *previous, *next;
    struct node *replacement;
    const struct position *position;
    struct facts facts;
};

struct loop {
    struct block *header;
    struct loop *outer;
    uint32_t depth;      /* 1 for an outermost loop. */
    uint32_t last_index; /* Its blocks are graph->blocks[header->index] to [last_index]. */
    bool has_inner_loops;
};

typedef VECTOR(struct block *) block_list;
typedef VECTOR(struct node *) node_list;

struct block {
    struct graph *graph;
    uint32_t id;
    uint32_t index; /* In graph->blocks, as of the last graph_order. */
    block_list predecessors, successors;
    struct node *first, *last;
    float probability; /* Of being chosen, if its predecessor has several successors. */
    float frequency;   /* Runs for each run of the method, as of the last graph_order. */
    struct loop *loop; /* The innermost, or null. */
    struct block *dominator;
    struct block *far_dominator; /* A shortcut up the tree, for logarithmic queries. */
    uint32_t dominator_depth;
};

struct graph {
    struct compilation *compilation;
    struct arena *arena;
    struct arena *scratch; /* For what the running pass, or the builder, alone needs. */
    struct method *method;
    /* The method's; or for on-stack replacement one long parameter, the address of the slots. */
    const struct signature *signature;
    struct block *entry;
    /* After graph_order: the reachable blocks in reverse postorder, each loop's together. */
    block_list blocks;
    VECTOR(struct loop *) loops;      /* Outer before inner. */
    uint32_t node_count, block_count; /* Bounds on the ids. */
    uint32_t mark_count;
    struct scope_site *scope_site;      /* If it has marks. */
    bool is_unchanged;                  /* By the pass that is running. */
    bool needs_order, has_replacements; /* Since graph_order, and graph_apply_replacements. */
    struct analysis *escapes;           /* Escape analysis's. */
    struct constant_table *constants;
};

#define FOR_EACH_BLOCK(each, graph)                                                            \
    for (struct block **each##_slot = (graph)->blocks.items, *each;                            \
         each##_slot < (graph)->blocks.items + (graph)->blocks.count && (each = *each##_slot); \
         each##_slot++)

/* The body may remove `each`, or insert before it. */
#define FOR_EACH_NODE(each, block)                         \
    for (struct node *each = (block)->first, *each##_next; \
         each && (each##_next = each->next, true); each = each##_next)

/* What a runtime function does with its reference arguments, for escape analysis. */
enum reference_use {
    USE_ESCAPES,  /* Anything. */
    USE_INSPECTS, /* Keeps none, and neither loads nor stores references through them. */
    USE_COPIES,   /* Copies references from the first to the second. */
    USE_CLONES,   /* Returns a fresh copy of the first, unless it has a finalizer. */
};

/* A C function that compiled code calls, with integers, references, floats and doubles. */
struct runtime_function {
    const char *name;
    void *address;
    /* With COLLECTS, the frames can be walked meanwhile, and references arrive as raw pointers that
     * are the callee's to protect. With THROWS, it may return with an exception pending. */
    unsigned effects;
    bool takes_thread; /* As a first argument that is not among the node's inputs. */
    enum reference_use use;
    bool never_returns, writes_only_elements;
    /* If it returns a fresh object: the same, with a request for its place as a last argument. */
    const struct runtime_function *placed;
};

static inline unsigned node_effects(const struct node *node)
{
    unsigned effects = operations[node->operation].effects;
    return node->operation == OP_CALL_RUNTIME ? effects | node->function->effects : effects;
}

static inline bool is_constant(const struct node *node)
{
    return node->operation == OP_CONSTANT;
}

/* Whether it makes an object that nothing else can be. A box may come from the cache. */
static inline bool is_fresh(const struct node *node)
{
    return node->operation == OP_NEW_INSTANCE || node->operation == OP_NEW_ARRAY;
}

static inline bool is_allocation(const struct node *node)
{
    return is_fresh(node) || node->operation == OP_BOX;
}

static inline bool is_null_constant(const struct node *node)
{
    return is_constant(node) && node->type == JAVA_REFERENCE && !node->object;
}

enum {
    CALL_TARGET,
    CALL_REGION,
    CALL_FIRST_ARGUMENT
};

/* Nodes. */

struct graph *graph_create(struct compilation *compilation, struct method *method);
/* In no block yet, with null inputs and nothing known of its value. */
struct node *node_create(struct graph *graph, enum operation operation, enum java_type type,
                         uint32_t input_count);
/* The same inputs, state and details under a new id, in no block. */
struct node *node_copy(struct graph *graph, const struct node *node);
void node_add_input(struct graph *graph, struct node *node, struct node *input);
void node_append(struct block *block, struct node *node);
void node_insert_before(struct node *next, struct node *node);
/* The same, for a node that serves `next` and so takes its position. Returns the node. */
struct node *node_insert_for(struct node *next, struct node *node);
void node_remove(struct node *node);
/* Removes it; its users follow at the next graph_apply_replacements. */
void node_replace(struct node *node, struct node *replacement);
struct node *phi_create(struct graph *graph, struct block *block, enum java_type type);

static inline struct node *node_resolve(struct node *node)
{
    while (node && node->replacement)
        node = node->replacement;
    return node;
}

/* Calls `visit` for each value, constants included, that deoptimizing in `state` needs: those of
 * its callers and its virtual objects too. A value may come more than once. */
void state_visit_values(struct node *state, void (*visit)(struct node *value, void *context),
                        void *context);

/* A number with which to stamp `last_visit`, so that a walk enters each shared state once. */
uint32_t visit_begin(void);

/* Constants are shared. `bits` are those of a float or double. */
struct node *constant_of(struct graph *graph, enum java_type type, int64_t bits);
struct node *int_constant(struct graph *graph, int32_t value);
struct node *long_constant(struct graph *graph, int64_t value);
struct node *address_constant(struct graph *graph, const void *address);
/* For a root that outlives the code, or null. Needs a running thread. */
struct node *root_constant(struct graph *graph, root object);
/* Makes a root among `loader`'s. Needs a running thread. */
struct node *object_constant(struct graph *graph, struct loader *loader, struct object *object);

/* Builds a node from its inputs, in no block. */
#define NODE(graph, operation, type, ...)                             \
    node_from(graph, operation, type, (struct node *[]){__VA_ARGS__}, \
              sizeof((struct node *[]){__VA_ARGS__}) / sizeof(struct node *))
struct node *node_from(struct graph *graph, enum operation operation, enum java_type type,
                       struct node *const *inputs, uint32_t count);

/* Fills in `fields`, unless that has been done. */
void allocation_list_fields(struct graph *graph, struct allocation *allocation);

/* Blocks. */

struct block *block_create(struct graph *graph);
/* The caller adds the inputs of `to`'s phis. */
void block_link(struct graph *graph, struct block *from, struct block *to);
/* Ends `from` with a jump to `to`. */
void block_jump(struct graph *graph, struct block *from, struct block *to);
/* Drops a predecessor and its phi inputs. */
void block_remove_predecessor(struct block *block, uint32_t index);
uint32_t block_predecessor_index(const struct block *block, const struct block *predecessor);
/* The first node that is not a phi, a parameter or the exception. */
struct node *block_after_definitions(const struct block *block);
/* Moves `node`, all after it and the successors to a new block, and leaves the old one open. */
struct block *block_split_before(struct graph *graph, struct node *node);
void block_set_dominator(struct block *block, struct block *dominator);
bool block_dominates(const struct block *above, const struct block *below);
/* The block's dominator at that depth of the tree, or itself if it is not so deep. */
struct block *dominator_at(const struct block *block, uint32_t depth);
struct block *common_dominator(struct block *left, struct block *right);

static inline bool block_is_loop_header(const struct block *block)
{
    return block->loop && block->loop->header == block;
}

static inline bool loop_contains(const struct loop *loop, const struct block *block)
{
    return block && block->index >= loop->header->index && block->index <= loop->last_index;
}

/* The whole graph. */

/* Drops unreachable blocks, and computes the order, dominators, loops and frequencies. Every pass
 * finds these valid, and replacements applied; so does the back end. */
void graph_order(struct graph *graph);
void graph_apply_replacements(struct graph *graph);
/* The first broken invariant and its place, or null. */
const char *ir_find_fault(struct graph *graph);
/* Stops the VM, naming `after`, if an invariant is broken. */
void ir_verify(struct graph *graph, const char *after);

void ir_print(FILE *output, struct graph *graph);
/* As in "java.lang.String::indexOf"; and as in "String.java:12". */
void print_method_name(FILE *output, const struct method *method);
const char *position_text(struct arena *arena, const struct position *position);
/* One line's worth, without the newline. */
void ir_print_node(FILE *output, const struct node *node);
