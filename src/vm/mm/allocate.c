/* The allocators of heap.h. An object comes from the thread's buffer, else from eden, or if it is
 * large from the old space; when that fails, the thread collects and tries again. */
#include "base/options.h"
#include "vm/call.h"
#include "vm/exception.h"
#include "vm/mm/buffers.h"
#include "vm/mm/collector.h"
#include "vm/mm/feedback.h"
#include "vm/mm/observer.h"
#include "vm/mm/scan.h"
#include "vm/mm/spaces.h"
#include <string.h>

const struct allocation_observer *allocation_observer;

struct request {
    size_t size;
    enum region region;
    uint32_t site;
    bool is_old;
    bool is_inline;    /* The slow path of compiled code's own allocation. */
    size_t dirty_size; /* A result: how many leading bytes of the memory may not be zero. */
};

static char *claim_old(struct thread *thread, struct request *request, bool past_end)
{
    pthread_mutex_lock(&spaces.lock);
    char *memory = old_claim(request->size, past_end, &request->dirty_size);
    if (memory)
        thread->claimed_heap_bytes += request->size;
    pthread_mutex_unlock(&spaces.lock);
    return memory;
}

static char *claim_or_collect(struct thread *thread, struct request *request)
{
    for (;;) {
        uint64_t seen = collection_count();
        bool is_old = request->is_old || request->size > space_capacity(&spaces.eden) / 2;
        char *memory = is_old ? claim_old(thread, request, false)
                              : buffers_allocate(thread, request->region, request->size);
        if (memory)
            return memory;
        if (thread->critical_depth)
            return claim_old(thread, request, true);
        if (!collect_for_allocation(thread, request->size, is_old, seen))
            return NULL;
    }
}

static char *claim_slowly(struct thread *thread, struct request *request)
{
    if (options.stress_collector)
        collect_under_stress(thread);
    char *memory = claim_or_collect(thread, request);
    if (!memory)
        throw_out_of_memory(thread, "Java heap space");
    return memory;
}

/* Writes only the header. */
static ALWAYS_INLINE struct object *claim(struct thread *thread, struct class *class,
                                          struct request *request)
{
    struct allocation_buffer *buffer = &thread->buffers[request->region];
    if (request->region == REGION_LOCAL)
        feedback_before_allocation(thread);
    char *memory = buffer->top;
    request->dirty_size = request->size;
    if (LIKELY(!request->is_old && request->size <= (size_t)(buffer->end - memory)))
        buffer->top += request->size;
    else if (!(memory = claim_slowly(thread, request)))
        return NULL;
    *(uint64_t *)memory = (uint64_t)(uintptr_t) class << 32 | request->site << 1;
    struct object *object = (struct object *)memory;
    if (UNLIKELY(allocation_observer))
        allocation_observer->allocated(thread, object, request->size, request->is_inline);
    if (request->region == REGION_LOCAL)
        feedback_after_allocation(thread, object, request->size);
    else if (UNLIKELY(memory + request->size !=
                      buffer->top)) /* No buffer's sample stands for it. */
        feedback_note_heap_bytes(object, request->size);
    return object;
}

static ALWAYS_INLINE struct object *allocate(struct thread *thread, struct class *class,
                                             struct request request)
{
    struct object *object = claim(thread, class, &request);
    if (object && request.dirty_size > sizeof *object)
        memset(object + 1, 0, request.dirty_size - sizeof *object);
    return object;
}

static bool check_length(struct thread *thread, int32_t length)
{
    if (UNLIKELY(length < 0))
        throw_new(thread, "java/lang/NegativeArraySizeException", "%d", length);
    return length >= 0;
}

static ALWAYS_INLINE struct object *allocate_array_in(struct thread *thread, struct class *class,
                                                      int32_t length, struct request request)
{
    if (!check_length(thread, length))
        return NULL;
    if (UNLIKELY(length > MAX_ARRAY_LENGTH)) {
        throw_out_of_memory(thread, "Requested array size exceeds VM limit");
        return NULL;
    }
    request.size = array_size(class, length);
    struct object *array = allocate(thread, class, request);
    if (array)
        ((struct array *)array)->length = length;
    return array;
}

struct object *allocate_instance(struct thread *thread, struct class *class)
{
    return allocate(thread, class, (struct request){.size = class->instance_size});
}

