/* The code cache: see code_cache.h. It is handed out in granules, by next fit, and the table of
 * their owners is its only record. */
#include "jit/runtime/code_cache.h"
#include "base/options.h"
#include "vm/compiler_hooks.h"
#include "vm/mm/pages.h"
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    GRANULE_SIZE = 64
};

pthread_mutex_t code_mutex = PTHREAD_MUTEX_INITIALIZER;

static struct {
    uint8_t *memory;
    struct compiled_code **owners;
    /* In granules. The search for room starts at `rover`; all from `frontier` on were never used.
     */
    size_t capacity, used, rover, frontier;
    FILE *perf_map;
} cache;

static size_t granules_of(const struct compiled_code *code)
{
    return align_up(code->size, GRANULE_SIZE) / GRANULE_SIZE;
}

static void set_owner(const struct compiled_code *code, struct compiled_code *owner)
{
    struct compiled_code **first = &cache.owners[(code->entry - cache.memory) / GRANULE_SIZE];
    for (size_t i = 0; i < granules_of(code); i++)
        first[i] = owner;
}

/* Leaves the rover just after the room. */
static bool find_room(size_t wanted)
{
    size_t found = 0;
    while (found < wanted && cache.rover < cache.capacity) {
        const struct compiled_code *owner = cache.owners[cache.rover];
        found = owner ? 0 : found + 1;
        cache.rover += owner ? granules_of(owner) : 1;
    }
    if (found < wanted)
        cache.rover = 0;
    return found == wanted;
}

static void print_code_name(FILE *stream, const struct compiled_code *code)
{
    print_method_name(stream, code->method);
    fprintf(stream, " [level %d", code->level);
    if (code->entry_bci != METHOD_ENTRY)
        fprintf(stream, " @ %d", code->entry_bci);
    fprintf(stream, " #%u]", code->id);
}

bool code_cache_add(struct compiled_code *code, const uint8_t *bytes)
{
    size_t wanted = granules_of(code);
    bool started_late = cache.rover > 0;
    if (cache.used + wanted > cache.capacity ||
        !(find_room(wanted) || (started_late && find_room(wanted))))
        return false;
    code->entry = memcpy(cache.memory + (cache.rover - wanted) * GRANULE_SIZE, bytes, code->size);
    set_owner(code, code);
    cache.used += wanted;
    if (cache.rover > cache.frontier)
        cache.frontier = cache.rover;
    if (cache.perf_map) {
        fprintf(cache.perf_map, "%lx %x ", (uintptr_t)code->entry, code->size);
        print_code_name(cache.perf_map, code);
        fputc('\n', cache.perf_map);
    }
    return true;
}

void code_cache_remove(const struct compiled_code *code)
{
    compiler_hooks.code_generation++;
    set_owner(code, NULL);
    cache.used -= granules_of(code);
    if (!cache.perf_map) /* The map can give an address only one name. */
        cache.rover = 0;
}

struct compiled_code *code_cache_find(const void *return_address)
{
    size_t granule = ((uintptr_t)return_address - 1 - (uintptr_t)cache.memory) / GRANULE_SIZE;
    return granule < cache.capacity ? cache.owners[granule] : NULL;
}

struct compiled_code *code_cache_next(size_t *cursor)
{
    for (; *cursor < cache.frontier; ++*cursor) {
        struct compiled_code *code = cache.owners[*cursor];
        if (code) {
            *cursor += granules_of(code);
            return code;
        }
    }
    return NULL;
}

static void describe_code(const void *address, FILE *stream)
{
    const struct compiled_code *code = code_cache_find(address);
    if (!code)
        return;
    fputc(' ', stream);
    print_code_name(stream, code);
    fprintf(stream, "+0x%tx", (const uint8_t *)address - code->entry);
}

static void open_perf_map(void)
{
    SCRATCH_ARENA(text);
    const char *path = arena_format(&text, "/tmp/perf-%d.map", getpid());
    cache.perf_map = fopen(path, "we");
    if (!cache.perf_map)
        exit_with_error("cannot write %s: %s", path, strerror(errno));
    setlinebuf(cache.perf_map);
}

void code_cache_initialize(void)
{
    size_t size = options.code_cache_size;
    cache.memory = mmap(NULL, size, PROT_READ | PROT_WRITE | PROT_EXEC,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (cache.memory == MAP_FAILED)
        exit_with_error("cannot reserve %zu bytes for -XX:ReservedCodeCacheSize: %s", size,
                        strerror(errno));
    /* Large programs miss the instruction TLB often. */
    pages_prefer_huge((char *)cache.memory, (char *)cache.memory + size);
    cache.capacity = size / GRANULE_SIZE;
    cache.owners = pages_reserve((cache.capacity + 1) * sizeof(struct compiled_code *));
    if (options.perf_map)
        open_perf_map();
    compiler_hooks.describe_code = describe_code;
}
