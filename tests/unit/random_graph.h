/* Seeded random graphs for testing the back end, and an evaluator that says what they must do.
 *
 * A graph takes the parameters of random_signature: two arrays, then primitives, too many for the
 * registers. It changes the arrays and returns a long. Its guards never fail. */
#pragma once

#include "jit/compilation.h"

enum {
    RANDOM_PARAMETER_COUNT = 10,
    RANDOM_ARRAY_SIZE = 256 /* In bytes, the header included. */
};

extern const enum java_type random_parameters[RANDOM_PARAMETER_COUNT];

uint64_t random_next(uint64_t *state);
/* Bits of that type, often those of a value at an edge. Ints and floats are sign-extended. */
int64_t random_bits(uint64_t *state, enum java_type type);
void build_random_graph(struct compilation *compilation, uint64_t seed);

/* What the graphs' CALL_RUNTIME nodes call. */
int64_t mix_arguments(int32_t a, double b, int64_t c, float d, int64_t e, int32_t f, int64_t g,
                      int64_t h, int32_t i, int64_t j);
int64_t evaluate_graph(struct graph *graph, const int64_t *arguments);
