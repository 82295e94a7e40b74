/* Simplification: passes every node through the emitter again, now that loops are closed and other
 * passes have replaced values. Drops the guards and branches that are decided, and redundant phis.
 * Dominators are recomputed on the way, so that a removed edge helps the blocks that follow. */
#include "jit/method_record.h"
#include "jit/optimizing/passes.h"

static void drop_edge(struct block *from, struct block *to)
{
    block_remove_predecessor(to, block_predecessor_index(to, from));
}

static void drop_successors(struct block *block)
{
    while (block->successors.count)
        drop_edge(block, VECTOR_POP(&block->successors));
}

void keep_only_successor(struct graph *graph, struct block *block, uint32_t index)
{
    struct block *kept = block->successors.items[index];
    drop_successors(block);
    node_remove(block->last);
    block_jump(graph, block, kept);
}

/* The back edges are yet to be visited, so only what their values' nodes say is known. */
static struct facts facts_of_loop_phi(struct emitter *emitter, const struct node *phi)
{
    struct facts first = facts_at(emitter, phi->inputs[0]), facts = first;
    bool may_wrap, is_only_null = is_null_constant(phi->inputs[0]);
    for (uint32_t i = 1; i < phi->input_count; i++) {
        struct facts next = phi->inputs[i]->facts;
        if (phi->inputs[i] == phi)
            continue;
        if (is_only_null)
            facts = (struct facts){.class = next.class, .is_exact = next.is_exact};
        facts = facts_either(phi->type, facts, next);
        is_only_null = false;
    }
    int64_t step = induction_step(phi, &may_wrap);
    if (step > 0 && !may_wrap)
        facts.low = first.low;
    else if (step < 0 && !may_wrap)
        facts.high = first.high;
    return facts;
}

/* The one value other than itself that a phi can have, or null. */
static struct node *only_input(struct node *phi)
{
    struct node *only = NULL;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        struct node *input = phi->inputs[i];
        if (input != phi && only && input != only)
            return NULL;
        only = input == phi ? only : input;
    }
    return only;
}

static struct node *equal_phi_before(const struct node *phi)
{
    enum {
        SEARCH_LIMIT = 16
    };
    int budget = SEARCH_LIMIT;
    for (struct node *other = phi->previous; other && budget--; other = other->previous) {
        uint32_t same = 0;
        while (same < phi->input_count &&
               (phi->inputs[same] == other->inputs[same] ||
                (phi->inputs[same] == phi && other->inputs[same] == other)))
            same++;
        if (same == phi->input_count)
            return other;
    }
    return NULL;
}

static void simplify_phi(struct emitter *emitter, struct node *phi)
{
    struct node *same = only_input(phi) ?: equal_phi_before(phi);
    if (same)
        node_replace(phi, same);
    else if (!is_floating_type(phi->type))
        phi->facts = facts_both(phi->type,
                                block_is_loop_header(phi->block) ? facts_of_loop_phi(emitter, phi)
                                                                 : facts_of_phi(emitter, phi),
                                phi->facts);
}

static enum answer decide_node(struct emitter *emitter, struct node *node)
{
    struct comparison comparison = comparison_of(node);
    enum answer answer = comparison_decide(emitter, &comparison);
    node_set_comparison(node, comparison);
    return answer;
}

/* `x >= 0` and then `x < n` is one unsigned comparison. If it fails the first place gets the blame,
 * and is a branch the next time. */
static void absorb_sign_check(struct node *guard)
{
    struct node *sign = guard->previous, *limit = guard->inputs[1];
    while (sign && operations[sign->operation].effects & PURE && sign != limit)
        sign = sign->previous;
    if (!sign || sign->operation != OP_GUARD || sign->inputs[0] != guard->inputs[0] ||
        sign->condition != IF_AT_LEAST || !is_integer_type(limit->type) ||
        !is_constant(sign->inputs[1]) || sign->inputs[1]->integer ||
        (guard->condition & ~IF_EQUAL) != IF_LESS || limit->facts.low < 0)
        return;
    node_set_comparison(
        sign, (struct comparison){guard->inputs[0], guard->condition | IF_UNSIGNED, limit});
    node_remove(guard);
}

/* A null check that follows a cast goes before it, where it costs nothing and spares the cast its
 * own test for null. */
