/* Checks the invariants that ir.h states, so that a broken pass is caught where it ran. */
#include "jit/ir.h"
#include <setjmp.h>

struct verifier {
    struct graph *graph;
    bool *is_defined; /* By node id: already passed, in the graph's order. */
    struct block *block;
    struct node *node;
    const char *fault;
    jmp_buf escape;
};

static _Noreturn void report(struct verifier *verifier, const char *what)
{
    struct arena *arena = verifier->graph->arena;
    const struct node *node = verifier->node;
    verifier->fault = node ? arena_format(arena, "in b%u at v%u (%s): %s", verifier->block->id,
                                          node->id, operations[node->operation].name, what)
                           : arena_format(arena, "in b%u: %s", verifier->block->id, what);
    longjmp(verifier->escape, 1);
}

static inline void expect(struct verifier *verifier, bool holds, const char *what)
{
    if (!holds)
        report(verifier, what);
}

static void check_available(struct verifier *verifier, const struct node *value,
                            const struct block *at)
{
    if (!value || value->type == JAVA_VOID || value->replacement)
        report(verifier, "an input is missing");
    if (is_constant(value))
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
    case OP_ARRAY_LENGTH:
    case OP_LOAD_CLASS:
    case OP_IS_INSTANCE:
    case OP_LOAD_FIELD:
    case OP_LOAD_ELEMENT:
    case OP_MONITOR_ENTER:
    case OP_MONITOR_EXIT:
        expect(verifier, node->inputs[0]->type == JAVA_REFERENCE, "it needs an object");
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

static bool has_right_successors(const struct block *block)
{
    switch (block->last->operation) {
    case OP_JUMP:
        return block->successors.count == 1;
    case OP_BRANCH:
    case OP_CATCH:
        return block->successors.count == 2;
    case OP_SWITCH:
        for (uint32_t i = 0; i < block->last->cases->count; i++) {
            if (block->last->cases->entries[i].successor >= block->successors.count)
                return false;
        }
        return block->successors.count;
    default:
        return !block->successors.count;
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
    expect(verifier, node != block->last || has_right_successors(block),
           "wrong number of successors");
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
    /* A frame that is about to return need never be deoptimized. */
    bool is_last_count = node->operation == OP_COUNT_DOWN && block->last->operation == OP_RETURN;
    if ((effects & (COLLECTS | THROWS) && !is_last_count) || node->operation == OP_GUARD ||
        node->operation == OP_DEOPTIMIZE)
        expect(verifier, node->state, "it has no state");
    for (const struct node *state = node->state; state && state->state; state = state->state)
        expect(verifier, state->state->frame.is_in_call, "a caller's state is not in a call");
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
        expect(verifier, !goes_back || block_dominates(block, predecessor),
               "a loop is irreducible");
        expect(verifier, goes_back == (block_is_loop_header(block) && i > 0),
               "a loop has one entry, which comes first");
    }
}

const char *ir_find_fault(struct graph *graph)
{
    struct verifier *verifier = ARENA_NEW(graph->arena, struct verifier);
    verifier->graph = graph;
    verifier->is_defined = ARENA_ARRAY(graph->arena, bool, graph->node_count);
    if (setjmp(verifier->escape))
        return verifier->fault;
    FOR_EACH_BLOCK(block, graph) {
        verifier->block = block;
        verifier->node = NULL;
        check_edges(verifier, block);
        FOR_EACH_NODE(node, block) {
            verifier->node = node;
            check_node(verifier, node);
        }
    }
    return NULL;
}

void ir_verify(struct graph *graph, const char *after)
{
    const char *fault = ir_find_fault(graph);
    if (!fault)
        return;
    ir_print(stderr, graph);
    if (graph->method)
        print_method_name(stderr, graph->method);
    FATAL(": after %s, %s", after, fault);
}
