/* Feedback for placement on trial: sends a site that loses more than it saves to the heap, and
 * tries it again later. Nothing here collects, and no decision can be unsound. */
#pragma once

#include "vm/mm/allocation_site.h"

/* `value` has escaped, and `lost_bytes` can no longer be rewound. */
void feedback_note_escape(struct thread *thread, const struct object *value, size_t lost_bytes);
/* `sample` stands for `bytes` of heap allocation. */
void feedback_note_heap_bytes(const struct object *sample, size_t bytes);

/* Around each local allocation that is not inline. */
void feedback_before_allocation(struct thread *thread);
void feedback_after_allocation(struct thread *thread, struct object *object, size_t size);
/* Before dead local objects are overwritten in any other way. */
void feedback_count_last_object(struct thread *thread);

/* For -XX:+PrintAllocationSites: ranks the sites by the heap bytes that they caused. */
void feedback_print_sites(void);
