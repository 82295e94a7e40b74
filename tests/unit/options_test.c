/* The option parser. Criterion gives each test a process, and so fresh options. */
#include "base/options.h"
#include "base/text.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

static char messages[1024];

static void clear_environment(void)
{
    unsetenv("JAVA_TOOL_OPTIONS");
    unsetenv("_JAVA_OPTIONS");
}

TestSuite(options, .init = clear_environment);

/* Leaves what the parser printed in `messages`. */
static bool parse(const char *line)
{
    SCRATCH_ARENA(arena);
    word_list words = {0};
    cr_assert(text_split_words(&arena, line, &words));
    FILE *original = stderr;
    stderr = fmemopen(memset(messages, 0, sizeof(messages)), sizeof(messages), "w");
    bool is_valid = options_parse(words.items, words.count, false);
    fclose(stderr);
    stderr = original;
    return is_valid;
}

Test(options, sizes)
{
    cr_assert(parse("-Xmx1g -Xmx2G -Xms64m -Xmn1024k -Xss200000 -XX:MaxDirectMemorySize=0x100"));
    cr_assert_eq(options.max_heap_size, 2 * GIGABYTE);
    cr_assert_eq(options.initial_heap_size, 64 * MEGABYTE);
    cr_assert_eq(options.nursery_size, MEGABYTE);
    cr_assert_eq(options.thread_stack_kilobytes, 196);
    cr_assert_str_eq(options_property("sun.nio.MaxDirectMemorySize"), "256");
    cr_assert(options_find("MaxHeapSize")->was_set && !options_find("PrintGC")->was_set);
}

Test(options, the_last_mode_wins)
{
    cr_assert(parse("-Xint -Xcomp -Xverify:all -verbose:gc -verbose:class --enable-preview"));
    cr_assert(options.use_compiler && !options.use_interpreter && !options.background_compilation);
    cr_assert(options.verify_local && options.print_collections && options.print_class_loading);
    cr_assert(options.enable_preview);
    cr_assert(parse("-Xint -Xverify:none"));
    cr_assert(!options.use_compiler && options.use_interpreter);
    cr_assert(!options.verify_local && !options.verify_remote);
}

Test(options, switches_texts_and_lists)
{
    cr_assert(parse("-XX:-EliminateLocks -XX:PrintIR=A::b -XX:CompileCommand=quiet "
                    "-XX:CompileCommand=exclude,A::b"));
    cr_assert_not(options.eliminate_locks);
    cr_assert_str_eq(options.print_ir, "A::b");
    char *commands = option_format_value(options_find("CompileCommand"));
    cr_assert_str_eq(commands, "quiet exclude,A::b");
    free(commands);
}

