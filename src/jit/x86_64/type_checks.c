/* An object's class, subtype tests and interface dispatch, on the tables of vm/class.h. */
#include "jit/x86_64/emission.h"

#define CLASS_FIELD(class_register, field) memory_at(class_register, offsetof(struct class, field))

void emit_class_load(struct assembler *out, int target, struct place type_word)
{
    emit(out, X_MOV, 4, target, type_word);
    _Static_assert(CLASS_ALIGNMENT == 256, "the class is all but the low byte");
    emit_binary(out, X_XOR, 1, in_register(target), in_register(target));
}

static void emit_load_class(struct assembler *out, const struct instruction *self)
{
    emit_class_load(out, result_register(self), access_place(out, self));
}

void select_load_class(struct selection *selection, struct node *node)
{
    add_instruction(selection, emit_load_class, SHARES_ALL);
    use_header(selection, node->inputs[0], offsetof(struct object, type));
}

/* Null if it is not constant. */
static const struct class *tested_class(const struct node *test)
{
    return is_constant(test->inputs[1]) ? (const struct class *)test->inputs[1]->integer : NULL;
}

static bool tests_one_class(const struct node *test)
{
    const struct class *class = tested_class(test);
    return test->flags & NODE_EXACT ||
           (class && class->access & ACCESS_FINAL && !class_is_array(class));
}

void use_instance_test(struct selection *selection, const struct node *test)
{
    const struct class *class = tested_class(test);
    selection->instruction->folded = test;
    if (!tests_one_class(test) && (!class || class->depth >= PRIMARY_SUPER_COUNT))
        selection->instruction->temporary_count = 2;
    use_header(selection, test->inputs[0], offsetof(struct object, type));
    use_register_or_immediate(selection, test->inputs[1]);
}

/* With the object's class in r11 and the hash in the first temporary. Always jumps. */
static void emit_secondary_search(struct assembler *out, const struct instruction *self,
                                  label if_true, label if_false)
{
    int index = self->temporaries[0], table = self->temporaries[1];
    struct place class = input_place(out, self, 1), entry = indexed(table, index, 2, 0);
    emit(out, X_MOV, 8, table, CLASS_FIELD(SCRATCH_REGISTER, secondary_supers));
    label probe = label_here(out);
    emit(out, X_AND, 4, index, CLASS_FIELD(SCRATCH_REGISTER, secondary_mask));
    emit_binary(out, X_CMP, 4, entry, class);
    emit_jump_if(out, CC_EQUAL, if_true);
    emit_binary(out, X_CMP, 4, entry, immediate(0));
    emit_jump_if(out, CC_EQUAL, if_false);
    emit_unary(out, X_INC, 4, in_register(index));
    emit_jump(out, probe);
}

static enum condition_code emit_unknown_class_test(struct assembler *out,
                                                   const struct instruction *self, label if_true,
                                                   label if_false)
{
    int class = input_register(self, 1), index = self->temporaries[0];
    emit(out, X_MOVZX_BYTE, 4, index, CLASS_FIELD(class, depth));
    emit_binary(out, X_CMP, 4, in_register(index), immediate(PRIMARY_SUPER_COUNT));
    begin_slow_path(out, CC_NOT_BELOW);
    emit_load_integer(out, index, (int64_t)DISPATCH_HASH_FACTOR);
    emit(out, X_IMUL, 8, index, in_register(class));
    emit_shift(out, X_SHR, 8, index, DISPATCH_HASH_SHIFT);
    emit_secondary_search(out, self, if_true, if_false);
    enter_section(out, SECTION_MAIN);
    emit(out, X_CMP, 4, class,
         indexed(SCRATCH_REGISTER, index, 2, offsetof(struct class, primary_supers)));
    return CC_EQUAL;
}

/* The first probe is in line, and decides unless it finds another class. */
static enum condition_code emit_secondary_test(struct assembler *out,
                                               const struct instruction *self, label if_true,
                                               label if_false)
{
    int index = self->temporaries[0], table = self->temporaries[1];
    struct place class = input_place(out, self, 1);
    uint32_t hash = dispatch_hash(tested_class(self->folded));
    emit_load_integer(out, index, hash);
    emit(out, X_AND, 4, index, CLASS_FIELD(SCRATCH_REGISTER, secondary_mask));
    emit(out, X_MOV, 8, table, CLASS_FIELD(SCRATCH_REGISTER, secondary_supers));
    emit(out, X_MOV, 4, table, indexed(table, index, 2, 0));
    emit(out, X_TEST, 4, table, in_register(table));
    emit_jump_if(out, CC_EQUAL, if_false);
    emit_binary(out, X_CMP, 4, in_register(table), class);
    begin_slow_path(out, CC_NOT_EQUAL);
    emit_unary(out, X_INC, 4, in_register(index));
    emit_secondary_search(out, self, if_true, if_false);
    enter_section(out, SECTION_MAIN);
    return CC_ALWAYS;
}

