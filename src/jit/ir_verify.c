/* Checks the invariants that ir.h states, so that a broken pass is caught where it ran. */
#include "jit/ir.h"

struct verifier {
    struct graph *graph;
    const char *after;
    bool *is_defined; /* By node id: already passed, in the graph's order. */
    struct block *block;
    struct node *node;
};

static void expect(const struct verifier *verifier, bool holds, const char *what)
{
    if (holds)
        return;
    ir_print(stderr, verifier->graph);
    if (verifier->graph->method)
        print_method_name(stderr, verifier->graph->method);
    FATAL(": after %s, in b%u at v%u (%s): %s", verifier->after, verifier->block->id,
          verifier->node ? verifier->node->id : 0,
          verifier->node ? operations[verifier->node->operation].name : "no node", what);
}

static void check_available(struct verifier *verifier, const struct node *value,
                            const struct block *at)
{
    expect(verifier, value && value->type != JAVA_VOID && !value->replacement,
           "an input is missing");
    if (!value || is_constant(value))
        return;
    const struct block *home = value->block;
    expect(verifier,
           home && home->index < verifier->graph->blocks.count &&
               verifier->graph->blocks.items[home->index] == home,
           "an input is in no live block");
    expect(verifier, block_dominates(home, at), "an input does not dominate its use");
}

static void check_use(struct node *value, void *context)
{
    struct verifier *verifier = context;
    check_available(verifier, value, verifier->block);
    expect(verifier, is_constant(value) || verifier->is_defined[value->id],
           "an input comes after its use");
}

static void check_types(struct verifier *verifier, const struct node *node)
{
    switch (node->operation) {
    case OP_ADD ... OP_XOR:
    case OP_PHI:
        for (uint32_t i = 0; i < node->input_count; i++)
            expect(verifier, node->inputs[i]->type == node->type, "an input has another type");
        break;
    case OP_BRANCH:
    case OP_GUARD:
    case OP_SELECT:
    case OP_COMPARE:
        expect(verifier, node->inputs[0]->type == node->inputs[1]->type,
               "it compares different types");
        break;
    case OP_STORE_FIELD:
    case OP_STORE_ELEMENT:
    case OP_STORE_RAW:
        expect(verifier,
               node->inputs[node->input_count - 1]->type == java_types[node->memory_type].on_stack,
               "it stores another type");
        break;
    default:
        break;
    }
}

static void check_node(struct verifier *verifier, struct node *node)
{
    struct block *block = verifier->block;
    unsigned effects = node_effects(node);
    int input_count = operations[node->operation].input_count;
    expect(verifier, node->block == block && !(effects & FLOATS), "it is misplaced");
    expect(verifier, !(effects & ENDS_BLOCK) == (node != block->last),
           "only the last node ends a block");
    expect(verifier, input_count == VARIABLE || input_count == (int)node->input_count,
           "wrong number of inputs");
    if (node->operation == OP_PHI) {
        expect(verifier, !node->previous || node->previous->operation == OP_PHI, "phis come first");
        expect(verifier, node->input_count == block->predecessors.count,
               "a phi has an input for each predecessor");
        for (uint32_t i = 0; i < node->input_count; i++)
            check_available(verifier, node->inputs[i], block->predecessors.items[i]);
    } else {
        for (uint32_t i = 0; i < node->input_count; i++)
            check_use(node->inputs[i], verifier);
    }
    check_types(verifier, node);
    if (effects & (COLLECTS | THROWS) || node->operation == OP_GUARD ||
        node->operation == OP_DEOPTIMIZE)
        expect(verifier, node->state, "it has no state");
    state_visit_values(node->state, check_use, verifier);
    if (node->operation == OP_CATCH)
        expect(verifier, node->previous && node_effects(node->previous) & THROWS,
               "a catch follows a call");
    verifier->is_defined[node->id] = true;
}

static void check_edges(struct verifier *verifier, struct block *block)
{
    expect(verifier, block->last, "the block is empty");
    VECTOR_FOR_EACH(successor, &block->successors) {
        block_predecessor_index(*successor, block);
        expect(verifier, block->successors.count == 1 || (*successor)->predecessors.count == 1,
               "an edge is critical");
    }
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        struct block *predecessor = block->predecessors.items[i];
        bool goes_back = predecessor->index >= block->index;
        expect(verifier, goes_back == (block_is_loop_header(block) && i > 0),
               "a loop has one entry, which comes first");
        expect(verifier, !goes_back || block_dominates(block, predecessor),
               "a loop is irreducible");
    }
}

void ir_verify(struct graph *graph, const char *after)
{
    struct verifier verifier = {graph, after,
                                .is_defined = ARENA_ARRAY(graph->arena, bool, graph->node_count)};
    FOR_EACH_BLOCK(block, graph) {
        verifier.block = block;
        verifier.node = NULL;
        check_edges(&verifier, block);
        FOR_EACH_NODE(node, block) {
            verifier.node = node;
            check_node(&verifier, node);
        }
    }
}
