/* The user's folder for what Winnow can make again. */
#pragma once

#include "base/arena.h"

/* $XDG_CACHE_HOME/winnow or ~/.cache/winnow, which it creates. Null if that fails, or if someone
 * else could write there. */
const char *cache_folder(struct arena *arena);
