/* The verifier's current frame: its stack, its locals, and whether it suits a declared frame. */
#include "classfile/checker.h"
#include "classfile/stack_effect.h"

#include <string.h>

#define BAD_OPERAND "Bad type on operand stack"
#define BAD_LOCAL "Bad local variable type"

static void expect_assignable(struct checker *checker, slot_type from, slot_type to,
                              const char *problem)
{
    EXPECT(checker, is_assignable(checker, from, to), "%s: %s is not assignable to %s", problem,
           describe_slot_type(checker, from), describe_slot_type(checker, to));
}

static void expect_reference(struct checker *checker, slot_type type, const char *problem)
{
    EXPECT(checker, type >= TYPE_NULL, "%s: %s is not a reference", problem,
           describe_slot_type(checker, type));
}

static void expect_room(struct checker *checker, size_t depth)
{
    EXPECT(checker, depth <= checker->code->max_stack, "Operand stack overflow");
}

static void expect_depth(struct checker *checker, size_t depth)
{
    EXPECT(checker, checker->depth >= depth, "Operand stack underflow");
}

void push_type(struct checker *checker, slot_type type)
{
    expect_room(checker, checker->depth + 1 + type_is_wide(type));
    checker->stack[checker->depth++] = type;
    if (type_is_wide(type))
        checker->stack[checker->depth++] = TYPE_SECOND_HALF;
}

/* A long or double on the stack is always followed by its second half. */
slot_type pop_type(struct checker *checker, slot_type expected)
{
    expect_depth(checker, 1U + type_is_wide(expected));
    checker->depth -= 1U + type_is_wide(expected);
    slot_type actual = checker->stack[checker->depth];
    expect_assignable(checker, actual, expected, BAD_OPERAND);
    return actual;
}

slot_type pop_reference(struct checker *checker)
{
    expect_depth(checker, 1);
    slot_type actual = checker->stack[--checker->depth];
    expect_reference(checker, actual, BAD_OPERAND);
    return actual;
}

/* A shuffle cuts the stack below the slots that it takes, and below the first that it gives. */
void shuffle_types(struct checker *checker, enum opcode opcode)
{
    struct stack_pattern pattern = stack_patterns[opcode];
    size_t count = strlen(pattern.takes);
    expect_depth(checker, count);
    expect_room(checker, checker->depth - count + strlen(pattern.gives));
    const slot_type *taken = checker->stack + checker->depth - count;
    for (size_t i = 0; i < count; i++) {
        bool is_cut = i == 0 || pattern.takes[i] == pattern.gives[0];
        EXPECT(checker, taken[i] != TYPE_TOP && !(is_cut && taken[i] == TYPE_SECOND_HALF),
               BAD_OPERAND ": %s cannot be moved", describe_slot_type(checker, taken[i]));
    }
    checker->depth = stack_shuffle(opcode, checker->stack, checker->depth, sizeof(slot_type));
}

static void expect_local(struct checker *checker, uint32_t index, slot_type type)
{
    EXPECT(checker, index + type_is_wide(type) < checker->code->max_locals,
           "Illegal local variable number %u", index);
}

slot_type load_local(struct checker *checker, uint32_t index, slot_type expected)
{
    expect_local(checker, index, expected);
    slot_type actual = checker->locals[index];
    if (expected == TYPE_TOP)
        expect_reference(checker, actual, BAD_LOCAL);
    expect_assignable(checker, actual, expected, BAD_LOCAL);
    return actual;
}

/* Overwriting half of a long or double spoils the other half. */
static void set_local(struct checker *checker, uint32_t index, slot_type type)
{
    slot_type *local = &checker->locals[index];
    if (type_is_wide(*local))
        local[1] = TYPE_TOP;
    else if (*local == TYPE_SECOND_HALF)
        local[-1] = TYPE_TOP;
    *local = type;
    if (checker->local_count <= index)
        checker->local_count = index + 1;
}

