/* Decoding, blocks, liveness and slot types, and the inlining of subroutines. */
#include "class_builder.h"
#include "classfile/flow.h"

#include <criterion/criterion.h>

static struct flow *flow_of(struct method_plan plan)
{
    struct class_builder builder = {.version = VERSION_JAVA_5};
    plan.max_locals = 4;
    add_method(&builder, plan);
    const struct class_file *file = build_class(&builder);
    const struct bytecode *code = inline_subroutines(&test_arena, file, file->methods->code);
    return flow_analyze(&test_arena, file, code, signature_of(file->methods->descriptor, false));
}

/* The four locals and then the stack, as the letters of descriptors. */
static const char *types_at(struct flow *flow, uint32_t bci)
{
    enum java_type types[16];
    uint32_t count = flow->code->max_locals + flow_slot_types(flow, bci, types);
    char *letters = arena_allocate(&test_arena, count + 1);
    for (uint32_t i = 0; i < count; i++)
        letters[i] = java_types[types[i]].letter;
    return letters;
}

Test(bytecode, wide_and_short_forms_decode_alike)
{
    struct instruction wide =
        instruction_decode(BYTES(BYTECODE_WIDE, BYTECODE_IINC, U2(300), U2(-2)).items, 0);
    cr_assert(wide.opcode == BYTECODE_IINC && wide.index == 300 && wide.value == -2);
    cr_assert_eq(wide.next, 6);
    struct instruction store = instruction_decode(BYTES(BYTECODE_DSTORE_2).items, 0);
    cr_assert(store.opcode == BYTECODE_DSTORE && store.index == 2);
}

Test(bytecode, a_switch_over_all_keys_does_not_fit)
{
    struct bytes code = BYTES(BYTECODE_TABLESWITCH, 0, 0, 0, U2(0), U2(0), U2(0x8000), U2(0),
                              U2(0x7fff), U2(0xffff));
    cr_assert_not(instruction_is_decodable(code.items, code.count, 0));
}

Test(flow, a_loop_keeps_alive_what_its_head_reads)
{
    struct flow *flow = flow_of((struct method_plan){
        .descriptor = "(LA;JF)V",
        .code = BYTES(BYTECODE_ALOAD_0, BYTECODE_IFNULL, U2(9), BYTECODE_LLOAD_1, BYTECODE_L2F,
                      BYTECODE_FSTORE_3, BYTECODE_GOTO, U2(-7), BYTECODE_RETURN, BYTECODE_RETURN)});
    cr_assert_eq(flow->block_count, 4);
    cr_assert_not(flow->blocks[3].is_reachable);
    cr_assert_str_eq(types_at(flow, 5), "LJVVJV");
    cr_assert_str_eq(types_at(flow, 7), "LJVV");
    cr_assert_str_eq(types_at(flow, 10), "VVVV");
}

Test(flow, a_local_in_a_long_block_lives_from_its_store_to_its_load)
{
    enum {
        STORE = 301,
        LOAD = 768,
        LENGTH = 1100
    };
    uint8_t code[LENGTH] = {[STORE - 1] = BYTECODE_ICONST_0,
                            [STORE] = BYTECODE_ISTORE_0,
                            [LOAD] = BYTECODE_ILOAD_0,
                            [LENGTH - 1] = BYTECODE_RETURN};
    struct flow *flow = flow_of((struct method_plan){.descriptor = "(I)V", .code = {code, LENGTH}});
    struct bit_set live = bit_set_create(&test_arena, flow->code->max_locals);
    for (uint32_t bci = 0; bci < LENGTH; bci++) {
        flow_live_locals(flow, bci, live);
        cr_assert_eq(bit_set_contains(live, 0), bci > STORE && bci <= LOAD, "at %u", bci);
    }
}

