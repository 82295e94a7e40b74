/* The syntax of directives, their stack, and how they merge with commands and options. */
#include "jit/compilation.h"
#include "jit/control/commands.h"
#include "jit/control/directive_stack.h"
#include "named_method.h"
#include <criterion/criterion.h>
#include <stdlib.h>

static uint32_t push(const char *text)
{
    return directives_push(text, "file", writer());
}

static void command(const char *lines)
{
    commands_add_lines(&compile_commands, lines, "file", writer());
}

static struct method *method(const char *name)
{
    return named_method("app/T", name, "()V");
}

static const struct directive *directive_for(const char *name, enum level level)
{
    return directive_acquire(method(name), level);
}

Test(directives, lenient_syntax)
{
    cr_assert_eq(push("// a\r\n[ /* b */ {\"MATCH\": \"*::a\", match: [\"*::b\",], exclude: true,"
                      "ControlIntrinsic: \"+_a,\\\"\", C2: {MaxNodeLimit: 80000,},},]// c"),
                 1, "%s", written);
    cr_assert_str_eq(written, "1 compiler directives added\n");
    cr_assert(directive_for("a", LEVEL_PLAIN)->exclude);
    cr_assert(directive_for("b", LEVEL_OPTIMIZED)->exclude);
    cr_assert_not(directive_for("c", LEVEL_OPTIMIZED)->exclude);
}

