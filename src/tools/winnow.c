/* The winnow command: runs the JDK's own launcher with Winnow as its VM.
 *
 * A copy of it is bin/java in the JDK-shaped folder. The other commands there are links to that
 * copy, and run the JDK's tool of the same name. */
#include "base/jdk_release.h"
#include "config.h"
#include "tools/help.h"
#include "tools/java_arguments.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct installation {
    const char *library_folder;
    bool is_in_jdk_folder;
};

/* libjvm.so is beside the command in a build folder, else where `make install` puts it. */
static struct installation find_installation(struct arena *arena)
{
    char path[PATH_MAX];
    if (!realpath("/proc/self/exe", path))
        exit_with_error("cannot read /proc/self/exe: %s", strerror(errno));
    bool is_in_jdk_folder = strcmp(basename(path), "java") == 0;
    const char *home = text_copy(arena, path, (size_t)(strrchr(path, '/') - path));
    const char *candidates[] = {".", is_in_jdk_folder ? "../.." : INSTALLED_LIBRARY_FOLDER};
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        if (realpath(arena_format(arena, "%s/%s", home, candidates[i]), path) &&
            access(arena_format(arena, "%s/libjvm.so", path), R_OK) == 0)
            return (struct installation){arena_format(arena, "%s", path), is_in_jdk_folder};
    exit_with_error("libjvm.so is missing from %s/%s", home, candidates[1]);
}

static bool asks_for_help(const char *argument)
{
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-help") == 0 ||
           strcmp(argument, "-h") == 0 || strcmp(argument, "-?") == 0;
}

int main(int argc, char **argv)
{
    SCRATCH_ARENA(arena);
    struct installation installation = find_installation(&arena);
    const char *tool = installation.is_in_jdk_folder ? basename(argv[0]) : "java";
    bool is_java = strcmp(tool, "java") == 0;
    if (is_java && argc < 2)
        exit_with_error("nothing to run; see winnow --help");
    if (is_java && asks_for_help(argv[1])) {
        print_help();
        return 0;
    }
    const char *jdk = getenv("WINNOW_JDK");
    /* The JDK-shaped folder stands for the configured JDK. With another, a child JVM is started by
     * that JDK's own launcher, which obeys this variable. */
    if (jdk && *jdk)
        setenv("JDK_ALTERNATE_VM", installation.library_folder, true);
    else
        jdk = CONFIGURED_JDK;
    jdk_release_require(&arena, jdk);

    word_list command = {0};
    VECTOR_PUSH(&arena, &command, arena_format(&arena, "%s/bin/%s", jdk, tool));
    if (is_java)
        java_arguments_select_vm(&arena, argv + 1, jdk, installation.library_folder, &command);
    else
        tool_arguments_select_vm(&arena, tool, argv + 1, installation.library_folder, &command);
    VECTOR_PUSH(&arena, &command, NULL);
#ifdef SANITIZER_LIBRARY
    setenv("LD_PRELOAD", SANITIZER_LIBRARY, true);
    /* The VM handles faults itself, frees nothing at exit, and compares addresses of frames. */
    setenv("ASAN_OPTIONS",
           "handle_segv=0:handle_sigbus=0:use_sigaltstack=0:detect_leaks=0:"
           "allocator_may_return_null=1:detect_stack_use_after_return=0",
           false);
#endif
    execv(command.items[0], (char *const *)command.items);
    exit_with_error("cannot run %s: %s", command.items[0], strerror(errno));
}
