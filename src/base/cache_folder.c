/* See cache_folder.h. */
#include "base/cache_folder.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

const char *cache_folder(struct arena *arena)
{
    const char *parent = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (!parent || *parent != '/') {
        if (!home || *home != '/')
            return NULL;
        parent = arena_format(arena, "%s/.cache", home);
    }
    const char *folder = arena_format(arena, "%s/winnow", parent);
    mkdir(parent, S_IRWXU);
    mkdir(folder, S_IRWXU);
    struct stat status;
    bool is_ours = stat(folder, &status) == 0 && S_ISDIR(status.st_mode) &&
                   status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
    return is_ours ? folder : NULL;
}
