/* Lock elision: removes the locking of objects that no other thread can reach.
 *
 * Sound because such a monitor is never contended and orders nothing. A frame that deoptimizes must
 * own its monitors, so its states name the elided locks, to be taken then. The decision is made for
 * a whole escape set, so it is the same for an enter, its exits and every user of a shared state.
 * Gives up on an object that is shared anywhere in the method, even after it is unlocked.
 * A plugin's word is no proof unless the user says so; VerifyEscapes then only counts its errors.
 */
#include "base/options.h"
#include "jit/optimizing/escape/analysis.h"
#include "jit/optimizing/escape/escape.h"
#include "vm/mm/local_heap.h"

static const struct runtime_function verify_unshared = {.name = "local_heap_verify_unshared",
                                                        .address = local_heap_verify_unshared,
                                                        .effects = EFFECT | COLLECTS,
                                                        .takes_thread = true,
                                                        .use = USE_INSPECTS};

static const struct runtime_function audit_unshared = {.name = "local_heap_audit_unshared",
                                                       .address = local_heap_audit_unshared,
                                                       .effects = EFFECT | COLLECTS,
                                                       .takes_thread = true,
                                                       .use = USE_INSPECTS};

/* Null unless the object is unshared. */
static const struct escape_set *unshared_set(struct analysis *analysis, const struct node *object)
{
    if (!object || !object->block)
        return NULL;
    const struct escape_set *set = set_find(set_of(analysis, object));
    return set_is_unshared(set) ? set : NULL;
}

static void add_check(struct graph *graph, struct node *node,
                      const struct runtime_function *function)
{
    if (options.verify_escapes && node->operation == OP_MONITOR_ENTER) {
        struct node *check = NODE(graph, OP_CALL_RUNTIME, JAVA_VOID, node->inputs[0]);
        check->function = function;
        check->state = node->state;
        check->position = node->position;
        node_insert_before(node->next, check);
    }
}

static void mark_elided_locks(struct graph *graph, struct node *state, uint32_t stamp)
{
    for (; state && state->last_visit != stamp; state = state->state) {
        state->last_visit = stamp;
        for (uint32_t i = state->input_count - state->frame.lock_count; i < state->input_count;
             i++) {
            if (unshared_set(graph->escapes, state->inputs[i]))
                state->inputs[i] = NODE(graph, OP_ELIDED_LOCK, JAVA_REFERENCE, state->inputs[i]);
        }
    }
}

void elide_locks(struct graph *graph)
{
    struct analysis *analysis = graph->escapes;
    uint32_t assumed_calls = 0;
    bool has_elided = false;
    bool is_proved = !escape_settings->plugin || options.trust_escape_analysis;
    VECTOR_FOR_EACH(monitor, &analysis->monitors) {
        const struct escape_set *set = unshared_set(analysis, (*monitor)->inputs[0]);
        if (set)
            add_check(graph, *monitor, is_proved ? &verify_unshared : &audit_unshared);
        if (set && is_proved) {
            has_elided = true;
            assumed_calls |= set->assumed_calls;
            node_remove(*monitor);
        }
    }
    if (!has_elided)
        return;
    VECTOR_FOR_EACH(needed, &analysis->assumptions) {
        if (needed->assumed_calls & assumed_calls)
            compilation_assume(graph->compilation, needed->assumption);
    }
    uint32_t stamp = visit_begin();
    FOR_EACH_BLOCK(block, graph) {
        FOR_EACH_NODE(node, block)
            mark_elided_locks(graph, node->state, stamp);
    }
}
