/* Where paths meet. An object stays virtual if it is so on every path, and is otherwise built on
 * those where it is not yet. Objects that nothing can use any more are dropped first.
 *
 * A loop's header is merged from its entry alone, with a phi for each field known to vary. Each
 * back edge then has to fit that picture, or corrects it for the next walk. */
#include "jit/optimizing/partial_escape/virtual_object.h"

struct merge {
    struct walk *walk;
    struct block *block;
    bool is_loop;
    uint32_t way_count;
    struct heap_state **ways;
    struct heap_state result;
    /* For each way and object: the merged object that continues it. Two would lose its identity. */
    SPARSE_ARRAY(struct virtual_object *) claims;
    node_list phis;
    bool must_restart;
};

static struct node *merge_values(struct merge *merge, struct node **values, struct lesson *lesson,
                                 enum java_type type);

static struct node *real_on(struct merge *merge, uint32_t way, struct node *value)
{
    return make_real(merge->walk, merge->ways[way], value, merge->ways[way]->block->last);
}

static struct node *add_phi(struct merge *merge, struct node **values, enum java_type type)
{
    struct node *phi =
        node_create(merge->walk->graph, OP_PHI, type,
                    merge->is_loop ? merge->block->predecessors.count : merge->way_count);
    for (uint32_t way = 0; way < merge->way_count; way++)
        phi->inputs[way] = real_on(merge, way, values[way]);
    VECTOR_PUSH(merge->walk->graph->scratch, &merge->phis, phi);
    return phi;
}

static bool are_all_same(const struct merge *merge, struct node **values)
{
    for (uint32_t way = 1; way < merge->way_count; way++) {
        if (values[way] != values[0])
            return false;
    }
    return true;
}

static void claim(struct merge *merge, uint32_t way, const struct virtual_object *source,
                  struct virtual_object *target)
{
    struct virtual_object **claimant = SPARSE_AT(merge->walk->graph->scratch, &merge->claims,
                                                 source->index * merge->way_count + way);
    if (*claimant) {
        (target->home == merge->block ? target : *claimant)->is_refused = true;
        merge->walk->failed = merge->must_restart = true;
    }
    *claimant = target;
}

static struct node **new_values(const struct merge *merge)
{
    return ARENA_ARRAY(merge->walk->graph->scratch, struct node *, merge->way_count);
}

/* A source may be real, or lack the last slot, if the target is a stand-in. */
static struct node *source_slot(struct merge *merge, uint32_t way,
                                const struct virtual_object *target, struct node *source,
                                uint32_t slot)
{
    const struct heap_state *heap = merge->ways[way];
    const struct virtual_object *object = object_behind(source);
    if (!object)
        return slot_of_original(merge->walk, target, source, slot, heap->block->last);
    return slot < object->slot_count ? slot_value(merge->walk, heap, object, slot)
                                     : root_constant(merge->walk->graph, NULL);
}

/* Those of `sources` that are objects' nodes are virtual on their ways. */
static void merge_slots(struct merge *merge, struct virtual_object *target, struct node **sources)
{
    struct walk *walk = merge->walk;
    struct object_state *state = state_create(walk, &merge->result, target);
    if (object_behind(sources[0]))
        state->lock_count = state_of(merge->ways[0], object_behind(sources[0]))->lock_count;
    for (uint32_t way = 0; way < merge->way_count; way++) {
        if (object_behind(sources[way]))
            claim(merge, way, object_behind(sources[way]), target);
    }
    for (uint32_t slot = 0; slot < target->slot_count && !merge->must_restart; slot++) {
        struct node **values = new_values(merge);
        for (uint32_t way = 0; way < merge->way_count; way++)
            values[way] = source_slot(merge, way, target, sources[way], slot);
        bool is_settled =
            !merge->is_loop && !object_behind(values[0]) && are_all_same(merge, values);
        state->slots[slot] =
            is_settled ? values[0]
                       : merge_values(merge, values, lesson_about(walk, target, merge->block, slot),
                                      values[0]->type);
    }
}

static void keep_object(struct merge *merge, struct virtual_object *object)
{
    if (state_of(&merge->result, object))
        return;
    struct node **values = new_values(merge);
    bool is_virtual = !merge->is_loop ||
                      !lesson_about(merge->walk, object, merge->block, WHOLE_OBJECT)->must_be_built;
    for (uint32_t way = 0; way < merge->way_count; way++) {
        const struct object_state *state = state_of(merge->ways[way], object);
        is_virtual &=
            !state->built && state->lock_count == state_of(merge->ways[0], object)->lock_count;
        values[way] = object->node;
    }
    if (is_virtual) {
        merge_slots(merge, object, values);
        return;
    }
    for (uint32_t way = 0; way < merge->way_count; way++)
        values[way] = real_on(merge, way, object->node);
    state_create(merge->walk, &merge->result, object)->built =
        are_all_same(merge, values) ? values[0] : add_phi(merge, values, JAVA_REFERENCE);
}

