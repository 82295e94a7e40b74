/* What a node or a loop may change, in the terms that tell loads apart: fields, array types. */
#pragma once

#include "jit/ir.h"

struct writes {
    bool anything;          /* Or another thread's writes may become visible. */
    uint32_t element_types; /* A bit for each java_type. */
    VECTOR(const struct field *) fields;
};

void writes_add(struct graph *graph, struct writes *writes, const struct node *node);
struct writes writes_of_loop(struct graph *graph, const struct loop *loop);
/* Whether a field or element access may now find another value. */
bool writes_affect(const struct writes *writes, const struct node *access);
