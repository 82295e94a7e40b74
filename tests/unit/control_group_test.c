/* Container limits, read from a made-up /proc and /sys. */
#include "base/control_group.h"
#include "base/text.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static char folder[] = "/tmp/winnow-groups-XXXXXX";

static void create_folder(void)
{
    cr_assert(mkdtemp(folder));
}

static int remove_entry(const char *path, UNUSED const struct stat *status, UNUSED int kind,
                        UNUSED struct FTW *place)
{
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
}

static void write_file(const char *name, const char *text)
{
    SCRATCH_ARENA(arena);
    const char *path = arena_format(&arena, "%s/%s", folder, name);
    for (const char *slash = path + strlen(folder); (slash = strchr(slash + 1, '/'));)
        mkdir(text_copy(&arena, path, (size_t)(slash - path)), S_IRWXU);
    FILE *file = fopen(path, "we");
    fputs(text, file);
    fclose(file);
}

TestSuite(control_group, .init = create_folder, .fini = remove_folder);

Test(control_group, no_files_mean_no_limit)
{
    cr_expect_eq(control_group_memory(folder), SIZE_MAX);
    cr_expect_eq(control_group_processors(folder), SIZE_MAX);
}

Test(control_group, the_lowest_of_nested_groups_counts)
{
    write_file("proc/self/cgroup", "0::/slice/a:b/task\n");
    write_file("sys/fs/cgroup/slice/memory.max", "3000\n");
    write_file("sys/fs/cgroup/slice/a:b/memory.max", "2000\n");
    write_file("sys/fs/cgroup/slice/a:b/task/memory.max", "max\n");
    write_file("sys/fs/cgroup/slice/other/memory.max", "1000\n");
    write_file("sys/fs/cgroup/slice/cpu.max", "250000 100000\n");
    write_file("sys/fs/cgroup/slice/a:b/task/cpu.max", "max 100000\n");
    cr_expect_eq(control_group_memory(folder), 2000);
    cr_expect_eq(control_group_processors(folder), 3);
}

Test(control_group, a_namespace_shows_its_group_at_the_top)
{
    write_file("proc/self/cgroup", "0::/\n");
    write_file("sys/fs/cgroup/memory.max", "4096\n");
    cr_expect_eq(control_group_memory(folder), 4096);
}

Test(control_group, the_first_version_inside_a_container)
{
    write_file("proc/self/cgroup", "5:cpuset:/x\n4:memory:/docker/1/job\n3:cpu,cpuacct:/docker/1\n"
                                   "0::/\n");
    write_file("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    write_file("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "5000\n");
    write_file("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
    write_file("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    cr_expect_eq(control_group_memory(folder), 5000);
    cr_expect_eq(control_group_processors(folder), 1);
}
