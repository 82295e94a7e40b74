/* Finds the references in an interpreted frame.
 *
 * The slots that hold live references at a step are computed when a collection first meets a frame
 * there, and are kept. Threads that race compute equal maps, so any of them may stay. */
#include "classfile/flow.h"
#include "vm/interpreter/interpreted_frame.h"
#include "vm/loader.h"
#include "vm/mm/roots.h"

struct reference_map {
    uint32_t count;
    uint32_t slots[]; /* From the first local, so counting the header; in ascending order. */
};

static struct reference_map *compute_map(struct method *method, uint32_t bci)
{
    SCRATCH_ARENA(arena);
    const struct bytecode *code = method->code;
    enum java_type *types = ARENA_ARRAY(&arena, enum java_type, code->max_locals + code->max_stack);
    struct flow *flow = flow_analyze(&arena, method->holder->file, code, method->signature);
    uint32_t slot_count = code->max_locals + flow_slot_types(flow, bci, types);

    size_t count = 0;
    for (uint32_t i = 0; i < slot_count; i++)
        count += types[i] == JAVA_REFERENCE;
    struct reference_map *map =
        loader_allocate(method->holder->loader, sizeof *map + count * sizeof *map->slots);
    for (uint32_t i = 0; i < slot_count; i++)
        if (types[i] == JAVA_REFERENCE)
            map->slots[map->count++] = i < code->max_locals ? i : i + FRAME_HEADER_SLOTS;
    return map;
}

static const struct reference_map *map_of(const struct interpreted_frame *frame)
{
    struct method *method = frame->method;
    struct step_code *code = method->interpreter_data;
    if (!code->reference_maps)
        code->reference_maps =
            loader_allocate(method->holder->loader, code->step_count * sizeof(void *));
    struct reference_map *_Atomic *map = &code->reference_maps[frame->pc - code->steps];
    if (!*map)
        *map = compute_map(method, interpreted_frame_bci(frame));
    return *map;
}

void interpreted_frame_visit(struct interpreted_frame *frame, struct reference_visitor *visitor)
{
    const struct reference_map *map = map_of(frame);
    for (uint32_t i = 0; i < map->count && frame->locals + map->slots[i] < frame->sp; i++)
        visitor->visit(visitor, &frame->locals[map->slots[i]].reference);
}
