/* The driver of instruction selection: finds the live nodes and counts their uses, then asks each
 * wanted node's selector for an instruction. */
#include "jit/x86_64/selection.h"

enum {
    FOLDED_INPUTS = 2 /* How many more inputs than its node an instruction can have. */
};

static select_function *const selectors[OPERATION_COUNT] = {
#define SELECTOR(operation, function) [OP_##operation] = function,
#include "jit/x86_64/selectors.def"
#undef SELECTOR
    [OP_PHI] = select_copy, /* In a block with one predecessor. */
};

static bool must_stay(const struct node *node)
{
    unsigned effects = node_effects(node);
    return effects & (WRITES | EFFECT | COLLECTS | THROWS | ENDS_BLOCK) ||
           (effects & CLOBBERS && !(effects & PURE));
}

static bool has_site(const struct node *node)
{
    return node_effects(node) & (COLLECTS | THROWS) || node->operation == OP_GUARD ||
           node->operation == OP_DEOPTIMIZE ||
           (node->operation == OP_SCOPE_REWIND && options.verify_escapes);
}

static void mark_live(struct selection *selection, node_list *work, struct node *node)
{
    if (note_of(selection, node)->is_live || is_constant(node))
        return;
    note_of(selection, node)->is_live = true;
    VECTOR_PUSH(selection->code->arena, work, node);
}

static bool reads_low_halves_only(const struct node *user)
{
    switch (user->operation) {
    case OP_ADD: /* The sum may be folded into an address. */
        return !is_constant(user->inputs[1]);
    case OP_CONVERT: /* One that is not negative is only copied. */
        return user->inputs[0]->facts.low < 0;
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
    case OP_SHIFT_RIGHT_UNSIGNED:
        return !is_constant(user->inputs[1]) || user->inputs[1]->integer % 32;
    case OP_NARROW:
    case OP_SUBTRACT:
    case OP_MULTIPLY:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_STORE_FIELD:
    case OP_CALL:
    case OP_GUARD:
    case OP_BRANCH:
    case OP_RETURN:
        return true;
    default:
        return is_part_of_state(user);
    }
}

static void note_inputs(struct selection *selection, node_list *work, struct node *user)
{
    bool is_state = is_part_of_state(user), reads_whole = !reads_low_halves_only(user);
    for (uint32_t i = 0; i < user->input_count; i++) {
        if (is_state && !user->inputs[i])
            continue;
        struct node_note *note = note_of(selection, user->inputs[i]);
        note->is_in_state |= is_state;
        note->is_read_whole |= reads_whole;
        note->use_count += !is_state;
        /* A phi's inputs may be visited before it is. */
        note->is_wanted |= is_state || user->operation == OP_PHI;
        mark_live(selection, work, user->inputs[i]);
    }
    if (user->operation == OP_LOAD_ELEMENT || user->operation == OP_STORE_ELEMENT)
        note_of(selection, user->inputs[1])->index_use_count++;
    if (user->state && (is_state || has_site(user)))
        mark_live(selection, work, user->state);
}

/* When a guard fails, the value that it tests may be known. The state then need not hold it, which
 * lets the guard absorb its computation. */
static void simplify_failing_state(struct graph *graph, struct node *guard)
{
    struct node *tested = guard->inputs[0], *known = guard->inputs[1];
    if (tested->operation == OP_IS_INSTANCE && guard->condition == IF_EQUAL &&
        (is_immediate_of(known, 0) || is_immediate_of(known, 1)))
        known = int_constant(graph, !known->integer);
    else if (guard->condition != IF_NOT_EQUAL || !is_immediate(known) ||
             known->type == JAVA_REFERENCE)
        return;
    const struct node *shared = guard->state;
    for (uint32_t i = 0; i < shared->input_count; i++) {
        if (shared->inputs[i] != tested)
            continue;
        if (guard->state == shared)
            guard->state = node_copy(graph, shared);
        guard->state->inputs[i] = known;
    }
}

static void find_live_nodes(struct selection *selection)
{
    node_list work = {0};
    uint32_t epoch = 0;
    FOR_EACH_BLOCK(block, selection->code->graph) {
        FOR_EACH_NODE(node, block) {
            note_of(selection, node)->epoch = epoch;
            if (!must_stay(node))
                continue;
            epoch++;
            note_of(selection, node)->is_wanted = true;
            mark_live(selection, &work, node);
            while (work.count)
                note_inputs(selection, &work, VECTOR_POP(&work));
        }
    }
}

struct instruction *add_instruction(struct selection *selection, emit_function *emit,
                                    uint8_t shared_inputs)
{
    struct node *node = selection->node;
    struct machine_block *block = selection->block;
    size_t inputs_size = (node->input_count + FOLDED_INPUTS) * sizeof(struct operand);
    struct instruction *instruction =
        arena_allocate(selection->code->arena, sizeof(*instruction) + inputs_size);
    instruction->node = node;
    instruction->emit = emit;
    instruction->inputs = (struct operand *)(instruction + 1);
    instruction->result = node->type == JAVA_VOID ? NULL : value_of(selection->code, node);
    instruction->shared_inputs = shared_inputs;
    instruction->has_site = has_site(node);
    instruction->size = (uint8_t)size_of_type(node->type);
    instruction->address.base = instruction->address.index = ABSENT;
    selection->needs_frame |= instruction->has_site;

    instruction->next = block->first;
    *(block->first ? &block->first->previous : &block->last) = instruction;
    return block->first = selection->instruction = instruction;
}

