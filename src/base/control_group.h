/* The limits that Linux's control groups, of either version, put on this process. */
#pragma once

#include <stddef.h>

/* `root` goes before every path that is read, and is "" except in tests. Each function returns the
 * lowest limit of the process's group and the groups around it, or SIZE_MAX if there is none. */
size_t control_group_memory(const char *root);
/* The processors that the quota comes to, rounded up. */
size_t control_group_processors(const char *root);
