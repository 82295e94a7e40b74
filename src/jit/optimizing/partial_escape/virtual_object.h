/* Partial escape analysis, after Stadler, Würthinger and Mössenböck (CGO 2014).
 *
 * A walk over the blocks keeps each allocation virtual, as a list of field values, for as long as
 * nothing needs its address. Where something does, it is built, on that path alone:
 *
 *     p = new Point(x, y)                 if (rare) {
 *     if (rare) log(p)            =>          p = new Point(x, y); log(p); r = p.x
 *     return p.x                          } ...
 *
 * Objects that meet at a phi become one virtual object with a phi for each field, if none of them
 * can still be reached another way. A frame state describes the objects that are virtual there.
 *
 * The walk assumes the best: at a loop's header that nothing changes, and everywhere that an object
 * can be built later. An assumption that fails is recorded, and the walk is repeated. Only the last
 * walk, in which all hold, changes the graph; it makes the same decisions as the one before. */
#pragma once

#include "jit/optimizing/passes.h"
#include "jit/optimizing/state_mapper.h"

/* An allocation, or the objects that meet at a phi or in a field. It lasts through all the walks.
 */
struct virtual_object {
    uint32_t index;
    struct allocation *allocation;
    struct allocation *layout;  /* The same, unless it is a stand-in: see stand_ins.c. */
    const struct block *source; /* Of an allocation that it saves. */
    uint32_t slot_count;
    bool is_box;
    bool is_refused;          /* It is not to be virtual after all. */
    const struct block *home; /* Where the objects meet; null for an allocation. */
    struct node *node;        /* Stands for it among the values of slots. */
    node_list aliases;        /* The nodes that are it, in this walk. */
    struct node *snapshot;    /* Its description, as of the mapper's `snapshot_version`. */
    uint32_t snapshot_version;
};

/* An object at one point. Shared between blocks, so changing it makes a copy. */
struct object_state {
    struct node *built; /* The real object, or null while it is virtual. */
    const struct block *owner;
    uint32_t lock_count;
    bool is_being_built;
    struct node *slots[]; /* Null is zero. */
};

/* All that is known at one point. */
struct heap_state {
    struct block *block;
    VECTOR(struct object_state *) objects; /* By index; null if absent. */
    /* A state from which the interpreter could redo all that has happened since; or null. */
    struct node *checkpoint;
};

/* What has been learned about a phi, an object's field at a merge, or an object at a loop. */
struct lesson {
    const void *subject; /* The phi or the object. */
    const struct block *block;
    uint32_t slot;
    bool varies;                   /* Of a field: the loop changes it. */
    bool must_be_built;            /* Of an object: before the loop. */
    struct virtual_object *merged; /* Of a phi or a field: the object for those that meet there. */
};

enum {
    WHOLE_OBJECT = UINT32_MAX
};

/* The last blocks in which a value may be live. */
struct lifetime {
    uint32_t in_own_loop, anywhere;
};

struct walk {
    struct state_mapper mapper;
    struct graph *graph;
    bool applies; /* This is the last walk. */
    bool failed;
    uint32_t old_node_count, build_count;
    struct lifetime *lifetimes; /* By node id. */
    uint32_t *last_exits;       /* By a loop's header: the last block that can still leave it. */
    struct virtual_object **object_of; /* By node id: the allocation's, which lasts. */
    struct node **values;              /* By node id: what it has become, in this walk. */
    VECTOR(struct virtual_object *) objects;
    struct hash_table lessons;
    struct heap_state *exits, *loop_heads; /* By block index. */
    node_list *loop_phis;            /* By block index: the phis that a header had to begin with. */
    const struct heap_state *mapped; /* The one whose frame states are being described. */
};

/* lifetimes.c */
void find_lifetimes(struct walk *walk);
bool is_live_at(const struct walk *walk, const struct node *value, const struct block *block);

/* objects.c */
struct virtual_object *object_create(struct walk *walk, const struct virtual_object *shape,
                                     const struct block *home);
struct lesson *lesson_about(struct walk *walk, const void *subject, const struct block *block,
                            uint32_t slot);
enum java_type slot_type(const struct virtual_object *object, uint32_t slot);
struct object_state *state_of(const struct heap_state *heap, const struct virtual_object *object);
struct object_state *state_create(struct walk *walk, struct heap_state *heap,
                                  const struct virtual_object *object);
struct object_state *state_to_change(struct walk *walk, struct heap_state *heap,
                                     const struct virtual_object *object);
struct heap_state heap_copy(struct walk *walk, const struct heap_state *heap, struct block *block);

/* The object that a value stands for, or null. */
static inline struct virtual_object *object_behind(const struct node *value)
{
    return value && value->operation == OP_VIRTUAL_OBJECT ? value->address : NULL;
}

static inline bool is_stand_in(const struct virtual_object *object)
{
    return object->layout != object->allocation;
}

/* Whether it may be an object that exists already: a cached box, or an original. */
static inline bool may_exist(const struct virtual_object *object)
{
    return object->is_box || is_stand_in(object);
}

/* In the last walk, places a node that serves the object. */
struct node *insert_for(struct walk *walk, const struct virtual_object *object, struct node *node,
                        struct node *before);
/* A plain value, or the node of an object, be it virtual or built. */
struct node *value_of(const struct walk *walk, struct node *node);
/* The slot's value in the same terms, never null. */
struct node *slot_value(struct walk *walk, const struct heap_state *heap,
                        const struct virtual_object *object, uint32_t slot);
/* The object that a value stands for, if it is virtual here. */
struct virtual_object *virtual_in(const struct heap_state *heap, const struct node *value);
/* From now on `node` is `value`, and leaves the graph. */
void set_value(struct walk *walk, struct node *node, struct node *value);
/* A plain value: builds the object before `before` if need be. */
struct node *make_real(struct walk *walk, struct heap_state *heap, struct node *value,
                       struct node *before);
struct node *describe_state(struct walk *walk, const struct heap_state *heap, struct node *state);
struct node *describe_value(struct state_mapper *mapper, struct node *value, bool is_lock);

/* stand_ins.c */
/* Whether an object like `shape` could stand for `real`, at the end of `block`. */
bool can_stand_in(const struct virtual_object *shape, const struct node *real,
                  const struct block *block);
/* Null unless the loop allocates objects that could stand for `real`, which enters it. */
const struct virtual_object *find_successor(const struct walk *walk, const struct loop *loop,
                                            const struct node *real);
struct virtual_object *stand_in_create(struct walk *walk, const struct virtual_object *shape,
                                       const struct block *home);
/* What the stand-in's slot holds on a path where it is `real`. */
struct node *slot_of_original(struct walk *walk, const struct virtual_object *object,
                              struct node *real, uint32_t slot, struct node *before);
/* Finishes building a stand-in. */
struct node *choose_original(struct walk *walk, struct virtual_object *object,
                             struct node *original, struct node *built, struct node *before);
/* A constructor may yet be writing an original's fields. */
void note_real_store(struct walk *walk, const struct heap_state *heap, const struct field *field);

/* merging.c */
struct heap_state merge_predecessors(struct walk *walk, struct block *block);
void close_back_edge(struct walk *walk, struct heap_state *heap, struct block *header);
