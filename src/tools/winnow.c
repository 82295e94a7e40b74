/* The winnow command: runs the JDK's own launcher with Winnow as its VM.
 *
 * A copy of it is bin/java in the JDK-shaped folder. The other commands there are links to that
 * copy, and run the JDK's tool of the same name. */
#include "base/jdk_release.h"
#include "config.h"
#include "tools/help.h"
#include "tools/installation.h"
#include "tools/java_arguments.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

/* The VM makes a folder for another JDK out of links: `bin` leads here, and `lib` into that JDK.
 * Null unless the command was called through such a folder. */
static const char *jdk_of_calling_folder(struct arena *arena)
{
    const char *called = (const char *)getauxval(AT_EXECFN), *slash = strrchr(called, '/');
    char *bin = text_copy(arena, called, slash ? (size_t)(slash - called) : 0), target[PATH_MAX];
    if (strcmp(strrchr(bin, '/') ?: "", "/bin") != 0 || readlink(bin, target, sizeof target) < 0)
        return NULL;
    memcpy(strrchr(bin, '/'), "/lib", sizeof "/lib");
    ssize_t length = readlink(bin, target, sizeof target) - (ssize_t)strlen("/lib");
    return length > 0 ? text_copy(arena, target, (size_t)length) : NULL;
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
    const char *jdk = installation.is_in_jdk_folder ? jdk_of_calling_folder(&arena) : NULL;
    if (jdk)
        setenv("WINNOW_JDK", jdk, true);
    jdk = getenv("WINNOW_JDK");
    /* Where the VM cannot make a folder that stands for this JDK, a child JVM is started by the
     * JDK's own launcher, which obeys this variable. */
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
