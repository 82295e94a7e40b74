/* The user's folder for what Winnow can make again. It holds code that the VM will run, so nothing
 * there may be writable by another user. */
#pragma once

#include "base/arena.h"

#include <sys/types.h>

/* $XDG_CACHE_HOME/winnow or ~/.cache/winnow; null if neither variable is an absolute path. */
const char *cache_folder_path(struct arena *arena);

/* These two return why they failed, or null. The first creates the folder, and opens it. The second
 * opens a folder (S_IFDIR) or a file (S_IFREG) as openat does, if it is the user's alone. */
const char *cache_folder_make(const char *path, int *descriptor);
const char *open_private(int folder, const char *name, mode_t type, int *descriptor);

/* The path of the folder, which it creates. Null if that fails. */
const char *cache_folder(struct arena *arena);
