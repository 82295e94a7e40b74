/* The scopes of the thread-local heap, on a scope_record in the frame: see vm/mm/local_heap.h. */
#include "jit/x86_64/emission.h"
#include "vm/mm/local_heap.h"

#define RECORD_FIELD(out, field) \
    frame_place(out, emitter_of(out)->scope_record + (int32_t)offsetof(struct scope_record, field))

static struct place mark_place(struct assembler *out, int64_t index)
{
    struct place mark = RECORD_FIELD(out, marks);
    mark.number += (int32_t)(index * sizeof(char *));
    return mark;
}

static void emit_word_copy(struct assembler *out, struct place target, struct place source)
{
    emit_move(out, 8, SCRATCH, source);
    emit_move(out, 8, target, SCRATCH);
}

static struct scope_site *site_of(struct assembler *out)
{
    return emitter_of(out)->code->graph->scope_site;
}

/* With the top in r11. */
static void emit_mark_at_top(struct assembler *out, struct place mark)
{
    emit_move(out, 8, mark, SCRATCH);
    emit_move(out, 8, THREAD_FIELD(mark_bound), SCRATCH);
}

/* Sets every mark to the top, which is always safe, and links the record. */
static void emit_linking(struct assembler *out)
{
    emit_move(out, 8, SCRATCH, LOCAL_TOP);
    emit_mark_at_top(out, mark_place(out, 0));
    for (uint32_t i = 1; i < emitter_of(out)->code->graph->mark_count; i++)
        emit_move(out, 8, mark_place(out, i), SCRATCH);
    emit(out, X_LEA, 8, SCRATCH_REGISTER, RECORD_FIELD(out, outer));
    emit_move(out, 8, THREAD_FIELD(scopes), SCRATCH);
}

static void emit_scopes_enter(struct assembler *out)
{
    label done = label_create(out);
    emit_word_copy(out, RECORD_FIELD(out, outer), THREAD_FIELD(scopes));
    /* The count and the site, in one move. */
    emit_load_integer(out, SCRATCH_REGISTER,
                      (intptr_t)site_of(out) << 32 | site_of(out)->mark_count);
    connect_dial(out, &site_of(out)->open_marks, 8);
    emit_move(out, 8, RECORD_FIELD(out, mark_count), SCRATCH);
    emit(out, X_TEST, 4, SCRATCH_REGISTER, SCRATCH);
    emit_jump_if(out, CC_EQUAL, done);
    emit_linking(out);
    label_bind(out, done);
}

/* Jumps to `done` if the mark is not in use. A loop may run for long, so it looks whether feedback
 * has opened its scope again. */
static void emit_use_check(struct assembler *out, int32_t index, label done)
{
    emit_binary(out, X_CMP, 4, RECORD_FIELD(out, mark_count), immediate(index));
    if (!index) {
        emit_jump_if(out, CC_EQUAL, done);
        return;
    }
    begin_slow_path(out, CC_NOT_ABOVE);
    emit(out, X_MOVZX_BYTE, 4, SCRATCH_REGISTER, absolute(&site_of(out)->open_marks.value));
    emit_binary(out, X_CMP, 4, SCRATCH, immediate(index));
    emit_jump_if(out, CC_NOT_ABOVE, done);
    emit_move(out, 4, RECORD_FIELD(out, mark_count), SCRATCH);
    emit_linking(out);
    end_slow_path(out, done);
}

static void emit_scope_open(struct assembler *out, int64_t index)
{
    emit_move(out, 8, SCRATCH, LOCAL_TOP);
    emit_mark_at_top(out, mark_place(out, index));
}

static void emit_scope_operation(struct assembler *out, const struct instruction *self)
{
    if (self->node->operation == OP_SCOPES_ENTER)
        emit_scopes_enter(out);
    else if (self->node->operation == OP_SCOPES_LEAVE)
        emit_word_copy(out, THREAD_FIELD(scopes), RECORD_FIELD(out, outer));
    else
        emit_scope_open(out, self->node->integer);
}

void select_scope_operation(struct selection *selection, UNUSED struct node *node)
{
    add_instruction(selection, emit_scope_operation, 0);
    selection->needs_frame = selection->has_scopes = true;
}

/* With the mark in r11, which it keeps unless it jumps to `done`. */
static void emit_survivor_check(struct assembler *out, struct place value, struct place mark,
                                label done)
{
    label elsewhere = label_create(out), next = label_create(out);
    emit_binary(out, X_CMP, 8, value, SCRATCH);
    begin_slow_path(out, CC_NOT_BELOW);
    emit_move(out, 8, SCRATCH, LOCAL_TOP);
    emit_binary(out, X_CMP, 8, value, SCRATCH);
    emit_jump_if(out, CC_NOT_BELOW, elsewhere);
    emit_mark_at_top(out, mark);
    emit_jump(out, done);
    label_bind(out, elsewhere);
    emit_move(out, 8, SCRATCH, mark);
    end_slow_path(out, next);
    label_bind(out, next);
}

static void emit_scope_rewind(struct assembler *out, const struct instruction *self)
{
    struct place mark = mark_place(out, self->node->integer);
    label done = label_create(out);
    emit_use_check(out, (int32_t)self->node->integer, done);
    emit_move(out, 8, SCRATCH, mark);
    for (uint32_t i = 0; i < self->input_count; i++)
        emit_survivor_check(out, input_place(out, self, i), mark, done);
    if (self->has_site) {
        emit(out, X_LEA, 8, SCRATCH_REGISTER, mark);
        emit_stub_argument(out, 0, SCRATCH);
        emit_runtime_path(out, self, local_heap_verify_and_rewind);
    } else {
        emit_move(out, 8, LOCAL_TOP, SCRATCH);
    }
    label_bind(out, done);
}

void select_scope_rewind(struct selection *selection, struct node *node)
{
    add_instruction(selection, emit_scope_rewind, 0);
    for (uint32_t i = 0; i < node->input_count; i++) {
        if (!is_constant(node->inputs[i]))
            use_anywhere(selection, node->inputs[i]);
    }
}

/* By branches, so that the allocation which follows does not wait for the owner to be loaded. */
static void emit_owner_context(struct assembler *out, const struct instruction *self)
{
    struct place object = input_place(out, self, 0);
    label done = label_create(out);
    emit_load_integer(out, result_register(self), (uint32_t)CONTEXT_HEAP);
    emit_binary(out, X_CMP, 8, object, THREAD_FIELD(local_floor));
    emit_jump_if(out, CC_BELOW, done);
    emit_binary(out, X_CMP, 8, object, LOCAL_TOP);
    emit_jump_if(out, CC_NOT_BELOW, done);
    emit_load_integer(out, result_register(self), (uint32_t)CONTEXT_LOCAL);
    label_bind(out, done);
}

void select_owner_context(struct selection *selection, struct node *node)
{
    add_instruction(selection, emit_owner_context, 0);
    use_register(selection, node->inputs[0]);
}

static void emit_trial_request(struct assembler *out, const struct instruction *self)
{
    struct dial *trust = &allocation_site_at((uint32_t)self->node->integer)->trust;
    emit_load_integer(out, result_register(self),
                      self->node->integer << REQUEST_SITE_SHIFT | trust->value);
    connect_dial(out, trust, 4);
    emit_binary(out, X_AND, 4, result_place(self), input_place(out, self, 0));
}

void select_trial_request(struct selection *selection, struct node *node)
{
    add_instruction(selection, emit_trial_request, 0);
    use_anywhere(selection, node->inputs[0]);
}
