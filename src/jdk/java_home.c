/* Which JDK the VM runs on, and whether it is as the VM expects.
 *
 * The VM looks up what it knows of the JDK by name when it first needs it, and stops if something
 * is missing. On an update that has not been tested it looks everything up at the start, so that a
 * program does not stop halfway. */
#include "base/cache_folder.h"
#include "base/hash_table.h"
#include "base/jdk_release.h"
#include "base/options.h"
#include "config.h"
#include "jdk/binding.h"
#include "jdk/boot.h"
#include "vm/well_known.h"
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const tested_versions[] = {"17.0.15", "17.0.18", "17.0.21.1"};

/* Those that import JVM_* functions which libjava does not. */
static const char *const importing_libraries[] = {"verify", "zip", "management", "rmi"};

const char *java_home;
static struct jdk_release release;
static struct arena permanent;

/* Of the library that holds `address`; null if none does. */
static const char *library_folder(const void *address)
{
    Dl_info library;
    if (!address || !dladdr(address, &library) || !strchr(library.dli_fname, '/'))
        return NULL;
    const char *path = library.dli_fname;
    return arena_format(&permanent, "%.*s", (int)(strrchr(path, '/') - path), path);
}

static const char *real_path(const char *path)
{
    return realpath(path, NULL) ?: path;
}

void java_home_find(void)
{
    const char *launcher_folder = library_folder(dlsym(RTLD_DEFAULT, "JLI_Launch"));
    const char *home = launcher_folder ? arena_format(&permanent, "%s/..", launcher_folder)
                                       : options_property("java.home") ?: getenv("WINNOW_JDK");
    java_home = real_path(home && *home ? home : CONFIGURED_JDK);
    release = jdk_release_require(&permanent, java_home);
    jdk_description = arena_format(&permanent, "%s in %s", release.build, java_home);
}

static bool stands_for_java_home(const char *folder)
{
    struct stat ours, theirs;
    return stat(arena_format(&permanent, "%s/lib", folder), &ours) == 0 &&
           stat(arena_format(&permanent, "%s/lib", java_home), &theirs) == 0 &&
           ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
}

static bool link_part(const char *folder, const char *part, const char *origin)
{
    return symlink(arena_format(&permanent, "%s/%s", origin, part),
                   arena_format(&permanent, "%s/%s", folder, part)) == 0 ||
           errno == EEXIST;
}

/* A folder in the user's cache with the commands of `shaped` and the rest of this JDK.
 * Null if it cannot be made. */
static const char *shape_folder_like(const char *shaped)
{
    static const char *const parts[] = {"conf", "include", "jmods", "legal", "lib", "release"};
    const char *cache = cache_folder(&permanent);
    const char *both = arena_format(&permanent, "%s:%s", shaped, java_home);
    const char *folder =
        arena_format(&permanent, "%s/jdk-%08x", cache ?: "", hash_bytes(both, strlen(both)));
    if (!cache || (mkdir(folder, S_IRWXU) != 0 && errno != EEXIST))
        return NULL;
    bool is_whole = link_part(folder, "bin", shaped);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        is_whole &= link_part(folder, parts[i], java_home);
    return is_whole && stands_for_java_home(folder) ? folder : NULL;
}

const char *java_home_for_programs(void)
{
    const char *shaped =
        realpath(arena_format(&permanent, "%s/jdk", library_folder(&java_home) ?: "."), NULL);
    if (!shaped || stands_for_java_home(shaped))
        return shaped ?: java_home;
    return getenv("WINNOW_JDK") ? shape_folder_like(shaped) ?: java_home : java_home;
}

static void check_imports(const char *name)
{
    const char *path = arena_format(&permanent, "%s/lib/lib%s.so", java_home, name);
    if (access(path, F_OK) == 0 && !dlopen(path, RTLD_NOW))
        exit_with_jdk_mismatch("%s", dlerror());
}

void java_home_check(struct thread *thread)
{
    for (size_t i = 0; i < COUNT_OF(tested_versions); i++)
        if (strcmp(release.version, tested_versions[i]) == 0)
            return;
    for (size_t i = 0; i < COUNT_OF(importing_libraries); i++)
        check_imports(importing_libraries[i]);
    well_known_check_all(thread);
}
