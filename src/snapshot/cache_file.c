/* Files in the cache folder: see cache_file.h.
 *
 * A file is written as a draft, under a lock on the folder, and then renamed; it never changes
 * afterwards. Nothing waits for the disk, since the checksums catch what a power cut leaves behind.
 */
#include "snapshot/cache_file.h"
#include "base/cache_folder.h"
#include "base/hash_table.h"
#include "base/options.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <nmmintrin.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define PAGE (4 * KILOBYTE)
#define DRAFT "draft"
#define FILES_KEPT 8 /* Both parts, for four pairs of a build and a JDK. */
/* The kernel may cache a write as one unit, all of which is resident from the first touch. */
#define LARGEST_WRITE (64 * KILOBYTE)

/* The first page. Each extent starts on a page of its own. */
struct header {
    uint64_t checked_size, unchecked_size, checksum;
    char label[PAGE - 3 * sizeof(uint64_t)];
};

static struct arena paths;
static const char *folder_path;

bool cache_file_report(const struct cache_file *file, const char *format, ...)
{
    if (!options.print_snapshot)
        return false;
    va_list arguments;
    va_start(arguments, format);
    printf("[info][snapshot] %s: ", file->part);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    (void)fflush(stdout);
    return false;
}

/* Four CRCs side by side keep up with memory. */
uint64_t extent_checksum(struct extent extent)
{
    uint64_t a = extent.size, b = 1, c = 2, d = 3;
    const uint64_t *words = (const uint64_t *)extent.start;
    for (size_t i = 0; i < extent.size / sizeof *words; i += CHECKSUM_UNIT / sizeof *words) {
        a = _mm_crc32_u64(a, words[i]);
        b = _mm_crc32_u64(b, words[i + 1]);
        c = _mm_crc32_u64(c, words[i + 2]);
        d = _mm_crc32_u64(d, words[i + 3]);
    }
    return (a << 32 | b) + (c << 32 | d) * UINT64_C(0x9e3779b97f4a7c15);
}

static size_t unchecked_offset(const struct header *header)
{
    return PAGE + align_up(header->checked_size, PAGE);
}

static const char *label_of(const struct cache_file *file)
{
    return arena_format(&paths, "%s of %s", file->part, file->origin);
}

static const char *name_of(const struct cache_file *file)
{
    return strrchr(file->path, '/') + 1;
}

static bool map_extent(int descriptor, size_t offset, size_t size, struct extent *extent)
{
    if (!size)
        return true;
    char *mapped =
        mmap(extent->start, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, descriptor, (off_t)offset);
    if (mapped == MAP_FAILED)
        return false;
    bool is_in_place = !extent->start || mapped == extent->start;
    *extent = (struct extent){mapped, size};
    return is_in_place;
}

static const char *map_contents(const struct cache_file *file, int descriptor,
                                struct cache_contents *contents)
{
    struct header header;
    size_t size = (size_t)lseek(descriptor, 0, SEEK_END);
    if (pread(descriptor, &header, sizeof header, 0) != sizeof header ||
        header.checked_size > size || header.checked_size % CHECKSUM_UNIT ||
        header.unchecked_size > size || unchecked_offset(&header) + header.unchecked_size != size)
        return "It has the wrong length";
    if (strncmp(header.label, label_of(file), sizeof header.label - 1) != 0)
        return "It is for another part, JDK or build of Winnow";
    if (!map_extent(descriptor, PAGE, header.checked_size, &contents->checked) ||
        !map_extent(descriptor, unchecked_offset(&header), header.unchecked_size,
                    &contents->unchecked))
        return "It cannot be mapped at its address";
    return extent_checksum(contents->checked) == header.checksum ? NULL : "It is damaged";
}

void cache_contents_unmap(const struct cache_contents *contents)
{
    if (contents->checked.size)
        munmap(contents->checked.start, contents->checked.size);
    if (contents->unchecked.size)
        munmap(contents->unchecked.start, contents->unchecked.size);
}