static bool can_continue(const struct heap_state *heap, const struct node *value,
                         const struct virtual_object *shape)
{
    const struct virtual_object *object = virtual_in(heap, value);
    if (!object)
        return is_stand_in(shape) && can_stand_in(shape, value, heap->block);
    return object->allocation->class == shape->allocation->class &&
           (object->slot_count == shape->slot_count || is_stand_in(shape)) &&
           object->is_box == shape->is_box && !state_of(heap, object)->lock_count;
}

/* Null unless some of the values are virtual, or will be in the loop, and the others may fit. */
static struct virtual_object *create_united(struct merge *merge, struct node **values)
{
    bool enters_loop =
        merge->is_loop && values[0]->type == JAVA_REFERENCE && !object_behind(values[0]);
    const struct virtual_object *shape =
        enters_loop ? find_successor(merge->walk, merge->block->loop, values[0]) : NULL;
    bool needs_original = false;
    for (uint32_t way = 0; way < merge->way_count; way++) {
        const struct virtual_object *object = virtual_in(merge->ways[way], values[way]);
        needs_original |= !object || is_stand_in(object);
        if (object && (!shape || object->source->frequency > shape->source->frequency))
            shape = object;
    }
    for (uint32_t way = 0; shape && way < merge->way_count; way++) {
        const struct virtual_object *object = virtual_in(merge->ways[way], values[way]);
        if (object ? object->allocation->class != shape->allocation->class
                   : !can_stand_in(shape, values[way], merge->ways[way]->block))
            return NULL;
    }
    return shape ? (needs_original ? stand_in_create : object_create)(merge->walk, shape,
                                                                      merge->block)
                 : NULL;
}

/* The one object for different ones, or null. */
static struct virtual_object *unite(struct merge *merge, struct node **values,
                                    struct lesson *lesson)
{
    lesson->merged = lesson->merged ?: create_united(merge, values);
    if (!lesson->merged || lesson->merged->is_refused)
        return NULL;
    for (uint32_t way = 0; way < merge->way_count; way++) {
        if (!can_continue(merge->ways[way], values[way], lesson->merged))
            return NULL;
    }
    merge_slots(merge, lesson->merged, values);
    return lesson->merged;
}

static struct node *merge_values(struct merge *merge, struct node **values, struct lesson *lesson,
                                 enum java_type type)
{
    if (are_all_same(merge, values) && !(merge->is_loop && lesson->varies)) {
        if (object_behind(values[0]))
            keep_object(merge, object_behind(values[0]));
        return values[0];
    }
    struct virtual_object *united = unite(merge, values, lesson);
    return united ? united->node : add_phi(merge, values, type);
}

static bool is_live(const struct merge *merge, const struct virtual_object *object)
{
    const struct block *block = merge->block;
    for (uint32_t way = 0; way < merge->way_count; way++) {
        if (!state_of(merge->ways[way], object))
            return false;
    }
    /* A back edge will look for what the loop's header had, even if the loop is done with it. */
    for (const struct loop *loop = block->loop; loop; loop = loop->outer) {
        const struct heap_state *head = &merge->walk->loop_heads[loop->header->index];
        if (loop->header != block && object->home != loop->header && state_of(head, object))
            return true;
    }
    VECTOR_FOR_EACH(alias, &object->aliases) {
        if (is_live_at(merge->walk, *alias, block))
            return true;
    }
    return false;
}

/* What an existing phi is to become: an object's node, or null if it stays. */
static struct node *merge_phi(struct merge *merge, struct node *phi)
{
    struct node **values = new_values(merge);
    bool has_object = false;
    for (uint32_t way = 0; way < merge->way_count; way++) {
        values[way] = value_of(merge->walk, phi->inputs[way]);
        has_object |= object_behind(values[way]) != NULL;
    }
    if (!has_object && !(merge->is_loop && phi->type == JAVA_REFERENCE))
        return NULL;
    struct lesson *lesson = lesson_about(merge->walk, phi, merge->block, WHOLE_OBJECT);
    lesson->varies = true;
    struct node *value = merge_values(merge, values, lesson, JAVA_REFERENCE);
    if (object_behind(value))
        return value;
    merge->phis.count--; /* The existing phi serves. */
    return NULL;
}

/* Building an object on one way can undo what was decided before it, so this is repeated. */
static bool try_merge(struct merge *merge, node_list *outcomes)
{
    struct walk *walk = merge->walk;
    uint32_t build_count = walk->build_count;
    merge->result = (struct heap_state){.block = merge->block};
    merge->claims.count = merge->phis.count = outcomes->count = 0;
    merge->must_restart = false;
    for (uint32_t i = 0; i < merge->ways[0]->objects.count; i++) {
        if (is_live(merge, walk->objects.items[i]))
            keep_object(merge, walk->objects.items[i]);
    }
    for (struct node *phi = merge->block->first; phi->operation == OP_PHI && !merge->must_restart;
         phi = phi->next)
        VECTOR_PUSH(walk->graph->scratch, outcomes, merge_phi(merge, phi));
    return !merge->must_restart && build_count == walk->build_count;
}

