/* Placement: decides where each remaining allocation goes, and what each call asks of its callee
 * for a fresh result. No choice here can be unsound, since the barrier repairs every wrong one.
 *
 * A call passes a site's request (vm/mm/allocation_site.h). A callee that follows it stamps its
 * objects with that site, so feedback blames the caller whose guess was wrong, and no other. */
#include "base/options.h"
#include "jit/optimizing/escape/escape.h"
#include "jit/optimizing/escape/scopes.h"
#include "vm/mm/allocation_site.h"
#include "vm/mm/scan.h"
#include "vm/well_known.h"

enum {
    MAX_LOCAL_BYTES = 256 * 1024,
    /* Guesses at what cannot be known. */
    TYPICAL_ARRAY_BYTES = 64,
    TYPICAL_RESULT_BYTES = 48,
    UNKNOWN_RESULT_BYTES = 8,
};

static const float LEAST_FRESH_SHARE = 0.01F;

struct placer {
    struct graph *graph;
    struct analysis *analysis;
    struct node *callers_request, *last_context; /* Made on demand. */
    struct garbage_estimate garbage;
};

static size_t expected_size(const struct node *node)
{
    const struct class *class = node->allocation->class;
    if (node->operation != OP_NEW_ARRAY)
        return class->instance_size;
    const struct node *length = node->inputs[1];
    return is_constant(length) && length->integer >= 0 ? array_size(class, (int32_t)length->integer)
                                                       : TYPICAL_ARRAY_BYTES;
}

static bool belongs_on_heap(const struct node *node)
{
    const struct class *class = node->allocation->class;
    return class->has_finalizer || has_referent(class) || expected_size(node) > MAX_LOCAL_BYTES ||
           class_is_subtype(class, known_classes[KNOWN_throwable]);
}

/* Null unless a plugin has made the choice. */
static const struct choice *advised_choice(const struct analysis *analysis, const struct node *node)
{
    const struct advice *advice = analysis->values[node->id].advice;
    return advice && advice->has_choice ? &advice->choice : NULL;
}

static bool dies_in_its_scope(struct analysis *analysis, const struct node *node)
{
    const struct escape_set *set = set_find(set_of(analysis, node));
    const struct loop *loop = node->block->loop;
    return !advised_choice(analysis, node) && set->state <= ESCAPE_METHOD &&
           set->loop_depth >= (loop ? loop->depth : 0);
}

static struct choice choose_by_keeper(const struct placer *placer, struct node *node)
{
    if (advised_choice(placer->analysis, node))
        return *advised_choice(placer->analysis, node);
    struct keeper keeper = keeper_of(placer->analysis, node, false);
    /* The parts of a result follow the request directly, which is cheaper than asking the whole. */
    if (keeper.owner && is_allocation(keeper.owner) &&
        keeper.owner->block->loop == node->block->loop &&
        keeper_of(placer->analysis, node, true).kind == KEPT_BY_RESULT)
        keeper.kind = KEPT_BY_RESULT;
    if (keeper.kind == KEPT_BY_CONSTANT)
        return (struct choice){PLACE_HEAP, NULL};
    if (keeper.kind == KEPT_BY_OWNER && options.place_with_owner)
        return (struct choice){PLACE_WITH_OWNER, keeper.owner};
    if (keeper.kind == KEPT_BY_RESULT && options.place_with_result &&
        placer->graph->compilation->entry_bci == METHOD_ENTRY)
        return (struct choice){PLACE_WITH_RESULT, NULL};
    bool is_tried =
        options.place_on_trial || set_find(set_of(placer->analysis, node))->state <= ESCAPE_METHOD;
    return (struct choice){is_tried ? PLACE_ON_TRIAL : PLACE_HEAP, NULL};
}

/* Building the requests. */

static struct node *combine(struct graph *graph, struct node *next, enum operation operation,
                            struct node *left, struct node *right)
{
    return node_insert_for(next, NODE(graph, operation, JAVA_INT, left, right));
}

static struct node *callers_request(struct placer *placer)
{
    if (!placer->callers_request)
        placer->callers_request = node_insert_for(
            placer->graph->entry->first, node_create(placer->graph, OP_RESULT_REGION, JAVA_INT, 0));
    return placer->callers_request;
}

