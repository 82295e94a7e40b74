/* Makes it safe to do one of a loop's loads before the loop. Guards cover null and the bounds; the
 * object's class must not rest on a test that stays inside. */
#pragma once

#include "jit/optimizing/loops/loops.h"

struct early_loads {
    const struct loop *loop;
    node_list tested; /* Objects whose class may be known only from a test that stays. */
    /* One of those is invariant and may be an array. Its test then shows the class of its elements,
     * for whose loads other values may by now stand. */
    bool has_tested_array;
};

/* To be called for the nodes that stay in the loop, in their order. */
void note_staying_node(struct early_loads *early, const struct node *node);

/* Whether it may take a test that stays to know that the object has this field; or, if that is
 * null, that it is an array. */
bool is_doubtful(const struct early_loads *early, const struct node *object,
                 const struct field *field);

static inline bool early_load_needs_guards(const struct node *load)
{
    return !load->inputs[0]->facts.is_non_null || load->operation == OP_LOAD_ELEMENT;
}

/* Adds the guards for a load whose inputs are invariant, unless its object is doubtful. */
bool secure_early_load(const struct early_loads *early, const struct node *load, enum trap trap);
