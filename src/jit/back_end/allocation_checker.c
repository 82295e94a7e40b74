/* An independent check of the allocation, which uses neither liveness nor the allocator's notes.
 *
 * It runs the code symbolically. Each register and slot holds a node's value or nothing known, and
 * where paths meet, only what they agree on remains. A move copies; a definition forgets the older
 * copies of its value; a collection forgets the references that the stack map leaves out. Each
 * input, each value of a state and each entry of a stack map must then find what it expects. */
#include "jit/back_end/machine_code.h"

#include <string.h>

typedef const struct node **contents; /* By cell: the registers, then the slots. */

struct checker {
    struct machine_code *code;
    uint32_t cell_count;
    contents *entries; /* By block index; null until reached. */
    contents now, former;
    const struct node *user;
    struct site_description site;
    bool has_changed;
};

static uint32_t cell_at(const struct checker *checker, struct location location)
{
    if (location.kind == IN_REGISTER)
        return (uint32_t)location.index;
    uint32_t cell = MAX_REGISTERS + (location.index + checker->code->frame_size) / SLOT_SIZE;
    ASSERT(location.index && cell < checker->cell_count, "node %u uses a slot outside the frame",
           checker->user->id);
    return cell;
}

static uint32_t cell_of(const struct checker *checker, const struct machine_value *value, int reg)
{
    return cell_at(checker, location_of(value, reg));
}

static void require(const struct checker *checker, bool condition, const char *problem,
                    const struct node *node)
{
    if (condition)
        return;
    ir_print(stderr, checker->code->graph);
    FATAL("wrong register allocation at node %u: node %u %s", checker->user->id, node->id, problem);
}

static void expect(const struct checker *checker, contents cells, const struct machine_value *value,
                   int reg)
{
    if (!value->is_constant || reg != AT_HOME)
        require(checker, cells[cell_of(checker, value, reg)] == value->node,
                "is not where it is read", value->node);
}

static void save_contents(struct checker *checker)
{
    memcpy(checker->former, checker->now, checker->cell_count * sizeof(struct node *));
}

static void forget(struct checker *checker, const struct node *node)
{
    for (uint32_t cell = 0; cell < checker->cell_count; cell++) {
        if (checker->now[cell] == node)
            checker->now[cell] = NULL;
    }
}

static void define(struct checker *checker, const struct machine_value *value)
{
    checker->now[cell_of(checker, value, value->defined_in)] = value->node;
    if (is_stored_when_defined(value))
        checker->now[cell_of(checker, value, AT_HOME)] = value->node;
}

static void run_move(struct checker *checker, contents sources, const struct move *move)
{
    expect(checker, sources, move->source, move->from);
    checker->now[cell_of(checker, move->target, move->to)] = move->source->node;
}

static void check_state_value(struct node *node, void *context)
{
    struct checker *checker = context;
    if (is_constant(node))
        return;
    struct location location = checker->site.locate(node, checker->site.context);
    require(checker, checker->now[cell_at(checker, location)] == node,
            "is not where the frame state says", node);
}

static void run_collection(struct checker *checker)
{
    save_contents(checker);
    for (uint32_t cell = 0; cell < checker->cell_count; cell++) {
        if (checker->now[cell] && checker->now[cell]->type == JAVA_REFERENCE)
            checker->now[cell] = NULL;
    }
    for (uint32_t i = 0; i < checker->site.reference_count; i++) {
        uint32_t cell = cell_at(checker, checker->site.references[i]);
        require(checker, checker->former[cell] && !checker->now[cell],
                "has a stack map with a repeated entry, or one that is no reference",
                checker->user);
        checker->now[cell] = checker->former[cell];
    }
}

static void run_site(struct checker *checker, const struct instruction *instruction)
{
    site_open(checker->code, instruction, &checker->site);
    if (site_collects(instruction))
        run_collection(checker);
    if (instruction->has_site && instruction->node->state)
        state_visit_values(instruction->node->state, check_state_value, checker);
    if (instruction->null_guard)
        state_visit_values(instruction->null_guard->state, check_state_value, checker);
    site_close(instruction);
}

