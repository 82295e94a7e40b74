/* Where a command finds the rest of Winnow. */
#include "tools/installation.h"
#include "base/text.h"
#include "config.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

/* libjvm.so is beside the command in a build folder, else where `make install` puts it. */
struct installation find_installation(struct arena *arena)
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
