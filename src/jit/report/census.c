/* The census of the heap: see census.h. */
#include "jit/report/census.h"
#include "jit/report/report.h"
#include "jit/runtime/compiled_code.h"
#include "vm/mm/allocation_site.h"
#include "vm/mm/collector.h"
#include "vm/mm/scan.h"
#include "vm/mm/spaces.h"

enum {
    FIRST_TAG = SITE_LIMIT << 1,
    USUAL_CALLERS = 12, /* A sample has so many, or as many as it takes to leave the JDK... */
    MAX_FRAMES = 128,   /* ...within this limit. */
    SAMPLE_INTERVAL = 8192,
};

/* The last tag, for an object that was charged as it was made. */
static const uint32_t CHARGED = -(uint32_t)FIRST_TAG;

struct pair {
    uintptr_t key, value;
};

static struct hash_table tally_by_site, tally_by_tag, tally_by_countdown, start_by_buffer;
/* What the objects that were hashed since the last collection had in their headers. */
static struct arena identity_arena;
static struct hash_table identity_by_object = {.arena = &identity_arena};

static bool has_key(const void *pair, const void *key)
{
    return ((const struct pair *)pair)->key == *(const uintptr_t *)key;
}

/* 0 if it is absent. */
static uintptr_t look_up(const struct hash_table *table, uintptr_t key)
{
    const struct pair *pair = hash_table_find(table, hash_word(key), &key, has_key);
    return pair ? pair->value : 0;
}

static void put(struct hash_table *table, uintptr_t key, uintptr_t value)
{
    struct pair *pair = hash_table_find(table, hash_word(key), &key, has_key);
    if (!pair) {
        pair = ARENA_NEW(table->arena ? table->arena : &tally_arena, struct pair);
        hash_table_add(table, hash_word(key), pair);
    }
    *pair = (struct pair){key, value};
}

static uintptr_t tag_key(const struct class *class, uint32_t tag)
{
    return (uintptr_t) class << 16 | tag / FIRST_TAG;
}

void census_add_site(struct tally *tally, uint32_t site)
{
    if (site)
        put(&tally_by_site, site, (uintptr_t)tally);
    put(&tally_by_countdown, (uintptr_t)&tally->countdown, (uintptr_t)tally);
}

uint32_t census_tag(struct tally *tally, const struct class *class)
{
    if (tally->tagged_class == class)
        return tally->tag;
    uint32_t tag = FIRST_TAG;
    while (tag != CHARGED && look_up(&tally_by_tag, tag_key(class, tag)))
        tag += FIRST_TAG;
    tally->tagged_class = class;
    tally->tag = tag == CHARGED ? 0 : tag;
    if (tally->tag)
        put(&tally_by_tag, tag_key(class, tag), (uintptr_t)tally);
    return tally->tag;
}

/* The heap's bytes. */

static void add_object(struct amount *amount, size_t size)
{
    amount->objects++;
    amount->bytes += size;
}

static void charge(const struct object *object, size_t size)
{
    uint32_t identity = object->identity;
    if (identity & IDENTITY_HASHED)
        identity = (uint32_t)look_up(&identity_by_object, (uintptr_t)object);
    uint32_t tag = identity & CHARGED;
    if (tag == CHARGED)
        return;
    const struct class *class = object_class(object);
    struct tally *tally = (struct tally *)(tag ? look_up(&tally_by_tag, tag_key(class, tag))
                                               : look_up(&tally_by_site, identity >> 1));
    if (!tally)
        tally = tally_of((struct tally_key){.type = class->name});
    add_object(&tally->heap, size);
}

void census_buffer_ends(const struct allocation_buffer *buffer, char *next)
{
    pthread_mutex_lock(&tally_lock);
    const char *place = (const char *)look_up(&start_by_buffer, (uintptr_t)buffer);
    while (place && place < buffer->top) {
        const struct object *object = (const struct object *)place;
        size_t size = size_as(object, object_class(object));
        charge(object, size);
        place += size;
    }
    put(&start_by_buffer, (uintptr_t)buffer, (uintptr_t)next);
    pthread_mutex_unlock(&tally_lock);
}