Test(options, properties)
{
    cr_assert(parse("-Da=1 -Da=2=3 -Dflag --add-opens=x --add-opens=y --module-path=p "
                    "--patch-module=m=q -Xbootclasspath/a:b:c -Xbootclasspath/a:d"));
    const struct property expected[] = {
        {"a", "2=3"},
        {"flag", ""},
        {"jdk.module.addopens.0", "x"},
        {"jdk.module.addopens.1", "y"},
        {"jdk.module.path", "p"},
        {"jdk.module.patch.0", "m=q"},
        {"jdk.boot.class.path.append", "b:c:d"},
    };
    cr_assert_eq(options.properties.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        cr_assert_str_eq(options_property(expected[i].key), expected[i].value);
    cr_assert_eq(options.boot_class_path.count, 3);
    cr_assert_str_eq(options.module_patches.items[0], "m=q");
}

Test(options, assertions)
{
    cr_assert(parse("-ea -esa -disablesystemassertions -da:a.b... -enableassertions:a.B -ea:..."));
    cr_assert(options.user_assertions && !options.system_assertions);
    const struct assertion_rule *rules = options.assertion_rules.items;
    cr_assert_eq(options.assertion_rules.count, 3);
    cr_assert(strcmp(rules[0].name, "a.b") == 0 && rules[0].is_package && !rules[0].enabled);
    cr_assert(strcmp(rules[1].name, "a.B") == 0 && !rules[1].is_package && rules[1].enabled);
    cr_assert(!*rules[2].name && rules[2].is_package);
}

Test(options, the_environment_surrounds_the_command_line)
{
    setenv("JAVA_TOOL_OPTIONS", " -Da='x \"y' -Db=1\r\n", true);
    setenv("_JAVA_OPTIONS", "-Dc=3", true);
    cr_assert(parse("-Db=2 -Dc=2 -Djava.class.path=."));
    cr_assert_str_eq(options_property("a"), "x \"y");
    cr_assert_str_eq(options_property("b"), "2");
    cr_assert_str_eq(options_property("c"), "3");
    cr_assert_eq(options.arguments.count, 5);
    setenv("_JAVA_OPTIONS", "-Dc='3", true);
    cr_assert_not(parse(""));
    cr_assert(strstr(messages, "_JAVA_OPTIONS: a quote is not closed"));
}

Test(options, meaningless_ones_are_accepted)
{
    cr_assert(parse("-XX:+UseG1GC -XX:G1HeapRegionSize=4m -Xshare:off -Xlog:gc*:file=gc.log exit "
                    "-XX:+UnlockExperimentalVMOptions -XX:MaxMetaspaceSize=1g -XX:-FlightRecorder "
                    "-XX:+UseCondCardMark -XX:ProfiledCodeHeapSize=100m -XX:-CompactStrings"));
    cr_assert_str_empty(messages);
    cr_assert(parse("-Xcheck:jni"));
    cr_assert(strstr(messages, "-Xcheck:jni has no effect"));
}

Test(options, only_unknown_ones_can_be_ignored)
{
    cr_assert(parse("-XX:+Nonsense -Xnonsense -XX:+IgnoreUnrecognizedVMOptions"));
    cr_assert_not(parse("-XX:+IgnoreUnrecognizedVMOptions -javaagent:a.jar"));
}

Test(options, errors_say_what_to_do)
{
    const char *const cases[][2] = {
        {"-XX:+printcompilation", "did you mean -XX:+PrintCompilation?"},
        {"-XX:MaxHeapSise=1g", "did you mean -XX:MaxHeapSize=VALUE?"},
        {"-Xbacth", "did you mean -Xbatch?"},
        {"-xmx1g", "did you mean -Xmx1g?"},
        {"-Xinternalversion", "winnow --help lists them"},
        {"-XX:+VerifyStringTableAtExit", "winnow --help lists them"},
        {"--add-opems=a/b=c", "did you mean --add-opens=a/b=c?"},
        {"-XX:+Quux", "winnow --help"},
        {"-XX:", "unknown option"},
        {"-eager", "unknown option"},
        {"-XX:PrintGC=true", "write it as -XX:+PrintGC"},
        {"-XX:+MaxHeapSize", "write it as -XX:MaxHeapSize=VALUE"},
        {"-Xmx", "expected a size"},
        {"-Xmx1gb", "expected a size"},
        {"-Xmx-1", "expected a size"},
        {"-Xmx99999999999t", "expected a size"},
        {"-Xmx32g", "between 2m and 31g"},
        {"-Xss1k", "between 136k and 1g"},
        {"-XX:StressCollector=-1", "not negative"},
        {"-Xms2g -Xmx1g", "(-Xms2g) is larger"},
        {"--patch-module=m", "MODULE=PATH"},
        {"-agentlib:jdwp=transport=dt_socket", "debug with java"},
        {"-agentpath:profiler.so", "JVMTI"},
        {"-XX:StartFlightRecording:duration=1s", "JFR"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_expect_not(parse(cases[i][0]), "%s", cases[i][0]);
        cr_expect(strstr(messages, cases[i][1]), "%s", messages);
    }
}