Test(directives, errors_give_line_column_and_cause)
{
    static const char *const cases[][2] = {
        {"", "file:1:1: expected at least one directive"},
        {"[]", "file:1:2: expected at least one directive"},
        {"{match: \"*::*\",\n  Exclud: true}", "file:2:3: there is no key \"Exclud\""},
        {"{match: \"*::*\", Exclude: 1}", "file:1:26: exclude: expected true or false"},
        {"{match: \"*::*\", Exclude: \"true\"}", "file:1:26: exclude: expected true or false"},
        {"{match: \"*::*\", MaxNodeLimit: true}", "file:1:31: MaxNodeLimit: expected a whole"},
        {"{match: \"*::*\" Exclude: true}", "file:1:16: expected ',' or '}'"},
        {"{match: '*::*'}", "file:1:9: expected a string in double quotes"},
        {"{match: \"*::*}", "file:1:9: this string is never closed"},
        {"# why\n{match: \"*::*\"}", "file:1:1: expected '{'"},
        {"/* why", "file:1:1: this comment is never closed"},
        {"{match: \"*::*\"} x", "file:1:17: there is more text"},
        {"{Exclude: true}", "file:1:15: the directive that ends here needs a valid \"match\""},
        {"{match: \"T\"}", "file:1:9: ignoring \"T\": expected a class and a method"},
        {"{c1: {match: \"*::*\"}}", "file:1:7: a c1 or c2 block cannot hold \"match\""},
        {"[{match: \"*::*\", Exclude: true}, {", "file:1:35: expected a key or '}'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_expect_eq(push(cases[i][0]), 0, "for %s", cases[i][0]);
        cr_expect(text_after(written, cases[i][1]), "%s gives %s", cases[i][0], written);
    }
    cr_assert_not(directive_for("a", LEVEL_PLAIN)->exclude);
}

Test(directives, a_bad_pattern_is_dropped)
{
    cr_assert_eq(push("{match: [\"T\", \"*::a\"], inline: \"T::b\", Exclude: true}"), 1);
    cr_assert(strstr(written, "file:1:32: ignoring \"T::b\": begin with +"), "%s", written);
    cr_assert(directive_for("a", LEVEL_PLAIN)->exclude);
}

Test(directives, the_first_enabled_block_wins_whole)
{
    push("[{match: \"*::a\", c1: {PrintInlining: true}},"
         " {match: \"*::a\", Enable: false, PrintAssembly: true}, {match: \"*::*\", Exclude: "
         "true}]");
    const struct directive *baseline = directive_for("a", LEVEL_PROFILING);
    const struct directive *optimized = directive_for("a", LEVEL_OPTIMIZED);
    cr_assert(baseline->print_inlining && !baseline->exclude);
    cr_assert(optimized->exclude && !optimized->print_inlining && !optimized->print_assembly);
}

Test(directives, keys_apply_in_textual_order)
{
    push("[{match: \"*::a\", Exclude: true, c2: {Exclude: false}},"
         " {match: \"*::b\", c2: {Exclude: false}, Exclude: true}]");
    cr_assert_not(directive_for("a", LEVEL_OPTIMIZED)->exclude);
    cr_assert(directive_for("b", LEVEL_OPTIMIZED)->exclude);
}

Test(directives, beat_commands_which_beat_options)
{
    options.eliminate_locks = false;
    command("EliminateLocks *::a\nUseThreadLocalHeap *::a false\nDoEscapeAnalysis *::b false");
    push("{match: \"*::a\", UseThreadLocalHeap: true, EliminateAllocations: false}");
    const struct directive *a = directive_for("a", 4), *b = directive_for("b", 4);
    cr_assert(a->eliminate_locks && a->use_thread_local_heap && !a->eliminate_allocations);
    cr_assert(!b->do_escape_analysis && !b->use_thread_local_heap && !b->eliminate_allocations);
    cr_assert_not(directive_for("c", 4)->eliminate_locks);
    push("{match: \"*::b\", CompilerDirectivesIgnoreCompileCommands: true}");
    cr_assert(directive_for("b", 4)->do_escape_analysis);
}

Test(directives, compileonly_excludes_the_rest_but_lets_them_be_inlined)
{
    command("compileonly *::a");
    cr_assert_not(directive_for("a", 4)->exclude);
    cr_assert(directive_for("b", 4)->exclude);
    cr_assert_eq(directive_inline_advice(directive_for("a", 4), method("b")), INLINE_UNDECIDED);
}

Test(directives, an_inline_list_hides_the_commands)
{
    command("inline *::both\ndontinline *::both\ndontinline *::never\nexclude *::excluded");
    push("{match: \"*::a\", inline: [\"-*::both\", \"+*::b*\"]}");
    const struct directive *plain = directive_for("b", 4), *listed = directive_for("a", 4);
    cr_assert_eq(directive_inline_advice(plain, method("both")), INLINE_FORCED);
    cr_assert_eq(directive_inline_advice(plain, method("never")), INLINE_FORBIDDEN);
    cr_assert_eq(directive_inline_advice(plain, method("excluded")), INLINE_FORBIDDEN);
    cr_assert_eq(directive_inline_advice(listed, method("both")), INLINE_FORBIDDEN);
    cr_assert_eq(directive_inline_advice(listed, method("big")), INLINE_FORCED);
    cr_assert_eq(directive_inline_advice(listed, method("never")), INLINE_UNDECIDED);
}

Test(directives, one_that_is_held_outlives_its_pop)
{
    push("{match: \"*::*\", inline: \"-*::b\"}");
    const struct directive *held = directive_for("a", 4);
    directives_pop(7);
    push("{match: \"*::*\", inline: \"+*::b\"}");
    cr_assert_eq(directive_inline_advice(held, method("b")), INLINE_FORBIDDEN);
    directive_release(held);
    cr_assert_eq(directive_inline_advice(directive_for("a", 4), method("b")), INLINE_FORCED);
}

Test(directives, the_stack_holds_49)
{
    for (int i = 0; i < 48; i++)
        cr_assert_eq(push("{match: \"*::*\"}"), 1);
    cr_assert_eq(push("[{match: \"*::*\"}, {match: \"*::*\"}]"), 0);
    cr_assert(strstr(written, "CompilerDirectivesLimit=50"));
    cr_assert_eq(push("{match: \"*::*\"}"), 1);
}

Test(directives, the_variable_ev_selects_what_is_traced)
{
    static const struct {
        const char *value;
        bool traces;
    } cases[] = {{"", false},     {"0", false},         {"1", true},     {"T::ba*", true},
                 {"T::c", false}, {"app.T::bar", true}, {"U::*", false}, {"pp.T::*", false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        setenv("EV", cases[i].value, true);
        directive_initialize();
        cr_expect_eq(method_traces_escapes(method("bar")), cases[i].traces, "%s", cases[i].value);
        cr_expect_eq(directive_for("bar", 4)->trace_escapes, cases[i].traces);
    }
}
