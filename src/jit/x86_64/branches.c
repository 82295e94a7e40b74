/* Jumps, branches and guards, and null checks that an access does by faulting. */
#include "jit/x86_64/emission.h"

enum {
    NULL_CHECK_REACH = 8 /* Instructions that a null check may move past. */
};

static const struct block *successor(const struct instruction *self, int index)
{
    return self->node->block->successors.items[index];
}

static void emit_edge(struct assembler *out, UNUSED const struct instruction *self)
{
    for (const struct move *move = emitter_of(out)->block->edge_moves; move; move = move->next)
        add_transfer(out, move->source, move->from, location_of(move->target, move->to));
    emit_transfers(out);
    emit_jump_to_block(out, emitter_of(out)->block->sequel->block);
}

void select_jump(struct selection *selection, UNUSED struct node *node)
{
    add_instruction(selection, emit_edge, 0);
}

static void emit_branch(struct assembler *out, const struct instruction *self)
{
    const struct block *if_true = successor(self, 0), *if_false = successor(self, 1);
    enum condition_code code =
        emit_condition(out, self, block_label(out, if_true), block_label(out, if_false));
    bool inverts = follows(out, if_true) ||
                   (!follows(out, if_false) && if_false->frequency > if_true->frequency);
    emit_jump_if(out, inverts ? negated(code) : code,
                 block_label(out, inverts ? if_false : if_true));
    emit_jump_to_block(out, inverts ? if_true : if_false);
}

void select_branch(struct selection *selection, UNUSED struct node *node)
{
    add_instruction(selection, emit_branch, 0);
    use_condition(selection);
}

static void emit_trap(struct assembler *out, const struct instruction *self)
{
    emit_stub_call(out, STUB_DEOPTIMIZE);
    add_site(out, SITE_TRAP, self);
}

void select_deoptimize(struct selection *selection, UNUSED struct node *node)
{
    add_instruction(selection, emit_trap, 0);
}

bool is_left_to_trap(const struct instruction *instruction)
{
    const struct instruction *guard = instruction->next;
    enum operation operation = instruction->node->operation;
    /* These have no slow paths of their own. */
    bool is_simple = operation == OP_COMPARE || operation == OP_SELECT || operation == OP_NARROW ||
                     operation == OP_ADD || operation == OP_SUBTRACT || operation == OP_AND;
    if (!is_simple || guard->node->operation != OP_GUARD || guard->moves ||
        guard->temporary_count || guard->null_guard || instruction->null_guard ||
        instruction->result->is_always_home)
        return false;
    /* Had the guard read it, it would have died as an input. */
    VECTOR_FOR_EACH(kept, &guard->kept) {
        if (*kept == instruction->result)
            return true;
    }
    return false;
}

static void emit_guard(struct assembler *out, const struct instruction *self)
{
    label passed = label_create(out), failed = label_create(out);
    emit_jump_if(out, negated(emit_condition(out, self, passed, failed)), failed);
    label_bind(out, passed);
    enter_section(out, SECTION_SLOW);
    label_bind(out, failed);
    if (self->previous && is_left_to_trap(self->previous))
        self->previous->emit(out, self->previous);
    emit_trap(out, self);
    enter_section(out, SECTION_MAIN);
}

static bool faults_if_null(const struct instruction *instruction, const struct node *object)
{
    const struct address *address = &instruction->address;
    return address->is_access && address->base != ABSENT && address->index == ABSENT &&
           instruction->inputs[address->base].value->node == object &&
           (uint32_t)address->displacement < NULL_PAGE_SIZE && !instruction->null_guard;
}

/* Whether running it before the null check can neither be seen nor go wrong. */
static bool may_precede_check(const struct instruction *instruction, const struct node *object)
{
    const struct node *node = instruction->node;
    if (node_effects(node) & ~(PURE | COMMUTES | GUARDED | READS) || instruction->null_guard ||
        node->flags & NODE_VOLATILE)
        return false;
    FOR_EACH_OPERAND(operand, instruction) {
        if (operand->value->node == object)
            return false;
    }
    return true;
}

static bool fold_null_check(struct selection *selection, struct node *guard)
{
    const struct node *object = guard->inputs[0];
    if (!is_null_constant(guard->inputs[1]) || guard->condition != IF_NOT_EQUAL)
        return false;
    struct instruction *each = selection->block->first;
    for (int passed = 0; passed < NULL_CHECK_REACH; passed++, each = each->next) {
        if (faults_if_null(each, object)) {
            each->null_guard = guard;
            return selection->needs_frame = true;
        }
        if (!may_precede_check(each, object))
            break;
    }
    return false;
}

void select_guard(struct selection *selection, struct node *node)
{
    if (fold_null_check(selection, node))
        return;
    add_instruction(selection, emit_guard, 0);
    use_condition(selection);
}
