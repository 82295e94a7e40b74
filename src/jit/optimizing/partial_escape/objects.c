/* Virtual objects: their states, building them, and describing them for deoptimization. */
#include "jit/optimizing/partial_escape/virtual_object.h"
#include <string.h>

struct virtual_object *object_create(struct walk *walk, const struct virtual_object *shape,
                                     const struct block *home)
{
    struct virtual_object *object = ARENA_NEW(walk->graph->scratch, struct virtual_object);
    *object = (struct virtual_object){
        walk->objects.count,
        shape->allocation,
        shape->layout,
        shape->source,
        shape->slot_count,
        shape->is_box,
        .home = home,
        .node = node_create(walk->graph, OP_VIRTUAL_OBJECT, JAVA_REFERENCE, 0)};
    object->node->address = object;
    VECTOR_PUSH(walk->graph->scratch, &walk->objects, object);
    return object;
}

static bool lesson_matches(const void *item, const void *key)
{
    const struct lesson *lesson = item, *wanted = key;
    return lesson->subject == wanted->subject && lesson->block == wanted->block &&
           lesson->slot == wanted->slot;
}

struct lesson *lesson_about(struct walk *walk, const void *subject, const struct block *block,
                            uint32_t slot)
{
    struct lesson key = {.subject = subject, .block = block, .slot = slot};
    uint32_t hash = hash_word(((uintptr_t)subject * 31 + block->id) * 31 + slot);
    struct lesson *lesson = hash_table_find(&walk->lessons, hash, &key, lesson_matches);
    if (!lesson)
        hash_table_add(&walk->lessons, hash,
                       lesson = arena_copy(walk->graph->scratch, &key, sizeof(key)));
    return lesson;
}

enum java_type slot_type(const struct virtual_object *object, uint32_t slot)
{
    enum java_type element_type = object->allocation->class->element_type;
    if (element_type == JAVA_VOID)
        return object->layout->fields[slot]->type;
    return element_type == JAVA_BOOLEAN ? JAVA_BYTE : element_type;
}

struct object_state *state_of(const struct heap_state *heap, const struct virtual_object *object)
{
    return object->index < heap->objects.count ? heap->objects.items[object->index] : NULL;
}

static size_t state_size(const struct virtual_object *object)
{
    return sizeof(struct object_state) + object->slot_count * sizeof(struct node *);
}

struct object_state *state_create(struct walk *walk, struct heap_state *heap,
                                  const struct virtual_object *object)
{
    struct object_state *state = arena_allocate(walk->graph->scratch, state_size(object));
    while (heap->objects.count <= object->index)
        VECTOR_PUSH(walk->graph->scratch, &heap->objects, NULL);
    state->owner = heap->block;
    return heap->objects.items[object->index] = state;
}

struct object_state *state_to_change(struct walk *walk, struct heap_state *heap,
                                     const struct virtual_object *object)
{
    struct object_state *state = state_of(heap, object);
    walk->mapper.version++;
    if (state->owner != heap->block) {
        state = heap->objects.items[object->index] =
            arena_copy(walk->graph->scratch, state, state_size(object));
        state->owner = heap->block;
    }
    return state;
}

struct heap_state heap_copy(struct walk *walk, const struct heap_state *heap, struct block *block)
{
    struct heap_state copy = *heap;
    copy.block = block;
    copy.objects.capacity = copy.objects.count;
    if (copy.objects.count)
        copy.objects.items = arena_copy(walk->graph->scratch, heap->objects.items,
                                        copy.objects.count * sizeof(struct object_state *));
    return copy;
}

struct node *value_of(const struct walk *walk, struct node *node)
{
    return node->id < walk->old_node_count && walk->values[node->id] ? walk->values[node->id]
                                                                     : node;
}

struct node *slot_value(struct walk *walk, const struct heap_state *heap,
                        const struct virtual_object *object, uint32_t slot)
{
    return state_of(heap, object)->slots[slot]
               ?: constant_of(walk->graph, java_types[slot_type(object, slot)].on_stack, 0);
}

struct virtual_object *virtual_in(const struct heap_state *heap, const struct node *value)
{
    struct virtual_object *object = object_behind(value);
    return object && !state_of(heap, object)->built ? object : NULL;
}

void set_value(struct walk *walk, struct node *node, struct node *value)
{
    struct virtual_object *object = object_behind(value);
    walk->values[node->id] = value;
    if (object)
        VECTOR_PUSH(walk->graph->scratch, &object->aliases, node);
    if (!walk->applies)
        return;
    struct block *block = node->block;
    node_replace(node, object ? NULL : value);
    node->block = block; /* Liveness asks where it was. */
}

