/* Describes the machine and the builds. A version does not tell two builds apart, so files are
 * known by a checksum, which is part of the stored format: 64-bit FNV-1a. */
#include "tools/matrix/facts.h"
#include "base/processors.h"
#include "tools/common/output.h"
#include "tools/matrix/process.h"
#include <fnmatch.h>
#include <fts.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#define FNV_BASIS UINT64_C(0xcbf29ce484222325)
#define FNV_PRIME UINT64_C(0x100000001b3)

enum {
    VERSION_TIMEOUT_SECONDS = 60
};

const char *fact_value(const fact_list *facts, const char *name)
{
    VECTOR_FOR_EACH(fact, facts) {
        if (strcmp(fact->name, name) == 0)
            return fact->value;
    }
    return NULL;
}

static void add(fact_list *facts, const char *name, const char *value)
{
    if (value && !fact_value(facts, printable(name)))
        VECTOR_PUSH(&tool_arena, facts, (struct fact){printable(name), printable(value)});
}

/* What follows `prefix`, on the first line that has it. */
static const char *line_after(const char *path, const char *prefix)
{
    const char *text = text_read_file(&tool_arena, path);
    const char *line = text ? strstr(text, prefix) : NULL;
    if (!line)
        return NULL;
    line += strlen(prefix);
    return text_copy(&tool_arena, line, strcspn(line, "\n"));
}

static void add_machine(fact_list *facts)
{
    static const char *const variables[] = {
        "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "CLASSPATH", "WINNOW_JDK", "EV"};
    struct utsname system;
    uname(&system);
    add(facts, "processor", line_after("/proc/cpuinfo", "model name\t: "));
    add(facts, "processor count", FORMAT("%d", processor_count()));
    add(facts, "frequency governor",
        line_after("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", ""));
    add(facts, "memory", size_text((double)sysconf(_SC_PHYS_PAGES) * getpagesize()));
    add(facts, "kernel", system.release);
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        add(facts, FORMAT("variable %s", variables[i]), getenv(variables[i]));
}

static bool matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

/* 0 if it cannot be opened. */
static uint64_t checksum_of_file(const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    uint64_t checksum = FNV_BASIS;
    for (int byte; (byte = getc_unlocked(file)) != EOF;)
        checksum = (checksum ^ (uint64_t)byte) * FNV_PRIME;
    fclose(file);
    return checksum;
}

/* The sum over the files at or below `path` whose names match, whatever their order. */
static const char *checksum_of_tree(const char *path, const char *pattern)
{
    FTS *tree =
        fts_open((char *[]){(char *)path, NULL}, FTS_COMFOLLOW | FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    uint64_t sum = 0;
    for (const FTSENT *entry; tree && (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_F && matches(pattern, entry->fts_name))
            sum += checksum_of_file(entry->fts_path);
    }
    if (tree)
        fts_close(tree);
    return sum ? FORMAT("checksum %016lx", sum) : NULL;
}

/* Jars, plugins, sources and @files anywhere in the words, and the folders of class paths. */
static void add_named_files(fact_list *facts, const word_list *words)
{
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        bool is_path =
            i && matches("@(-cp|-classpath|--class-path|-p|--module-path)", words->items[i - 1]);
        if (*word == '@')
            add(facts, FORMAT("file %s", word + 1), checksum_of_tree(word + 1, "*"));
        for (char *rest = FORMAT("%s", word), *part; (part = strsep(&rest, ":=,"));) {
            if (!is_path && !matches("*.@(jar|so|java)", part))
                continue;
            const char *name = FORMAT("file %s", part);
            if (matches("?(*/)\\*", part)) /* A wildcard stands for its folder. */
                part[strlen(part) - 1] = '.';
            add(facts, name, checksum_of_tree(part, is_path ? "*.@(class|jar)" : "*"));
        }
    }
}

/* The lines of -version that name a build, as one. */
static const char *read_version(FILE *output)
{
    const char *version = NULL;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, output) > 0;) {
        line[strcspn(line, "\n")] = 0;
        if (strstr(line, " (build "))
            version = version ? FORMAT("%s; %s", version, line) : FORMAT("%s", line);
    }
    free(line);
    return version;
}

static struct process ask_version(const struct entry *configuration, bool with_meter)
{
    word_list arguments = {(const char *[]){"-version"}, 1, 1};
    return process_run(&configuration->words, &arguments, with_meter, VERSION_TIMEOUT_SECONDS);
}

/* The plain run also fills the caches of the system and the JVM, so the first timed run need not.
 */
static void add_build(fact_list *facts, const struct entry *configuration)
{
    struct process probe = ask_version(configuration, false);
    if (!probe.has_started)
        fail("the configuration '%s' (%s) %s", configuration->name,
             printable(configuration->words.items[0]), probe.failure);
    add(facts, FORMAT("version of %s", configuration->name), read_version(probe.output));
    fclose(probe.output);
    probe = ask_version(configuration, true);
    fclose(probe.output);
    if (probe.vm_library)
        add(facts, FORMAT("libjvm.so of %s", configuration->name),
            checksum_of_tree(probe.vm_library, "*"));
    else if (!process_interruption())
        fprintf(stderr, "The build of '%s' is not recorded: with -version it %s.\n",
                configuration->name, probe.failure ? probe.failure : "ran no JVM to its end");
}

fact_list facts_gather(const struct record *record)
{
    fact_list facts = {0};
    add_machine(&facts);
    VECTOR_FOR_EACH(configuration, &record->configurations) {
        add_build(&facts, configuration);
        add_named_files(&facts, &configuration->words);
    }
    VECTOR_FOR_EACH(workload, &record->workloads)
        add_named_files(&facts, &workload->words);
    return facts;
}

static void print_difference(const char *name, const char *recorded, const char *current)
{
    printf("Differs from the record: %s\n  was: %s\n  now: %s\n", name,
           recorded ? recorded : "none", current ? current : "none");
}

void facts_print_differences(const fact_list *recorded, const fact_list *current)
{
    bool differs = false;
    VECTOR_FOR_EACH(fact, recorded) {
        const char *value = fact_value(current, fact->name);
        if (!value || strcmp(value, fact->value) != 0) {
            print_difference(fact->name, fact->value, value);
            differs = true;
        }
    }
    VECTOR_FOR_EACH(fact, current) {
        if (!fact_value(recorded, fact->name)) {
            print_difference(fact->name, NULL, fact->value);
            differs = true;
        }
    }
    if (!differs)
        puts("The builds and the machine are as recorded.");
    fflush(stdout);
}
