/* The walk over one method's blocks, and the frame that it carries along.
 *
 * Blocks come in reverse postorder, so only a loop's header is parsed before all of its
 * predecessors. It gets a phi for each live local that the loop assigns. */
#include "jit/builder/parser.h"
#include "vm/safepoint.h"
#include <string.h>

/* Until a profiled branch says better. */
static const float GUESSED_ITERATIONS = 8;

/* The slots of an arrival are the locals, the stack and the locks. */
struct block_entry {
    struct join join;
    uint32_t stack_depth, lock_count;
    struct block *header;
    struct node **header_slots;
};

static bool map_matches(const void *map, const void *method)
{
    return ((const struct block_map *)map)->method == method;
}

static struct block_map *map_of(struct builder *builder, struct method *method, uint32_t entry_bci)
{
    if (entry_bci)
        return block_map_create(builder->compilation, method, entry_bci);
    uint32_t hash = hash_word((uintptr_t)method);
    struct block_map *map = hash_table_find(&builder->block_maps, hash, method, map_matches);
    if (!map) {
        map = block_map_create(builder->compilation, method, 0);
        hash_table_add(&builder->block_maps, hash, map);
    }
    return map;
}

static void parser_move_to(struct parser *parser, uint32_t bci)
{
    struct position *position = ARENA_NEW(parser->graph->arena, struct position);
    *position =
        (struct position){parser->method, bci, parser->caller ? parser->caller->position : NULL};
    parser->position = parser->emitter->position = position;
    parser->instruction = instruction_decode(parser->method->code->bytes, bci);
    parser->stack_depth_before = parser->stack_depth;
    parser->state_before = parser->state_in_call = NULL;
}

struct parser *parser_create(struct builder *builder, struct method *method, struct parser *caller,
                             uint32_t entry_bci)
{
    struct arena *arena = builder->graph->scratch;
    const struct bytecode *code = method->code;
    struct parser *parser = ARENA_NEW(arena, struct parser);
    *parser = (struct parser){builder,
                              &builder->emitter,
                              builder->graph,
                              method,
                              map_of(builder, method, entry_bci),
                              caller,
                              .entry_frequency = builder->frequency};
    if (caller) {
        parser->caller_state = state_in_call(caller);
        parser->caller_catches = may_catch(caller);
    }
    parser->entries = ARENA_ARRAY(arena, struct block_entry, parser->map->blocks.count);
    parser->locals = ARENA_ARRAY(arena, struct node *, code->max_locals + code->max_stack + 2);
    parser->stack = parser->locals + code->max_locals;
    parser->live = bit_set_create(arena, code->max_locals);
    compilation_use_loader(builder->compilation, method->holder->loader);
    if (builder->profiles)
        profile_create(method);
    builder->compilation->bytecodes += builder->is_summary ? 0 : code->length;
    parser_move_to(parser, entry_bci);
    return parser;
}

static void copy_frame(const struct parser *parser, struct node **slots, struct bit_set live,
                       uint32_t stack_depth)
{
    uint32_t local_count = parser->method->code->max_locals;
    for (uint32_t i = 0; i < local_count; i++)
        slots[i] = bit_set_contains(live, i) ? parser->locals[i] : NULL;
    for (uint32_t i = 0; i < stack_depth; i++)
        slots[local_count + i] = parser->stack[i];
    for (uint32_t i = 0; i < parser->lock_count; i++)
        slots[local_count + stack_depth + i] = parser->locks[i];
}

static struct node *make_state(struct parser *parser, uint32_t stack_depth, bool is_in_call)
{
    uint32_t local_count = parser->method->code->max_locals;
    struct node *state = node_create(parser->graph, OP_FRAME_STATE, JAVA_VOID,
                                     local_count + stack_depth + parser->lock_count);
    flow_live_locals(parser->map->flow, parser->instruction.bci, parser->live);
    copy_frame(parser, state->inputs, parser->live, stack_depth);
    state->frame.local_count = local_count;
    state->frame.stack_depth = stack_depth;
    state->frame.lock_count = parser->lock_count;
    state->frame.is_in_call = is_in_call;
    state->position = parser->position;
    state->state = parser->caller_state;
    return state;
}

struct node *state_before(struct parser *parser)
{
    if (!parser->state_before)
        parser->state_before = make_state(parser, parser->stack_depth_before, false);
    return parser->state_before;
}

struct node *state_in_call(struct parser *parser)
{
    if (!parser->state_in_call)
        parser->state_in_call = make_state(parser, parser->stack_depth, true);
    return parser->state_in_call;
}

static void place_with_state(struct parser *parser, enum operation operation)
{
    place(parser->emitter, node_create(parser->graph, operation, JAVA_VOID, 0))->state =
        state_before(parser);
}

void emit_profiling(struct parser *parser, enum operation operation, void *address,
                    struct node *input)
{
    struct node *node = place(
        parser->emitter, node_from(parser->graph, operation, JAVA_VOID, &input, input != NULL));
    node->address = address;
    if (operation == OP_COUNT_DOWN)
        node->state = state_before(parser);
}

