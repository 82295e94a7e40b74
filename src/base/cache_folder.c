/* See cache_folder.h. */
#include "base/cache_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *absolute_variable(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value == '/' ? value : NULL;
}

const char *cache_folder_path(struct arena *arena)
{
    const char *cache = absolute_variable("XDG_CACHE_HOME"), *home = absolute_variable("HOME");
    if (cache)
        return arena_format(arena, "%s/winnow", cache);
    return home ? arena_format(arena, "%s/.cache/winnow", home) : NULL;
}

const char *open_private(int folder, const char *name, mode_t type, int *descriptor)
{
    int flags = O_RDONLY | O_CLOEXEC | O_NONBLOCK | (type == S_IFDIR ? O_DIRECTORY : O_NOFOLLOW);
    struct stat status;
    if ((*descriptor = openat(folder, name, flags)) < 0)
        return strerror(errno);
    const char *fault = NULL;
    if (fstat(*descriptor, &status) != 0 || (status.st_mode & S_IFMT) != type)
        fault = "It is not a file";
    else if (status.st_uid != geteuid() || status.st_mode & (S_IWGRP | S_IWOTH))
        fault =
            type == S_IFDIR ? "Another user could write its folder" : "Another user could write it";
    if (fault)
        close(*descriptor);
    return fault;
}

static const char *parent_of(struct arena *arena, const char *path)
{
    return dirname(arena_format(arena, "%s", path));
}

/* Returns why it is still missing, or null. Under sudo HOME may be another user's, who could not
 * use or remove what root made there. */
static const char *make_folder(struct arena *arena, const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0)
        return NULL;
    if (geteuid() == 0 && stat(parent_of(arena, path), &status) == 0 && status.st_uid != 0)
        return "Root makes no folder in another user's";
    return mkdir(path, S_IRWXU) == 0 || errno == EEXIST ? NULL : strerror(errno);
}

const char *cache_folder_make(const char *path, int *descriptor)
{
    SCRATCH_ARENA(arena);
    const char *fault = make_folder(&arena, parent_of(&arena, path)) ?: make_folder(&arena, path);
    return fault ?: open_private(AT_FDCWD, path, S_IFDIR, descriptor);
}

const char *cache_folder(struct arena *arena)
{
    const char *path = cache_folder_path(arena);
    int descriptor;
    if (!path || cache_folder_make(path, &descriptor))
        return NULL;
    close(descriptor);
    return path;
}
