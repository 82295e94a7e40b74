/* Method patterns, and the commands that use them. */
#include "jit/control/commands.h"
#include "named_method.h"
#include <criterion/criterion.h>

static struct method *index_of(void)
{
    return named_method("java/lang/String", "indexOf", "(I)I");
}

/* As WhiteBox's matchesMethod: 1, 0, or -1 for a bad pattern. */
static int match(const char *text)
{
    SCRATCH_ARENA(arena);
    struct method_pattern pattern;
    return method_pattern_parse(&arena, text, &pattern)
               ? -1
               : method_pattern_matches(&pattern, index_of());
}

#define EXPECT_ALL(verdict, ...)                    \
    const char *patterns[] = {__VA_ARGS__};         \
    for (size_t i = 0; i < COUNT_OF(patterns); i++) \
    cr_expect_eq(match(patterns[i]), verdict, "for %s", patterns[i])

Test(patterns, that_match)
{
    EXPECT_ALL(1, "java/lang/String.indexOf", "java.lang.String::indexOf",
               "java/lang/String indexOf", "java/lang/String,indexOf", "*::*", "*.*", "* *",
               "java*::*Of", "*String::index*", "*lang*::*dex*", "*::indexOf(I", "*::indexOf (I)",
               "*::*(I)I", "  *::indexOf  ");
}

Test(patterns, that_do_not_match)
{
    EXPECT_ALL(0, "String::indexOf", "java.lang.string::indexOf", "*::index", "*::indexOf(J",
               "*::<init>", "*Strin::*", "lang*::*", "*a.very.much.longer.name.String::*");
}

Test(patterns, that_are_malformed)
{
    EXPECT_ALL(-1, "", "*", "java/lang/String", "java.lang.String.indexOf",
               "java/lang/String::indexOf", "java*String::indexOf", "*::in*Of", "*::<in*",
               "*::indexOf(*", "::indexOf", "String::", "*::* more");
}

Test(compile_commands, are_echoed_until_quiet)
{
    commands_add_lines(
        &compile_commands,
        "EXCLUDE P::m\r\n\r\n # why\roption,P::m(I),double,CompileThresholdScaling,0.5"
        "\nquiet\ninline P::m",
        "file", writer());
    cr_assert_str_eq(written, "CompileCommand: exclude P.m bool exclude = true\n"
                              "CompileCommand: CompileThresholdScaling P.m(I) double "
                              "CompileThresholdScaling = 0.5\n");
    cr_assert(
        commands_find(&compile_commands, SETTING_INLINE, named_method("P", "m", "()V")).boolean);
}

Test(compile_commands, the_last_match_wins)
{
    commands_add_lines(&compile_commands, "PrintInlining,*::*\nPrintInlining,*::index*,false",
                       "file", writer());
    struct setting_value value =
        commands_find(&compile_commands, SETTING_PRINT_INLINING, index_of());
    cr_assert(value.is_set && !value.boolean);
    cr_assert_not(commands_find(&compile_commands, SETTING_EXCLUDE, index_of()).is_set);
}

Test(compile_commands, errors_name_their_line_and_the_rest_is_read)
{
    commands_add_lines(&compile_commands,
                       "quiet\nexlude P::m\nexclude P\nMaxNodeLimit P::m\nexclude P::m maybe\n"
                       "option P::m\nexclude *::*",
                       "file", writer());
    const char *errors[] = {"file:2: there is no command \"exlude\"",
                            "file:3: expected a class and", "file:4: expected a value",
                            "file:5: expected true or false", "file:6: "};
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        cr_expect(strstr(written, errors[i]), "no %s in %s", errors[i], written);
    cr_assert(commands_find(&compile_commands, SETTING_EXCLUDE, index_of()).boolean);
}
