/* Allocation and collection. All functions need a running thread. */
#pragma once

#include "vm/thread.h"

/* Reserves the heap and the low memory, from the options. Exits with a message if it cannot. */
void heap_initialize(void);

/* Zeroed memory below 2 GB, aligned to CLASS_ALIGNMENT. Null when exhausted. Thread-safe. */
void *low_memory_allocate(size_t size);
void low_memory_release(void *memory, size_t size);

/* The allocators return zeroed objects, or null with OutOfMemoryError pending (for a length,
 * NegativeArraySizeException). They neither initialize the class nor register a finalizer.
 * May collect. */
struct object *allocate_instance(struct thread *thread, struct class *class);
struct object *allocate_array(struct thread *thread, struct class *array_class, int32_t length);
struct object *allocate_multi_array(struct thread *thread, struct class *array_class,
                                    int dimensions, const int32_t *lengths);
/* In the old space, for what will last: mirrors and string constants. The caller of this one sets
 * an array's length or a mirror's size before it next reaches a safepoint. */
struct object *allocate_old(struct thread *thread, struct class *class, size_t size);
/* Compiled code's slow path, which refills `region`'s buffer. `length` is ignored for an instance.
 * A large object may be neither local nor young; the cards of an old one start dirty. */
struct object *allocate_in_region(struct thread *thread, struct class *class, int32_t length,
                                  enum region region, uint32_t site);
/* Object.clone, with its Cloneable check and the finalizer. */
struct object *clone_object(struct thread *thread, struct object *object);
/* For compiled code, which says where with a request: see allocation_site.h. */
struct object *clone_on_request(struct thread *thread, struct object *object, uint32_t wanted);
struct object *allocate_array_on_request(struct thread *thread, struct class *array_class,
                                         int32_t length, uint32_t request);

/* System.arraycopy, with all its checks. False with an exception pending. */
bool array_copy(struct thread *thread, struct object *source, int32_t source_index,
                struct object *target, int32_t target_index, int32_t count);

enum collection_kind {
    COLLECT_YOUNG,
    COLLECT_FULL
};

void heap_collect(struct thread *thread, enum collection_kind kind, const char *cause);

/* JNI critical sections, which nest. No collection starts while a thread is in one. Entering may
 * wait for a collection. */
void heap_enter_critical(struct thread *thread);
void heap_leave_critical(struct thread *thread);

/* Gives back an ending thread's buffers. */
void heap_detach_thread(struct thread *thread);
/* The bytes that `owner` has allocated and that only a collection can reclaim. */
uint64_t heap_bytes_of(const struct thread *owner);

struct space_usage {
    size_t initial, used, committed, max;
};

/* One collection. The arrays are of the young and the old space. */
struct collection_record {
    enum collection_kind kind;
    const char *cause;
    uint64_t number;     /* Among those of its kind, from 1. */
    uint64_t start, end; /* In nanoseconds since the VM started. */
    struct space_usage before[2], after[2];
};

/* The latest of a kind, or zeros. It changes only with the world stopped. */
const struct collection_record *heap_last_collection(enum collection_kind kind);
/* If not null, it is called after each collection, with the world still stopped. */
extern void (*_Atomic heap_collection_listener)(const struct collection_record *record);

struct heap_statistics {
    struct space_usage young, old, total;
    uint64_t collections[2], collection_nanoseconds[2]; /* By collection_kind. */
    uint64_t last_full_collection_nanoseconds;          /* On the monotonic clock. */
    uint64_t bytes_of_ended_threads;
};

struct heap_statistics heap_statistics(void);
/* The most that the young and the old space have held when a collection began. May be reset. */
extern size_t heap_peak_bytes[2];

/* The references that the collector has cleared, chained through Reference.discovered. */
bool pending_references_exist(void);
struct object *pending_references_take(struct thread *thread);
void pending_references_await(struct thread *thread);