enum condition_code emit_instance_test(struct assembler *out, const struct instruction *self,
                                       label if_true, label if_false)
{
    const struct node *test = self->folded;
    const struct class *class = tested_class(test);
    if (!self->null_guard && !test->inputs[0]->facts.is_non_null) {
        emit(out, X_TEST, 8, input_register(self, 0), input_place(out, self, 0));
        emit_jump_if(out, CC_EQUAL, test->flags & NODE_NULL_PASSES ? if_true : if_false);
    }
    emit_class_load(out, SCRATCH_REGISTER, access_place(out, self));
    struct place compared = SCRATCH;
    if (!tests_one_class(test)) {
        if (!class)
            return emit_unknown_class_test(out, self, if_true, if_false);
        if (class->depth >= PRIMARY_SUPER_COUNT)
            return emit_secondary_test(out, self, if_true, if_false);
        compared = CLASS_FIELD(SCRATCH_REGISTER, primary_supers);
        compared.number += class->depth * (int32_t)sizeof(uint32_t);
    }
    emit_binary(out, X_CMP, 4, compared, input_place(out, self, 1));
    return CC_EQUAL;
}

static void emit_is_instance(struct assembler *out, const struct instruction *self)
{
    label if_true = label_create(out), done = label_create(out);
    emit_clear(out, result_register(self));
    enum condition_code code = emit_instance_test(out, self, if_true, done);
    if (code == CC_ALWAYS)
        emit_load_integer(out, result_register(self), 1);
    else
        emit_conditional(out, X_SET, code, 1, ABSENT, result_place(self));
    label_bind(out, done);
    enter_section(out, SECTION_SLOW);
    label_bind(out, if_true);
    emit_load_integer(out, result_register(self), 1);
    end_slow_path(out, done);
}

void select_is_instance(struct selection *selection, struct node *node)
{
    add_instruction(selection, emit_is_instance, 0);
    use_instance_test(selection, node);
}

/* The result holds the offset of the entry that is being probed. */
static void emit_find_interface_method(struct assembler *out, const struct instruction *self)
{
    const struct method *method = self->node->method;
    int offset = result_register(self), key = self->temporaries[0], class = input_register(self, 0);
    int entry_shift = __builtin_ctz(sizeof(struct interface_entry));
    struct place found_key =
        indexed(SCRATCH_REGISTER, offset, 0, offsetof(struct interface_table, entries[0].key));
    label done = label_create(out), absent = label_create(out);
    emit(out, X_MOV, 8, SCRATCH_REGISTER, CLASS_FIELD(class, itable));
    emit_load_integer(out, key, (intptr_t)method);
    emit_load_integer(out, offset, dispatch_hash(method));
    label probe = label_here(out);
    emit(out, X_AND, 4, offset,
         memory_at(SCRATCH_REGISTER, offsetof(struct interface_table, mask)));
    emit_shift(out, X_SHL, 4, offset, entry_shift);
    emit(out, X_CMP, 8, key, found_key);
    begin_slow_path(out, CC_NOT_EQUAL);
    emit_binary(out, X_CMP, 8, found_key, immediate(0));
    emit_jump_if(out, CC_EQUAL, absent);
    emit_shift(out, X_SHR, 4, offset, entry_shift);
    emit_unary(out, X_INC, 4, in_register(offset));
    emit_jump(out, probe);
    label_bind(out, absent);
    emit_stub_argument(out, 0, in_register(class));
    emit_stub_argument(out, 1, in_register(key));
    emit_runtime_path(out, self, compiled_find_interface_method);
    emit_move(out, 8, result_place(self), SCRATCH);
    end_slow_path(out, done);
    emit(out, X_MOV, 8, offset,
         indexed(SCRATCH_REGISTER, offset, 0, offsetof(struct interface_table, entries[0].target)));
    label_bind(out, done);
}

void select_find_interface_method(struct selection *selection, struct node *node)
{
    add_instruction(selection, emit_find_interface_method, 0)->temporary_count = 1;
    use_register(selection, node->inputs[0]);
    selection->needs_frame = true;
}