struct node *insert_for(struct walk *walk, const struct virtual_object *object, struct node *node,
                        struct node *before)
{
    node->position = object->allocation->position;
    if (walk->applies)
        node_insert_before(before, node);
    return node;
}

static struct node *allocate(struct walk *walk, struct heap_state *heap,
                             struct virtual_object *object, struct node *before)
{
    struct graph *graph = walk->graph;
    bool is_array = class_is_array(object->allocation->class);
    struct node *inputs[] = {int_constant(graph, REQUEST_HEAP),
                             object->is_box ? slot_value(walk, heap, object, 0)
                                            : int_constant(graph, (int32_t)object->slot_count)};
    struct node *node = node_from(graph,
                                  object->is_box ? OP_BOX
                                  : is_array     ? OP_NEW_ARRAY
                                                 : OP_NEW_INSTANCE,
                                  JAVA_REFERENCE, inputs, object->is_box || is_array ? 2 : 1);
    node->allocation = object->allocation;
    node->facts = facts_exact(object->allocation->class);
    node->trap = TRAP_UNUSUAL;
    node->state = heap->checkpoint;
    if (!heap->checkpoint || state_of(heap, object)->lock_count)
        walk->failed = object->is_refused = true;
    walk->build_count++;
    return state_to_change(walk, heap, object)->built = insert_for(walk, object, node, before);
}

static void fill_slot(struct walk *walk, const struct virtual_object *object, struct node *built,
                      uint32_t slot, struct node *value, struct node *before)
{
    struct graph *graph = walk->graph;
    struct node *store;
    if (class_is_array(object->allocation->class)) {
        store = NODE(graph, OP_STORE_ELEMENT, JAVA_VOID, built, int_constant(graph, (int32_t)slot),
                     value);
    } else {
        store = NODE(graph, OP_STORE_FIELD, JAVA_VOID, built, value);
        store->field = object->allocation->fields[slot];
    }
    store->memory_type = slot_type(object, slot);
    insert_for(walk, object, store, before);
}

/* Contents come first, so that an allocation is followed at once by its stores. An object met
 * again on the way is in a cycle, and is allocated there and then. */
struct node *make_real(struct walk *walk, struct heap_state *heap, struct node *value,
                       struct node *before)
{
    struct virtual_object *object = virtual_in(heap, value);
    if (!object)
        return object_behind(value) ? state_of(heap, object_behind(value))->built : value;
    struct object_state *state = state_to_change(walk, heap, object);
    if (state->is_being_built || object->is_box)
        return allocate(walk, heap, object, before);
    state->is_being_built = true;
    for (uint32_t i = 0; i < object->slot_count; i++)
        state->slots[i] = make_real(walk, heap, state->slots[i], before);
    struct node *built = state->built ?: allocate(walk, heap, object, before);
    uint32_t count = object->slot_count - is_stand_in(object);
    for (uint32_t i = 0; i < count && walk->applies; i++) {
        if (state->slots[i] && !(is_constant(state->slots[i]) && !state->slots[i]->integer))
            fill_slot(walk, object, built, i, state->slots[i], before);
    }
    return state->built = is_stand_in(object)
                              ? choose_original(walk, object, state->slots[count], built, before)
                              : built;
}

static struct node *describe(struct walk *walk, struct node *value)
{
    struct virtual_object *object = object_behind(value);
    if (!object)
        return value;
    const struct object_state *state = state_of(walk->mapped, object);
    if (state->built)
        return state->built;
    if (!object->snapshot || object->snapshot_version != walk->mapper.version) {
        struct node *snapshot = object->snapshot =
            node_create(walk->graph, OP_VIRTUAL_OBJECT, JAVA_REFERENCE, object->slot_count);
        object->snapshot_version = walk->mapper.version;
        snapshot->allocation = object->layout;
        for (uint32_t i = 0; i < object->slot_count; i++)
            snapshot->inputs[i] = object->is_box ? slot_value(walk, walk->mapped, object, i)
                                                 : describe(walk, state->slots[i]);
    }
    return object->snapshot;
}

struct node *describe_value(struct state_mapper *mapper, struct node *value, bool is_lock)
{
    struct walk *walk = (struct walk *)mapper;
    struct node *description = describe(walk, value_of(walk, value));
    return is_lock && description->operation == OP_VIRTUAL_OBJECT
               ? NODE(walk->graph, OP_ELIDED_LOCK, JAVA_REFERENCE, description)
               : description;
}

struct node *describe_state(struct walk *walk, const struct heap_state *heap, struct node *state)
{
    walk->mapped = heap;
    return walk->applies ? map_state(&walk->mapper, state) : state;
}