static struct node *context_of_request(struct placer *placer, struct node *next)
{
    _Static_assert(TRUST_IN_LOCAL_CONTEXT == 2, "either bit of a request must set that one");
    struct graph *graph = placer->graph;
    struct node *request = callers_request(placer);
    struct node *bits =
        combine(graph, next, OP_OR, request, combine(graph, next, OP_ADD, request, request));
    return combine(graph, next, OP_OR, bits, int_constant(graph, CONTEXT_HEAP));
}

/* What best tells this method's callers apart, for a site with no likely owner: where they want the
 * result, or else where the first parameter lies. */
static struct node *method_context(struct placer *placer, struct node *next)
{
    struct graph *graph = placer->graph;
    if (options.split_trials && graph->compilation->entry_bci == METHOD_ENTRY) {
        if (graph->signature->result == JAVA_REFERENCE)
            return context_of_request(placer, next);
        for (struct node *node = graph->entry->first; node; node = node->next) {
            if (node->operation == OP_PARAMETER && node->type == JAVA_REFERENCE)
                return node_insert_for(next, NODE(graph, OP_OWNER_CONTEXT, JAVA_INT, node));
        }
    }
    return int_constant(graph, CONTEXT_HEAP);
}

/* Worked out only on the paths that need it, but before any loop. */
static struct node *context_at(struct placer *placer, struct node *node)
{
    struct node *last = placer->last_context;
    if (last && (is_constant(last) || block_dominates(last->block, node->block)))
        return last;
    struct block *block = outside_loops(node->block);
    return placer->last_context = method_context(placer, block == node->block ? node : block->last);
}

/* An owner does not move between the regions often enough to be worth asking again nearby. */
static struct node *owner_context(struct placer *placer, struct node *node, struct node *owner)
{
    for (struct node *earlier = node->previous; earlier && !(node_effects(earlier) & CLOBBERS);
         earlier = earlier->previous) {
        if (earlier->operation == OP_OWNER_CONTEXT && earlier->inputs[0] == owner)
            return earlier;
    }
    return node_insert_for(node, NODE(placer->graph, OP_OWNER_CONTEXT, JAVA_INT, owner));
}

/* Also sets how far the site is trusted at first. */
static struct node *trial_context(struct placer *placer, struct node *node, uint32_t number,
                                  struct node *owner)
{
    if (!owner)
        return context_at(placer, node);
    struct allocation_site *site = allocation_site_at(number);
    site->trust.value = site->first_trust = TRUST_IN_LOCAL_CONTEXT;
    return owner_context(placer, node, owner);
}

static void stamp_with_callers_site(struct placer *placer, struct node *object)
{
    struct graph *graph = placer->graph;
    struct node *next = object->next->operation == OP_CATCH
                            ? object->block->successors.items[0]->first
                            : object->next;
    while (next->operation == OP_PHI)
        next = next->next;
    struct node *identity = combine(graph, next, OP_SHIFT_RIGHT_UNSIGNED, callers_request(placer),
                                    int_constant(graph, REQUEST_SITE_SHIFT - 1));
    struct node *offset = long_constant(graph, offsetof(struct object, identity));
    node_insert_for(next, NODE(graph, OP_STORE_RAW, JAVA_VOID, object, offset, identity))
        ->memory_type = JAVA_INT;
}

static uint32_t create_site(struct graph *graph, const char *what, const char *name,
                            const struct position *position)
{
    const struct method *method = graph->method;
    const char *place = position ? position_text(graph->arena, position) : "an unknown place";
    return allocation_site_create(&graph->compilation->allocation_sites,
                                  arena_format(graph->arena, "%s %s at %s in %s::%s", what, name,
                                               place, class_external_name(method->holder),
                                               method->name->text));
}

/* Placing. */

static void record_verdict(struct placer *placer, const struct node *node, enum placement placement)
{
    struct verdict *verdict = verdict_of(placer->analysis, node);
    if (node->block->frequency > verdict->placed_frequency) {
        verdict->placed_frequency = node->block->frequency;
        verdict->placement = placement;
    }
}

