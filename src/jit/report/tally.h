/* The report's records. They are permanent, and hold only symbols, so they outlive unloaded
 * classes. Frames, stacks and tallies are interned: equal contents mean equal pointers.
 *
 * Everything here needs `tally_lock`, which is never held across a safepoint. */
#pragma once

#include "base/hash_table.h"
#include "jit/optimizing/escape/reason.h"
#include <pthread.h>

struct source_frame {
    struct frame_key {
        const struct symbol *class, *method, *descriptor;
        int64_t bci; /* -1 in a native method. */
    } key;
    const struct symbol *file; /* May be null. */
    int32_t line;              /* Negative if unknown. */
    bool is_jdk;
    uint32_t number; /* The writer's. */
};

/* Innermost first. Null is the empty stack. */
struct source_stack {
    struct source_frame *frame;
    const struct source_stack *caller;
};

struct chain_step {
    enum reason_kind kind;
    const char *phrase;                   /* A plugin's own, or null. */
    const struct symbol *holder, *member; /* The field or method, or both null. */
    struct source_frame *frame;           /* May be null. */
    const struct chain_step *next;
};

struct amount {
    uint64_t objects, bytes;
};

/* Counts the runs of a block, each of which stands for `scale` runs of a removed instruction. */
struct proxy_counter {
    uint64_t runs;
    double scale;
    size_t object_size;
};

struct caller_sample {
    const struct source_stack *callers;
    uint64_t objects;
};

enum refuter {
    REFUTED_BY_BARRIER,
    REFUTED_BY_VERIFIER,
    REFUTER_COUNT
};

/* Each probe stands for the bytes that its site has made since the one before. */
struct oracle_findings {
    uint64_t probes, probed_bytes;
    uint64_t died_in_method, died_in_callers;
};

/* An allocation or a lock, in one inlining context, at one level, with one verdict. */
struct tally {
    struct tally_key {
        const struct source_stack *context;
        const struct symbol *type;     /* A class's internal name. Null for a lock. */
        const char *state, *placement; /* Constants. Null if it was not analysed. */
        uint32_t level;
        uint32_t has_proxies;
    } key;
    const struct chain_step *chain;
    /* Compiled code updates these three and the proxies, without the lock. */
    struct amount made; /* For a lock, the times that it was taken. */
    int32_t countdown;  /* To the next sample. */
    /* If all its objects go to the heap, the census counts them and the code has only the
     * countdown. `made` then grows by the last interval at each sample, and serves only for
     * sampling. */
    bool only_counts_down;
    int32_t interval;
    uint32_t least_size;
    struct amount heap;
    VECTOR(struct proxy_counter *) proxies;
    VECTOR(struct caller_sample) samples;
    uint64_t sampled_objects;
    const struct class *tagged_class; /* See census.h. */
    uint32_t tag;
    uint32_t hotspot_growth; /* The bytes that each object has more there. */
    uint64_t refutations[REFUTER_COUNT];
    struct oracle_findings oracle;
};

extern const char LOCK_TAKEN[]; /* A placement. */

extern pthread_mutex_t tally_lock;
extern struct arena tally_arena;
extern struct hash_table all_tallies;
extern struct hash_table optimized_methods; /* Of struct frame_key, each with bci 0. */

struct source_frame *source_frame_of(const struct method *method, uint32_t bci);
const struct source_stack *source_stack_of(struct source_frame *frame,
                                           const struct source_stack *caller);
const struct source_stack *context_of(const struct position *position);
const struct chain_step *chain_of(const struct reason *reason);
struct tally *tally_of(struct tally_key key);
void note_optimized_method(const struct method *method);

/* What the compiler did away with: for a lock, the times that it was elided. */
struct amount tally_removed(const struct tally *tally);
/* Forgets all counts, with the world stopped. */
void tallies_clear(void);
