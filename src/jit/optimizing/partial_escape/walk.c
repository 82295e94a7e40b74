/* The walks of partial escape analysis: what each operation does to a virtual object. */
#include "jit/optimizing/escape/escape.h"
#include "jit/optimizing/escape/settings.h"
#include "jit/optimizing/partial_escape/virtual_object.h"
#include <string.h>

/* The walks almost always settle in three; these limits keep the worst case linear. */
enum {
    MAX_OBJECTS = 600,
    MAX_WALKS = 16
};

static void consider(struct walk *walk, struct node *node)
{
    struct class *class = node->allocation->class;
    struct virtual_object shape = {.allocation = node->allocation,
                                   .layout = node->allocation,
                                   .source = node->block,
                                   .is_box = node->operation == OP_BOX};
    if (node->operation == OP_NEW_ARRAY) {
        if (!is_constant(node->inputs[1]))
            return;
        shape.slot_count = (uint32_t)node->inputs[1]->integer;
    } else {
        if (class->layout != LAYOUT_INSTANCE || class->has_finalizer)
            return;
        allocation_list_fields(walk->graph, node->allocation);
        shape.slot_count = node->allocation->field_count;
    }
    if (may_remove(node->allocation) && shape.slot_count <= escape_settings->max_removed_slots &&
        walk->objects.count < MAX_OBJECTS)
        walk->object_of[node->id] = object_create(walk, &shape, NULL);
}

static void find_objects(struct walk *walk)
{
    struct graph *graph = walk->graph;
    FOR_EACH_BLOCK(block, graph) {
        FOR_EACH_NODE(node, block) {
            if (is_allocation(node))
                consider(walk, node);
        }
    }
}

static void drop(struct walk *walk, struct node *node)
{
    if (walk->applies)
        node_remove(node);
}

/* The slot that an access names, or WHOLE_OBJECT. Dead code may name none. */
static uint32_t slot_of(struct walk *walk, const struct virtual_object *object,
                        const struct node *access)
{
    if (access->operation == OP_LOAD_FIELD || access->operation == OP_STORE_FIELD) {
        for (uint32_t i = 0; i < object->allocation->field_count; i++) {
            if (object->allocation->fields[i] == access->field)
                return i;
        }
        return WHOLE_OBJECT;
    }
    const struct node *index = value_of(walk, access->inputs[1]);
    bool fits = class_is_array(object->allocation->class) && is_constant(index) &&
                (uint64_t)index->integer < object->slot_count;
    return fits && slot_type(object, 0) == access->memory_type ? (uint32_t)index->integer
                                                               : WHOLE_OBJECT;
}

static bool access_slot(struct walk *walk, struct heap_state *heap, struct node *node,
                        const struct virtual_object *object)
{
    uint32_t slot = slot_of(walk, object, node);
    if (slot == WHOLE_OBJECT || (may_exist(object) && node->type == JAVA_VOID))
        return false;
    if (node->type != JAVA_VOID) {
        set_value(walk, node, slot_value(walk, heap, object, slot));
        return true;
    }
    state_to_change(walk, heap, object)->slots[slot] =
        value_of(walk, node->inputs[node->input_count - 1]);
    drop(walk, node);
    return true;
}

static bool test_class(struct walk *walk, struct node *node, struct class *class)
{
    const struct node *wanted = value_of(walk, node->inputs[1]);
    if (is_constant(wanted))
        set_value(walk, node,
                  int_constant(walk->graph, node->flags & NODE_EXACT
                                                ? class == wanted->address
                                                : class_is_subtype(class, wanted->address)));
    return is_constant(wanted);
}

/* Does the node's work on its first input, and returns false if that needs a real object. */
static bool operate(struct walk *walk, struct heap_state *heap, struct node *node,
                    const struct virtual_object *object)
{
    switch (node->operation) {
    case OP_LOAD_FIELD:
    case OP_STORE_FIELD:
    case OP_LOAD_ELEMENT:
    case OP_STORE_ELEMENT:
        return access_slot(walk, heap, node, object);
    case OP_ARRAY_LENGTH:
        set_value(walk, node, int_constant(walk->graph, (int32_t)object->slot_count));
        return true;
    case OP_LOAD_CLASS:
        set_value(walk, node, class_constant(walk->graph, object->allocation->class));
        return true;
    case OP_IS_INSTANCE:
        return test_class(walk, node, object->allocation->class);
    case OP_MONITOR_ENTER:
    case OP_MONITOR_EXIT:
        if (may_exist(object))
            return false;
        state_to_change(walk, heap, object)->lock_count +=
            node->operation == OP_MONITOR_ENTER ? 1 : -1;
        drop(walk, node);
        return true;
    default:
        return false;
    }
}

