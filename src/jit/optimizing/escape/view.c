/* The view of a graph that a plugin reads. It is a copy, so the plugin cannot change the graph, and
 * the IR can change without breaking plugins. */
#include "classfile/bytecode.h"
#include "jit/optimizing/escape/plugin.h"
#include "jit/profile.h"

struct viewer {
    struct arena *arena;
    const struct graph *graph;
    node_list originals;
    node_list *inputs;  /* By the view's index. */
    uint32_t *numbers;  /* By node id: 1 more than the view's index, or 0. */
    node_list *growing; /* The list that add_state_value adds to. */
};

static bool has_reference(const struct node *node)
{
    bool has = node->type == JAVA_REFERENCE;
    for (uint32_t i = 0; i < node->input_count; i++)
        has |= node->inputs[i]->type == JAVA_REFERENCE;
    return has;
}

static enum winnow_operation operation_of(const struct graph *graph, const struct node *node)
{
    static const enum winnow_operation by_operation[OPERATION_COUNT] = {
        [OP_CONSTANT] = WINNOW_CONSTANT,
        [OP_PARAMETER] = WINNOW_PARAMETER,
        [OP_NEW_INSTANCE] = WINNOW_NEW,
        [OP_NEW_ARRAY] = WINNOW_NEW,
        [OP_BOX] = WINNOW_NEW,
        [OP_PHI] = WINNOW_PHI,
        [OP_SELECT] = WINNOW_SELECT,
        [OP_LOAD_FIELD] = WINNOW_LOAD,
        [OP_LOAD_ELEMENT] = WINNOW_LOAD,
        [OP_LOAD_RAW] = WINNOW_LOAD,
        [OP_STORE_FIELD] = WINNOW_STORE,
        [OP_STORE_ELEMENT] = WINNOW_STORE,
        [OP_STORE_RAW] = WINNOW_STORE,
        [OP_MONITOR_ENTER] = WINNOW_LOCK,
        [OP_MONITOR_EXIT] = WINNOW_UNLOCK,
        [OP_CALL] = WINNOW_CALL,
        [OP_RETURN] = WINNOW_RETURN,
        [OP_UNWIND] = WINNOW_THROW};
    static const enum winnow_operation by_use[] = {[USE_ESCAPES] = WINNOW_UNKNOWN,
                                                   [USE_INSPECTS] = WINNOW_INSPECT,
                                                   [USE_COPIES] = WINNOW_COPY,
                                                   [USE_CLONES] = WINNOW_CLONE};
    if (by_operation[node->operation])
        return by_operation[node->operation];
    if (leaves_for_unseen_code(graph, node))
        return WINNOW_UNSEEN_CODE;
    if (!has_reference(node))
        return WINNOW_PRIMITIVE;
    if (node->operation == OP_CALL_RUNTIME)
        return by_use[node->function->use];
    return only_inspects(node) ? WINNOW_INSPECT : WINNOW_UNKNOWN;
}

static void add_state_value(struct node *value, void *context)
{
    struct viewer *viewer = context;
    VECTOR_PUSH(viewer->arena, viewer->growing, value);
}

/* Without the regions and a call's target, which are the compiler's business. */
static void list_inputs(struct viewer *viewer, struct node *node, node_list *inputs)
{
    viewer->growing = inputs;
    if (leaves_for_unseen_code(viewer->graph, node))
        state_visit_values(node->state, add_state_value, viewer);
    for (uint32_t i = node->operation == OP_CALL ? CALL_FIRST_ARGUMENT : is_allocation(node);
         i < node->input_count; i++)
        VECTOR_PUSH(viewer->arena, inputs, node->inputs[i]);
}

static void number_node(struct viewer *viewer, struct node *node)
{
    if (viewer->numbers[node->id])
        return;
    VECTOR_PUSH(viewer->arena, &viewer->originals, node);
    viewer->numbers[node->id] = viewer->originals.count;
}

static void describe_receivers(struct arena *arena, struct winnow_node *copy,
                               const struct position *position)
{
    struct instruction instruction =
        instruction_decode(position->method->code->bytes, position->bci);
    if (instruction.opcode != BYTECODE_INVOKEVIRTUAL &&
        instruction.opcode != BYTECODE_INVOKEINTERFACE)
        return;
    const struct class_profile *profile =
        profile_classes(position->method, &instruction, PROFILED_OPERAND);
    if (!profile)
        return;
    struct winnow_class_count *receivers =
        ARENA_ARRAY(arena, struct winnow_class_count, PROFILED_CLASSES + 1);
    for (int i = 0; i < PROFILED_CLASSES; i++) {
        const struct class *class = profiled_class(profile, i);
        if (class)
            receivers[copy->receiver_count++] = (struct winnow_class_count){
                arena_format(arena, "%s", class_external_name(class)), profile->counts[i]};
    }
    if (profile->others)
        receivers[copy->receiver_count++].count = profile->others;
    copy->receivers = receivers;
}

