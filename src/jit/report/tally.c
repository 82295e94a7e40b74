/* Interning the report's records: see tally.h. */
#include "jit/report/tally.h"
#include "vm/loader.h"
#include <string.h>

pthread_mutex_t tally_lock = PTHREAD_MUTEX_INITIALIZER;
const char LOCK_TAKEN[] = "taken";
struct arena tally_arena;
struct hash_table all_tallies, optimized_methods;
static struct hash_table frames, stacks;

/* Whole words without padding, with which a record begins. */
struct key {
    const void *bytes;
    size_t size;
};

static bool begins_with(const void *record, const void *wanted)
{
    const struct key *key = wanted;
    return memcmp(record, key->bytes, key->size) == 0;
}

/* The rest of a new record is zero. */
static inline void *intern(struct hash_table *table, struct key key, size_t record_size)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < key.size / sizeof(uint64_t); i++)
        hash = hash_word(((const uint64_t *)key.bytes)[i] ^ (uint64_t)hash << 16);
    void *record = hash_table_find(table, hash, &key, begins_with);
    if (!record) {
        record = memcpy(arena_allocate(&tally_arena, record_size), key.bytes, key.size);
        hash_table_add(table, hash, record);
    }
    return record;
}

struct source_frame *source_frame_of(const struct method *method, uint32_t bci)
{
    const struct class *holder = method->holder;
    struct frame_key key = {holder->name, method->name, method->descriptor,
                            method->code ? (int64_t)bci : -1};
    struct source_frame *frame = intern(&frames, (struct key){&key, sizeof key}, sizeof *frame);
    if (!frame->line) {
        frame->file = holder->file ? holder->file->source_file : NULL;
        frame->line = method->code ? method_line_number(method, bci) : -1;
        frame->is_jdk = holder->loader->definer->is_privileged;
    }
    return frame;
}

const struct source_stack *source_stack_of(struct source_frame *frame,
                                           const struct source_stack *caller)
{
    struct source_stack stack = {frame, caller};
    return intern(&stacks, (struct key){&stack, sizeof stack}, sizeof stack);
}

const struct source_stack *context_of(const struct position *position)
{
    return position ? source_stack_of(source_frame_of(position->method, position->bci),
                                      context_of(position->caller))
                    : NULL;
}

const struct chain_step *chain_of(const struct reason *reason)
{
    if (!reason)
        return NULL;
    struct chain_step *step = ARENA_NEW(&tally_arena, struct chain_step);
    step->kind = reason->kind;
    step->phrase = reason->phrase ? arena_format(&tally_arena, "%s", reason->phrase) : NULL;
    if (reason->field || reason->method) {
        step->holder = (reason->field ? reason->field->holder : reason->method->holder)->name;
        step->member = reason->field ? reason->field->name : reason->method->name;
    }
    if (reason->position)
        step->frame = source_frame_of(reason->position->method, reason->position->bci);
    step->next = chain_of(reason->cause);
    return step;
}

struct tally *tally_of(struct tally_key key)
{
    return intern(&all_tallies, (struct key){&key, sizeof key}, sizeof(struct tally));
}

void note_optimized_method(const struct method *method)
{
    struct frame_key key = {method->holder->name, method->name, method->descriptor, 0};
    intern(&optimized_methods, (struct key){&key, sizeof key}, sizeof key);
}

struct amount tally_removed(const struct tally *tally)
{
    double runs = 0;
    size_t size = 0;
    VECTOR_FOR_EACH(proxy, &tally->proxies) {
        runs += (double)(*proxy)->runs * (*proxy)->scale;
        size = (*proxy)->object_size;
    }
    uint64_t reached = (uint64_t)(runs + 0.5);
    uint64_t objects = reached > tally->made.objects ? reached - tally->made.objects : 0;
    return (struct amount){objects, objects * size};
}

void tallies_clear(void)
{
    HASH_TABLE_FOR_EACH(entry, &all_tallies) {
        struct tally *tally = entry->item;
        if (!tally)
            continue;
        tally->made = tally->heap = (struct amount){0};
        tally->oracle = (struct oracle_findings){0};
        memset(tally->refutations, 0, sizeof(tally->refutations));
        tally->sampled_objects = tally->samples.count = tally->countdown = tally->interval = 0;
        VECTOR_FOR_EACH(proxy, &tally->proxies)
            (*proxy)->runs = 0;
    }
}
