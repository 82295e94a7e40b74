/* Addressing modes: the parts of an access's address that the instruction can add up itself. */
#include "jit/x86_64/selection.h"

enum {
    LARGEST_SHIFT = 3,
    /* Small enough for any sum of folded displacements to fit 32 bits. */
    LARGEST_FOLDED_CONSTANT = 1 << 24,
};

enum java_type accessed_type(const struct node *access)
{
    return access->operation == OP_ARRAY_LENGTH  ? JAVA_INT
           : access->operation == OP_LOAD_HANDLE ? JAVA_LONG
                                                 : access->memory_type;
}

bool can_move_load(const struct selection *selection, const struct node *load)
{
    enum operation operation = load->operation;
    return (operation == OP_LOAD_FIELD || operation == OP_LOAD_ELEMENT ||
            operation == OP_LOAD_RAW || operation == OP_ARRAY_LENGTH) &&
           can_fold(selection, load, operation) && !(load->flags & NODE_VOLATILE) &&
           note_of(selection, load)->epoch == note_of(selection, selection->node)->epoch;
}

bool can_fold_load(const struct selection *selection, const struct node *load)
{
    return can_move_load(selection, load) && accessed_type(load) == load->type &&
           load->type != JAVA_REFERENCE;
}

static bool is_small_constant(const struct node *node)
{
    return is_constant(node) && node->integer > -LARGEST_FOLDED_CONSTANT &&
           node->integer < LARGEST_FOLDED_CONSTANT;
}

static bool adds_small_constant(const struct node *node)
{
    return node->operation == OP_ADD && is_small_constant(node->inputs[1]);
}

void use_header(struct selection *selection, struct node *object, int32_t offset)
{
    struct address *address = &selection->instruction->address;
    address->is_access = true;
    address->base = (int8_t)use_register(selection, object);
    address->displacement = offset;
}

static void use_element(struct selection *selection, const struct node *access)
{
    struct address *address = &selection->instruction->address;
    struct node *index = access->inputs[1];
    int size = java_types[access->memory_type].size;
    use_header(selection, access->inputs[0], ARRAY_DATA_OFFSET);
    if (is_small_constant(index)) {
        address->displacement += (int32_t)index->integer * size;
        return;
    }
    /* The sum is in bounds, so the other term, read as unsigned, is right unless it is negative and
     * the constant makes up for that. */
    const struct node_note *note = note_of(selection, index);
    if (adds_small_constant(index) && note->use_count == note->index_use_count &&
        (index->inputs[1]->integer < 0 || index->inputs[0]->facts.low >= 0)) {
        address->displacement += (int32_t)index->inputs[1]->integer * size;
        index = index->inputs[0];
    }
    address->index = (int8_t)use_register(selection, index);
    address->shift = (uint8_t)__builtin_ctz(size);
}

static void use_scaled_index(struct selection *selection, struct node *offset)
{
    struct address *address = &selection->instruction->address;
    if (offset->operation == OP_SHIFT_LEFT && is_constant(offset->inputs[1]) &&
        (uint32_t)offset->inputs[1]->integer <= LARGEST_SHIFT) {
        address->shift = (uint8_t)offset->inputs[1]->integer;
        offset = offset->inputs[0];
    }
    if (offset->operation == OP_ZERO_EXTEND ||
        (offset->operation == OP_CONVERT && offset->inputs[0]->type == JAVA_INT &&
         offset->inputs[0]->facts.low >= 0))
        offset = offset->inputs[0];
    address->index = (int8_t)use_register(selection, offset);
}

/* `object` is null if the offset is the whole address. */
static void use_raw(struct selection *selection, struct node *object, struct node *offset)
{
    struct address *address = &selection->instruction->address;
    address->is_access = true;
    if (is_immediate(offset)) {
        address->displacement = (int32_t)offset->integer;
        offset = NULL;
    } else if (adds_small_constant(offset)) {
        address->displacement = (int32_t)offset->inputs[1]->integer;
        offset = offset->inputs[0];
    }
    if (!object && offset) {
        bool is_sum = can_fold(selection, offset, OP_ADD);
        int scaled = is_sum && offset->inputs[0]->operation != OP_SHIFT_LEFT;
        object = is_sum ? offset->inputs[!scaled] : offset;
        offset = is_sum ? offset->inputs[scaled] : NULL;
    }
    if (object)
        address->base = (int8_t)use_register(selection, object);
    if (offset)
        use_scaled_index(selection, offset);
}

void use_address(struct selection *selection, const struct node *access)
{
    struct node *base = access->inputs[0];
    switch (access->operation) {
    case OP_ARRAY_LENGTH:
        use_header(selection, base, ARRAY_LENGTH_OFFSET);
        break;
    case OP_LOAD_FIELD:
    case OP_STORE_FIELD:
        use_header(selection, base, (int32_t)access->field->offset);
        break;
    case OP_LOAD_ELEMENT:
    case OP_STORE_ELEMENT:
        use_element(selection, access);
        break;
    case OP_LOAD_HANDLE:
        use_raw(selection, NULL, base);
        break;
    default:
        use_raw(selection, is_null_constant(base) ? NULL : base, access->inputs[1]);
    }
}
