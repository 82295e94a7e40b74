/* The winnow command: runs the JDK's own launcher with Winnow as its VM.
 *
 * JDK_ALTERNATE_VM carries that choice on to child JVMs. */
#include "config.h"
#include "tools/help.h"
#include "tools/java_arguments.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define REQUIRED_JDK 17

/* Beside the command in a build folder, else where `make install` puts it. */
static const char *find_library_folder(struct arena *arena)
{
    static const char *const candidates[] = {".", INSTALLED_LIBRARY_FOLDER};
    char path[PATH_MAX];
    if (!realpath("/proc/self/exe", path))
        exit_with_error("cannot read /proc/self/exe: %s", strerror(errno));
    const char *home = arena_format(arena, "%s", dirname(path));
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        if (realpath(arena_format(arena, "%s/%s", home, candidates[i]), path) &&
            access(arena_format(arena, "%s/libjvm.so", path), R_OK) == 0)
            return arena_format(arena, "%s", path);
    exit_with_error("libjvm.so is missing from %s/%s", home, INSTALLED_LIBRARY_FOLDER);
}

static const char *find_jdk(struct arena *arena)
{
    const char *jdk = getenv("WINNOW_JDK");
    if (!jdk || !*jdk)
        jdk = CONFIGURED_JDK;
    const char *release = text_read_file(arena, arena_format(arena, "%s/release", jdk));
    const char *key = "JAVA_VERSION=\"";
    const char *line = release ? strstr(release, key) : NULL;
    if (!line)
        exit_with_error("%s is not a JDK; set WINNOW_JDK to the folder of an OpenJDK %d", jdk,
                        REQUIRED_JDK);
    const char *version = line + strlen(key);
    if (strtol(version, NULL, 10) != REQUIRED_JDK)
        exit_with_error("%s is JDK %.*s; set WINNOW_JDK to the folder of an OpenJDK %d", jdk,
                        (int)strcspn(version, "\""), version, REQUIRED_JDK);
    return jdk;
}

static bool asks_for_help(const char *argument)
{
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-help") == 0 ||
           strcmp(argument, "-h") == 0 || strcmp(argument, "-?") == 0;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        exit_with_error("nothing to run; see winnow --help");
    if (asks_for_help(argv[1])) {
        print_help();
        return 0;
    }
    SCRATCH_ARENA(arena);
    const char *jdk = find_jdk(&arena);
    const char *java = arena_format(&arena, "%s/bin/java", jdk);
    const char *library_folder = find_library_folder(&arena);
    setenv("JDK_ALTERNATE_VM", library_folder, true);

    word_list command = {0};
    VECTOR_PUSH(&arena, &command, java);
    java_arguments_select_vm(&arena, argv + 1, jdk, library_folder, &command);
    VECTOR_PUSH(&arena, &command, NULL);
    execv(java, (char *const *)command.items);
    exit_with_error("cannot run %s: %s", java, strerror(errno));
}
