/* A heap and a thread without the JDK, two hand-made classes, and what compiled code does with
 * scopes. Each Criterion test is a process of its own, so each starts its own heap. */
#pragma once

#include "vm/mm/allocation_site.h"
#include "vm/mm/barrier.h"
#include "vm/mm/heap.h"
#include "vm/mm/roots.h"

enum {
    NODE_LEFT = 8,
    NODE_RIGHT = 12,
    NODE_ID = 16,
    NODE_SIZE = 24,
    MARKS_PER_FRAME = 2
};

extern struct class *node_class, *node_array_class;

struct thread *start_heap(size_t max_size, size_t nursery_size);

struct object *new_node(struct thread *thread, enum region region, int32_t id);
struct object *new_node_at(struct thread *thread, uint32_t site);
int32_t node_id(const struct object *node);

union scoped_frame {
    struct scope_record record;
    char room[sizeof(struct scope_record) + MARKS_PER_FRAME * sizeof(char *)];
};

void enter_frame(struct thread *thread, union scoped_frame *frame);
void leave_frame(struct thread *thread);
/* These two concern the innermost frame. Rewinding poisons, and returns the bytes that it freed. */
void open_scope(struct thread *thread, int index);
size_t rewind_scope(struct thread *thread, int index);

/* A seeded number below `bound`. */
uint32_t pick(uint32_t bound);
void seed_picks(uint32_t seed);
