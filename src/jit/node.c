/* Making nodes, and linking them into blocks. */
#include "jit/compilation.h"
#include "jit/facts.h"
#include <string.h>

/* Compile time and memory grow with the graph, so this bounds both. */
enum {
    MAX_NODE_COUNT = 250000
};

const struct operation_description operations[OPERATION_COUNT] = {
#define OPERATION(constant, name, inputs, effects) {name, inputs, effects},
#include "jit/operations.def"
#undef OPERATION
};

struct node *node_create(struct graph *graph, enum operation operation, enum java_type type,
                         uint32_t input_count)
{
    if (graph->node_count >= MAX_NODE_COUNT)
        bail_out(graph->compilation, BAILOUT_TOO_BIG, "too many nodes");
    struct node *node =
        arena_allocate(graph->arena, sizeof(*node) + input_count * sizeof(struct node *));
    node->operation = operation;
    node->type = type;
    node->id = graph->node_count++;
    node->input_count = input_count;
    node->inputs = (struct node **)(node + 1);
    node->facts = facts_unknown(type);
    return node;
}

struct node *node_from(struct graph *graph, enum operation operation, enum java_type type,
                       struct node *const *inputs, uint32_t count)
{
    struct node *node = node_create(graph, operation, type, count);
    for (uint32_t i = 0; i < count; i++)
        node->inputs[i] = inputs[i];
    return node;
}

struct node *node_copy(struct graph *graph, const struct node *node)
{
    struct node *copy =
        node_from(graph, node->operation, node->type, node->inputs, node->input_count);
    struct node fresh = *copy;
    *copy = *node;
    copy->id = fresh.id;
    copy->inputs = fresh.inputs;
    copy->block = NULL;
    copy->previous = copy->next = copy->replacement = NULL;
    return copy;
}

void node_add_input(struct graph *graph, struct node *node, struct node *input)
{
    /* Storage apart from the node has room for the next power of two. */
    uint32_t count = node->input_count;
    if (node->inputs == (struct node **)(node + 1) || (count & (count - 1)) == 0) {
        uint32_t capacity = count ? 2U << (31 - __builtin_clz(count)) : 1;
        struct node **inputs = ARENA_ARRAY(graph->arena, struct node *, capacity + 1) + 1;
        node->inputs = memcpy(inputs, node->inputs, count * sizeof(struct node *));
    }
    node->inputs[node->input_count++] = input;
}

static void link_between(struct block *block, struct node *previous, struct node *next,
                         struct node *node)
{
    node->block = block;
    node->previous = previous;
    node->next = next;
    *(previous ? &previous->next : &block->first) = node;
    *(next ? &next->previous : &block->last) = node;
}

void node_append(struct block *block, struct node *node)
{
    link_between(block, block->last, NULL, node);
}

void node_insert_before(struct node *next, struct node *node)
{
    link_between(next->block, next->previous, next, node);
}

struct node *node_insert_for(struct node *next, struct node *node)
{
    node->position = next->position;
    node_insert_before(next, node);
    return node;
}

void node_remove(struct node *node)
{
    *(node->previous ? &node->previous->next : &node->block->first) = node->next;
    *(node->next ? &node->next->previous : &node->block->last) = node->previous;
    node->block = NULL;
}

void node_replace(struct node *node, struct node *replacement)
{
    node->block->graph->has_replacements = true;
    node_remove(node);
    node->replacement = replacement;
}

struct node *phi_create(struct graph *graph, struct block *block, enum java_type type)
{
    struct node *phi = node_create(graph, OP_PHI, type, 0);
    link_between(block, NULL, block->first, phi);
    return phi;
}

uint32_t visit_begin(void)
{
    static _Thread_local uint32_t visits;
    return ++visits ? visits : ++visits;
}

struct value_walk {
    void (*visit)(struct node *value, void *context);
    void *context;
    uint32_t stamp;
};

static void visit_inputs(const struct value_walk *walk, const struct node *holder)
{
    for (uint32_t i = 0; i < holder->input_count; i++) {
        struct node *input = holder->inputs[i];
        if (!input)
            continue;
        if (input->operation != OP_VIRTUAL_OBJECT && input->operation != OP_ELIDED_LOCK) {
            walk->visit(input, walk->context);
        } else if (input->last_visit != walk->stamp) {
            input->last_visit = walk->stamp;
            visit_inputs(walk, input);
        }
    }
}

void state_visit_values(struct node *state, void (*visit)(struct node *value, void *context),
                        void *context)
{
    struct value_walk walk = {visit, context, visit_begin()};
    for (; state; state = state->state)
        visit_inputs(&walk, state);
}

static void resolve_uses(struct node *node, uint32_t stamp);

static inline void resolve_use(struct node **use, uint32_t stamp)
{
    struct node *used = *use = node_resolve(*use);
    if (used && !used->block && !is_constant(used) && used->last_visit != stamp) {
        used->last_visit = stamp;
        resolve_uses(used, stamp);
    }
}

static void resolve_uses(struct node *node, uint32_t stamp)
{
    for (uint32_t i = 0; i < node->input_count; i++)
        resolve_use(&node->inputs[i], stamp);
    resolve_use(&node->state, stamp);
}

void graph_apply_replacements(struct graph *graph)
{
    graph->has_replacements = false;
    uint32_t stamp = visit_begin();
    FOR_EACH_BLOCK(block, graph) {
        FOR_EACH_NODE(node, block)
            resolve_uses(node, stamp);
    }
}

void allocation_list_fields(struct graph *graph, struct allocation *allocation)
{
    if (allocation->fields)
        return;
    VECTOR(struct field *) fields = {0};
    for (struct class *class = allocation->class; class; class = class->super) {
        for (struct field *field = class->fields; field < class->fields + class->field_count;
             field++) {
            if (!(field->access & ACCESS_STATIC))
                VECTOR_PUSH(graph->arena, &fields, field);
        }
    }
    allocation->fields = fields.items;
    allocation->field_count = fields.count;
}
