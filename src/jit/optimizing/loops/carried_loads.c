/* Carries a value round a loop in a phi, where one iteration loads what the one before has stored:
 * a field or element that accumulates, or `row[j - 1]` after `row[j]`. The store stays, so memory
 * is always current, but nothing waits for it. The first value is loaded before the loop. */
#include "jit/optimizing/load_elimination.h"
#include "jit/optimizing/loops/early_loads.h"
#include "jit/optimizing/writes.h"

enum {
    MAX_CARRIED = 4, /* Each takes a register. */
    MAX_INDEX_TERMS = 3
};

struct carrying {
    struct early_loads early;
    struct writes in_loop, since_header;
    const struct known_places *exits;
};

/* How much a sum of invariants and at most one counter changes in each iteration. */
static bool find_step(const struct loop *loop, const struct node *index, int64_t *step)
{
    bool may_wrap;
    *step = 0;
    for (int terms = 0; terms < MAX_INDEX_TERMS && !is_invariant(loop, index); terms++) {
        if (index->operation == OP_PHI && index->block == loop->header)
            return (*step = induction_step(index, &may_wrap));
        bool varies_on_left = index->operation == OP_ADD && is_invariant(loop, index->inputs[1]);
        if (index->operation != OP_ADD || !is_invariant(loop, index->inputs[varies_on_left]))
            return false;
        index = index->inputs[!varies_on_left];
    }
    return is_invariant(loop, index);
}

/* Computes such an index before the loop, as the first iteration would. */
static struct node *first_index(const struct loop *loop, struct node *index)
{
    if (is_invariant(loop, index))
        return index;
    if (index->operation == OP_PHI)
        return index->inputs[0];
    struct node *sum =
        NODE(loop->header->graph, OP_ADD, JAVA_INT, first_index(loop, index->inputs[0]),
             first_index(loop, index->inputs[1]));
    sum->position = index->position;
    node_insert_before(loop_preheader(loop)->last, sum);
    return sum;
}

/* Whether it finds what was in memory when the iteration began, at a place that moves by `step`. */
static bool is_candidate(const struct carrying *carrying, const struct node *load, int64_t *step)
{
    const struct loop *loop = carrying->early.loop;
    *step = 0;
    return (load->operation == OP_LOAD_FIELD ||
            (load->operation == OP_LOAD_ELEMENT && load->type != JAVA_REFERENCE &&
             find_step(loop, load->inputs[1], step))) &&
           !(load->flags & NODE_VOLATILE) && is_invariant(loop, load->inputs[0]) &&
           writes_affect(&carrying->in_loop, load) &&
           !writes_affect(&carrying->since_header, load) &&
           !is_doubtful(&carrying->early, load->inputs[0], load->field);
}

static struct node *value_on_edge(const struct carrying *carrying, uint32_t edge,
                                  const struct node *load, int64_t step)
{
    return find_neighbor(
        carrying->exits[carrying->early.loop->header->predecessors.items[edge]->index], load, step);
}

static bool carry(struct carrying *carrying, struct node *load, int64_t step)
{
    const struct loop *loop = carrying->early.loop;
    struct graph *graph = loop->header->graph;
    uint32_t edge_count = loop->header->predecessors.count;
    for (uint32_t edge = 1; edge < edge_count; edge++) {
        const struct node *value = value_on_edge(carrying, edge, load, step);
        /* What the loop only reads is best read again, which vectors can do too. */
        if (!value || (step && value->operation == OP_LOAD_ELEMENT))
            return false;
    }
    struct node *first = node_copy(graph, load), *phi = phi_create(graph, loop->header, load->type);
    if (step)
        first->inputs[1] = first_index(loop, load->inputs[1]);
    secure_early_load(&carrying->early, first, TRAP_LOOP_GUESS);
    node_insert_before(loop_preheader(loop)->last, first);
    phi->facts = load->facts;
    node_add_input(graph, phi, first);
    for (uint32_t edge = 1; edge < edge_count; edge++)
        node_add_input(graph, phi, value_on_edge(carrying, edge, load, step));
    node_replace(load, phi);
    return true;
}

/* Without `exits`, only tells whether there is a candidate. */
static bool carry_round(struct graph *graph, const struct loop *loop,
                        const struct known_places *exits)
{
    if (loop->has_inner_loops || !is_worth_a_guess(loop, loop->header))
        return false;
    struct carrying carrying = {{.loop = loop}, writes_of_loop(graph, loop), .exits = exits};
    int count = 0;
    FOR_EACH_LOOP_BLOCK(block, loop) {
        bool pays =
            runs_every_iteration(loop, block) ||
            (is_worth_a_guess(loop, block) && 2 * block->frequency > loop->header->frequency);
        FOR_EACH_NODE(node, block) {
            /* A load that has been carried is in no block, and would pass for an invariant. */
            for (uint32_t i = 0; i < node->input_count; i++)
                node->inputs[i] = node_resolve(node->inputs[i]);
            int64_t step;
            if (pays && count < MAX_CARRIED && !carrying.in_loop.anything &&
                is_candidate(&carrying, node, &step))
                count += !exits || carry(&carrying, node, step);
            note_staying_node(&carrying.early, node);
            writes_add(graph, &carrying.since_header, node);
        }
    }
    return count;
}

void carry_loads(struct graph *graph)
{
    const struct known_places *exits = NULL;
    VECTOR_FOR_EACH(loop, &graph->loops) {
        if (!exits && carry_round(graph, *loop, NULL)) {
            exits = reuse_known_values(graph);
            graph_apply_replacements(graph);
        }
        if (exits)
            carry_round(graph, *loop, exits);
    }
    graph->is_unchanged = !exits;
}