bool cache_file_map(struct cache_file *file, struct cache_contents *contents)
{
    if (!(folder_path = cache_folder_path(&paths)))
        return cache_file_report(file, "not used: Neither XDG_CACHE_HOME nor HOME names a folder");
    file->path = arena_format(&paths, "%s/%s-%08x", folder_path, file->part,
                              hash_bytes(file->origin, strlen(file->origin)));
    int folder, descriptor;
    const char *fault = open_private(AT_FDCWD, folder_path, S_IFDIR, &folder);
    if (!fault) {
        fault = open_private(folder, name_of(file), S_IFREG, &descriptor);
        close(folder);
    }
    if (!fault) {
        fault = map_contents(file, descriptor, contents);
        close(descriptor);
    }
    if (!fault)
        return true;
    cache_contents_unmap(contents);
    return cache_file_report(file, "not used: %s: %s", file->path, fault);
}

void cache_file_remove(const struct cache_file *file)
{
    unlink(file->path);
}

bool cache_file_begin(struct cache_file *file, size_t room)
{
    if (!file->path)
        return false;
    const char *fault = cache_folder_make(folder_path, &file->folder);
    if (fault)
        return cache_file_report(file, "not written: %s", fault);
    if (flock(file->folder, LOCK_EX | LOCK_NB) != 0) {
        fault = errno == EWOULDBLOCK ? "Another VM is writing" : strerror(errno);
        close(file->folder);
        return cache_file_report(file, "not written: %s", fault);
    }
    unlinkat(file->folder, DRAFT, 0);
    file->draft =
        openat(file->folder, DRAFT, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    int error = file->draft < 0 ? errno : posix_fallocate(file->draft, 0, (off_t)room);
    if (error)
        cache_file_abandon(file, strerror(error));
    return !error;
}

/* A child that was forked meanwhile shares the lock, so closing would not be enough. */
static void stop_writing(struct cache_file *file)
{
    if (file->draft >= 0)
        close(file->draft);
    flock(file->folder, LOCK_UN);
    close(file->folder);
}

void cache_file_abandon(struct cache_file *file, const char *reason)
{
    cache_file_report(file, "not written: %s", reason);
    unlinkat(file->folder, DRAFT, 0);
    stop_writing(file);
}

static bool write_extent(int descriptor, size_t offset, struct extent extent)
{
    for (size_t done = 0; done < extent.size;) {
        ssize_t count = pwrite(descriptor, extent.start + done,
                               smaller(extent.size - done, LARGEST_WRITE), (off_t)(offset + done));
        if (count < 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

struct dated_name {
    const char *name;
    time_t written;
};

static int newest_first(const void *left, const void *right)
{
    time_t a = ((const struct dated_name *)left)->written;
    time_t b = ((const struct dated_name *)right)->written;
    return (a < b) - (a > b);
}

static void remove_oldest(const struct cache_file *file)
{
    SCRATCH_ARENA(arena);
    VECTOR(struct dated_name) others = {0};
    DIR *listing = opendir(folder_path);
    if (!listing)
        return;
    struct stat status;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (fnmatch("@(classes|modules)-*", entry->d_name, FNM_EXTMATCH) == 0 &&
            strcmp(entry->d_name, name_of(file)) != 0 &&
            fstatat(file->folder, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
            VECTOR_PUSH(&arena, &others,
                        {arena_format(&arena, "%s", entry->d_name), status.st_mtime});
    closedir(listing);
    if (others.count >= FILES_KEPT)
        qsort(others.items, others.count, sizeof *others.items, newest_first);
    for (uint32_t i = FILES_KEPT - 1; i < others.count; i++)
        unlinkat(file->folder, others.items[i].name, 0);
}

void cache_file_commit(struct cache_file *file, const struct cache_contents *contents)
{
    struct header header = {contents->checked.size, contents->unchecked.size,
                            extent_checksum(contents->checked), ""};
    snprintf(header.label, sizeof header.label, "%s", label_of(file));
    if (!write_extent(file->draft, 0, (struct extent){(char *)&header, sizeof header}) ||
        !write_extent(file->draft, PAGE, contents->checked) ||
        !write_extent(file->draft, unchecked_offset(&header), contents->unchecked) ||
        ftruncate(file->draft, (off_t)(unchecked_offset(&header) + header.unchecked_size)) != 0 ||
        renameat(file->folder, DRAFT, file->folder, name_of(file)) != 0) {
        cache_file_abandon(file, strerror(errno));
        return;
    }
    cache_file_report(file, "wrote %s", file->path);
    remove_oldest(file);
    stop_writing(file);
}
