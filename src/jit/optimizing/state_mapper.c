/* Rewrites the values in frame states, and in their virtual objects and elided locks. */
#include "jit/optimizing/state_mapper.h"

static struct mapped_state *entry_of(struct state_mapper *mapper, const struct node *node)
{
    return SPARSE_AT(mapper->graph->scratch, &mapper->known, node->id);
}

static struct node *map_input(struct state_mapper *mapper, const struct node *holder,
                              uint32_t index)
{
    struct node *input = node_resolve(holder->inputs[index]);
    if (!input || is_constant(input))
        return input;
    if (operations[input->operation].effects & FLOATS)
        return map_state(mapper, input);
    return mapper->map(mapper, input,
                       holder->operation == OP_FRAME_STATE &&
                           index >= holder->input_count - holder->frame.lock_count);
}

struct node *map_state(struct state_mapper *mapper, struct node *state)
{
    if (!state)
        return NULL;
    struct mapped_state known = *entry_of(mapper, state);
    if (known.result && known.version == mapper->version)
        return known.result;
    /* An object may lead back to itself, so its copy must exist before its fields are mapped. */
    struct node *result =
        state->operation == OP_VIRTUAL_OBJECT ? node_copy(mapper->graph, state) : state;
    *entry_of(mapper, state) = (struct mapped_state){result, mapper->version};
    struct node *outer = map_state(mapper, state->state);
    if (outer != state->state) {
        result = node_copy(mapper->graph, state);
        result->state = outer;
    }
    for (uint32_t i = 0; i < state->input_count; i++) {
        struct node *input = map_input(mapper, state, i);
        if (input != node_resolve(state->inputs[i]) && result == state)
            result = node_copy(mapper->graph, state);
        result->inputs[i] = input;
    }
    entry_of(mapper, state)->result = result;
    return result;
}