void census_hashing(const struct object *object, uint32_t identity)
{
    static uint64_t collections;
    if (!is_young(object))
        return;
    pthread_mutex_lock(&tally_lock);
    if (collections != collection_count()) {
        collections = collection_count();
        arena_release(&identity_arena);
        identity_by_object = (struct hash_table){.arena = &identity_arena};
    }
    put(&identity_by_object, (uintptr_t)object, identity);
    pthread_mutex_unlock(&tally_lock);
}

/* Stacks. */

static bool is_in_machine_frame(const struct frame_cursor *cursor)
{
    return cursor->frame->kind == FRAME_COMPILED && cursor->compiled.caller_state;
}

static const struct source_stack *stack_from(struct source_frame **frames, int count)
{
    const struct source_stack *stack = NULL;
    while (count--)
        stack = source_stack_of(frames[count], stack);
    return stack;
}

/* The newest method and those that it is inlined into. */
static const struct source_stack *read_context(struct frame_cursor *cursor)
{
    struct source_frame *frames[MAX_FRAMES];
    int count = 0;
    while (count < MAX_FRAMES && (!count || is_in_machine_frame(cursor)) &&
           frame_cursor_next(cursor))
        frames[count++] = source_frame_of(cursor->method, cursor->bci);
    return stack_from(frames, count);
}

/* Goes on from the context. */
static const struct source_stack *read_callers(struct frame_cursor *cursor)
{
    struct source_frame *frames[MAX_FRAMES];
    int count = 0;
    bool has_left_jdk = false;
    while (count < (has_left_jdk ? USUAL_CALLERS : MAX_FRAMES) && frame_cursor_next(cursor)) {
        if (method_is_hidden(cursor->method))
            continue;
        frames[count] = source_frame_of(cursor->method, cursor->bci);
        has_left_jdk |= !frames[count++]->is_jdk;
    }
    return stack_from(frames, count);
}

/* The intervals grow with the count, and vary so as not to keep step with the program. */
static void take_sample(struct tally *tally, struct frame_cursor *cursor)
{
    uint64_t made = tally->made.objects;
    if (made > tally->sampled_objects)
        VECTOR_PUSH(&tally_arena, &tally->samples,
                    (struct caller_sample){read_callers(cursor), made - tally->sampled_objects});
    tally->sampled_objects = made;
    size_t interval = larger(smaller(made, SAMPLE_INTERVAL), made / 256);
    interval = smaller(interval, INT32_MAX / 2);
    tally->countdown = (int32_t)(interval / 2 + hash_word(made) % (interval + 1));
}

bool report_countdown_ended(struct thread *thread, int32_t *countdown)
{
    pthread_mutex_lock(&tally_lock);
    struct tally *tally = (struct tally *)look_up(&tally_by_countdown, (uintptr_t)countdown);
    if (tally) {
        struct frame_cursor cursor = frame_cursor_start(thread);
        read_context(&cursor);
        take_sample(tally, &cursor);
    }
    pthread_mutex_unlock(&tally_lock);
    return tally;
}

/* Allocation in C. */

static bool ends_buffer(const struct thread *thread, enum region region, struct object *object,
                        size_t size)
{
    const struct allocation_buffer *buffer = &thread->buffers[region];
    return (char *)object + size == buffer->top;
}

static void count_runtime_allocation(struct thread *thread, struct object *object, size_t size)
{
    const struct class *class = object_class(object);
    struct frame_cursor cursor = frame_cursor_start(thread);
    struct tally_key key = {.context = read_context(&cursor), .type = class->name};
    if (key.context && thread->top_frame->kind == FRAME_COMPILED && calling_code(thread))
        key.level = calling_code(thread)->level;
    struct tally *tally = tally_of(key);
    add_object(&tally->made, size);
    if (key.context && --tally->countdown < 0)
        take_sample(tally, &cursor);
    if (ends_buffer(thread, REGION_LOCAL, object, size)) {
        object->identity |= census_tag(tally, class);
    } else {
        add_object(&tally->heap, size);
        object->identity |= CHARGED;
    }
}

void census_allocated(struct thread *thread, struct object *object, size_t size, bool is_inline)
{
    pthread_mutex_lock(&tally_lock);
    if (!is_inline)
        count_runtime_allocation(thread, object, size);
    else if (!ends_buffer(thread, REGION_HEAP, object, size) &&
             !ends_buffer(thread, REGION_LOCAL, object, size))
        charge(object, size);
    pthread_mutex_unlock(&tally_lock);
}