static int add_input(struct selection *selection, struct machine_value *value, bool needs_register)
{
    struct instruction *instruction = selection->instruction;
    ASSERT(instruction->input_count < selection->node->input_count + FOLDED_INPUTS,
           "too much is folded into node %u", selection->node->id);
    note_of(selection, value->node)->is_wanted = true;
    instruction->inputs[instruction->input_count] =
        (struct operand){value, needs_register, .hint = ANY_REGISTER};
    return (int)instruction->input_count++;
}

/* Within a loop, the value starts before the loop, so that it can stay in a register throughout. */
static struct machine_value *constant_for_register(struct selection *selection,
                                                   struct node *constant)
{
    const struct loop *loop = selection->block->block->loop;
    struct machine_block *start =
        loop ? machine_block_of(selection->code, loop->header->predecessors.items[0])
             : selection->block;
    struct machine_value **value = &note_of(selection, constant)->in_register;
    if (!*value || (*value)->block != start) {
        *value = value_create(selection->code, constant);
        (*value)->block = start;
    }
    return *value;
}

int use_register(struct selection *selection, struct node *node)
{
    return add_input(selection,
                     is_constant(node) ? constant_for_register(selection, node)
                                       : value_of(selection->code, node),
                     true);
}

int use_anywhere(struct selection *selection, struct node *node)
{
    return add_input(selection, value_of(selection->code, node), false);
}

int use_register_or_immediate(struct selection *selection, struct node *node)
{
    return is_immediate(node) ? use_anywhere(selection, node) : use_register(selection, node);
}

int use_register_or_memory(struct selection *selection, struct node *node)
{
    return is_immediate(node) ? use_register(selection, node) : use_anywhere(selection, node);
}

int use_by_way_of(struct selection *selection, struct node *node, int reg)
{
    int index = use_anywhere(selection, node);
    selection->instruction->inputs[index].hint = (int8_t)reg;
    return index;
}

void use_source(struct selection *selection, struct node *node)
{
    if (can_fold_load(selection, node))
        use_address(selection, node);
    else
        use_anywhere(selection, node);
}

void use_memory_source(struct selection *selection, struct node *node)
{
    if (is_immediate(node))
        use_register(selection, node);
    else
        use_source(selection, node);
}

bool can_fold(const struct selection *selection, const struct node *node, enum operation operation)
{
    const struct node_note *note = note_of(selection, node);
    return node->operation == operation && node->block == selection->block->block &&
           note->use_count == 1 && !note->is_wanted;
}

static bool is_floating_arithmetic(const struct node *node)
{
    return is_floating_type(node->type) && node->operation >= OP_ADD &&
           node->operation <= OP_ROUND_EVEN;
}

static bool arrives_in_register(const struct node *node)
{
    return node->operation == OP_PARAMETER || node->operation == OP_RESULT_REGION;
}

static void select_node(struct selection *selection, struct node *node)
{
    if (!note_of(selection, node)->is_wanted)
        return;
    select_function *selector =
        is_floating_arithmetic(node) ? select_floating : selectors[node->operation];
    ASSERT(selector, "%s has reached the back end", operations[node->operation].name);
    selection->node = node;
    selector(selection, node);
}

static void select_block(struct selection *selection, struct machine_block *block)
{
    bool is_merge = block->block->predecessors.count > 1;
    selection->block = block;
    for (struct node *node = block->block->last; node; node = node->previous) {
        if (node->operation == OP_PHI && is_merge) {
            if (!note_of(selection, node)->is_wanted)
                continue;
            struct machine_value *phi = value_of(selection->code, node);
            phi->is_phi = true;
            VECTOR_PUSH(selection->code->arena, &block->phis, phi);
        } else if (!arrives_in_register(node)) {
            select_node(selection, node);
        }
    }
    /* These come before all else, while their registers are intact. */
    for (struct node *node = block->block->last; node && !block->block->index;
         node = node->previous) {
        if (arrives_in_register(node))
            select_node(selection, node);
    }
}

void select_instructions(struct selection *selection)
{
    struct machine_code *code = selection->code;
    struct graph *graph = code->graph;
    FOR_EACH_BLOCK(block, graph) {
        FOR_EACH_NODE(node, block) {
            if (node->operation == OP_GUARD)
                simplify_failing_state(graph, node);
        }
    }
    selection->notes = ARENA_ARRAY(code->arena, struct node_note, graph->node_count);
    code->values = ARENA_ARRAY(code->arena, struct machine_value *, graph->node_count);
    code->blocks = ARENA_ARRAY(code->arena, struct machine_block, graph->blocks.count);
    FOR_EACH_BLOCK(block, graph)
        machine_block_of(code, block)->block = block;
    find_live_nodes(selection);
    for (uint32_t index = graph->blocks.count; index--;)
        select_block(selection, &code->blocks[index]);
}