static void describe_details(struct arena *arena, struct winnow_node *copy, const struct node *node)
{
    if (node->operation == OP_PARAMETER || is_constant(node))
        copy->integer = node->type == JAVA_REFERENCE && is_constant(node) ? !is_null_constant(node)
                                                                          : node->integer;
    if (node->type == JAVA_REFERENCE && node->facts.class)
        copy->class_name = class_external_name(node->facts.class);
    if (node->operation == OP_LOAD_FIELD || node->operation == OP_STORE_FIELD) {
        copy->member_class = class_external_name(node->field->holder);
        copy->member = node->field->name->text;
    } else if (node->operation == OP_CALL && node->call->method) {
        copy->member_class = class_external_name(node->call->method->holder);
        copy->member = node->call->method->name->text;
    }
    const struct position *position = node->position;
    if (!position)
        return;
    copy->source_class = class_external_name(position->method->holder);
    copy->source_method = position->method->name->text;
    copy->line = method_line_number(position->method, position->bci);
    if (node->operation == OP_CALL)
        describe_receivers(arena, copy, position);
}

static struct winnow_node *copy_nodes(struct viewer *viewer, const struct winnow_block *blocks)
{
    struct winnow_node *nodes =
        ARENA_ARRAY(viewer->arena, struct winnow_node, viewer->originals.count);
    for (uint32_t i = 0; i < viewer->originals.count; i++) {
        const struct node *node = viewer->originals.items[i];
        node_list inputs = node->block ? viewer->inputs[i] : (node_list){0};
        const struct winnow_node **copies =
            ARENA_ARRAY(viewer->arena, const struct winnow_node *, inputs.count);
        for (uint32_t input = 0; input < inputs.count; input++)
            copies[input] = &nodes[viewer->numbers[inputs.items[input]->id] - 1];
        nodes[i] = (struct winnow_node){.index = i,
                                        .operation = operation_of(viewer->graph, node),
                                        .name = operations[node->operation].name,
                                        .is_reference = node->type == JAVA_REFERENCE,
                                        .input_count = inputs.count,
                                        .inputs = copies,
                                        .block = node->block ? &blocks[node->block->index] : NULL,
                                        .line = -1};
        describe_details(viewer->arena, &nodes[i], node);
    }
    return nodes;
}

static const struct winnow_block **copy_edges(struct arena *arena, const block_list *edges,
                                              const struct winnow_block *blocks)
{
    const struct winnow_block **copies =
        ARENA_ARRAY(arena, const struct winnow_block *, edges->count);
    for (uint32_t i = 0; i < edges->count; i++)
        copies[i] = &blocks[edges->items[i]->index];
    return copies;
}

static void copy_blocks(const struct viewer *viewer, struct winnow_block *blocks,
                        const struct winnow_node *nodes)
{
    FOR_EACH_BLOCK(block, viewer->graph) {
        uint32_t first = viewer->numbers[block->first->id] - 1;
        blocks[block->index] = (struct winnow_block){
            .index = block->index,
            .frequency = block->frequency,
            .loop_depth = block->loop ? block->loop->depth : 0,
            .is_loop_header = block_is_loop_header(block),
            .dominator = block->index ? &blocks[block->dominator->index] : NULL,
            .predecessor_count = block->predecessors.count,
            .successor_count = block->successors.count,
            .predecessors = copy_edges(viewer->arena, &block->predecessors, blocks),
            .successors = copy_edges(viewer->arena, &block->successors, blocks),
            .node_count = viewer->numbers[block->last->id] - first,
            .nodes = &nodes[first]};
    }
}

void view_create(struct winnow_request *request)
{
    const struct graph *graph = request->analysis->graph;
    struct viewer viewer = {.arena = graph->arena,
                            .graph = graph,
                            .numbers = ARENA_ARRAY(graph->arena, uint32_t, graph->node_count)};
    FOR_EACH_BLOCK(block, graph) {
        FOR_EACH_NODE(node, block)
            number_node(&viewer, node);
    }
    uint32_t placed_count = viewer.originals.count;
    viewer.inputs = ARENA_ARRAY(graph->arena, node_list, placed_count);
    for (uint32_t i = 0; i < placed_count; i++) {
        list_inputs(&viewer, viewer.originals.items[i], &viewer.inputs[i]);
        VECTOR_FOR_EACH(input, &viewer.inputs[i])
            number_node(&viewer, *input);
    }
    struct winnow_block *blocks =
        ARENA_ARRAY(graph->arena, struct winnow_block, graph->blocks.count);
    struct winnow_graph view = {.class_name = class_external_name(graph->method->holder),
                                .method = graph->method->name->text,
                                .descriptor = graph->method->descriptor->text,
                                .purpose = request->analysis->purpose,
                                .block_count = graph->blocks.count,
                                .node_count = viewer.originals.count,
                                .blocks = blocks,
                                .nodes = copy_nodes(&viewer, blocks)};
    copy_blocks(&viewer, blocks, view.nodes);
    request->view = arena_copy(graph->arena, &view, sizeof(view));
    request->originals = viewer.originals.items;
}

struct node *view_original(const struct winnow_request *request, const struct winnow_node *node)
{
    const struct winnow_graph *view = request->view;
    size_t index = view ? ((uintptr_t)node - (uintptr_t)view->nodes) / sizeof(*node) : 0;
    return view && index < view->node_count ? request->originals[index] : NULL;
}
