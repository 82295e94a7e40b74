/* The builder's state, shared by its files.
 *
 * A parser runs one method's bytecode on nodes in place of values; inlining starts another. Where
 * code cannot be reached the emitter has no block, and everything here then does nothing harmful.
 * An instruction does all its checks before it pushes or changes anything, so that a failed check
 * can have the interpreter execute it again. */
#pragma once

#include "jit/builder/block_map.h"
#include "jit/directive.h"
#include "jit/emitter/emitter.h"
#include "jit/profile.h"
#include "vm/resolve.h"

struct builder {
    struct emitter emitter;
    struct compilation *compilation;
    struct graph *graph;
    bool is_summary;
    bool optimizes;       /* Guesses from profiles, assumes, and inlines freely. */
    bool follows_objects; /* Lets fresh objects lead the inlining. */
    bool profiles, counts, counts_shared_calls;
    bool has_allocations; /* That a later pass might remove. */
    float frequency;      /* Of the current block: an estimate that guides inlining. */
    struct hash_table block_maps;
    struct node *marked_condition; /* The last given to Markers.probability, and its chance. */
    float marked_probability;
    SPARSE_ARRAY(struct prediction) predictions; /* By node id. */
};

/* A place that control has reached, and from which it has yet to go on. */
struct arm {
    struct block *block; /* Null if it is unreachable. */
    float frequency;
};

struct fork {
    struct arm yes, no;
};

/* Arms that are to meet, each with its values for the same slots. */
struct join {
    VECTOR(struct arrival) arrivals;
};

struct arrival {
    struct arm arm;
    struct node **slots;
};

struct parser {
    struct builder *builder;
    struct emitter *emitter;
    struct graph *graph;
    struct method *method;
    const struct block_map *map;
    struct parser *caller;
    struct node *caller_state;
    const struct node *first_argument; /* Null unless it is inlined. */
    bool caller_catches;               /* Some caller has a handler here, or holds a lock. */
    uint32_t depth;                    /* Of inlining, not counting the JDK's forced methods. */
    float entry_frequency;
    struct block_entry *entries; /* By the order of the map's blocks. */
    struct join returns, unwinds;

    const struct region_block *block;
    struct instruction instruction;
    const struct position *position;
    struct node **locals, **stack; /* The second slot of a long or double is null. */
    uint32_t stack_depth, stack_depth_before;
    struct node **locks; /* Shared between paths, so never changed in place. */
    uint32_t lock_count;
    struct node *state_before, *state_in_call; /* Made on demand for each instruction. */
    struct bit_set live;
};

/* A call being built. The arguments are off the stack, one for each parameter. */
struct invocation {
    struct method *method;
    struct node **arguments;
    uint32_t argument_count;
    struct node *result;
};

static inline void push(struct parser *parser, struct node *value)
{
    parser->stack[parser->stack_depth++] = value;
    if (java_types[value->type].slots == 2)
        parser->stack[parser->stack_depth++] = NULL;
}

static inline struct node *pop(struct parser *parser, enum java_type type)
{
    parser->stack_depth -= java_types[type].slots;
    return parser->stack[parser->stack_depth];
}

static inline bool is_reachable(const struct parser *parser)
{
    return parser->emitter->block;
}

/* Whether the guess may be made at this instruction. */
static inline bool may_guess(const struct parser *parser, enum trap trap)
{
    return !parser->builder->is_summary &&
           !has_trapped(parser->method, parser->instruction.bci, trap);
}

static inline struct comparison is_null(struct graph *graph, struct node *object)
{
    return (struct comparison){object, IF_EQUAL, root_constant(graph, NULL)};
}

static inline struct comparison is_true(struct graph *graph, struct node *value)
{
    return (struct comparison){value, IF_NOT_EQUAL, constant_of(graph, value->type, 0)};
}

/* control.c: arms, forks and joins. */
struct arm leave_arm(struct builder *builder);
void enter_arm(struct builder *builder, struct arm arm);
/* Adds a successor to `from`, whose last node chooses among them. */
struct arm add_arm(struct builder *builder, struct arm from, float probability);
/* Ends the current block. */
struct fork fork_on(struct builder *builder, struct comparison comparison, float probability);
void join_slots(struct builder *builder, struct join *join, struct node **slots);
/* Continues where the arms meet. Returns the slots, or null if no arm came. */
struct node **join_finish(struct builder *builder, struct join *join, uint32_t slot_count);
/* The same for one value, which may be null. */
void join_value(struct builder *builder, struct join *join, struct node *value);
struct node *join_finish_value(struct builder *builder, struct join *join);

/* parser.c: frames, and the walk over a method's blocks. */
struct parser *parser_create(struct builder *builder, struct method *method, struct parser *caller,
                             uint32_t entry_bci);
/* From the locals that the caller has set, to parser->returns and parser->unwinds. */
void parse_method(struct parser *parser);
void parse_from(struct parser *parser, uint32_t bci);
void jump_to(struct parser *parser, uint32_t bci);
struct node *state_before(struct parser *parser);
struct node *state_in_call(struct parser *parser);
void lock_object(struct parser *parser, struct node *object, uint32_t next_bci);
void unlock_object(struct parser *parser, struct node *object);
/* Leaves the method through `exit`, releasing its own lock. */
void leave_method(struct parser *parser, struct join *exit, struct node *value);
void emit_profiling(struct parser *parser, enum operation operation, void *address,
                    struct node *input);

/* The chance of a failed check, or of an exception. */
static const float RARELY = 0.001F;

