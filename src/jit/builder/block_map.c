/* Finds a method's loops, and gives each a single entry.
 *
 * On-stack replacement starts in the middle of the outer loops, and some compilers jump into loops.
 * Such an edge leads to a copy of the loop's blocks, which runs until it meets the loop's header.
 * The loop forest is found in one walk, as in Wei, Mao, Zou and Chen, "A New Algorithm for
 * Identifying Loops in Decompilation", 2007. */
#include "jit/builder/block_map.h"

enum {
    MAX_LOOP_DEPTH = 64,
    MAX_BLOCKS = 20000
};

struct loop_place {
    struct loop_place *header; /* Of the innermost loop around it, other than its own. */
    uint32_t path_position;    /* On the current path of the walk; 0 if not on it. */
    uint32_t depth;            /* The loops around it, its own included. */
    bool is_visited, is_header;
    struct bit_set stores;
    uint32_t size;
    struct region_block *copies;
};

static uint32_t edge_count(const struct flow_block *block)
{
    return block->successor_count + block->handler_count;
}

static uint32_t edge_target(const struct flow *flow, const struct flow_block *block, uint32_t edge)
{
    if (edge < block->successor_count)
        return block->successors[edge];
    return (uint32_t)(flow_handler_block(flow, block, edge - block->successor_count) -
                      flow->blocks);
}

/* Weaves `header` into the chain of loops around `place`, inner ones first. */
static void add_header(struct loop_place *place, struct loop_place *header)
{
    while (header && place != header) {
        struct loop_place *inner = place->header;
        if (!inner || inner->path_position < header->path_position) {
            place->header = header;
            place = header;
            header = inner;
        } else {
            place = inner;
        }
    }
}

static void find_loops(struct block_map *map, uint32_t index, uint32_t position)
{
    const struct flow_block *block = &map->flow->blocks[index];
    struct loop_place *place = &map->places[index];
    place->is_visited = true;
    place->path_position = position;
    for (uint32_t edge = 0; edge < edge_count(block); edge++) {
        uint32_t target = edge_target(map->flow, block, edge);
        struct loop_place *header = &map->places[target];
        if (!header->is_visited)
            find_loops(map, target, position + 1);
        header->is_header |= header->path_position != 0;
        while (header && !header->path_position)
            header = header->header;
        add_header(place, header);
    }
    place->path_position = 0;
}

static struct loop_place *innermost_loop(struct loop_place *place)
{
    return place->is_header ? place : place->header;
}

static void describe_loops(struct compilation *compilation, struct block_map *map)
{
    const struct flow *flow = map->flow;
    for (uint32_t i = 0; i < flow->block_count; i++) {
        for (struct loop_place *loop = innermost_loop(&map->places[i]); loop; loop = loop->header) {
            if (++map->places[i].depth > MAX_LOOP_DEPTH)
                bail_out(compilation, BAILOUT_PERMANENT, "loops nest too deeply");
            loop->size += flow->blocks[i].end - flow->blocks[i].start;
            if (!loop->stores.words)
                loop->stores = bit_set_create(&compilation->scratch, flow->code->max_locals + 2);
            for (uint32_t k = flow->blocks[i].first_access; k < flow->blocks[i].access_end; k++) {
                uint32_t bci = flow->accesses.items[k].bci;
                if (flow->accesses.items[k].is_store ||
                    instruction_decode(flow->code->bytes, bci).opcode == BYTECODE_IINC)
                    bit_set_add(loop->stores, flow->accesses.items[k].local);
            }
        }
    }
}

/* `from` is null for the entry. */
static uint64_t side_entries_at(const struct block_map *map, const struct region_block *from,
                                uint32_t target)
{
    struct loop_place *place = &map->places[target];
    struct loop_place *left =
        from ? innermost_loop(&map->places[from->source - map->flow->blocks]) : NULL;
    uint64_t side_entries = 0;
    for (struct loop_place *loop = place->header; loop; loop = loop->header) {
        while (left && left->depth > loop->depth)
            left = left->header;
        uint64_t bit = UINT64_C(1) << (loop->depth - 1);
        side_entries |= left == loop ? from->side_entries & bit : bit;
    }
    return side_entries;
}

static struct region_block *find_copy(const struct loop_place *place, uint64_t side_entries)
{
    struct region_block *copy = place->copies;
    while (copy && copy->side_entries != side_entries)
        copy = copy->next_copy;
    return copy;
}