/* Returns the registers that the instruction may write before it has read its inputs. */
static register_set written_early(const struct instruction *instruction, uint32_t input)
{
    register_set written = 0;
    for (int i = 0; i < instruction->temporary_count; i++)
        written |= register_bit(instruction->temporaries[i]);
    if (instruction->is_call)
        return written;
    const struct machine_value *result = instruction->result;
    if (result && result->defined_in != AT_HOME && !(instruction->shared_inputs >> input & 1))
        written |= register_bit(result->defined_in);
    written |= instruction->clobbers;
    if (input < instruction->input_count && instruction->inputs[input].hint >= 0)
        written &= ~register_bit(instruction->inputs[input].hint);
    return written;
}

static void run_instruction(struct checker *checker, const struct instruction *instruction)
{
    checker->user = instruction->node;
    for (const struct move *move = instruction->moves; move; move = move->next)
        run_move(checker, checker->now, move);
    for (uint32_t i = 0; i < instruction->input_count; i++) {
        const struct operand *operand = &instruction->inputs[i];
        expect(checker, checker->now, operand->value, operand->reg);
        require(checker,
                operand->reg == AT_HOME
                    ? !operand->needs_register
                    : !(written_early(instruction, i % 8) & register_bit(operand->reg)),
                "breaks the instruction's constraints", operand->value->node);
    }
    register_set lost = instruction->is_call ? ~(register_set)0 : instruction->clobbers;
    for (int i = 0; i < instruction->temporary_count; i++)
        lost |= register_bit(instruction->temporaries[i]);
    if (instruction->result && !instruction->shared_inputs &&
        instruction->result->defined_in != AT_HOME)
        lost |= register_bit(instruction->result->defined_in);
    FOR_EACH_REGISTER(reg, lost)
        checker->now[reg] = NULL;
    if (instruction->snapshot)
        run_site(checker, instruction);
    if (instruction->result) {
        forget(checker, instruction->node);
        define(checker, instruction->result);
    }
}

static void run_edge(struct checker *checker, const struct machine_block *from,
                     const struct machine_block *to)
{
    save_contents(checker);
    for (const struct move *move = from->edge_moves; move; move = move->next)
        run_move(checker, checker->former, move);
    uint32_t index = block_predecessor_index(to->block, from->block);
    VECTOR_FOR_EACH(phi, &to->phis) {
        const struct node *input = (*phi)->node->inputs[index];
        if ((*phi)->defined_in != ANY_REGISTER)
            require(checker, checker->now[cell_of(checker, *phi, (*phi)->defined_in)] == input,
                    "does not reach its phi", input);
    }
    VECTOR_FOR_EACH(phi, &to->phis)
        forget(checker, (*phi)->node);
    VECTOR_FOR_EACH(phi, &to->phis) {
        if ((*phi)->defined_in != ANY_REGISTER)
            define(checker, *phi);
    }
}

static void meet(struct checker *checker, const struct block *block)
{
    contents *entry = &checker->entries[block->index];
    if (!*entry) {
        *entry = arena_copy(checker->code->arena, checker->now,
                            checker->cell_count * sizeof(struct node *));
        return;
    }
    for (uint32_t cell = 0; cell < checker->cell_count; cell++) {
        if ((*entry)[cell] && (*entry)[cell] != checker->now[cell]) {
            (*entry)[cell] = NULL;
            checker->has_changed = true;
        }
    }
}

static void run_block(struct checker *checker, const struct machine_block *block)
{
    memcpy(checker->now, checker->entries[block->block->index],
           checker->cell_count * sizeof(struct node *));
    for (const struct instruction *each = block->first; each; each = each->next)
        run_instruction(checker, each);
    VECTOR_FOR_EACH(successor, &block->block->successors) {
        run_edge(checker, block, machine_block_of(checker->code, *successor));
        meet(checker, *successor);
    }
}

void check_allocation(struct machine_code *code)
{
    uint32_t cell_count = MAX_REGISTERS + (code->frame_size + code->incoming_size) / SLOT_SIZE;
    struct checker checker = {
        .code = code,
        .cell_count = cell_count,
        .user = code->graph->entry->first,
        .entries = ARENA_ARRAY(code->arena, contents, code->graph->blocks.count),
        .now = ARENA_ARRAY(code->arena, const struct node *, cell_count),
        .former = ARENA_ARRAY(code->arena, const struct node *, cell_count),
    };
    meet(&checker, code->graph->entry);
    do {
        checker.has_changed = false;
        FOR_EACH_MACHINE_BLOCK(block, code)
            run_block(&checker, block);
    } while (checker.has_changed);
}