/* A virtual object is itself and nothing else, unless it may exist already. */
static bool compare_identities(struct walk *walk, const struct heap_state *heap, struct node *node)
{
    struct node *left = value_of(walk, node->inputs[0]), *right = value_of(walk, node->inputs[1]);
    const struct virtual_object *one = virtual_in(heap, left), *other = virtual_in(heap, right);
    bool is_known = (one && (!may_exist(one) || left == right || is_null_constant(right))) ||
                    (other && !may_exist(other));
    if (is_known && walk->applies) {
        node->inputs[0] = int_constant(walk->graph, 0);
        node->inputs[1] = int_constant(walk->graph, left != right);
    }
    return is_known;
}

static void visit(struct walk *walk, struct heap_state *heap, struct node *node)
{
    struct virtual_object *object = walk->object_of[node->id];
    if (object && !object->is_refused) {
        heap->checkpoint = describe_state(walk, heap, node->state);
        struct object_state *state = state_create(walk, heap, object);
        if (object->is_box)
            state->slots[0] = value_of(walk, node->inputs[1]);
        set_value(walk, node, object->node);
        return;
    }
    object = node->input_count ? virtual_in(heap, value_of(walk, node->inputs[0])) : NULL;
    if (object && operate(walk, heap, node, object))
        return;
    bool compares =
        node->operation == OP_GUARD || node->operation == OP_BRANCH || node->operation == OP_SELECT;
    for (uint32_t i = compares && compare_identities(walk, heap, node) ? 2 : 0;
         i < node->input_count; i++) {
        struct node *input = make_real(walk, heap, value_of(walk, node->inputs[i]), node);
        if (walk->applies)
            node->inputs[i] = input;
    }
    node->state = describe_state(walk, heap, node->state);
    if (node->operation == OP_STORE_FIELD)
        note_real_store(walk, heap, node->field);
    unsigned effects = node_effects(node);
    if (effects & WRITES || node->operation == OP_EXCEPTION ||
        (node->state && node->state->frame.is_in_call))
        heap->checkpoint = NULL;
    else if (node->state)
        heap->checkpoint = node->state;
}

static void walk_block(struct walk *walk, struct block *block)
{
    struct heap_state *heap = &walk->exits[block->index];
    if (block->predecessors.count > 1)
        *heap = merge_predecessors(walk, block);
    else
        *heap =
            heap_copy(walk,
                      block->predecessors.count ? &walk->exits[block->predecessors.items[0]->index]
                                                : &(struct heap_state){0},
                      block);
    walk->mapper.version++;
    FOR_EACH_NODE(node, block) {
        if (node->operation != OP_PHI)
            visit(walk, heap, node);
    }
    if (block->successors.count == 1 && block->successors.items[0]->index <= block->index)
        close_back_edge(walk, heap, block->successors.items[0]);
}

static void walk_graph(struct walk *walk)
{
    walk->failed = false;
    memset(walk->values, 0, walk->old_node_count * sizeof(struct node *));
    VECTOR_FOR_EACH(object, &walk->objects)
        (*object)->aliases.count = 0;
    FOR_EACH_BLOCK(block, walk->graph)
        walk_block(walk, block);
}

void remove_allocations(struct graph *graph)
{
    struct arena *arena = graph->scratch;
    struct walk walk = {
        .mapper = {.graph = graph, .map = describe_value},
        .graph = graph,
        .old_node_count = graph->node_count,
        .object_of = ARENA_ARRAY(arena, struct virtual_object *, graph->node_count),
        .lessons.arena = arena,
    };
    graph->is_unchanged = true;
    find_objects(&walk);
    if (!walk.objects.count)
        return;
    find_lifetimes(&walk);
    walk.values = ARENA_ARRAY(arena, struct node *, walk.old_node_count);
    walk.exits = ARENA_ARRAY(arena, struct heap_state, graph->blocks.count);
    walk.loop_heads = ARENA_ARRAY(arena, struct heap_state, graph->blocks.count);
    walk.loop_phis = ARENA_ARRAY(arena, node_list, graph->blocks.count);
    for (int count = 0; count < MAX_WALKS && !walk.applies; count++) {
        walk_graph(&walk);
        walk.applies = !walk.failed;
    }
    if (!walk.applies)
        return;
    walk_graph(&walk);
    ASSERT(!walk.failed, "the last walk differs from the one before");
    graph->is_unchanged = false;
}
