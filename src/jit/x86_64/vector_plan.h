/* Vector loops. Before a simple counted loop, one instruction does as many of its iterations as it
 * can, several at a time, with AVX2 or AVX-512. It covers only iterations that neither leave the
 * loop nor fail a guard, so it needs no frame state; the loop itself is unchanged, and does the
 * rest. */
#pragma once

#include "jit/x86_64/encoder.h"

enum {
    AVX2_SIZE = 32,
    AVX512_SIZE = 64,
    MAX_VECTOR_STEPS = 160,
    NO_STEP = -1,
    /* The first inputs of a VECTOR_LOOP node. */
    VECTOR_START = 0,
    VECTOR_END = 1,
    VECTOR_INITIAL = 2, /* Of the reduction; otherwise any value. */
    VECTOR_FIRST_OPERAND = 3,
};

/* The loop's counter, plus these. */
struct offset {
    struct node *variable; /* Invariant, or null. It may be a sum that is yet to be placed. */
    int32_t constant;
};

/* The loop goes on while the counter plus the offset meets the condition against the limit. */
struct bound {
    struct offset offset;
    enum condition condition;
    struct node *limit;
};

struct vector_step {
    enum {
        STEP_CONSTANT,  /* Read from memory wherever it is needed. */
        STEP_BROADCAST, /* These two are set up before the loop. */
        STEP_COUNTER,
        STEP_LOAD, /* With a mask, these two touch only the lanes where that is set. */
        STEP_STORE,
        STEP_OPERATE,
        STEP_TRUNCATE, /* Floats to ints. */
        STEP_COMPARE,  /* Gives a mask. */
        STEP_BLEND,    /* Takes `right` where the mask is set, and else `left`. */
        STEP_ACCUMULATE,
        STEP_LEAVE, /* Ends the vector loop unless the mask's bytes are as `number`'s bits say. */
    } kind;
    struct node *node;
    enum opcode opcode;
    int size;              /* Of the instruction's vector. */
    int left, right, mask; /* Earlier steps, or NO_STEP. */
    int32_t number;        /* The instruction's immediate. */
    struct offset offset;
    /* Of the VECTOR_LOOP node: the scalar or the array, and the offset's variable. */
    int input, offset_input;
    int last_use, reg;
};

struct vector_plan {
    const struct loop *loop;
    struct node *counter;
    int direction;    /* The counter's step: 1 or -1. Lanes are in the order of memory. */
    bool may_leave;   /* It has a STEP_LEAVE, and the node gives the counter. */
    int width, lanes; /* The size of the widest vectors, and the iterations that they hold. */
    int int_size;     /* Of an int's lane: less than 4 where only the low bits are ever stored. */
    VECTOR(struct bound) bounds;
    struct vector_step *steps;
    int step_count;

    /* A phi whose next value is `factor` times itself, combined with terms that do not need it. */
    struct node *reduction;
    enum opcode combination;
    int32_t factor;
    int accumulator;
    /* Each further reduction has a vector loop of its own, over the same iterations. */
    struct vector_plan *next;

    node_list sums;          /* The offsets' variables that are yet to be placed. */
    node_list operands;      /* The inputs from VECTOR_FIRST_OPERAND on. */
    uint64_t address_inputs; /* A bit for each input that must be in a register. */
    uint32_t registers;      /* The vector registers that it uses. */
};

/* Null if the loop is not simple enough, or too short for it to pay. */
struct vector_plan *plan_vector_loop(struct graph *graph, const struct loop *loop);
/* Adds a VECTOR_LOOP node, whose `address` is its plan, before each loop that has one. */
void add_vector_loops(struct graph *graph);
