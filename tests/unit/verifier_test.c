/* The rules of the verifier that random damage to compiled classes seldom meets. */
#include "../classfile/small_world.h"
#include "class_builder.h"

#include <criterion/criterion.h>
#include <string.h>

enum {
    FULL_FRAME = 255,
    ITEM_TOP = 0,
    ITEM_UNINITIALIZED_THIS = 6,
    ITEM_OBJECT = 7,
};

/* The pool that each test's class starts with. */
static struct class_builder common = {.super_name = "p/Base"};
static uint16_t base, throwable, base_constructor, base_field, own_field;
static const struct class_file *base_file;

static void set_up(void)
{
    struct class_builder builder = {.name = "p/Base"};
    add_field(&builder, ACCESS_PROTECTED, "shared", "I");
    add_method(&builder, (struct method_plan){"<init>", .access = ACCESS_PROTECTED,
                                              .code = BYTES(BYTECODE_RETURN)});
    base_file = build_class(&builder);
    base = add_class(&common, "p/Base");
    throwable = add_class(&common, "java/lang/Throwable");
    base_constructor = add_reference(&common, POOL_METHOD, "p/Base", "<init>", "()V");
    base_field = add_reference(&common, POOL_FIELD, "p/Base", "shared", "I");
    own_field = add_reference(&common, POOL_FIELD, "Test", "own", "I");
    add_field(&common, 0, "own", "I");
}

TestSuite(verifier, .init = set_up);

static void expect_verdict(const char *expected, struct method_plan plan)
{
    struct class_builder builder = common;
    add_method(&builder, plan);
    struct class_error error;
    const char *verdict = verify_in_small_world(build_class(&builder), base_file, &error) ? "sound"
                          : error.error_class ? error.message
                                              : "load failed";
    cr_assert(strstr(verdict, expected), "\"%s\" lacks \"%s\"", verdict, expected);
}

#define EXPECT_VERDICT(expected, ...) expect_verdict(expected, (struct method_plan){__VA_ARGS__})

Test(verifier, a_message_gives_cause_and_place)
{
    EXPECT_VERDICT("Bad type on operand stack: float is not assignable to integer in Test.run()V "
                   "@1: istore_0",
                   .code = BYTES(BYTECODE_FCONST_0, BYTECODE_ISTORE_0, BYTECODE_RETURN));
}

Test(verifier, a_long_cannot_be_split)
{
    EXPECT_VERDICT("cannot be moved",
                   .code = BYTES(BYTECODE_LCONST_0, BYTECODE_ICONST_0, BYTECODE_DUP_X1));
    EXPECT_VERDICT("cannot be moved",
                   .code = BYTES(BYTECODE_ICONST_0, BYTECODE_LCONST_0, BYTECODE_DUP_X2));
    EXPECT_VERDICT("sound", .code = BYTES(BYTECODE_ICONST_0, BYTECODE_LCONST_0, BYTECODE_DUP2_X1,
                                          BYTECODE_RETURN));
    EXPECT_VERDICT("Bad local variable type", .descriptor = "(J)V",
                   .code = BYTES(BYTECODE_ICONST_0, BYTECODE_ISTORE_1, BYTECODE_LLOAD_0));
}

Test(verifier, arrays_are_covariant_for_references_only)
{
    struct bytes pass_on = BYTES(BYTECODE_ALOAD_0, BYTECODE_ARETURN);
    EXPECT_VERDICT("sound", .descriptor = "([[I)[Ljava/lang/Cloneable;", .code = pass_on);
    EXPECT_VERDICT("sound", .descriptor = "([LTest;)[Lp/Base;", .code = pass_on);
    EXPECT_VERDICT("Bad return", .descriptor = "([I)[Ljava/lang/Object;", .code = pass_on);
    EXPECT_VERDICT("Bad return", .descriptor = "([B)[Z", .code = pass_on);
    EXPECT_VERDICT("Bad return", .descriptor = "([I)LInterface;", .code = pass_on);
}

Test(verifier, classes_are_loaded_only_when_names_cannot_decide)
{
    struct bytes pass_on = BYTES(BYTECODE_ALOAD_0, BYTECODE_ARETURN);
    EXPECT_VERDICT("sound", .descriptor = "(LMissing;)LMissing;", .code = pass_on);
    EXPECT_VERDICT("sound", .descriptor = "(LMissing;)LInterface;", .code = pass_on);
    EXPECT_VERDICT("load failed", .descriptor = "(LMissing;)Lp/Base;", .code = pass_on);
}

Test(verifier, protected_members_need_a_receiver_of_the_own_class)
{
    struct bytes read =
        BYTES(BYTECODE_ALOAD_0, BYTECODE_GETFIELD, U2(base_field), BYTECODE_IRETURN);
    EXPECT_VERDICT("sound", .descriptor = "(LTest;)I", .code = read);
    EXPECT_VERDICT("protected", .descriptor = "(Lp/Base;)I", .code = read);
    EXPECT_VERDICT("protected", .code = BYTES(BYTECODE_NEW, U2(base), BYTECODE_INVOKESPECIAL,
                                              U2(base_constructor), BYTECODE_RETURN));
}

Test(verifier, a_constructor_must_call_another)
{
    EXPECT_VERDICT("must call super()", "<init>", .code = BYTES(BYTECODE_RETURN));
    EXPECT_VERDICT("sound", "<init>",
                   .code = BYTES(BYTECODE_ALOAD_0, BYTECODE_ICONST_0, BYTECODE_PUTFIELD,
                                 U2(own_field), BYTECODE_ALOAD_0, BYTECODE_INVOKESPECIAL,
                                 U2(base_constructor), BYTECODE_RETURN));
    EXPECT_VERDICT("uninitializedThis", "<init>",
                   .code = BYTES(BYTECODE_ALOAD_0, BYTECODE_GETFIELD, U2(own_field)));
}

Test(verifier, no_handler_may_resume_after_a_failed_super_call)
{
    struct bytes code = BYTES(BYTECODE_ALOAD_0, BYTECODE_INVOKESPECIAL, U2(base_constructor),
                              BYTECODE_RETURN, BYTECODE_RETURN);
    const uint8_t items[] = {ITEM_TOP, ITEM_UNINITIALIZED_THIS};
    for (size_t i = 0; i < COUNT_OF(items); i++)
        EXPECT_VERDICT("Inconsistent stackmap frames", "<init>", .code = code,
                       .handlers = BYTES(U2(1), U2(4), U2(5), U2(0)),
                       .stack_map = BYTES(U2(1), FULL_FRAME, U2(5), U2(1), items[i], U2(1),
                                          ITEM_OBJECT, U2(throwable)));
}

Test(verifier, a_handler_sees_each_store_in_its_range)
{
    struct bytes code =
        BYTES(BYTECODE_FCONST_0, BYTECODE_FSTORE_0, BYTECODE_RETURN, BYTECODE_ATHROW);
    struct bytes map = BYTES(U2(1), 64 + 3, ITEM_OBJECT, U2(throwable));
    EXPECT_VERDICT("sound", .descriptor = "(I)V", .code = code, .stack_map = map,
                   .handlers = BYTES(U2(0), U2(2), U2(3), U2(0)));
    EXPECT_VERDICT("float in locals[0]", .descriptor = "(I)V", .code = code, .stack_map = map,
                   .handlers = BYTES(U2(0), U2(3), U2(3), U2(0)));
}