struct object *allocate_array(struct thread *thread, struct class *array_class, int32_t length)
{
    return allocate_array_in(thread, array_class, length, (struct request){0});
}

struct object *allocate_multi_array(struct thread *thread, struct class *array_class,
                                    int dimensions, const int32_t *lengths)
{
    for (int i = 0; i < dimensions; i++)
        if (!check_length(thread, lengths[i]))
            return NULL;
    HANDLE_SCOPE(thread);
    handle array = handle_create(thread, allocate_array(thread, array_class, lengths[0]));
    for (int32_t i = 0; *array && dimensions > 1 && i < lengths[0]; i++) {
        struct object *row =
            allocate_multi_array(thread, array_class->element, dimensions - 1, lengths + 1);
        if (!row)
            return NULL;
        store_element(thread, *array, i, row);
    }
    return *array;
}

struct object *allocate_old(struct thread *thread, struct class *class, size_t size)
{
    return allocate(thread, class,
                    (struct request){.size = align_up(size, OBJECT_ALIGNMENT), .is_old = true});
}

static struct request decode_request(uint32_t request)
{
    return (struct request){.region = request & REQUEST_REGION_MASK ? REGION_LOCAL : REGION_HEAP,
                            .site = request >> REQUEST_SITE_SHIFT};
}

struct object *allocate_array_on_request(struct thread *thread, struct class *array_class,
                                         int32_t length, uint32_t request)
{
    return allocate_array_in(thread, array_class, length, decode_request(request));
}

struct object *allocate_in_region(struct thread *thread, struct class *class, int32_t length,
                                  enum region region, uint32_t site)
{
    struct request request = {
        .size = class->instance_size, .region = region, .site = site, .is_inline = true};
    struct object *object = class_is_array(class)
                                ? allocate_array_in(thread, class, length, request)
                                : allocate(thread, class, request);
    /* Compiled code may leave out the card marks of stores into a new object. */
    if (object && class->layout != LAYOUT_PRIMITIVE_ARRAY)
        dirty_cards(object, size_as(object, class));
    return object;
}

struct cloning {
    struct thread *thread;
    ptrdiff_t distance; /* From the original to the copy, in slots. */
};

static void clone_run(void *context, narrow_reference *first, narrow_reference *end)
{
    struct cloning *cloning = context;
    copy_references(cloning->thread, first + cloning->distance, first, (size_t)(end - first));
}

static void copy_fields(struct thread *thread, struct object *copy, struct object *original,
                        size_t size)
{
    struct class *class = object_class(original);
    if (class->layout == LAYOUT_INSTANCE && !local_heap_contains(thread, original)) {
        /* It refers to nothing local, and whole words keep a racing store from tearing. */
        for (size_t at = sizeof *copy; at < size; at += sizeof(uint64_t))
            FIELD(uint64_t, copy, at) = FIELD(volatile uint64_t, original, at);
        dirty_cards(copy, size);
        return;
    }
    if (class->layout == LAYOUT_REFERENCE_ARRAY)
        size = ARRAY_DATA_OFFSET;
    memcpy(copy + 1, original + 1, size - sizeof *copy);
    struct cloning cloning = {thread, (narrow_reference *)copy - (narrow_reference *)original};
    for_each_run(original, class, clone_run, &cloning);
}

struct object *clone_on_request(struct thread *thread, struct object *object, uint32_t wanted)
{
    struct class *class = object_class(object);
    if (has_referent(class) || !class_is_subtype(class, known_classes[KNOWN_cloneable])) {
        throw_new(thread, "java/lang/CloneNotSupportedException", "%s", class_external_name(class));
        return NULL;
    }
    HANDLE_SCOPE(thread);
    handle original = handle_create(thread, object);
    struct request request = decode_request(wanted);
    request.size = size_as(object, class);
    handle copy = handle_create(thread, claim(thread, class, &request));
    if (!*copy)
        return NULL;
    copy_fields(thread, *copy, *original, request.size);
    if (class->has_finalizer)
        call_known(thread, METHOD_finalizer_register, copy);
    return thread->exception ? NULL : *copy;
}

struct object *clone_object(struct thread *thread, struct object *object)
{
    return clone_on_request(thread, object, 0);
}