void store_local(struct checker *checker, uint32_t index, slot_type type)
{
    expect_local(checker, index, type);
    if (checker->locals[index] == type)
        return;
    set_local(checker, index, type);
    if (type_is_wide(type))
        set_local(checker, index + 1, TYPE_SECOND_HALF);
    checker->locals_changed = true;
}

void replace_type(struct checker *checker, slot_type old, slot_type new)
{
    for (uint32_t i = 0; i < checker->local_count; i++)
        if (checker->locals[i] == old)
            store_local(checker, i, new);
    for (uint32_t i = 0; i < checker->depth; i++)
        if (checker->stack[i] == old)
            checker->stack[i] = new;
}

static uint32_t slot_count(const struct declared_slot *last)
{
    return last ? last->count : 0;
}

static uint32_t copy_slots(slot_type *types, const struct declared_slot *last)
{
    for (const struct declared_slot *slot = last; slot; slot = slot->previous)
        types[slot->count - 1] = slot->type;
    return slot_count(last);
}

void adopt_frame(struct checker *checker, const struct declared_frame *frame)
{
    memset(checker->locals, 0, checker->local_count * sizeof(slot_type));
    checker->local_count = copy_slots(checker->locals, frame->locals);
    checker->depth = copy_slots(checker->stack, frame->stack);
    checker->this_is_uninitialized = frame->this_is_uninitialized;
    checker->locals_changed = true;
}

static void match_slots(struct checker *checker, const slot_type *types,
                        const struct declared_slot *slot, uint32_t target)
{
    for (; slot; slot = slot->previous) {
        slot_type actual = types[slot->count - 1];
        EXPECT(checker, is_assignable(checker, actual, slot->type),
               "Inconsistent stackmap frames at branch target %u: %s in %s[%u] is not assignable "
               "to %s",
               target, describe_slot_type(checker, actual),
               types == checker->locals ? "locals" : "stack", slot->count - 1,
               describe_slot_type(checker, slot->type));
    }
}

static void match_frame(struct checker *checker, uint32_t target, const slot_type *stack,
                        uint32_t depth)
{
    const struct declared_frame *frame =
        target < checker->code->length ? checker->positions[target].frame : NULL;
    EXPECT(checker, frame, "Expecting a stackmap frame at branch target %d", (int32_t)target);
    EXPECT(checker, depth == slot_count(frame->stack),
           "Inconsistent stackmap frames at branch target %u: the stack has %u slots, not %u",
           target, depth, slot_count(frame->stack));
    match_slots(checker, checker->locals, frame->locals, target);
    match_slots(checker, stack, frame->stack, target);
    EXPECT(checker, !checker->this_is_uninitialized || frame->this_is_uninitialized,
           "Inconsistent stackmap frames at branch target %u: this is not initialized", target);
}

void check_arrival(struct checker *checker, uint32_t target)
{
    match_frame(checker, target, checker->stack, checker->depth);
}

static bool any_is_uninitialized(const slot_type *types, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (type_is_uninitialized(types[i]))
            return true;
    return false;
}

void check_jump(struct checker *checker, uint32_t target)
{
    check_arrival(checker, target);
    EXPECT(checker,
           target >= checker->bci || !(any_is_uninitialized(checker->stack, checker->depth) ||
                                       any_is_uninitialized(checker->locals, checker->local_count)),
           "Uninitialized object exists on backward branch %u", target);
}

void check_handlers(struct checker *checker)
{
    for (uint32_t i = 0; i < checker->code->handler_count; i++) {
        const struct exception_handler *entry = &checker->code->handlers[i];
        if (checker->bci < entry->start || checker->bci >= entry->end)
            continue;
        slot_type caught = entry->catch_class ? class_entry_type(checker, entry->catch_class)
                                              : NAMED_TYPE("java/lang/Throwable");
        match_frame(checker, entry->handler, &caught, 1);
    }
    checker->locals_changed = false;
}