static void add_in_postorder(struct compilation *compilation, struct block_map *map,
                             const struct region_block *from, uint32_t index)
{
    struct loop_place *place = &map->places[index];
    uint64_t side_entries = side_entries_at(map, from, index);
    if (find_copy(place, side_entries))
        return;
    struct region_block *copy = ARENA_NEW(&compilation->scratch, struct region_block);
    *copy = (struct region_block){&map->flow->blocks[index],
                                  side_entries,
                                  from ? from->order + 1 : 0,
                                  place->stores,
                                  place->size,
                                  place->is_header,
                                  place->copies};
    place->copies = copy;
    if (map->blocks.count + copy->order > MAX_BLOCKS)
        bail_out(compilation, BAILOUT_PERMANENT, "too many blocks");
    for (uint32_t edge = edge_count(copy->source); edge--;)
        add_in_postorder(compilation, map, copy, edge_target(map->flow, copy->source, edge));
    VECTOR_PUSH(&compilation->scratch, &map->blocks, copy);
}

struct block_map *block_map_create(struct compilation *compilation, struct method *method,
                                   uint32_t entry_bci)
{
    struct arena *arena = &compilation->scratch;
    struct block_map *map = ARENA_NEW(arena, struct block_map);
    map->method = method;
    map->flow = flow_analyze(arena, method->holder->file, method->code, method->signature);
    map->places = ARENA_ARRAY(arena, struct loop_place, map->flow->block_count);
    find_loops(map, 0, 1);
    describe_loops(compilation, map);
    add_in_postorder(compilation, map, NULL, map->flow->block_at[entry_bci]);
    struct region_block **blocks = map->blocks.items;
    for (uint32_t low = 0, high = map->blocks.count; low < high--; low++) {
        struct region_block *last = blocks[high];
        blocks[high] = blocks[low];
        blocks[low] = last;
        blocks[high]->order = high;
        last->order = low;
    }
    return map;
}

struct region_block *block_map_target(const struct block_map *map, const struct region_block *from,
                                      uint32_t bci)
{
    uint32_t index = map->flow->block_at[bci];
    return find_copy(&map->places[index], side_entries_at(map, from, index));
}

bool block_map_is_in_loop(const struct block_map *map, const struct region_block *block,
                          const struct region_block *header)
{
    const struct loop_place *wanted = &map->places[header->source - map->flow->blocks];
    uint64_t down_to_it = UINT64_MAX >> (MAX_LOOP_DEPTH - wanted->depth);
    const struct loop_place *loop = &map->places[block->source - map->flow->blocks];
    while (loop && loop != wanted)
        loop = loop->header;

    return loop && (block->side_entries & down_to_it) == header->side_entries;
}

/* `depths` holds one more than the depth, or 0 for a block not reached yet. */
static void spread_lock_depth(struct compilation *compilation, const struct flow *flow,
                              uint32_t *depths, uint32_t index, uint32_t depth)
{
    if (!depth || (depths[index] && depths[index] != depth))
        bail_out(compilation, BAILOUT_PERMANENT, "unbalanced locks");
    if (depths[index])
        return;
    const struct flow_block *block = &flow->blocks[index];
    depths[index] = depth;
    for (uint32_t bci = block->start; bci < block->end;
         bci = instruction_next(flow->code->bytes, bci))
        depth += (flow->code->bytes[bci] == BYTECODE_MONITORENTER) -
                 (flow->code->bytes[bci] == BYTECODE_MONITOREXIT);
    for (uint32_t edge = 0; edge < block->successor_count; edge++)
        spread_lock_depth(compilation, flow, depths, block->successors[edge], depth);
    /* The first handler of a locked block is inside the lock; later ones come through it. */
    for (uint32_t edge = block->successor_count; edge < edge_count(block); edge++) {
        if (!depths[edge_target(flow, block, edge)])
            spread_lock_depth(compilation, flow, depths, edge_target(flow, block, edge),
                              depths[index]);
        if (!flow->code->handlers[block->handlers[edge - block->successor_count]].catch_class)
            break;
    }
}

uint32_t block_map_lock_depth(struct compilation *compilation, const struct block_map *map,
                              uint32_t bci)
{
    uint32_t *depths = ARENA_ARRAY(&compilation->scratch, uint32_t, map->flow->block_count);
    spread_lock_depth(compilation, map->flow, depths, 0, 1);
    if (!depths[map->flow->block_at[bci]])
        bail_out(compilation, BAILOUT_PERMANENT, "the loop cannot be reached");
    return depths[map->flow->block_at[bci]] - 1;
}
