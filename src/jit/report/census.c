/* The census of the heap: see census.h. */
#include "jit/report/census.h"
#include "base/options.h"
#include "jit/optimizing/escape/settings.h"
#include "jit/report/oracle.h"
#include "jit/report/report.h"
#include "jit/runtime/compiled_code.h"
#include "vm/mm/allocation_site.h"
#include "vm/mm/scan.h"
#include "vm/mm/spaces.h"
#include <string.h>

enum {
    FIRST_TAG = SITE_LIMIT << 1,
    /* Most sites allocate next to nothing, and their callers would be most of the report. */
    BUSY_BYTES = 64 * KILOBYTE,
    USUAL_CALLERS = 12,
    MAX_FRAMES = 128,
    FIRST_GROWTH = 3,
    SAMPLE_INTERVAL = 8192, /* In objects. */
    SAMPLES_PER_DOUBLING = 256,
    CACHED_HEADERS = 4096,
    CACHED_PLACES = 1024,
    HOTSPOT_HEADER_SIZE = 12,
};

/* The last tag, for an object that was charged as it was made. */
static const uint32_t CHARGED = -(uint32_t)FIRST_TAG;

struct pair {
    uintptr_t key, value;
};

static struct hash_table tally_by_site, tally_by_tag, tally_by_countdown, start_by_buffer;
/* What each hashed young object had in its header, by its address. */
static uint32_t *former_identities;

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
        pair = ARENA_NEW(&tally_arena, struct pair);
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

/* HotSpot's instances have a header of 12 bytes, and its arrays are like ours. */
static uint32_t hotspot_growth(const struct class *class)
{
    if (class_is_array(class) || class->layout == LAYOUT_MIRROR)
        return 0;
    size_t size = HOTSPOT_HEADER_SIZE;
    for (const struct class *each = class; each; each = each->super) {
        for (uint32_t i = 0; i < each->field_count; i++)
            size +=
                each->fields[i].access & ACCESS_STATIC ? 0 : java_types[each->fields[i].type].size;
    }
    return (uint32_t)(larger(align_up(size, OBJECT_ALIGNMENT), class->instance_size) -
                      class->instance_size);
}

static void add_to_heap(struct tally *tally, const struct class *class, size_t size)
{
    if (!tally->heap.objects)
        tally->hotspot_growth = hotspot_growth(class);
    add_object(&tally->heap, size);
}

static size_t index_of_young(const void *address)
{
    return (size_t)((const char *)address - heap_layout.nursery_start) / OBJECT_ALIGNMENT;
}

void census_initialize(void)
{
    former_identities = allocate_zeroed(index_of_young(spaces.end) * sizeof(uint32_t));
}

void census_hashing(const struct object *object, uint32_t identity)
{
    if (is_young(object))
        former_identities[index_of_young(object)] = identity;
}

static struct tally *find_tally(const struct class *class, uint32_t identity)
{
    uint32_t tag = identity & CHARGED;
    struct tally *tally = (struct tally *)(tag ? look_up(&tally_by_tag, tag_key(class, tag))
                                               : look_up(&tally_by_site, identity >> 1));
    return tally ? tally : tally_of((struct tally_key){.type = class->name});
}

/* Null if it was charged as it was made, or has lost its site. */
static inline struct tally *tally_of_object(const struct object *object)
{
    static struct cached_header {
        uint64_t header;
        struct tally *tally;
    } cache[CACHED_HEADERS];
    uint32_t identity = object->identity;
    if (identity & IDENTITY_HASHED)
        identity = is_young(object) ? former_identities[index_of_young(object)] : CHARGED;
    if (identity >= CHARGED)
        return NULL;
    const struct class *class = object_class(object);
    uint64_t header = (uintptr_t) class << 32 | identity;
    struct cached_header *cached = &cache[hash_word(header) % CACHED_HEADERS];
    if (cached->header != header)
        *cached = (struct cached_header){header, find_tally(class, identity)};
    return cached->tally;
}

static void charge(const struct object *object, size_t size)
{
    struct tally *tally = tally_of_object(object);
    if (tally)
        add_to_heap(tally, object_class(object), size);
}