static void place_allocation(struct placer *placer, struct node *node)
{
    struct graph *graph = placer->graph;
    struct choice choice = {PLACE_HEAP, NULL};
    if (graph->compilation->directive->use_thread_local_heap && !belongs_on_heap(node))
        choice = dies_in_its_scope(placer->analysis, node) ? (struct choice){PLACE_LOCAL, NULL}
                                                           : choose_by_keeper(placer, node);
    record_verdict(placer, node, choice.placement);
    /* Each copy of an instruction gets its own feedback. */
    struct allocation *allocation = node->allocation =
        arena_copy(graph->arena, node->allocation, sizeof(struct allocation));
    allocation->site =
        create_site(graph, "new", class_external_name(allocation->class), allocation->position);
    if (choice.placement == PLACE_HEAP || !allocation->site)
        return;
    if (choice.placement == PLACE_LOCAL) {
        node->inputs[0] = int_constant(graph, REQUEST_PROVED_LOCAL);
    } else if (choice.placement == PLACE_WITH_RESULT) {
        node->inputs[0] = callers_request(placer);
        stamp_with_callers_site(placer, node);
    } else {
        node->inputs[0] = trial_context(placer, node, allocation->site, choice.owner);
    }
    expect_garbage(&placer->garbage, placer->analysis, node, (float)expected_size(node));
}

static const char *callee_name(const struct node *call)
{
    if (call->operation == OP_CALL_RUNTIME)
        return call->function->name;
    return call->call->method ? call->call->method->name->text : "a method handle";
}

/* The bytes of fresh result that a call is expected to return; 0 if it is not worth a request. */
static float expected_result_size(const struct placer *placer, const struct node *call)
{
    enum freshness freshness = placer->analysis->values[call->id].freshness;
    if (call->type != JAVA_REFERENCE || freshness == NEVER_FRESH)
        return 0;
    if (call->operation != OP_CALL || !call->call->is_profiled)
        return freshness == OFTEN_FRESH ? TYPICAL_RESULT_BYTES : UNKNOWN_RESULT_BYTES;
    float share = call->call->fresh_share;
    return share < LEAST_FRESH_SHARE ? 0 : share * TYPICAL_RESULT_BYTES;
}

/* Null for the heap. */
static struct node *request_for_result(struct placer *placer, struct node *call)
{
    float size = options.place_with_result ? expected_result_size(placer, call) : 0;
    if (size == 0)
        return NULL;
    struct choice choice = choose_by_keeper(placer, call);
    if (choice.placement == PLACE_HEAP)
        return NULL;
    if (choice.placement == PLACE_WITH_RESULT)
        return callers_request(placer);
    expect_garbage(&placer->garbage, placer->analysis, call, size);
    uint32_t site = create_site(placer->graph, "the result of", callee_name(call), call->position);
    if (!site)
        return NULL;
    struct node *request = NODE(placer->graph, OP_TRIAL_REQUEST, JAVA_INT,
                                trial_context(placer, call, site, choice.owner));
    request->integer = site;
    return node_insert_for(call, request);
}

static void place_result(struct placer *placer, struct node *call)
{
    if (!placer->graph->compilation->directive->use_thread_local_heap)
        return;
    struct node *request = request_for_result(placer, call);
    if (call->operation == OP_CALL) {
        if (request)
            call->inputs[CALL_REGION] = request;
        expect_leftovers(&placer->garbage, call);
    } else if (request) {
        call->function = call->function->placed;
        node_add_input(placer->graph, call, request);
    }
}

void place_allocations(struct graph *graph)
{
    /* Objects have been removed and moved since the first analysis. */
    struct placer placer = {
        .graph = graph,
        .analysis = analyze_graph(graph, graph->escapes->summarizer, WINNOW_FOR_PLACEMENT, false),
        .garbage.in_loop = ARENA_ARRAY(graph->arena, float, graph->blocks.count)};
    FOR_EACH_BLOCK(block, graph) {
        FOR_EACH_NODE(node, block) {
            if (is_allocation(node))
                place_allocation(&placer, node);
            else if (node->operation == OP_CALL || node->operation == OP_CALL_RUNTIME)
                place_result(&placer, node);
        }
    }
    add_scopes(graph, &placer.garbage);
}
