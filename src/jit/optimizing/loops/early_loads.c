/* The guards and the doubts of loads that move before their loop. */
#include "jit/optimizing/loops/early_loads.h"
#include "vm/well_known.h"

static bool is_tested(const struct early_loads *early, const struct node *object)
{
    VECTOR_FOR_EACH(tested, &early->tested) {
        if (*tested == object)
            return true;
    }
    return false;
}

void note_staying_node(struct early_loads *early, const struct node *node)
{
    if (node->operation != OP_GUARD && node->operation != OP_BRANCH)
        return;
    for (uint32_t i = 0; i < 2 && !is_null_constant(node->inputs[1]); i++) {
        struct node *operand = node->inputs[i];
        if (operand->operation == OP_IS_INSTANCE || operand->operation == OP_LOAD_CLASS)
            operand = operand->inputs[0];
        if (operand->type != JAVA_REFERENCE || is_tested(early, operand))
            continue;
        VECTOR_PUSH(node->block->graph->arena, &early->tested, operand);
        early->has_tested_array |=
            is_invariant(early->loop, operand) &&
            facts_is_instance(operand->facts, known_classes[KNOWN_object_array]) != NO;
    }
}

bool is_doubtful(const struct early_loads *early, const struct node *object,
                 const struct field *field)
{
    const struct class *class = object->facts.class;
    bool is_evident =
        class && (field ? field->access & ACCESS_STATIC || class_is_subtype(class, field->holder)
                        : class_is_array(class));
    return is_tested(early, object) || (early->has_tested_array && !is_evident);
}

bool secure_early_load(const struct early_loads *early, const struct node *load, enum trap trap)
{
    struct block *before = loop_preheader(early->loop);
    struct node *object = load->inputs[0];
    if (load->operation != OP_LOAD_CLASS && is_doubtful(early, object, load->field))
        return false;
    if (!object->facts.is_non_null)
        guard_loop(early->loop,
                   (struct comparison){object, IF_NOT_EQUAL, root_constant(before->graph, NULL)},
                   trap);
    if (load->operation == OP_LOAD_ELEMENT) {
        struct node *length = NODE(before->graph, OP_ARRAY_LENGTH, JAVA_INT, object);
        node_insert_before(before->last, length);
        guard_loop(early->loop, (struct comparison){load->inputs[1], IF_BELOW, length}, trap);
    }
    return true;
}
