/* Instruction selection. Nodes are visited last to first, so a node that has been folded into its
 * only user is never asked for, and gets no instruction.
 *
 * The upper half of a register that holds an int is always zero, so an index needs no extension. A
 * parameter, a call's result or a truncated long is exempt if no user could tell. */
#pragma once

#include "base/options.h"
#include "jit/back_end/machine_code.h"
#include "jit/x86_64/encoder.h"

/* For an instruction's shared_inputs. */
enum {
    FIRST_INPUT = 1,
    BOTH_INPUTS = 3
};

struct node_note {
    bool is_live, is_wanted, is_in_state;
    bool is_read_whole;       /* An int whose register's upper half may be read, or passed on. */
    uint32_t use_count;       /* By nodes in blocks. */
    uint32_t index_use_count; /* Of those, as the index of an element. */
    uint32_t epoch;           /* A load may move down to a user that has the same. */
    struct machine_value
        *in_register; /* For a constant: its latest value that lives in a block or loop. */
};

struct selection {
    struct machine_code *code;
    struct node_note *notes; /* By node id. */
    struct machine_block *block;
    struct node *node;
    struct instruction *instruction; /* The one being built. */
    bool has_avx, has_bit_manipulation;
    /* What the frame must provide. */
    bool needs_frame, calls_java, has_scopes;
    uint32_t outgoing_size;
};

void select_instructions(struct selection *selection);

static inline struct node_note *note_of(const struct selection *selection, const struct node *node)
{
    return &selection->notes[node->id];
}

/* Of a value in a register or a slot. */
static inline int size_of_type(enum java_type type)
{
    return type == JAVA_INT || type == JAVA_FLOAT ? 4 : 8;
}

static inline bool is_immediate(const struct node *node)
{
    return is_constant(node) && !is_floating_type(node->type) &&
           (node->type == JAVA_REFERENCE ? !node->object
                                         : node->type == JAVA_INT || fits_32_bits(node->integer));
}

static inline bool is_immediate_of(const struct node *node, int32_t number)
{
    return is_immediate(node) && (int32_t)node->integer == number;
}

/* Starts the instruction of the current node, with a result if the node has a value. Its size is
 * that of the node's type. The functions below add to it. */
struct instruction *add_instruction(struct selection *selection, emit_function *emit,
                                    uint8_t shared_inputs);
/* These return the input's index. The second allows memory and immediates too. */
int use_register(struct selection *selection, struct node *node);
int use_anywhere(struct selection *selection, struct node *node);
int use_register_or_immediate(struct selection *selection, struct node *node);
int use_register_or_memory(struct selection *selection, struct node *node);
/* Anywhere, for an instruction that first moves it to `reg`. */
int use_by_way_of(struct selection *selection, struct node *node, int reg);
/* As the last input: folds a load if it can, and is otherwise use_anywhere. See source_place. */
void use_source(struct selection *selection, struct node *node);
/* The same, but never as an immediate. */
void use_memory_source(struct selection *selection, struct node *node);

/* Whether `node` is of that operation, lies in this block, and has one use and no other. */
bool can_fold(const struct selection *selection, const struct node *node, enum operation operation);

/* Arithmetic. */

/* The node's two inputs; if it commutes, a constant or a load that can be folded comes second. */
void order_operands(const struct selection *selection, const struct node *node,
                    struct node *operands[2]);
enum opcode binary_opcode(enum operation operation);
/* Makes the current node the low bits of `input`, extended as a value of that type would be. */
void select_extension(struct selection *selection, struct node *input, enum java_type type);

/* Addresses. */

/* Of what a load, a store or an atomic operation accesses. */
enum java_type accessed_type(const struct node *access);
/* Whether the load could be done by the current node's instruction instead. */
bool can_move_load(const struct selection *selection, const struct node *load);
/* The same, for a load that needs neither extending nor decoding. */
bool can_fold_load(const struct selection *selection, const struct node *load);
void use_address(struct selection *selection, const struct node *access);
void use_header(struct selection *selection, struct node *object, int32_t offset);

/* Conditions. */

/* For the current node, which is a BRANCH, a GUARD or a SELECT. Sets the opcode and the size. */
void use_condition(struct selection *selection);
/* For an IS_INSTANCE, which becomes the instruction's folded node. */
void use_instance_test(struct selection *selection, const struct node *test);

typedef void select_function(struct selection *selection, struct node *node);

#define SELECTOR(operation, function) select_function function;
#include "jit/x86_64/selectors.def"
#undef SELECTOR
select_function select_floating, select_copy;