void census_buffer_ends(const struct allocation_buffer *buffer, char *next)
{
    pthread_mutex_lock(&tally_lock);
    const char *place = (const char *)look_up(&start_by_buffer, (uintptr_t)buffer);
    while (place && place < buffer->top) {
        const struct object *object = (const struct object *)place;
        __builtin_prefetch(place + KILOBYTE);
        size_t size = size_as(object, object_class(object));
        charge(object, size);
        place += size;
    }
    put(&start_by_buffer, (uintptr_t)buffer, (uintptr_t)next);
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

const struct source_stack *census_read_context(struct frame_cursor *cursor)
{
    struct source_frame *frames[MAX_FRAMES];
    int count = 0;
    while (count < MAX_FRAMES && (!count || is_in_machine_frame(cursor)) &&
           frame_cursor_next(cursor))
        frames[count++] = source_frame_of(cursor->method, cursor->bci);
    return stack_from(frames, count);
}

static bool leaves_jdk(const struct source_stack *stack)
{
    while (stack && stack->frame->is_jdk)
        stack = stack->caller;
    return stack;
}

/* Goes on from the context, for `wanted` frames or until it has left the JDK. */
static const struct source_stack *read_callers(struct frame_cursor *cursor, int wanted,
                                               bool has_left_jdk)
{
    struct source_frame *frames[MAX_FRAMES];
    int count = 0;
    while (count < (has_left_jdk ? wanted : MAX_FRAMES) && frame_cursor_next(cursor)) {
        if (method_is_hidden(cursor->method))
            continue;
        frames[count] = source_frame_of(cursor->method, cursor->bci);
        has_left_jdk |= !frames[count++]->is_jdk;
    }
    return stack_from(frames, count);
}

/* The intervals grow with the count, and vary so as not to keep step with the program. */
static void take_sample(struct thread *thread, struct tally *tally)
{
    if (tally->only_counts_down) {
        tally->made.objects += (uint64_t)tally->interval + 1;
        tally->made.bytes = larger(tally->made.objects * tally->least_size, tally->heap.bytes);
    }
    uint64_t made = tally->made.objects;
    int wanted = tally->made.bytes < BUSY_BYTES ? 0 : USUAL_CALLERS;
    bool has_left_jdk = leaves_jdk(tally->key.context);
    if (made > tally->sampled_objects && (wanted || !has_left_jdk)) {
        struct frame_cursor cursor = frame_cursor_start(thread);
        while (frame_cursor_next(&cursor) && is_in_machine_frame(&cursor))
            continue;
        VECTOR_PUSH(&tally_arena, &tally->samples,
                    (struct caller_sample){read_callers(&cursor, wanted, has_left_jdk),
                                           made - tally->sampled_objects});
        tally->sampled_objects = made;
    }
    size_t interval =
        larger(smaller(FIRST_GROWTH * made, SAMPLE_INTERVAL), made / SAMPLES_PER_DOUBLING);
    interval = smaller(interval, INT32_MAX / 2);
    tally->countdown = tally->interval = (int32_t)(interval / 2 + hash_word(made) % (interval + 1));
}

bool report_countdown_ended(struct thread *thread, int32_t *countdown)
{
    pthread_mutex_lock(&tally_lock);
    struct tally *tally = (struct tally *)look_up(&tally_by_countdown, (uintptr_t)countdown);
    if (tally)
        take_sample(thread, tally);
    pthread_mutex_unlock(&tally_lock);
    return tally || oracle_countdown_ended(thread, countdown);
}

/* Allocation in C. */

static bool ends_buffer(const struct thread *thread, enum region region, struct object *object,
                        size_t size)
{
    const struct allocation_buffer *buffer = &thread->buffers[region];
    return (char *)object + size == buffer->top;
}

static struct tally *find_runtime_tally(struct thread *thread, const struct class *class)
{
    struct frame_cursor cursor = frame_cursor_start(thread);
    struct tally_key key = {.context = census_read_context(&cursor), .type = class->name};
    const struct compiled_code *code =
        key.context && thread->top_frame->kind == FRAME_COMPILED ? calling_code(thread) : NULL;
    key.level = code ? code->level : LEVEL_INTERPRETER;
    return tally_of(key);
}

/* The cache's keys are symbols, since the address of an unloaded method may be used again. */
static struct tally *runtime_tally(struct thread *thread, const struct class *class)
{
    static struct cached_place {
        struct frame_key frame;
        const struct symbol *type;
        struct tally *tally;
    } cache[CACHED_PLACES];
    struct frame_cursor cursor = frame_cursor_start(thread);
    if (!frame_cursor_next(&cursor) || cursor.frame->kind == FRAME_COMPILED)
        return find_runtime_tally(thread, class);
    const struct method *method = cursor.method;
    struct cached_place place = {
        {method->holder->name, method->name, method->descriptor, cursor.bci}, class->name, NULL};
    struct cached_place *cached =
        &cache[hash_word((uintptr_t)method + (uintptr_t) class + cursor.bci) % CACHED_PLACES];
    if (memcmp(cached, &place, offsetof(struct cached_place, tally)) != 0) {
        place.tally = find_runtime_tally(thread, class);
        *cached = place;
    }
    return cached->tally;
}

static struct tally *count_runtime_allocation(struct thread *thread, struct object *object,
                                              size_t size)
{
    const struct class *class = object_class(object);
    struct tally *tally = runtime_tally(thread, class);
    add_object(&tally->made, size);
    if (tally->key.context && --tally->countdown < 0)
        take_sample(thread, tally);
    if (ends_buffer(thread, REGION_LOCAL, object, size)) {
        object->identity |= census_tag(tally, class);
    } else {
        add_to_heap(tally, class, size);
        object->identity |= CHARGED;
    }
    return tally;
}

void census_allocated(struct thread *thread, struct object *object, size_t size, bool is_inline)
{
    pthread_mutex_lock(&tally_lock);
    struct tally *tally =
        is_inline ? tally_of_object(object) : count_runtime_allocation(thread, object, size);
    if (is_inline && !ends_buffer(thread, REGION_HEAP, object, size) &&
        !ends_buffer(thread, REGION_LOCAL, object, size))
        charge(object, size);
    if (options.escape_oracle && tally->key.level == LEVEL_OPTIMIZED)
        oracle_consider(thread, tally, object);
    pthread_mutex_unlock(&tally_lock);
}

/* Refutations, and locks. */

static void count_refutation(const struct object *object, enum refuter refuter)
{
    if (!escape_settings->plugin)
        return;
    pthread_mutex_lock(&tally_lock);
    struct tally *tally = tally_of_object(object);
    if (tally)
        tally->refutations[refuter]++;
    pthread_mutex_unlock(&tally_lock);
}

void census_escaping(const struct object *object)
{
    count_refutation(object, REFUTED_BY_BARRIER);
}

void census_found_shared(const struct object *object)
{
    count_refutation(object, REFUTED_BY_VERIFIER);
}

void census_locking(struct thread *thread)
{
    struct frame_cursor cursor = frame_cursor_start(thread);
    pthread_mutex_lock(&tally_lock);
    tally_of((struct tally_key){.context = census_read_context(&cursor), .placement = LOCK_TAKEN})
        ->made.objects++;
    pthread_mutex_unlock(&tally_lock);
}
