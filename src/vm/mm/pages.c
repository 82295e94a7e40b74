/* Memory straight from the kernel: see pages.h. */
#include "vm/mm/pages.h"
#include <errno.h>
#include <string.h>
#include <sys/mman.h>

enum {
    PAGE_BYTES = 4096,
    RESERVATION = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE
};

static char *round_up(const char *address, size_t alignment)
{
    return (char *)align_up((uintptr_t)address, alignment);
}

static char *page_start(const char *address)
{
    return (char *)((uintptr_t)address & -(uintptr_t)PAGE_BYTES);
}

static _Noreturn void fail_to_reserve(size_t size)
{
    exit_with_error("cannot reserve %zu MB of address space: %s; try a smaller -Xmx",
                    size / MEGABYTE, strerror(errno));
}

void *pages_reserve(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, RESERVATION, -1, 0);
    if (memory == MAP_FAILED)
        fail_to_reserve(size);
    return memory;
}

bool pages_reserve_at(uintptr_t address, size_t size)
{
    void *memory = mmap((void *)address, size, PROT_READ | PROT_WRITE,
                        RESERVATION | MAP_FIXED_NOREPLACE, -1, 0);
    if (memory == MAP_FAILED && errno != EEXIST)
        fail_to_reserve(size);
    return memory == (void *)address;
}

void pages_prefer_huge(char *start, const char *end)
{
    start = round_up(start, HUGE_PAGE_SIZE);
    if (start < end)
        madvise(start, (size_t)(end - start), MADV_HUGEPAGE);
}

void pages_discard(char *start, const char *end)
{
    start = round_up(start, PAGE_BYTES);
    end = page_start(end);
    if (start < end)
        madvise(start, (size_t)(end - start), MADV_DONTNEED);
}

void pages_clear(char *start, char *end)
{
    if ((size_t)(end - start) < 2 * HUGE_PAGE_SIZE) {
        memset(start, 0, (size_t)(end - start));
        return;
    }
    memset(start, 0, (size_t)(round_up(start, PAGE_BYTES) - start));
    pages_discard(start, end);
    memset(page_start(end), 0, (size_t)(end - page_start(end)));
}
