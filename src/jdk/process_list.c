/* See process_list.h. The format is version 2.0 of jvmstat's. As on HotSpot, a JVM keeps its file
 * locked, so one that is killed leaves a file that the next can tell is stale. */
#include "jdk/process_list.h"
#include "base/options.h"
#include "base/text.h"
#include "vm/call.h"
#include "vm/exception.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <pwd.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER_PREFIX "/tmp/hsperfdata_"

enum {
    FILE_SIZE = 32 * KILOBYTE, /* Readers insist on whole pages. */
    LONGEST_TEXT = 8 * KILOBYTE,
    LITTLE_ENDIAN_ORDER = 1,
    UNIT_OF_TEXT = 5,
    CONSTANT = 1,
};

struct prologue {
    uint8_t magic[4], byte_order, major_version, minor_version, is_accessible;
    uint32_t used, overflow;
    int64_t modification_time;
    uint32_t first_entry, entry_count;
};

/* Its offsets count from its own start. */
struct entry {
    uint32_t size, name_offset, element_count;
    uint8_t type, flags, unit, variability;
    uint32_t data_offset;
    char name[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char *own_path;
static bool has_left;

static void add_text(struct prologue *file, const char *name, const char *text)
{
    struct entry *entry = (struct entry *)((char *)file + file->used);
    uint32_t length = (uint32_t)strnlen(text, LONGEST_TEXT);
    uint32_t data_offset = (uint32_t)(sizeof *entry + strlen(name) + 1);
    *entry = (struct entry){.size = (uint32_t)align_up(data_offset + length + 1, sizeof(int64_t)),
                            .name_offset = sizeof *entry,
                            .element_count = length + 1,
                            .type = 'B',
                            .unit = UNIT_OF_TEXT,
                            .variability = CONSTANT,
                            .data_offset = data_offset};
    memcpy(entry->name, name, strlen(name));
    memcpy((char *)entry + data_offset, text, length);
    file->used += entry->size;
    file->entry_count++;
}

static const struct prologue *describe_process(struct arena *arena)
{
    struct prologue *file = arena_allocate(arena, FILE_SIZE);
    *file = (struct prologue){.magic = {0xca, 0xfe, 0xc0, 0xc0},
                              .byte_order = LITTLE_ENDIAN_ORDER,
                              .major_version = 2,
                              .is_accessible = true,
                              .used = sizeof *file,
                              .first_entry = sizeof *file};
    char *arguments = arena_allocate(arena, LONGEST_TEXT + 1), *end = arguments;
    VECTOR_FOR_EACH(word, &options.arguments)
        if (strlen(*word) < (size_t)(arguments + LONGEST_TEXT - end))
            end = stpcpy(stpcpy(end, end == arguments ? "" : " "), *word);
    add_text(file, "sun.rt.javaCommand", options_property("sun.java.command") ?: "");
    add_text(file, "java.rt.vmArgs", arguments);
    add_text(file, "java.rt.vmFlags", "");
    add_text(file, "sun.rt.jvmCapabilities", options.disable_attach ? "0" : "1");
    return file;
}

static bool has_ended(pid_t process)
{
    return kill(process, 0) != 0 && errno == ESRCH;
}

static void remove_stale_files(DIR *folder)
{
    for (const struct dirent *entry; (entry = readdir(folder));) {
        char *end;
        pid_t process = (pid_t)strtol(entry->d_name, &end, 10);
        if (process <= 0 || *end || !(process == getpid() || has_ended(process)))
            continue;
        /* A process in another container may share the folder. */
        int file = openat(dirfd(folder), entry->d_name, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
        if (file < 0)
            continue;
        if (flock(file, LOCK_EX | LOCK_NB) == 0)
            unlinkat(dirfd(folder), entry->d_name, 0);
        close(file);
    }
}

/* Null unless it is the user's alone to change. */
static DIR *open_own_folder(const char *path)
{
    mkdir(path, S_IRWXU | S_IRGRP | S_IXGRP | S_IROTH | S_IXOTH);
    struct stat status;
    bool is_own = lstat(path, &status) == 0 && S_ISDIR(status.st_mode) &&
                  status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
    return is_own ? opendir(path) : NULL;
}

static void create_own_file(struct arena *arena, const char *user)
{
    DIR *folder = open_own_folder(arena_format(arena, FOLDER_PREFIX "%s", user));
    if (!folder)
        return;
    remove_stale_files(folder);
    closedir(folder);
    char *path = arena_format(arena, FOLDER_PREFIX "%s/%d", user, getpid());
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return;
    flock(file, LOCK_EX | LOCK_NB);
    if (write(file, describe_process(arena), FILE_SIZE) == FILE_SIZE)
        own_path = duplicate_text(path);
    else
        unlink(path);
}

void process_list_join(void)
{
    SCRATCH_ARENA(arena);
    struct passwd account, *found;
    char texts[4 * KILOBYTE];
    if (!options.use_perf_data || options.hides_perf_data ||
        getpwuid_r(geteuid(), &account, texts, sizeof texts, &found) != 0 || !found)
        return;
    pthread_mutex_lock(&lock);
    if (!has_left)
        create_own_file(&arena, account.pw_name);
    pthread_mutex_unlock(&lock);
}

void process_list_leave(void)
{
    pthread_mutex_lock(&lock);
    has_left = true;
    if (own_path)
        unlink(own_path);
    pthread_mutex_unlock(&lock);
}

/* Null on failure. */
static void *map_file_of(pid_t process, size_t *size)
{
    SCRATCH_ARENA(arena);
    glob_t paths;
    void *memory = MAP_FAILED;
    glob(arena_format(&arena, FOLDER_PREFIX "*/%d", process), 0, NULL, &paths);
    for (size_t i = 0; i < paths.gl_pathc && memory == MAP_FAILED; i++) {
        int file = open(paths.gl_pathv[i], O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        if (file < 0)
            continue;
        *size = (size_t)lseek(file, 0, SEEK_END);
        if (*size <= INT32_MAX)
            memory = mmap(NULL, *size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
        close(file);
    }
    globfree(&paths);
    return memory == MAP_FAILED ? NULL : memory;
}

/* (String user, int process, int mode), where process 0 is this one. */
union value process_list_map(struct thread *thread, union value *arguments)
{
    pid_t process = arguments[2].i ?: getpid();
    size_t size;
    void *memory = has_ended(process) ? NULL : map_file_of(process, &size);
    if (!memory) {
        throw_new(thread, "java/lang/IllegalArgumentException", "Process not found");
        return (union value){0};
    }
    return (union value){.reference = construct_known(thread, METHOD_direct_byte_buffer_wrap,
                                                      (int64_t)(intptr_t)memory, (int32_t)size)};
}

/* (ByteBuffer buffer) */
union value process_list_unmap(UNUSED struct thread *thread, union value *arguments)
{
    const struct object *buffer = arguments[1].reference;
    munmap(FIELD(void *, buffer, offsets.nio_buffer_address),
           (size_t)FIELD(int32_t, buffer, offsets.nio_buffer_capacity));
    return (union value){0};
}
