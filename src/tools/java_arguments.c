/* The JDK's launcher obeys the last of -server, -client and -XXaltjvm that comes before the first
 * word that is neither an option nor an option's value, and passes none of them on. So we put our
 * -XXaltjvm first, where it overrides JDK_JAVA_OPTIONS, and again in place of each of the others.
 *
 * An @file stays as it is unless it holds one of them: it may be longer than exec allows. */
#include "tools/java_arguments.h"

#include <dlfcn.h>
#include <sys/stat.h>

static const char *const vm_selectors[] = {"-server", "-client", NULL};
static const char *const module_selectors[] = {"-m", "--module", NULL};
static const char *const options_with_value[] = {
    "-cp",
    "-classpath",
    "--class-path",
    "-p",
    "--module-path",
    "--upgrade-module-path",
    "-m",
    "--module",
    "-d",
    "--describe-module",
    "--source",
    "--add-modules",
    "--limit-modules",
    "--add-exports",
    "--add-opens",
    "--add-reads",
    "--patch-module",
    "--enable-native-access",
    NULL,
};

struct scan {
    struct arena *arena;
    const char *jdk;
    const char *our_selector;
    word_list *command;
    bool expects_value;
    bool expands_files;
    bool is_finished; /* The rest belongs to the program. */
};

static bool is_one_of(const char *word, const char *const *words)
{
    while (*words && strcmp(word, *words) != 0)
        words++;
    return *words;
}

/* Returns `word` itself, or what replaces it. */
static const char *scan_word(struct scan *scan, const char *word)
{
    if (scan->is_finished || scan->expects_value) {
        scan->expects_value = false;
        return word;
    }
    if (is_one_of(word, module_selectors) || text_after(word, "--module=") ||
        strcmp(word, "--disable-@files") == 0)
        scan->expands_files = false;
    scan->expects_value = is_one_of(word, options_with_value);
    scan->is_finished = *word != '-';
    return is_one_of(word, vm_selectors) ? scan->our_selector : word;
}

/* What libjli's JLI_PreprocessArg returns. */
struct file_words {
    const char **words;
    size_t count;
};

/* The JDK's own reader, since the format has quotes, escapes, comments and continued lines. */
static const struct file_words *read_argument_file(const struct scan *scan, const char *argument)
{
    void *library = dlopen(arena_format(scan->arena, "%s/lib/libjli.so", scan->jdk), RTLD_LAZY);
    if (!library)
        exit_with_error("%s", dlerror());
    void (*reset)(bool is_tool, bool ignore_files) = dlsym(library, "JLI_InitArgProcessing");
    struct file_words *(*expand)(const char *, bool) = dlsym(library, "JLI_PreprocessArg");
    reset(false, false);
    return expand(argument, false);
}

static void scan_argument_file(struct scan *scan, const char *argument)
{
    const struct file_words *file = read_argument_file(scan, argument);
    uint32_t start = scan->command->count;
    bool changed = false;
    for (size_t i = 0; file && i < file->count; i++) {
        bool would_expand = *file->words[i] == '@' && scan->expands_files && !scan->is_finished;
        const char *word = scan_word(scan, file->words[i]);
        changed |= word != file->words[i];
        VECTOR_PUSH(scan->arena, scan->command,
                    would_expand ? arena_format(scan->arena, "@%s", word) : word);
    }
    /* A pipe can be read only once, so its words must take its place too. */
    struct stat status;
    if (!changed && stat(argument + 1, &status) == 0 && S_ISREG(status.st_mode)) {
        scan->command->count = start;
        VECTOR_PUSH(scan->arena, scan->command, argument);
    }
}

void java_arguments_select_vm(struct arena *arena, char *const *arguments, const char *jdk,
                              const char *library_folder, word_list *command)
{
    struct scan scan = {.arena = arena, .jdk = jdk, .command = command, .expands_files = true};
    scan.our_selector = arena_format(arena, "-XXaltjvm=%s", library_folder);
    VECTOR_PUSH(arena, command, scan.our_selector);
    for (; *arguments; arguments++) {
        const char *word = *arguments;
        bool names_file = word[0] == '@' && word[1] && word[1] != '@';
        if (names_file && scan.expands_files && !scan.is_finished)
            scan_argument_file(&scan, word);
        else
            VECTOR_PUSH(arena, command, scan_word(&scan, word));
    }
}

void tool_arguments_select_vm(struct arena *arena, const char *tool, char *const *arguments,
                              const char *library_folder, word_list *command)
{
    const char *our_selector = arena_format(arena, "-J-XXaltjvm=%s", library_folder);
    VECTOR_PUSH(arena, command, our_selector);
    /* By default jshell runs its snippets in a second VM, under a debugger. */
    bool needs_engine = strcmp(tool, "jshell") == 0;
    for (char *const *word = arguments; *word; word++)
        needs_engine &= !text_after(*word, "--execution") && !text_after(*word, "-execution");
    if (needs_engine)
        VECTOR_PUSH(arena, command, "--execution=local");
    for (; *arguments; arguments++) {
        const char *option = text_after(*arguments, "-J");
        VECTOR_PUSH(arena, command,
                    option && is_one_of(option, vm_selectors) ? our_selector : *arguments);
    }
}
