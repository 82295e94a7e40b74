/* Moves what does not change in a loop to before it, inner loops first.
 *
 * A guard that every iteration passes is made once, in the state before the loop. That is a guess,
 * since the loop might not have reached it. A load moves if nothing in the loop can write its
 * place, and takes along new guards that make it safe; simplification drops those already made.
 * Bolder guesses have a trap of their own: the guards of blocks that only some iterations run, and
 * that an array which is read is none of those that are written. */
#include "jit/optimizing/loops/early_loads.h"
#include "jit/optimizing/writes.h"

enum {
    MAX_STORED_ARRAYS = 3
};

struct hoisting {
    struct early_loads early;
    struct writes writes;
    bool may_guard, may_guess;
    node_list stores; /* One for each array and type written, if loads may move past them. */
};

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
           is_doubtful(&hoisting->early, address->inputs[0]->inputs[0], NULL);
}

/* Whether the load's array could differ from all that the loop writes. */
static bool may_pass_stores(const struct hoisting *hoisting, const struct node *load)
{
    if (load->operation != OP_LOAD_ELEMENT || !hoisting->stores.count)
        return false;
    VECTOR_FOR_EACH(store, &hoisting->stores) {
        const struct node *array = (*store)->inputs[0];
        if ((*store)->memory_type == load->memory_type &&
            (array == load->inputs[0] || !is_invariant(hoisting->early.loop, array)))
            return false;
    }
    return true;
}

static void guard_against_stores(const struct hoisting *hoisting, const struct node *load)
{
    VECTOR_FOR_EACH(store, &hoisting->stores) {
        if ((*store)->memory_type == load->memory_type)
            guard_loop(hoisting->early.loop,
                       (struct comparison){load->inputs[0], IF_NOT_EQUAL, (*store)->inputs[0]},
                       TRAP_LOOP_GUESS);
    }
}

static bool prepare_load(struct hoisting *hoisting, struct node *load, bool may_guard,
                         enum trap trap)
{
    bool is_overwritten =
        operations[load->operation].effects & READS && writes_affect(&hoisting->writes, load);
    if (load->flags & NODE_VOLATILE ||
        (is_overwritten && !(may_guard && may_pass_stores(hoisting, load))) ||
        (!may_guard && early_load_needs_guards(load)) ||
        !secure_early_load(&hoisting->early, load, trap))
        return false;
    if (is_overwritten)
        guard_against_stores(hoisting, load);
    return true;
}

/* Makes the guards that the node needs, if it may move. */
static bool prepare(struct hoisting *hoisting, struct node *node, bool always_runs, bool may_guard)
{
    enum trap trap = always_runs ? TRAP_LOOP_PREDICATE : TRAP_LOOP_GUESS;
    switch (node->operation) {
    case OP_GUARD:
        if (!may_guard || (node->trap == TRAP_LOOP_GUESS && !hoisting->may_guess))
            return false;
        node->trap = node->trap == TRAP_LOOP_GUESS ? TRAP_LOOP_GUESS : trap;
        node->state = loop_guard_state(hoisting->early.loop, node->trap);
        return true;
    case OP_LOAD_FIELD:
    case OP_LOAD_ELEMENT:
    case OP_ARRAY_LENGTH:
    case OP_LOAD_CLASS:
        return prepare_load(hoisting, node, may_guard, trap);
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
    const struct loop *loop = hoisting->early.loop;
    bool always_runs = runs_every_iteration(loop, block);
    bool pays = block->loop == loop &&
                (always_runs || block->frequency > 2 * loop_preheader(loop)->frequency);
    bool may_guard = pays && hoisting->may_guard && (always_runs || is_worth_a_guess(loop, block));
    FOR_EACH_NODE(node, block) {
        if (pays && has_invariant_inputs(loop, node) &&
            prepare(hoisting, node, always_runs, may_guard)) {
            node_remove(node);
            node_insert_before(loop_preheader(loop)->last, node);
            /* Its range may have rested on a test that stays behind. */
            if (operations[node->operation].effects & PURE && is_integer_type(node->type))
                node->facts = facts_unknown(node->type);
            block->graph->is_unchanged = false;
        } else {
            note_staying_node(&hoisting->early, node);
        }
    }
}

static void hoist_from_loop(struct graph *graph, const struct loop *loop, node_list stores)
{
    struct hoisting hoisting = {{.loop = loop},
                                writes_of_loop(graph, loop),
                                loop_guard_state(loop, TRAP_LOOP_PREDICATE),
                                loop_guard_state(loop, TRAP_LOOP_GUESS),
                                stores};
    FOR_EACH_LOOP_BLOCK(block, loop)
        hoist_from(&hoisting, block);
}

void hoist_invariants(struct graph *graph)
{
    graph->is_unchanged = true;
    for (uint32_t i = graph->loops.count; i--;)
        hoist_from_loop(graph, graph->loops.items[i], (node_list){0});
}

/* One value may be cast to arrays of different types, on different paths. */
static bool has_store_like(const node_list *stores, const struct node *other)
{
    VECTOR_FOR_EACH(store, stores) {
        if ((*store)->inputs[0] == other->inputs[0] && (*store)->memory_type == other->memory_type)
            return true;
    }
    return false;
}

/* None if there are too many, or if elements may change in another way. */
static node_list element_stores(struct graph *graph, const struct loop *loop)
{
    node_list stores = {0};
    struct writes others = {0};
    FOR_EACH_LOOP_BLOCK(block, loop) {
        FOR_EACH_NODE(node, block) {
            if (node->operation != OP_STORE_ELEMENT || node->flags & NODE_VOLATILE)
                writes_add(graph, &others, node);
            else if (!has_store_like(&stores, node))
                VECTOR_PUSH(graph->arena, &stores, node);
            if (others.anything || others.element_types || stores.count > MAX_STORED_ARRAYS)
                return (node_list){0};
        }
    }
    return stores;
}

void hoist_past_stores(struct graph *graph)
{
    graph->is_unchanged = true;
    VECTOR_FOR_EACH(each, &graph->loops) {
        const struct loop *loop = *each;
        if (loop->has_inner_loops || !is_worth_a_guess(loop, loop->header))
            continue;
        node_list stores = element_stores(graph, loop);
        if (stores.count)
            hoist_from_loop(graph, loop, stores);
    }
}
