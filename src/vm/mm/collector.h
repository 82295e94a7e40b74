/* What the parts of the collector share. Unless it takes a thread, a function here needs the world
 * stopped. */
#pragma once

#include "vm/class.h"
#include "vm/mm/heap.h"
#include "vm/mm/roots.h"

enum {
    /* A tracer prefetches what it pushes. That is too early for the elements of a long array, so it
     * also prefetches what lies this deep in its stack. */
    PREFETCH_DEPTH = 16
};

/* collector.c */

/* Both kinds together. Needs only a running thread. */
uint64_t collection_count(void);
/* Makes room for `size` bytes, unless collection_count has changed from `seen`. False if the heap
 * is too full for them. */
bool collect_for_allocation(struct thread *thread, size_t size, bool is_old, uint64_t seen);
/* Counts an allocation for -XX:StressCollector. */
void collect_under_stress(struct thread *thread);
/* Visits the strong roots that are in no pool, apart from those of `skipped`, which may be null. */
void visit_threads_and_monitors(struct reference_visitor *visitor, const struct thread *skipped);
uint64_t heap_uptime(void); /* In nanoseconds. */

/* sizing.c */
void sizing_initialize(void);
size_t nursery_capacity(void);
size_t old_capacity(void);
/* After each collection, which took `pause` nanoseconds of processor time. `old_request` is the
 * size of an allocation that waits for old space. */
void sizing_adapt(enum collection_kind kind, uint64_t pause, size_t old_request);

/* young.c */
void collect_young(void);

/* mark.c and compact.c */
void mark_live_objects(void);
void compact_heap(void);

/* roots.c */
void root_pool_visit(struct root_pool *pool, struct reference_visitor *visitor);
/* Visits at least those roots that hold young objects, in weak_roots or else in all other pools. */
void roots_visit_young(bool weak, struct reference_visitor *visitor);
void roots_forget_promoted(void);

/* references.c */

/* What reference processing needs of the collector that is running. */
struct tracer {
    /* Where `object` is now, or null if the trace has not reached it. */
    struct object *(*survivor)(struct object *object);
    /* Traces from the field, to the end. */
    void (*keep_alive)(narrow_reference *slot);
    void (*visit_weak_roots)(struct reference_visitor *visitor);
};

void references_begin(bool clear_soft);
/* True if references_process will see to the referent; else the caller traces it like any field. */
bool reference_discover(struct object *reference, const struct class *class);
/* Clears the references and weak roots whose objects died, and makes the former pending. */
void references_process(const struct tracer *tracer);
bool soft_references_were_kept(void);
void references_visit_pending(struct reference_visitor *visitor);
/* After the world has resumed. */
void references_announce_pending(void);

/* verify.c: for -XX:+VerifyHeap. */
void verify_heap(const char *when);
