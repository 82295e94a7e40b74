/* Descriptors, names, and the parser's refusals. */
#include "base/options.h"
#include "class_builder.h"
#include "classfile/names.h"

#include <criterion/criterion.h>
#include <string.h>

static void expect_refusal(struct class_builder builder, const char *error_class, const char *cause)
{
    struct class_error error;
    cr_assert_null(parse_bytes(build_bytes(&builder), &error), "no refusal for: %s", cause);
    cr_assert_str_eq(error.error_class, error_class);
    cr_assert(strstr(error.message, cause), "\"%s\" lacks \"%s\"", error.message, cause);
}

/* Runs the statements on a new `builder`, whose class must then be malformed. */
#define EXPECT_MALFORMED(cause, ...)                         \
    do {                                                     \
        struct class_builder whole = {0}, *builder = &whole; \
        __VA_ARGS__;                                         \
        expect_refusal(whole, CLASS_FORMAT_ERROR, cause);    \
    } while (0)

Test(descriptor, signatures_count_slots_and_are_shared)
{
    const struct symbol *descriptor = SYMBOL("(Z[[JLa)b;D)[I");
    const struct signature *signature = signature_of(descriptor, true);
    const enum java_type expected[] = {JAVA_REFERENCE, JAVA_BOOLEAN, JAVA_REFERENCE, JAVA_REFERENCE,
                                       JAVA_DOUBLE};
    cr_assert_eq(signature->parameter_count, COUNT_OF(expected));
    cr_assert_arr_eq(signature->parameters, expected, sizeof(expected));
    cr_assert_eq(signature->slot_count, 6);
    cr_assert_eq(signature->result, JAVA_REFERENCE);
    cr_assert_eq(signature, signature_of(descriptor, true));
    cr_assert_eq(signature_of(descriptor, false)->slot_count, 5);
}

Test(descriptor, only_well_formed_ones_pass)
{
    const char *const bad[] = {"",         "(",         "()",   "(V)V",  "()[V",
                               "(L;)V",    "(La)V",     "()VV", "(I)La", "(La/;)V",
                               "(La.b;)V", "(La//b;)V", "([)V"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        cr_assert_not(is_method_descriptor(symbol_of(bad[i]), VERSION_LATEST), "%s", bad[i]);
    cr_assert(is_method_descriptor(SYMBOL("([[La/b-c;J)[Z"), VERSION_LATEST));
    cr_assert_not(is_class_name(SYMBOL("a/b-c"), VERSION_JAVA_1_4));

    char deep[MAX_ARRAY_DIMENSIONS + 3] = {[MAX_ARRAY_DIMENSIONS + 1] = 'I'};
    memset(deep, '[', MAX_ARRAY_DIMENSIONS + 1);
    cr_assert_not(is_field_descriptor(symbol_of(deep), VERSION_LATEST));
    cr_assert(is_field_descriptor(symbol_of(deep + 1), VERSION_LATEST));
}

Test(class_format, every_truncation_is_refused)
{
    struct class_builder builder = {0};
    add_field(&builder, 0, "count", "I");
    add_method(&builder, (struct method_plan){.code = BYTES(BYTECODE_RETURN)});
    struct bytes bytes = build_bytes(&builder);
    struct class_error error;
    cr_assert(parse_bytes(bytes, &error));
    while (bytes.count-- > 0) {
        cr_assert_null(parse_bytes(bytes, &error));
        cr_assert_str_eq(error.message, "Truncated class file");
    }
}

Test(class_format, versions)
{
    const char *unsupported = "java/lang/UnsupportedClassVersionError";
    struct class_builder preview = {.minor_version = 0xffff};
    expect_refusal((struct class_builder){.version = 44}, unsupported, "invalid major");
    expect_refusal((struct class_builder){.version = 62}, unsupported, "more recent");
    expect_refusal((struct class_builder){.minor_version = 1}, unsupported, "non-zero minor");
    expect_refusal(preview, unsupported, "--enable-preview");
    options.enable_preview = true;
    cr_assert_eq(build_class(&preview)->minor_version, 0xffff);
    expect_refusal((struct class_builder){.version = 60, .minor_version = 0xffff}, unsupported,
                   "only recognizes preview features");
}

Test(class_format, pool)
{
    EXPECT_MALFORMED("Illegal UTF8", add_text(builder, "\xc1\x81"));
    EXPECT_MALFORMED("Illegal UTF8", add_text(builder, "\xe2\x82"));
    EXPECT_MALFORMED("Unknown constant tag 19", add_entry(builder, BYTES(19, U2(1))));
    EXPECT_MALFORMED("index 99", add_entry(builder, BYTES(POOL_STRING, U2(99))));
    EXPECT_MALFORMED("Illegal class name", add_class(builder, "a.b"));
    EXPECT_MALFORMED("illegal signature", add_reference(builder, POOL_FIELD, "A", "f", "()V"));
    EXPECT_MALFORMED("illegal signature",
                     add_reference(builder, POOL_METHOD, "A", "<init>", "()I"));
    EXPECT_MALFORMED("does not support", builder->version = VERSION_JAVA_6,
                     add_entry(builder, BYTES(POOL_METHOD_TYPE, U2(1))));
    expect_refusal((struct class_builder){.access = ACCESS_MODULE},
                   "java/lang/NoClassDefFoundError", "ACC_MODULE");
}

Test(class_format, members_and_attributes)
{
    EXPECT_MALFORMED("Duplicate field", add_field(builder, 0, "f", "I"),
                     add_field(builder, ACCESS_STATIC, "f", "I"));
    EXPECT_MALFORMED("field modifiers",
                     add_field(builder, ACCESS_FINAL | ACCESS_VOLATILE, "f", "I"));
    EXPECT_MALFORMED("Absent Code", add_method(builder, (struct method_plan){0}));
    EXPECT_MALFORMED("can't fit into locals",
                     add_method(builder, (struct method_plan){.descriptor = "(J)V",
                                                              .max_locals = 1,
                                                              .code = BYTES(BYTECODE_RETURN)}));
    EXPECT_MALFORMED("Synthetic attribute has wrong length",
                     add_attribute(builder, "Synthetic", BYTES(0)));
    EXPECT_MALFORMED("Conflicting", add_class(builder, "A"),
                     add_attribute(builder, "NestHost", BYTES(U2(2))),
                     add_attribute(builder, "NestMembers", BYTES(U2(0))));
}

Test(class_format, an_attribute_newer_than_the_file_is_ignored)
{
    struct class_builder builder = {.version = VERSION_JAVA_8};
    add_attribute(&builder, "NestHost", BYTES(0xff));
    const struct class_file *file = build_class(&builder);
    cr_assert_null(class_file_attribute(file, file->attributes, "NestHost").bytes);
}

Test(class_format, vm_annotations_are_found_after_others)
{
    struct class_builder builder = {0};
    uint16_t other = add_text(&builder, "LOther;");
    uint16_t stable = add_text(&builder, "Ljdk/internal/vm/annotation/Stable;");
    add_attribute(&builder, "RuntimeVisibleAnnotations",
                  BYTES(U2(2), U2(other), U2(1), U2(other), '[', U2(2), 'e', U2(1), U2(1), '@',
                        U2(other), U2(0), U2(stable), U2(0)));
    cr_assert_eq(build_class(&builder)->annotations, ANNOTATION_STABLE);
}