static struct merge merge_create(struct walk *walk, struct block *block, uint32_t way_count)
{
    return (struct merge){.walk = walk,
                          .block = block,
                          .is_loop = block_is_loop_header(block),
                          .way_count = way_count,
                          .ways =
                              ARENA_ARRAY(walk->graph->scratch, struct heap_state *, way_count)};
}

struct heap_state merge_predecessors(struct walk *walk, struct block *block)
{
    struct merge merge =
        merge_create(walk, block, block_is_loop_header(block) ? 1 : block->predecessors.count);
    for (uint32_t way = 0; way < merge.way_count; way++)
        merge.ways[way] = &walk->exits[block->predecessors.items[way]->index];
    node_list outcomes = {0};
    while (!try_merge(&merge, &outcomes))
        continue;

    struct node *phi = block->first;
    walk->loop_phis[block->index].count = 0;
    VECTOR_FOR_EACH(outcome, &outcomes) {
        struct node *next = phi->next;
        VECTOR_PUSH(walk->graph->scratch, &walk->loop_phis[block->index], phi);
        if (*outcome)
            set_value(walk, phi, *outcome);
        for (uint32_t way = 0; way < merge.way_count && !*outcome && walk->applies; way++)
            phi->inputs[way] = real_on(&merge, way, value_of(walk, phi->inputs[way]));
        phi = next;
    }
    for (uint32_t i = 0; i < merge.phis.count && walk->applies; i++)
        node_insert_before(block->first, merge.phis.items[i]);
    if (merge.is_loop) { /* The loop's own changes must leave this picture as it is. */
        VECTOR_FOR_EACH(state, &merge.result.objects) {
            if (*state)
                (*state)->owner = NULL;
        }
        walk->loop_heads[block->index] = heap_copy(walk, &merge.result, block);
    }
    return merge.result;
}

static void fit_value(struct merge *merge, struct node *expected, struct node *actual,
                      uint32_t edge);

static void fit_slots(struct merge *merge, struct virtual_object *target, struct node *source,
                      uint32_t edge)
{
    struct walk *walk = merge->walk;
    if (object_behind(source))
        claim(merge, 0, object_behind(source), target);
    for (uint32_t slot = 0; slot < target->slot_count && !merge->must_restart; slot++) {
        struct node *expected =
            slot_value(walk, &walk->loop_heads[merge->block->index], target, slot);
        struct node *actual = source_slot(merge, 0, target, source, slot);
        struct lesson *lesson = lesson_about(walk, target, merge->block, slot);
        if (lesson->varies)
            fit_value(merge, expected, actual, edge);
        else if (actual != expected)
            walk->failed = lesson->varies = true;
    }
}

/* `expected` is a phi of the header, or the object that stands for one. */
static void fit_value(struct merge *merge, struct node *expected, struct node *actual,
                      uint32_t edge)
{
    struct virtual_object *target = object_behind(expected);
    if (!target) {
        struct node *real = real_on(merge, 0, actual);
        if (merge->walk->applies)
            expected->inputs[edge] = real;
    } else if (can_continue(merge->ways[0], actual, target)) {
        fit_slots(merge, target, actual, edge);
    } else {
        merge->walk->failed = target->is_refused = true;
    }
}

/* An object that was there before the loop, and stays itself. */
static void fit_kept_object(struct merge *merge, struct virtual_object *object,
                            const struct object_state *expected, uint32_t edge)
{
    struct lesson *lesson = lesson_about(merge->walk, object, merge->block, WHOLE_OBJECT);
    const struct object_state *actual = state_of(merge->ways[0], object);
    if (!actual || actual->built || actual->lock_count != expected->lock_count)
        merge->walk->failed = lesson->must_be_built = true;
    else
        fit_slots(merge, object, object->node, edge);
}

void close_back_edge(struct walk *walk, struct heap_state *heap, struct block *header)
{
    struct merge merge = merge_create(walk, header, 1);
    const struct heap_state *head = &walk->loop_heads[header->index];
    uint32_t edge = block_predecessor_index(header, heap->block), build_count;
    merge.ways[0] = heap;
    do {
        build_count = walk->build_count;
        merge.claims.count = 0;
        for (uint32_t i = 0; i < head->objects.count; i++) {
            const struct object_state *expected = head->objects.items[i];
            if (expected && !expected->built && walk->objects.items[i]->home != header)
                fit_kept_object(&merge, walk->objects.items[i], expected, edge);
        }
        VECTOR_FOR_EACH(phi, &walk->loop_phis[header->index])
            fit_value(&merge, value_of(walk, *phi), value_of(walk, (*phi)->inputs[edge]), edge);
    } while (build_count != walk->build_count && !merge.must_restart);
}
