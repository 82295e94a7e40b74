/* The order in which a method's bytecode blocks are parsed, made reducible. */
#pragma once

#include "classfile/flow.h"
#include "jit/compilation.h"

/* A bytecode block, or a copy of one. */
struct region_block {
    const struct flow_block *source;
    /* A bit for each depth at which the enclosing loop was entered elsewhere than at its header. */
    uint64_t side_entries;
    uint32_t order;
    /* Of a loop's header: the locals that the loop assigns, and its bytes of bytecode. */
    struct bit_set loop_stores;
    uint32_t loop_size;
    bool is_header;
    struct region_block *next_copy;
};

struct block_map {
    struct method *method;
    struct flow *flow;
    struct loop_place *places;            /* By bytecode block. */
    VECTOR(struct region_block *) blocks; /* In reverse postorder from the entry. */
};

struct block_map *block_map_create(struct compilation *compilation, struct method *method,
                                   uint32_t entry_bci);
/* Where a jump or an exception from `from` to `bci` leads. */
struct region_block *block_map_target(const struct block_map *map, const struct region_block *from,
                                      uint32_t bci);
bool block_map_is_in_loop(const struct block_map *map, const struct region_block *block,
                          const struct region_block *header);
/* How many monitorenters are open at `bci`, the start of a block. */
uint32_t block_map_lock_depth(struct compilation *compilation, const struct block_map *map,
                              uint32_t bci);
