/* The back end from start to finish: selection, allocation, the frame, layout, emission, sites. */
#include "jit/x86_64/emission.h"
#include "jit/x86_64/processor.h"
#include "jit/x86_64/vector_plan.h"
#include "vm/mm/local_heap.h"

enum {
    STACK_ALIGNMENT = 16,
    GENERAL_REGISTERS =
        0xffff & ~(1 << RSP | 1 << RBP | 1 << SCRATCH_REGISTER | 1 << THREAD_REGISTER),
    FLOATING_REGISTERS = (1U << FLOAT_SCRATCH_REGISTER) - (1U << XMM0),
};

static uint64_t stress_seed(const struct compilation *compilation)
{
    return options.stress_register_allocation
               ? ((uint64_t)options.stress_seed << 32 | compilation->id) << 1 | 1
               : 0;
}

static void lay_out_frame(struct emitter *emitter, const struct selection *selection)
{
    struct machine_code *code = emitter->code;
    emitter->has_frame =
        selection->needs_frame || code->frame_size > (uint32_t)-DISPLACED_RETURN_OFFSET;
    if (selection->has_scopes)
        code->frame_size += sizeof(struct scope_record) + code->graph->mark_count * sizeof(char *);
    emitter->scope_record = -(int32_t)code->frame_size;
    code->frame_size = align_up(code->frame_size + selection->outgoing_size, STACK_ALIGNMENT);
    if (code->frame_size >= MAX_FRAME_SIZE)
        bail_out(code->graph->compilation, BAILOUT_TOO_BIG, "the frame is too large");
}

static void emit_stack_check(struct assembler *out, const struct method *method)
{
    emit_binary(out, X_CMP, 8, in_register(RSP), THREAD_FIELD(poll_limit));
    begin_slow_path(out, CC_BELOW);
    emit_load_integer(out, METHOD_REGISTER, (intptr_t)method);
    emit_unary(out, X_JMP, 4, stub_place(STUB_INTERPRETER_ENTRY));
    enter_section(out, SECTION_MAIN);
}

static void emit_prologue(struct assembler *out, bool calls_java)
{
    const struct emitter *emitter = emitter_of(out);
    const struct compilation *compilation = emitter->code->graph->compilation;
    if (calls_java && compilation->entry_bci == METHOD_ENTRY)
        emit_stack_check(out, compilation->method);
    if (!emitter->has_frame)
        return;
    emit_bytes(out, BYTE_PUSH_RBP, 1);
    emit_move(out, 8, in_register(RBP), in_register(RSP));
    emit_binary(out, X_SUB, 8, in_register(RSP), immediate((int32_t)emitter->code->frame_size));
}

static void store_if_due(struct assembler *out, const struct machine_value *defined)
{
    if (is_stored_when_defined(defined))
        emit_value_move(out, place_of(out, defined, AT_HOME), defined, defined->defined_in);
}

static void emit_block(struct assembler *out, const struct machine_block *block)
{
    emitter_of(out)->block = block;
    if (block->is_aligned)
        emit_alignment(out, LOOP_ALIGNMENT);
    label_bind(out, block_label(out, block->block));
    VECTOR_FOR_EACH(phi, &block->phis)
        store_if_due(out, *phi);
    for (const struct instruction *each = block->first; each; each = each->next) {
        for (const struct move *move = each->moves; move; move = move->next)
            emit_value_move(out, place_of(out, move->target, move->to), move->source, move->from);
        if (!is_left_to_trap(each))
            each->emit(out, each);
        if (each->result)
            store_if_due(out, each->result);
    }
}

static void record_site(struct emitter *emitter, const struct pending_site *pending)
{
    struct assembler *out = &emitter->assembler;
    const struct instruction *instruction = pending->instruction;
    bool is_fault = pending->kind == SITE_NULL_FAULT;
    struct site_description site = {
        .kind = pending->kind,
        .offset = label_offset(out, pending->position) + is_fault,
        .node = is_fault ? instruction->null_guard : instruction->node,
    };
    if (instruction->is_call && instruction->next->node->operation == OP_CATCH)
        site.landing = label_offset(out, block_label(out, site.node->block->successors.items[1]));
    site_open(emitter->code, instruction, &site);
    site_record(emitter->code->graph->compilation, &site);
    site_close(instruction);
}

static void emit_method(struct emitter *emitter, const struct selection *selection)
{
    struct assembler *out = &emitter->assembler;
    struct compilation *compilation = emitter->code->graph->compilation;
    assembler_start(out, emitter->code->arena, selection->has_avx);
    emit_prologue(out, selection->calls_java);
    for (const struct machine_block *block = emitter->code->blocks; block; block = block->next)
        emit_block(out, block);
    /* So that even the last call's return address lies among the instructions. */
    enter_section(out, SECTION_SLOW);
    emit_bytes(out, BYTE_BREAKPOINT, 1);
    compilation->code = assembler_finish(out, &compilation->code_size);
    compilation->instruction_size = out->sections[SECTION_DATA].start;
    VECTOR_FOR_EACH(site, &emitter->sites)
        record_site(emitter, site);
    VECTOR_FOR_EACH(pending, &emitter->dials)
        VECTOR_PUSH(&compilation->arena, &compilation->dial_uses,
                    {pending->dial, label_offset(out, pending->end) - pending->size});
}

void generate_code(struct compilation *compilation)
{
    struct machine_code code = {
        .graph = compilation->graph,
        .arena = &compilation->arena,
        .allocatable = {GENERAL_REGISTERS, FLOATING_REGISTERS},
        .frame_size = -DISPLACED_RETURN_OFFSET,
    };
    struct selection selection = {
        .code = &code,
        .has_avx = may_use_avx(),
        .has_bit_manipulation = may_use_bit_manipulation(),
    };
    struct emitter emitter = {.code = &code};
    if (compilation->level == LEVEL_OPTIMIZED)
        add_vector_loops(compilation->graph);
    select_instructions(&selection);
    allocate_registers(&code, stress_seed(compilation));
    assign_slots(&code);
    if (options.verify_ir)
        check_allocation(&code);
    lay_out_frame(&emitter, &selection);
    lay_out_blocks(&code);
    emit_method(&emitter, &selection);
}
