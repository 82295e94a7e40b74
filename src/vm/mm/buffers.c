/* Refilling threads' buffers, and counting the bytes that threads allocate.
 *
 * A thread's buffers start small and double with each refill, so that idle threads waste little.
 * Its claimed_heap_bytes counts each buffer whole, and is refunded what is left at the end. */
#include "vm/mm/buffers.h"
#include "base/options.h"
#include "vm/mm/feedback.h"
#include "vm/mm/heap.h"
#include "vm/mm/observer.h"
#include "vm/mm/spaces.h"

static const struct {
    size_t first_size, max_size;
    size_t eden_share; /* The buffers of all busy threads take at most this fraction of eden. */
} policies[] = {
    [REGION_HEAP] = {4 * KILOBYTE, 512 * KILOBYTE, 16},
    [REGION_LOCAL] = {32 * KILOBYTE, MEGABYTE, 4},
};

enum {
    WASTE_SHARE = 16,      /* A buffer with more than this fraction left is kept. */
    LOCAL_OBJECT_SHARE = 2 /* An object above this fraction of the largest chunk is not local. */
};

static size_t busy_threads[2]; /* By region: those with a buffer at the last collection. */
static uint64_t bytes_of_ended_threads;

static size_t room_in(const struct allocation_buffer *buffer)
{
    return (size_t)(buffer->end - buffer->top);
}

static char *end_of_chunk(const struct thread *thread)
{
    char *hidden = thread->audit.hidden_end;
    return hidden ? hidden : thread->buffers[REGION_LOCAL].end;
}

static size_t largest_buffer(enum region region)
{
    size_t share = policies[region].eden_share * larger(busy_threads[region], 1);
    return smaller(policies[region].max_size,
                   align_up(space_capacity(&spaces.eden) / share, OBJECT_ALIGNMENT));
}

static void replace_buffer(struct thread *thread, enum region region, char *start, size_t size)
{
    struct allocation_buffer *buffer = &thread->buffers[region];
    if (allocation_observer)
        allocation_observer->buffer_ends(buffer, start);
    if (region == REGION_LOCAL) {
        buffer->end = end_of_chunk(thread);
        thread->audit.hidden_end = NULL;
        thread->audit.last_object = NULL;
    } else {
        if (buffer->top)
            feedback_note_heap_bytes(thread->heap_sample,
                                     (size_t)(buffer->top - (char *)thread->heap_sample));
        thread->heap_sample = (struct object *)start;
    }
    thread->claimed_heap_bytes += size - room_in(buffer);
    *buffer = (struct allocation_buffer){start, start ? start + size : NULL};
    if (region == REGION_LOCAL)
        local_heap_give_up(thread);
}

static void retire_buffers(struct thread *thread)
{
    replace_buffer(thread, REGION_HEAP, NULL, 0);
    replace_buffer(thread, REGION_LOCAL, NULL, 0);
}

static char *allocate_in_new_buffer(struct thread *thread, enum region region, size_t size)
{
    size_t wanted = larger(2 * (size_t)thread->buffer_sizes[region], policies[region].first_size);
    wanted = smaller(larger(wanted, 2 * size), largest_buffer(region));
    thread->buffer_sizes[region] = (uint32_t)wanted;
    wanted = smaller(larger(wanted, size), eden_room());
    char *start = eden_claim(region, wanted), *top = thread->buffers[region].top;
    if (region == REGION_LOCAL && top)
        scope_sites_note_loss((size_t)(top - thread->local_floor), true);
    replace_buffer(thread, region, start, wanted);
    thread->buffers[region].top += size;
    return start;
}

static bool deserves_new_heap_buffer(const struct thread *thread, size_t size)
{
    /* Under stress there are no buffers, so that inline allocation always takes its slow path. */
    return !options.stress_collector && size <= largest_buffer(REGION_HEAP) / 2 &&
           room_in(&thread->buffers[REGION_HEAP]) <=
               thread->buffer_sizes[REGION_HEAP] / WASTE_SHARE;
}

static char *allocate_in_eden(struct thread *thread, enum region region, size_t size)
{
    if (size > eden_room())
        return NULL;
    if (region == REGION_LOCAL && size <= largest_buffer(REGION_LOCAL) / LOCAL_OBJECT_SHARE)
        return allocate_in_new_buffer(thread, REGION_LOCAL, size);
    if (deserves_new_heap_buffer(thread, size))
        return allocate_in_new_buffer(thread, REGION_HEAP, size);
    thread->claimed_heap_bytes += size;
    return eden_claim(REGION_HEAP, size);
}

char *buffers_allocate(struct thread *thread, enum region region, size_t size)
{
    pthread_mutex_lock(&spaces.lock);
    char *memory = allocate_in_eden(thread, region, size);
    pthread_mutex_unlock(&spaces.lock);
    return memory;
}

void buffers_retire_all(void)
{
    busy_threads[REGION_HEAP] = busy_threads[REGION_LOCAL] = 0;
    FOR_EACH_THREAD(thread) {
        for (enum region region = REGION_HEAP; region <= REGION_LOCAL; region++) {
            if (thread->buffers[region].top)
                busy_threads[region]++;
            else
                thread->buffer_sizes[region] = 0;
        }
        retire_buffers(thread);
    }
}

uint64_t buffers_bytes_of_ended_threads(void)
{
    return bytes_of_ended_threads;
}

void heap_detach_thread(struct thread *thread)
{
    pthread_mutex_lock(&spaces.lock);
    retire_buffers(thread);
    bytes_of_ended_threads += thread->claimed_heap_bytes;
    thread->claimed_heap_bytes = 0;
    pthread_mutex_unlock(&spaces.lock);
}

uint64_t heap_bytes_of(const struct thread *owner)
{
    pthread_mutex_lock(&spaces.lock);
    uint64_t bytes = owner->claimed_heap_bytes - room_in(&owner->buffers[REGION_HEAP]);
    const char *chunk_end = end_of_chunk(owner);
    /* Another thread's marks cannot be read while it runs; its floor is a bound for them. */
    if (chunk_end)
        bytes -= (size_t)(chunk_end - (owner == current_thread ? local_heap_lowest_mark(owner)
                                                               : owner->local_floor));
    pthread_mutex_unlock(&spaces.lock);
    return bytes;
}