/* If the method is inlined, its caller can be compiled again without it. */
static _Noreturn void give_up_on_locks(struct parser *parser)
{
    if (parser->caller)
        parser->method->annotations |= ANNOTATION_DONT_INLINE;
    bail_out(parser->builder->compilation, parser->caller ? BAILOUT_TOO_BIG : BAILOUT_PERMANENT,
             "unbalanced locks");
}

void lock_object(struct parser *parser, struct node *object, uint32_t next_bci)
{
    struct node **locks =
        ARENA_ARRAY(parser->graph->scratch, struct node *, parser->lock_count + 1);
    for (uint32_t i = 0; i < parser->lock_count; i++)
        locks[i] = parser->locks[i];
    locks[parser->lock_count++] = object;
    parser->locks = locks;
    struct node *enter =
        place(parser->emitter, NODE(parser->graph, OP_MONITOR_ENTER, JAVA_VOID, object));
    parser_move_to(parser, next_bci);
    enter->state = state_before(parser);
}

void unlock_object(struct parser *parser, struct node *object)
{
    if (parser->lock_count <= (parser->method->access & ACCESS_SYNCHRONIZED ? 1 : 0))
        give_up_on_locks(parser);
    struct node *lock = parser->locks[parser->lock_count - 1];
    guard(parser, (struct comparison){object, IF_EQUAL, lock}, TRAP_UNUSUAL);
    place(parser->emitter, NODE(parser->graph, OP_MONITOR_EXIT, JAVA_VOID, lock));
    parser->lock_count--;
}

void leave_method(struct parser *parser, struct join *exit, struct node *value)
{
    if (!is_reachable(parser))
        return;
    if (parser->lock_count != (parser->method->access & ACCESS_SYNCHRONIZED ? 1 : 0))
        give_up_on_locks(parser);
    if (parser->lock_count)
        place(parser->emitter, NODE(parser->graph, OP_MONITOR_EXIT, JAVA_VOID, parser->locks[0]));
    if (parser->caller) {
        join_value(parser->builder, exit, value);
        return;
    }
    place(parser->emitter,
          node_from(parser->graph, exit == &parser->returns ? OP_RETURN : OP_UNWIND, JAVA_VOID,
                    &value, value != NULL));
    leave_arm(parser->builder);
}

static void close_loop(struct parser *parser, const struct block_entry *entry, struct node **slots,
                       uint32_t slot_count)
{
    for (uint32_t i = 0; i < slot_count; i++) {
        struct node *phi = entry->header_slots[i];
        if (phi && phi->operation == OP_PHI && phi->block == entry->header)
            node_add_input(parser->graph, phi,
                           slots[i] && slots[i]->type == phi->type ? slots[i] : phi);
        else if (i >= slot_count - entry->lock_count && slots[i] != phi)
            give_up_on_locks(parser);
    }
    block_jump(parser->graph, leave_arm(parser->builder).block, entry->header);
}

void jump_to(struct parser *parser, uint32_t bci)
{
    if (!is_reachable(parser))
        return;
    const struct region_block *target = block_map_target(parser->map, parser->block, bci);
    struct block_entry *entry = &parser->entries[target->order];
    if (entry->join.arrivals.count && entry->lock_count != parser->lock_count)
        give_up_on_locks(parser);
    entry->stack_depth = parser->stack_depth;
    entry->lock_count = parser->lock_count;
    uint32_t slot_count = parser->method->code->max_locals + entry->stack_depth + entry->lock_count;
    struct node **slots = ARENA_ARRAY(parser->graph->scratch, struct node *, slot_count + 1);
    copy_frame(parser, slots, target->source->live_in, parser->stack_depth);
    if (entry->header)
        close_loop(parser, entry, slots, slot_count);
    else
        join_slots(parser->builder, &entry->join, slots);
}

static void open_loop(struct parser *parser, struct block_entry *entry, struct node **slots)
{
    struct builder *builder = parser->builder;
    uint32_t local_count = parser->method->code->max_locals;
    if (builder->optimizes)
        place_with_state(parser, OP_LOOP_ENTRY);
    struct arm before = leave_arm(builder);
    entry->header = block_create(parser->graph);
    entry->header_slots = slots;
    block_jump(parser->graph, before.block, entry->header);
    block_set_dominator(entry->header, before.block);
    enter_arm(builder, (struct arm){entry->header, before.frequency * GUESSED_ITERATIONS});
    for (uint32_t i = 0; i < local_count + entry->stack_depth; i++) {
        if (!slots[i] || (i < local_count && !bit_set_contains(parser->block->loop_stores, i)))
            continue;
        struct node *phi = phi_create(parser->graph, entry->header, slots[i]->type);
        node_add_input(parser->graph, phi, slots[i]);
        parser->locals[i] = slots[i] = phi;
    }
    parser->state_before = NULL;
    if (!builder->is_summary)
        place_with_state(parser, OP_POLL);
    if (builder->counts && !parser->caller && !entry->stack_depth)
        emit_profiling(parser, OP_COUNT_DOWN, &method_record_of(parser->method)->loop_countdown,
                       NULL);
}

