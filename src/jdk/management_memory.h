/* The memory beans, as management_collections.c needs them. */
#pragma once

#include "jdk/binding.h"
#include "vm/mm/heap.h"

/* Both kinds of bean are indexed by collection_kind: the nursery goes with COLLECT_YOUNG. */
enum {
    BEAN_COUNT = 2
};

struct bean_family {
    const char *interface;
    const char *names[BEAN_COUNT];
    root _Atomic beans[BEAN_COUNT];
};

extern struct bean_family collector_beans;

enum collection_kind bean_kind(const struct bean_family *family, jobject bean);

/* A MemoryUsage. A `max` of SIZE_MAX becomes Java's -1, for no limit. */
jobject usage_to_jni(struct thread *thread, struct space_usage usage);
