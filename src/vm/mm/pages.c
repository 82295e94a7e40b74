/* Memory straight from the kernel: see pages.h. */
#include "vm/mm/pages.h"
#include "base/clock.h"
#include "base/vector.h"
#include <errno.h>
#include <linux/mman.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

enum {
    PAGE_BYTES = 4096,
    RESERVATION = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE
};

#define LEAST_DISCARDED_SIZE (256 * KILOBYTE)
#define SMALL_PAGED_SIZE (16 * MEGABYTE)
#define SECONDS_TO_MATURE 4.0 /* Of processor time, which load does not stretch. */

struct range {
    char *start, *end;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static VECTOR(struct range) postponed_ranges;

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

static void advise(struct range range, int advice)
{
    if (range.start < range.end)
        madvise(range.start, (size_t)(range.end - range.start), advice);
}

void pages_prefer_huge(char *start, char *end)
{
    start = round_up(start, HUGE_PAGE_SIZE);
    char *middle = end < start + SMALL_PAGED_SIZE ? end : start + SMALL_PAGED_SIZE;
    advise((struct range){middle, end}, MADV_HUGEPAGE);
    pthread_mutex_lock(&lock);
    VECTOR_PUSH(NULL, &postponed_ranges, {start, middle});
    pthread_mutex_unlock(&lock);
}

double pages_check_maturity(void)
{
    double age = (double)clock_nanoseconds(CLOCK_PROCESS_CPUTIME_ID) / NANOSECONDS_PER_SECOND /
                 SECONDS_TO_MATURE;
    if (age < 1)
        return age * age;
    pthread_mutex_lock(&lock);
    while (postponed_ranges.count) {
        struct range range = VECTOR_POP(&postponed_ranges);
        advise(range, MADV_HUGEPAGE);
        advise(range, MADV_COLLAPSE);
    }
    pthread_mutex_unlock(&lock);
    return 1;
}

void pages_discard(char *start, const char *end)
{
    advise((struct range){round_up(start, PAGE_BYTES), page_start(end)}, MADV_DONTNEED);
}

void pages_clear(char *start, char *end)
{
    if ((size_t)(end - start) < LEAST_DISCARDED_SIZE) {
        memset(start, 0, (size_t)(end - start));
        return;
    }
    memset(start, 0, (size_t)(round_up(start, PAGE_BYTES) - start));
    pages_discard(start, end);
    memset(page_start(end), 0, (size_t)(end - page_start(end)));
}