static void precede_cast(struct node *guard)
{
    enum {
        REACH = 12
    };
    if (guard->condition != IF_NOT_EQUAL || !is_null_constant(guard->inputs[1]))
        return;
    struct node *cast = guard->previous;
    for (int i = 0; i < REACH && cast; i++, cast = cast->previous) {
        struct node *test = cast->previous;
        if (cast->operation != OP_GUARD || cast->inputs[0] != test ||
            test->operation != OP_IS_INSTANCE || test->inputs[0] != guard->inputs[0] ||
            !(test->flags & NODE_NULL_PASSES) ||
            has_trapped(cast->state->position->method, cast->state->position->bci, guard->trap))
            continue;
        guard->state = cast->state;
        node_remove(guard);
        node_insert_before(test, guard);
        return;
    }
}

static void simplify_guard(struct emitter *emitter, struct node *guard)
{
    enum answer answer = decide_node(emitter, guard);
    if (answer == YES) {
        node_remove(guard);
    } else if (answer == MAYBE) {
        comparison_learn(emitter, comparison_of(guard));
        if (emitter->expands_division)
            precede_cast(guard);
        absorb_sign_check(guard);
    } else {
        while (guard->next)
            node_remove(guard->next);
        guard->operation = OP_DEOPTIMIZE;
        guard->input_count = 0;
        drop_successors(guard->block);
    }
}

static void simplify_node(struct emitter *emitter, struct node *node)
{
    for (uint32_t i = 0; i < node->input_count; i++)
        node->inputs[i] = node_resolve(node->inputs[i]);
    emitter->before = node;
    emitter->position = node->position;
    if (node->operation == OP_PHI) {
        simplify_phi(emitter, node);
    } else if (node->operation == OP_GUARD) {
        simplify_guard(emitter, node);
    } else if (node->operation == OP_BRANCH) {
        enum answer answer = decide_node(emitter, node);
        if (answer != MAYBE)
            keep_only_successor(emitter->graph, node->block, answer == NO);
    } else if (node->operation == OP_SWITCH && is_constant(node->inputs[0])) {
        keep_only_successor(emitter->graph, node->block,
                            switch_successor(node->cases, node->inputs[0]->integer));
    } else {
        struct node *value = emit_again(emitter, node);
        if (value != node)
            node_replace(node, value);
    }
}

/* False if nothing reaches the block any more. */
static bool enter_block(struct emitter *emitter, struct block *block)
{
    struct block *dominator = NULL;
    VECTOR_FOR_EACH(predecessor, &block->predecessors) {
        if ((*predecessor)->index < block->index)
            dominator = dominator ? common_dominator(dominator, *predecessor) : *predecessor;
    }
    emitter->block = block;
    if (!dominator)
        return block == emitter->graph->entry;
    block_set_dominator(block, dominator);
    if (block->predecessors.count == 1 && dominator->last->operation == OP_BRANCH) {
        struct comparison comparison = comparison_of(dominator->last);
        comparison_learn(emitter, dominator->successors.items[0] == block
                                      ? comparison
                                      : comparison_negate(comparison));
    }
    return true;
}

static void absorb_successors(struct block *block)
{
    while (block->last && block->last->operation == OP_JUMP && block->successors.count &&
           block->successors.items[0]->predecessors.count == 1) {
        struct block *next = block->successors.items[0];
        node_remove(block->last);
        FOR_EACH_NODE(node, next) {
            if (node->operation == OP_PHI) {
                node_replace(node, node->inputs[0]);
            } else {
                node_remove(node);
                node_append(block, node);
            }
        }
        block->successors = next->successors;
        block->graph->needs_order = true;
        VECTOR_FOR_EACH(successor, &block->successors)
            (*successor)->predecessors.items[block_predecessor_index(*successor, next)] = block;
    }
}

static void simplify_with(struct emitter *emitter)
{
    FOR_EACH_BLOCK(block, emitter->graph) {
        if (!enter_block(emitter, block)) {
            drop_successors(block);
            continue;
        }
        FOR_EACH_NODE(node, block) {
            if (node->block)
                simplify_node(emitter, node);
        }
    }
    FOR_EACH_BLOCK(block, emitter->graph)
        absorb_successors(block);
}

void simplify(struct graph *graph)
{
    struct emitter emitter = emitter_create(graph);
    simplify_with(&emitter);
}

void simplify_and_expand(struct graph *graph)
{
    struct emitter emitter = emitter_create(graph);
    emitter.expands_division = true;
    simplify_with(&emitter);
}
