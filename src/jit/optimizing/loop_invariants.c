/* Moves what does not change in a loop to before it, inner loops first.
 *
 * A guard that every iteration passes is made once, in the state before the loop. That is a guess,
 * since the loop might not have reached it. A load moves if nothing in the loop can write its
 * place, and takes along new guards that make it safe; simplification drops those already made. */
#include "jit/optimizing/loops.h"
#include "jit/optimizing/writes.h"
#include "vm/well_known.h"

struct hoisting {
    struct graph *graph;
    const struct loop *loop;
    struct writes writes;
    struct node *state; /* Null if no guard may move. */
    struct node *end;   /* Of the block before the loop. */
    node_list tested;   /* Objects whose class may be known only from a test that stays. */
    /* One of those is invariant and may be an array. Its test then shows the class of its elements,
     * for whose loads other values may by now stand. */
    bool has_tested_array;
};

static bool is_tested(const struct hoisting *hoisting, const struct node *object)
{
    VECTOR_FOR_EACH(tested, &hoisting->tested) {
        if (*tested == object)
            return true;
    }
    return false;
}

static void note_test(struct hoisting *hoisting, const struct node *test)
{
    for (uint32_t i = 0; i < 2 && !is_null_constant(test->inputs[1]); i++) {
        struct node *operand = test->inputs[i];
        if (operand->operation == OP_IS_INSTANCE || operand->operation == OP_LOAD_CLASS)
            operand = operand->inputs[0];
        if (operand->type != JAVA_REFERENCE || is_tested(hoisting, operand))
            continue;
        VECTOR_PUSH(hoisting->graph->arena, &hoisting->tested, operand);
        hoisting->has_tested_array |=
            is_invariant(hoisting->loop, operand) &&
            facts_is_instance(operand->facts, known_classes[KNOWN_object_array]) != NO;
    }
}

/* Whether it may take a test that stays to know that the object has this field; or, if that is
 * null, that it is an array. */
static bool is_doubtful(const struct hoisting *hoisting, const struct node *object,
                        const struct field *field)
{
    const struct class *class = object->facts.class;
    bool is_evident =
        class && (field ? field->access & ACCESS_STATIC || class_is_subtype(class, field->holder)
                        : class_is_array(class));
    return is_tested(hoisting, object) || (hoisting->has_tested_array && !is_evident);
}

static void add_guard(struct hoisting *hoisting, struct comparison comparison)
{
    struct node *guard = node_create(hoisting->graph, OP_GUARD, JAVA_VOID, 2);
    node_set_comparison(guard, comparison);
    guard->trap = TRAP_LOOP_PREDICATE;
    guard->state = hoisting->state;
    guard->position = hoisting->state->position;
    node_insert_before(hoisting->end, guard);
}

static bool secure_access(struct hoisting *hoisting, struct node *node)
{
    struct node *object = node->inputs[0];
    bool needs_guards = !object->facts.is_non_null || node->operation == OP_LOAD_ELEMENT;
    if ((needs_guards && !hoisting->state) ||
        (node->operation != OP_LOAD_CLASS && is_doubtful(hoisting, object, node->field)))
        return false;
    if (!object->facts.is_non_null)
        add_guard(hoisting,
                  (struct comparison){object, IF_NOT_EQUAL, root_constant(hoisting->graph, NULL)});
    if (node->operation == OP_LOAD_ELEMENT) {
        struct node *length = NODE(hoisting->graph, OP_ARRAY_LENGTH, JAVA_INT, object);
        node_insert_before(hoisting->end, length);
        add_guard(hoisting, (struct comparison){node->inputs[1], IF_BELOW, length});
    }
    return true;
}

/* A load from struct class, short of the vtable, is safe for any class. */
static bool reads_any_class(const struct node *load)
{
    const struct node *address = load->inputs[1];
    return load->flags & NODE_IMMUTABLE && address->operation == OP_ADD &&
           address->inputs[0]->operation == OP_LOAD_CLASS && is_constant(address->inputs[1]) &&
           (uint64_t)address->inputs[1]->integer < sizeof(struct class);
}

/* It is null unless the object is an array, and a type test that follows it out needs a class. */
static bool reads_doubtful_element(const struct hoisting *hoisting, const struct node *load)
{
    const struct node *address = load->inputs[1];
    return address->inputs[1]->integer == offsetof(struct class, element) &&
           is_doubtful(hoisting, address->inputs[0]->inputs[0], NULL);
}

/* Makes the guards that the node needs, if it may move. */
static bool prepare(struct hoisting *hoisting, struct node *node, bool always_runs)
{
    switch (node->operation) {
    case OP_GUARD:
        if (!always_runs || !hoisting->state)
            return false;
        node->trap = TRAP_LOOP_PREDICATE;
        node->state = hoisting->state;
        return true;
    case OP_LOAD_FIELD:
    case OP_LOAD_ELEMENT:
        if (node->flags & NODE_VOLATILE || writes_affect(&hoisting->writes, node))
            return false;
        /* fall through */
    case OP_ARRAY_LENGTH:
    case OP_LOAD_CLASS:
        if (!always_runs &&
            (!node->inputs[0]->facts.is_non_null || node->operation == OP_LOAD_ELEMENT))
            return false;
        return secure_access(hoisting, node);
    case OP_LOAD_RAW:
        return reads_any_class(node) && !reads_doubtful_element(hoisting, node);
    case OP_FIND_INTERFACE_METHOD:
        return always_runs;
    case OP_DIVIDE:
    case OP_REMAINDER:
        return is_floating_type(node->type) ||
               (is_constant(node->inputs[1]) && node->inputs[1]->integer);
    default:
        return (operations[node->operation].effects & (PURE | GUARDED)) == PURE;
    }
}

static bool has_invariant_inputs(const struct loop *loop, const struct node *node)
{
    for (uint32_t i = 0; i < node->input_count; i++) {
        if (!is_invariant(loop, node->inputs[i]))
            return false;
    }
    return true;
}

static void hoist_from(struct hoisting *hoisting, struct block *block)
{
    const struct loop *loop = hoisting->loop;
    bool always_runs = runs_every_iteration(loop, block);
    bool pays = block->loop == loop &&
                (always_runs || block->frequency > 2 * loop_preheader(loop)->frequency);
    FOR_EACH_NODE(node, block) {
        if (pays && has_invariant_inputs(loop, node) && prepare(hoisting, node, always_runs)) {
            node_remove(node);
            node_insert_before(hoisting->end, node);
            /* Its range may have rested on a test that stays behind. */
            if (operations[node->operation].effects & PURE && is_integer_type(node->type))
                node->facts = facts_unknown(node->type);
            hoisting->graph->is_unchanged = false;
        } else if (node->operation == OP_GUARD || node->operation == OP_BRANCH) {
            note_test(hoisting, node);
        }
    }
}

void hoist_invariants(struct graph *graph)
{
    graph->is_unchanged = true;
    for (uint32_t i = graph->loops.count; i--;) {
        const struct loop *loop = graph->loops.items[i];
        struct hoisting hoisting = {graph, loop, writes_of_loop(graph, loop),
                                    loop_guard_state(loop, TRAP_LOOP_PREDICATE),
                                    .end = loop_preheader(loop)->last};
        for (uint32_t k = loop->header->index; k <= loop->last_index; k++)
            hoist_from(&hoisting, graph->blocks.items[k]);
    }
}