/* checks.c */
void emit_trap(struct parser *parser, enum trap trap);
void guard(struct parser *parser, struct comparison comparison, enum trap trap);
/* Throws the trap's exception unless the comparison holds. The details are for its message. */
void check(struct parser *parser, struct comparison comparison, enum trap trap,
           struct node *subject, struct node *detail);
void check_non_null(struct parser *parser, struct node *object);
void require_initialized(struct parser *parser, struct class *class);

/* exceptions.c */
bool may_catch(const struct parser *parser);
void throw_exception(struct parser *parser, struct node *exception);
/* Throws the trap's exception, unless a handler could look at it. */
bool throw_if_ignored(struct parser *parser, enum trap trap);
/* Places a node that can throw, with the edge or the flag that its exception needs. */
struct node *emit_throwing(struct parser *parser, struct node *node, struct node *state);
/* `state` is needed if the function collects. */
#define CALL_RUNTIME(parser, function, state, type, ...) \
    emit_runtime_call(parser, function, state,           \
                      NODE((parser)->graph, OP_CALL_RUNTIME, type, __VA_ARGS__))
struct node *emit_runtime_call(struct parser *parser, const struct runtime_function *function,
                               struct node *state, struct node *call);

/* instructions.c, branches.c, objects.c and calls.c */
void parse_instruction(struct parser *parser);
void parse_branch(struct parser *parser, struct comparison comparison);
void parse_switch(struct parser *parser);
void parse_field_access(struct parser *parser);
void parse_array_load(struct parser *parser, enum java_type type);
void parse_array_store(struct parser *parser, enum java_type type);
void parse_allocation(struct parser *parser);
void parse_type_test(struct parser *parser);
void parse_call(struct parser *parser);

/* In no block. */
struct node *field_load_create(struct graph *graph, struct node *object, struct field *field);
struct node *load_field(struct parser *parser, struct node *object, struct field *field,
                        unsigned flags);
void store_field(struct parser *parser, struct node *object, struct field *field,
                 struct node *value, unsigned flags);
/* The index is within bounds. */
struct node *load_array_element(struct parser *parser, enum java_type type, struct node *array,
                                struct node *index);
struct node *array_length_of(struct parser *parser, struct node *array);
struct node *test_instance(struct parser *parser, struct node *object, struct node *class,
                           unsigned flags);
/* NEW_INSTANCE, or NEW_ARRAY or BOX with their operand. */
struct node *emit_allocation(struct parser *parser, enum operation operation, struct class *class,
                             struct node *operand);

/* fresh_contents.c: the value that a load in no block yet would give here, or null. */
struct node *known_content(struct parser *parser, const struct node *load);

/* fresh_loops.c: at a loop's header, whether to parse its next iteration apart. */
struct unrolling {
    uint32_t count;      /* Of the iterations parsed so far. */
    uint32_t first_node; /* The id of the first node in the first of them. */
};
bool walks_fresh_objects(struct parser *parser, const struct unrolling *unrolling);

/* predictions.c */
void note_store(struct builder *builder, struct node *store);
/* The one store so far to what is probably the field that `load` reads, or null. */
const struct node *sole_store(struct builder *builder, const struct node *load);
void predict_load(struct builder *builder, const struct node *load);
/* The class that an object will probably turn out to have, or null. */
struct class *predict_class(struct parser *parser, struct node *object);
/* Whether it is, or was probably loaded as, an object that this compilation allocates. */
bool is_probably_fresh(struct parser *parser, struct node *object);
/* At level 3 these profile the object. At level 4 they give the profile, if it is mature. */
const struct class_profile *use_profile(struct parser *parser, struct class_profile *profile,
                                        struct node *object, struct class_profile *copy);
const struct class_profile *profile_operand(struct parser *parser, struct node *object,
                                            struct class_profile *copy);
/* The same for an argument or result, as profile_classes numbers them; it leaves a prediction. */
void profile_value(struct parser *parser, int which, struct node *value);

/* fresh_results.c: around a call, at level 3, these count the results that it allocates. */
struct node *begin_freshness_profile(struct parser *parser);
void end_freshness_profile(struct parser *parser, struct node *heap_top, struct node *result);
/* Notes in `call` what they have counted. */
void predict_freshness(struct parser *parser, struct call *call);

/* dispatch.c */
/* The receiver is not null, and must be an instance of `bound`. */
void invoke_dispatched(struct parser *parser, struct invocation *invocation, struct class *bound);
void require_receiver(struct parser *parser, struct node *receiver, struct class *class);

/* calls.c */
/* Calls `target` in place of the method named, by an intrinsic or inlining if it can. */
void invoke_as(struct parser *parser, struct invocation *invocation, struct method *target);
/* `described` is the method whose descriptor and summary apply, if one is known. */
void emit_call(struct parser *parser, struct invocation *invocation, struct node *target,
               struct method *described, struct class *receiver_class);
/* Calls exactly invocation->method, without an intrinsic or inlining. */
void emit_direct_call(struct parser *parser, struct invocation *invocation);

/* inlining.c and intrinsics.c. Each returns false if the call must still be made. */
bool try_inlining(struct parser *parser, struct invocation *invocation);
/* Why HotSpot would not inline the callee here, or null if it would. */
const char *c2_refusal_to_inline(const struct parser *parser, const struct method *callee);
bool try_intrinsic(struct parser *parser, struct invocation *invocation);

/* marker_intrinsics.c */
enum inline_advice marked_inline_advice(struct parser *parser, struct method *callee);
/* Overrules the profile of the next branch on a boolean. */
void mark_probability(struct builder *builder, struct node *condition, double chance);
/* The chance that has been given to a branch's comparison; negative if there is none. */
float marked_probability(const struct builder *builder, struct comparison comparison);
