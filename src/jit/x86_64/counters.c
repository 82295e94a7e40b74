/* The counters and class profiles of levels 2 and 3: see jit/profile.h. */
#include "jit/profile.h"
#include "jit/x86_64/emission.h"

static void emit_count(struct assembler *out, const struct instruction *self)
{
    emit_unary(out, X_INC, 4, place_at(out, self->node->address));
}

void select_count(struct selection *selection, UNUSED struct node *node)
{
    add_instruction(selection, emit_count, 0);
}

static void emit_heap_top(struct assembler *out, const struct instruction *self)
{
    emit_move(out, 8, result_place(self), THREAD_FIELD(buffers[REGION_HEAP].top));
}

void select_heap_top(struct selection *selection, UNUSED struct node *node)
{
    add_instruction(selection, emit_heap_top, 0);
}

static void emit_count_if_newer(struct assembler *out, const struct instruction *self)
{
    label done = label_create(out);
    emit(out, X_CMP, 8, input_register(self, 0), input_place(out, self, 1));
    emit_jump_if(out, CC_BELOW, done);
    emit_count(out, self);
    label_bind(out, done);
}

void select_count_if_newer(struct selection *selection, struct node *node)
{
    add_instruction(selection, emit_count_if_newer, 0);
    use_register(selection, node->inputs[0]);
    use_anywhere(selection, node->inputs[1]);
}

static void emit_count_down(struct assembler *out, const struct instruction *self)
{
    bool is_own = !self->node->address;
    struct place countdown =
        is_own ? THREAD_FIELD(shared_call_countdown) : place_at(out, self->node->address);
    label done = label_create(out);
    emit_unary(out, X_DEC, 4, countdown);
    begin_slow_path(out, CC_SIGN);
    if (!is_own)
        emit_stub_argument(out, 0,
                           countdown.base == ABSENT ? immediate(countdown.number) : SCRATCH);
    emit_runtime_path(out, self,
                      is_own ? (void *)shared_countdown_ended : compiled_countdown_ended);
    end_slow_path(out, done);
    label_bind(out, done);
}

void select_count_down(struct selection *selection, UNUSED struct node *node)
{
    add_instruction(selection, emit_count_down, 0);
}

static struct place profile_field(size_t offset, int index)
{
    return memory_at(SCRATCH_REGISTER, (int32_t)(offset + index * sizeof(uint32_t)));
}

#define PROFILE_FIELD(field, index) profile_field(offsetof(struct class_profile, field), index)

/* For a class that is not the first entry's. */
static void emit_other_class(struct assembler *out, int class, int index)
{
    _Static_assert(offsetof(struct class_profile, others) ==
                       offsetof(struct class_profile, counts[PROFILED_CLASSES]),
                   "the others are counted as one more class");
    struct place entry =
        indexed(SCRATCH_REGISTER, index, 2, offsetof(struct class_profile, classes));
    label next = label_create(out), is_empty = label_create(out), found = label_create(out);
    emit_load_integer(out, index, 0);
    label_bind(out, next);
    emit_binary(out, X_CMP, 4, entry, immediate(0));
    emit_jump_if(out, CC_EQUAL, is_empty);
    emit(out, X_CMP, 4, class, entry);
    emit_jump_if(out, CC_EQUAL, found);
    emit_unary(out, X_INC, 4, in_register(index));
    emit_binary(out, X_CMP, 4, in_register(index), immediate(PROFILED_CLASSES));
    emit_jump_if(out, CC_BELOW, next);
    emit_jump(out, found);
    label_bind(out, is_empty);
    emit_move(out, 4, entry, in_register(class));
    label_bind(out, found);
    emit_unary(out, X_INC, 4,
               indexed(SCRATCH_REGISTER, index, 2, offsetof(struct class_profile, counts)));
}

static void emit_profile_class(struct assembler *out, const struct instruction *self)
{
    int object = input_register(self, 0), class = self->temporaries[0];
    label done = label_create(out);
    emit_load_integer(out, SCRATCH_REGISTER, (intptr_t)self->node->address);
    if (!self->null_guard && !self->node->inputs[0]->facts.is_non_null) {
        emit(out, X_TEST, 8, object, in_register(object));
        begin_slow_path(out, CC_EQUAL);
        emit_unary(out, X_INC, 4, PROFILE_FIELD(nulls, 0));
        end_slow_path(out, done);
    }
    emit_class_load(out, class, access_place(out, self));
    emit(out, X_CMP, 4, class, PROFILE_FIELD(classes, 0));
    begin_slow_path(out, CC_NOT_EQUAL);
    emit_other_class(out, class, self->temporaries[1]);
    end_slow_path(out, done);
    emit_unary(out, X_INC, 4, PROFILE_FIELD(counts, 0));
    label_bind(out, done);
}

void select_profile_class(struct selection *selection, struct node *node)
{
    add_instruction(selection, emit_profile_class, 0)->temporary_count = 2;
    use_header(selection, node->inputs[0], offsetof(struct object, type));
}