Test(flow, a_handler_keeps_a_local_alive_in_its_range_only)
{
    struct flow *flow = flow_of((struct method_plan){
        .descriptor = "(LA;)V",
        .code = BYTES(BYTECODE_ACONST_NULL, BYTECODE_ASTORE_0, BYTECODE_ICONST_0, BYTECODE_ISTORE_0,
                      BYTECODE_RETURN, BYTECODE_ALOAD_0, BYTECODE_ATHROW),
        .handlers = BYTES(U2(0), U2(4), U2(5), U2(0))});
    cr_assert_str_eq(types_at(flow, 1), "LVVVL");
    cr_assert_str_eq(types_at(flow, 3), "LVVVI");
    cr_assert_str_eq(types_at(flow, 4), "VVVV");
    cr_assert_str_eq(types_at(flow, 6), "VVVVLL");
}

Test(flow, a_stack_slot_of_two_types_is_no_reference)
{
    struct flow *flow = flow_of((struct method_plan){
        .descriptor = "(I)V",
        .code = BYTES(BYTECODE_ACONST_NULL, BYTECODE_ILOAD_0, BYTECODE_IFEQ, U2(5), BYTECODE_POP,
                      BYTECODE_ICONST_1, BYTECODE_FCONST_0, BYTECODE_DUP, BYTECODE_RETURN)});
    cr_assert_str_eq(types_at(flow, 9), "VVVVVFF");
}

Test(flow, a_switch_lists_each_successor_once)
{
    struct flow *flow = flow_of(
        (struct method_plan){.code = BYTES(BYTECODE_ICONST_0, BYTECODE_TABLESWITCH, 0, 0, U2(0),
                                           U2(23), U2(0), U2(0), U2(0), U2(1), U2(0), U2(24), U2(0),
                                           U2(23), BYTECODE_RETURN, BYTECODE_RETURN)});
    cr_assert_eq(flow->blocks[0].successor_count, 2);
}

Test(subroutines, each_call_gets_a_copy_that_knows_its_origin)
{
    struct flow *flow = flow_of(
        (struct method_plan){.code = BYTES(BYTECODE_JSR, U2(7), BYTECODE_JSR, U2(4),
                                           BYTECODE_RETURN, BYTECODE_ASTORE_0, BYTECODE_RET, 0)});
    struct bytes expected = BYTES(BYTECODE_ACONST_NULL, BYTECODE_GOTO, U2(8), BYTECODE_ACONST_NULL,
                                  BYTECODE_GOTO, U2(8), BYTECODE_RETURN, BYTECODE_ASTORE_0,
                                  BYTECODE_GOTO, U2(-6), BYTECODE_ASTORE_0, BYTECODE_GOTO, U2(-6));
    cr_assert_eq(flow->code->length, expected.count);
    cr_assert_arr_eq(flow->code->bytes, expected.items, expected.count);
    cr_assert(flow->code->original_bci[9] == 7 && flow->code->original_bci[13] == 7);
}

Test(subroutines, ret_may_leave_two_at_once)
{
    struct flow *flow = flow_of((struct method_plan){
        .code = BYTES(BYTECODE_JSR, U2(4), BYTECODE_RETURN, BYTECODE_ASTORE_0, BYTECODE_JSR, U2(4),
                      BYTECODE_ATHROW, BYTECODE_ASTORE_1, BYTECODE_RET, 0)});
    const struct flow_block *block = flow->blocks;
    while (block->successor_count)
        block = &flow->blocks[block->successors[0]];
    cr_assert_eq(flow->code->original_bci[block->end - 1], 3);
}

Test(subroutines, exponential_growth_is_given_up)
{
    struct class_builder builder = {.version = VERSION_JAVA_5};
    VECTOR(uint8_t) code = {0};
    for (uint8_t level = 0; level < 30; level++) {
        struct bytes part = level == 0    ? BYTES(BYTECODE_JSR, U2(4), BYTECODE_RETURN)
                            : level == 29 ? BYTES(BYTECODE_ASTORE, level, BYTECODE_RET, level)
                                          : BYTES(BYTECODE_ASTORE, level, BYTECODE_JSR, U2(8),
                                                  BYTECODE_JSR, U2(5), BYTECODE_RET, level);
        for (size_t i = 0; i < part.count; i++)
            VECTOR_PUSH(&test_arena, &code, part.items[i]);
    }
    add_method(&builder, (struct method_plan){.max_locals = 30, .code = {code.items, code.count}});
    const struct class_file *file = build_class(&builder);
    cr_assert_null(inline_subroutines(&test_arena, file, file->methods->code));
}
