/* Lets a virtual object meet a real one, as in `sum = ZERO; for (...) sum = sum.plus(x)`.
 *
 * If their class has only final fields, they become one virtual object, a stand-in. Its last slot,
 * the original, is the real object on the paths where it is that, and otherwise null. Building it
 * allocates either way, so it is refused unless that happens less often than it saves. */
#include "jit/optimizing/partial_escape/virtual_object.h"

enum {
    MAX_FIELDS = 8,
    SEARCH_LIMIT = 200,
};

static const float BUILT_SHARE = 0.5F;

/* Deoptimization knows it by its offset. */
static struct field original_field = {.offset = ORIGINAL_OFFSET, .type = JAVA_REFERENCE};

static bool is_immutable(const struct virtual_object *object)
{
    const struct allocation *allocation = object->allocation;
    if (object->is_box || class_is_array(allocation->class) || allocation->field_count > MAX_FIELDS)
        return false;
    for (uint32_t i = 0; i < allocation->field_count; i++) {
        if (!(allocation->fields[i]->access & ACCESS_FINAL))
            return false;
    }
    return true;
}

static bool is_non_null_after(const struct block *block, const struct node *value)
{
    int budget = SEARCH_LIMIT;
    for (; !value->facts.is_non_null && block && budget > 0; block = block->dominator) {
        for (const struct node *node = block->last; node && budget--; node = node->previous) {
            if (node->operation == OP_GUARD && node->condition == IF_NOT_EQUAL &&
                node->inputs[0] == value && is_null_constant(node->inputs[1]))
                return true;
        }
    }
    return value->facts.is_non_null;
}

bool can_stand_in(const struct virtual_object *shape, const struct node *real,
                  const struct block *block)
{
    return !object_behind(real) && real->facts.is_exact &&
           real->facts.class == shape->allocation->class && is_immutable(shape) &&
           is_non_null_after(block, real);
}

const struct virtual_object *find_successor(const struct walk *walk, const struct loop *loop,
                                            const struct node *real)
{
    const struct virtual_object *best = NULL;
    for (uint32_t i = 0; real->facts.is_exact && i < walk->objects.count; i++) {
        const struct virtual_object *object = walk->objects.items[i];
        if (object->allocation->class == real->facts.class && loop_contains(loop, object->source) &&
            (!best || object->source->frequency > best->source->frequency))
            best = object;
    }
    return best;
}

struct virtual_object *stand_in_create(struct walk *walk, const struct virtual_object *shape,
                                       const struct block *home)
{
    struct arena *arena = walk->graph->arena;
    struct virtual_object *object = object_create(walk, shape, home);
    if (is_stand_in(shape))
        return object;
    struct allocation *layout = object->layout =
        arena_copy(arena, shape->allocation, sizeof *layout);
    layout->field_count = ++object->slot_count;
    layout->fields = ARENA_ARRAY(arena, struct field *, layout->field_count);
    for (uint32_t i = 0; i < layout->field_count; i++)
        layout->fields[i] = i < shape->slot_count ? shape->allocation->fields[i] : &original_field;
    return object;
}

struct node *slot_of_original(struct walk *walk, const struct virtual_object *object,
                              struct node *real, uint32_t slot, struct node *before)
{
    struct field *field = object->layout->fields[slot];
    if (field == &original_field)
        return real;
    struct node *load = NODE(walk->graph, OP_LOAD_FIELD, java_types[field->type].on_stack, real);
    load->field = field;
    load->memory_type = field->type;
    load->facts = facts_unknown(field->type);
    return insert_for(walk, object, load, before);
}

struct node *choose_original(struct walk *walk, struct virtual_object *object,
                             struct node *original, struct node *built, struct node *before)
{
    if (before->block->frequency > BUILT_SHARE * object->source->frequency)
        walk->failed = object->is_refused = true;
    struct node *null = root_constant(walk->graph, NULL);
    struct node *choice = NODE(walk->graph, OP_SELECT, JAVA_REFERENCE, original ?: null, null,
                               built, original ?: null);
    choice->condition = IF_EQUAL;
    choice->facts = built->facts;
    return insert_for(walk, object, choice, before);
}

void note_real_store(struct walk *walk, const struct heap_state *heap, const struct field *field)
{
    for (uint32_t i = 0; field->access & ACCESS_FINAL && i < heap->objects.count; i++) {
        struct virtual_object *object = walk->objects.items[i];
        if (heap->objects.items[i] && is_stand_in(object) &&
            class_is_subtype(object->allocation->class, field->holder))
            walk->failed = object->is_refused = true;
    }
}