/* Partial escape analysis builds an object where it escapes, which needs a state that no effect has
 * overtaken. */
static void add_checkpoint(struct parser *parser)
{
    enum {
        SEARCH_LIMIT = 64
    };
    const struct block *block = parser->emitter->block;
    const struct node *node = block->last;
    for (int i = 0; i < SEARCH_LIMIT && node && !node->state && !(node_effects(node) & WRITES); i++)
        node = node->previous;
    bool is_covered =
        node ? node->state && !(node_effects(node) & WRITES)
             : block->predecessors.count == 1 && block->dominator->last->operation == OP_BRANCH;
    if (!is_covered)
        place_with_state(parser, OP_CHECKPOINT);
}

static bool may_let_escape(const struct parser *parser)
{
    enum opcode opcode = parser->instruction.opcode;
    if (opcode == BYTECODE_PUTFIELD || opcode == BYTECODE_PUTSTATIC) {
        const struct node *value = parser->stack[parser->stack_depth - 1];
        return value && value->type == JAVA_REFERENCE;
    }
    return instruction_has(&parser->instruction, BYTECODE_THROWS)
               ? opcode != BYTECODE_GETFIELD && opcode != BYTECODE_GETSTATIC &&
                     (opcode != BYTECODE_RETURN || parser->returns.arrivals.count ||
                      parser->instruction.next < parser->method->code->length)
               : parser->instruction.next == parser->block->source->end;
}

/* Takes over the frame with which control arrives there. Returns its slots, or null if none. */
static struct node **enter_block(struct parser *parser, const struct region_block *block)
{
    struct block_entry *entry = &parser->entries[block->order];
    uint32_t value_count = parser->method->code->max_locals + entry->stack_depth;
    struct node **slots =
        join_finish(parser->builder, &entry->join, value_count + entry->lock_count);
    if (!slots)
        return NULL;
    memcpy(parser->locals, slots, value_count * sizeof(struct node *));
    parser->block = block;
    parser->stack_depth = entry->stack_depth;
    parser->locks = slots + value_count;
    parser->lock_count = entry->lock_count;
    return slots;
}

static void parse_instructions(struct parser *parser)
{
    const struct region_block *block = parser->block;
    uint32_t bci = block->source->start;
    while (bci < block->source->end && is_reachable(parser)) {
        parser_move_to(parser, bci);
        bci = parser->instruction.next;
        if (parser->builder->has_allocations && may_let_escape(parser))
            add_checkpoint(parser);
        parse_instruction(parser);
    }
    if (parser->builder->has_allocations && is_reachable(parser)) {
        parser_move_to(parser, bci);
        add_checkpoint(parser);
    }
    jump_to(parser, bci);
}

static void parse_block(struct parser *parser, const struct region_block *block);

/* Parses one iteration as straight code, whose back edges arrive at the header like its entries. */
static void peel_iteration(struct parser *parser, const struct region_block *header)
{
    parser->entries[header->order] = (struct block_entry){0};
    parse_instructions(parser);
    for (uint32_t order = header->order + 1; order < parser->map->blocks.count; order++) {
        const struct region_block *block = parser->map->blocks.items[order];
        if (block_map_is_in_loop(parser->map, block, header))
            parse_block(parser, block);
    }
    for (uint32_t order = header->order + 1; order < parser->map->blocks.count; order++) {
        if (block_map_is_in_loop(parser->map, parser->map->blocks.items[order], header))
            parser->entries[order] = (struct block_entry){0};
    }
}

static void parse_block(struct parser *parser, const struct region_block *block)
{
    struct unrolling unrolling = {.first_node = parser->graph->node_count};
    struct node **slots = enter_block(parser, block);
    for (; slots && block->is_header && walks_fresh_objects(parser, &unrolling);
         unrolling.count++) {
        peel_iteration(parser, block);
        slots = enter_block(parser, block);
    }
    if (!slots)
        return;
    if (block->is_header) {
        parser_move_to(parser, block->source->start);
        open_loop(parser, &parser->entries[block->order], slots);
    }
    parse_instructions(parser);
}

void parse_from(struct parser *parser, uint32_t bci)
{
    jump_to(parser, bci);
    VECTOR_FOR_EACH(block, &parser->map->blocks) {
        if (poll_is_due(parser->builder->compilation->thread))
            safepoint_poll(parser->builder->compilation->thread);
        parse_block(parser, *block);
    }
}

void parse_method(struct parser *parser)
{
    struct method *method = parser->method;
    if (method->access & ACCESS_SYNCHRONIZED)
        lock_object(parser,
                    method->access & ACCESS_STATIC
                        ? root_constant(parser->graph, method->holder->mirror)
                        : parser->locals[0],
                    0);
    if (parser->builder->profiles)
        emit_profiling(parser, OP_COUNT, profile_entry_count(method), NULL);
    if (parser->builder->counts && !parser->caller)
        emit_profiling(parser, OP_COUNT_DOWN, &method_record_of(method)->call_countdown, NULL);
    parse_from(parser, 0);
}
