/* What a node or a loop may change. */
#include "jit/optimizing/writes.h"
#include "jit/emitter/emitter.h"

static bool has_field(const struct writes *writes, const struct field *field)
{
    VECTOR_FOR_EACH(each, &writes->fields) {
        if (*each == field)
            return true;
    }
    return false;
}

/* Whether a raw access's base is an array of primitives, or null for memory outside the heap. */
static bool has_no_fields(const struct node *base)
{
    const struct class *class = base->facts.class;
    return (is_constant(base) && !base->object) ||
           (class && class_is_array(class) && class->element_type != JAVA_REFERENCE);
}

void writes_add(struct graph *graph, struct writes *writes, const struct node *node)
{
    const uint32_t primitives = ~(1U << JAVA_REFERENCE);
    if (node->flags & NODE_VOLATILE)
        writes->anything = true;
    if (!(node_effects(node) & WRITES))
        return;
    if (node->operation == OP_STORE_FIELD) {
        if (!has_field(writes, node->field))
            VECTOR_PUSH(graph->arena, &writes->fields, node->field);
    } else if (node->operation == OP_STORE_ELEMENT ||
               (node->operation == OP_CALL_RUNTIME && node->function->writes_only_elements)) {
        writes->element_types |= node->memory_type ? 1U << node->memory_type : primitives;
    } else if (node->operation == OP_STORE_RAW && has_no_fields(node->inputs[0])) {
        writes->element_types |= primitives;
    } else if (node->operation !=
               OP_MONITOR_EXIT) { /* Later loads may move into a locked region. */
        writes->anything = true;
    }
}

struct writes writes_of_loop(struct graph *graph, const struct loop *loop)
{
    struct writes writes = {0};
    for (uint32_t i = loop->header->index; i <= loop->last_index; i++) {
        FOR_EACH_NODE(node, graph->blocks.items[i])
            writes_add(graph, &writes, node);
    }
    return writes;
}

bool writes_affect(const struct writes *writes, const struct node *access)
{
    if (access->operation == OP_LOAD_ELEMENT || access->operation == OP_STORE_ELEMENT)
        return writes->anything || writes->element_types >> access->memory_type & 1;
    return has_field(writes, access->field) ||
           (writes->anything && !field_is_trusted_final(access->field));
}
