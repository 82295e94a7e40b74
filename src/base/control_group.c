/* See control_group.h. /proc/self/cgroup has a line ID:CONTROLLERS:PATH for each hierarchy. The
 * second version has one hierarchy, which names no controllers. */
#include "base/control_group.h"

#include "base/text.h"

#include <stdlib.h>
#include <unistd.h>

struct group {
    struct arena *arena;
    char *folder;
    size_t mount_length; /* How much of `folder` is the mount point. */
    bool is_second_version;
};

/* The group's own limit, or 0. */
typedef size_t limit_reader(const struct group *group);

static bool names_controller(char *controllers, const char *wanted)
{
    for (const char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, wanted) == 0)
            return true;
    return false;
}

static const char *find_path(struct group *group, const char *root, const char *controller)
{
    const char *path = "";
    char *lines =
        text_read_file(group->arena, arena_format(group->arena, "%s/proc/self/cgroup", root));
    for (char *line; (line = strsep(&lines, "\n"));) {
        strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        if (line && !*controllers)
            path = line;
        else if (line && names_controller(controllers, controller))
            return line;
    }
    group->is_second_version = true;
    return path;
}

/* A container may mount a group below the top, so the start of the path may be out of sight. */
static struct group find_group(struct arena *arena, const char *root, const char *controller)
{
    struct group group = {.arena = arena};
    const char *path = find_path(&group, root, controller);
    const char *mount = arena_format(arena, "%s/sys/fs/cgroup/%s", root,
                                     group.is_second_version ? "." : controller);
    group.mount_length = strlen(mount);
    for (;; path = strchrnul(path + 1, '/')) {
        group.folder = arena_format(arena, "%s%s", mount, strcmp(path, "/") == 0 ? "" : path);
        if (!*path || access(group.folder, F_OK) == 0)
            return group;
    }
}

static size_t lowest_limit(const char *root, const char *controller, limit_reader *read_limit)
{
    SCRATCH_ARENA(arena);
    struct group group = find_group(&arena, root, controller);
    size_t lowest = SIZE_MAX;
    for (;;) {
        lowest = smaller(lowest, read_limit(&group) ?: SIZE_MAX);
        char *last_slash = strrchr(group.folder + group.mount_length, '/');
        if (!last_slash)
            return lowest;
        *last_slash = '\0';
    }
}

/* The number at `position` among those in a file; 0 if there is none, or it says "max" or -1. */
static size_t read_number(const struct group *group, const char *file, int position)
{
    char *text =
        text_read_file(group->arena, arena_format(group->arena, "%s/%s", group->folder, file));
    long number = 0;
    for (int i = 0; text && i <= position; i++)
        number = strtol(text, &text, 10);
    return number > 0 ? (size_t)number : 0;
}

static size_t read_memory(const struct group *group)
{
    return read_number(group, group->is_second_version ? "memory.max" : "memory.limit_in_bytes", 0);
}

static size_t read_processors(const struct group *group)
{
    size_t quota = read_number(group, group->is_second_version ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (!quota)
        return 0;
    size_t period = group->is_second_version ? read_number(group, "cpu.max", 1)
                                             : read_number(group, "cpu.cfs_period_us", 0);
    return period ? (quota + period - 1) / period : 0;
}

size_t control_group_memory(const char *root)
{
    return lowest_limit(root, "memory", read_memory);
}

size_t control_group_processors(const char *root)
{
    return lowest_limit(root, "cpu", read_processors);
}
