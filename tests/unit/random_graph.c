/* Builds structured programs over a set of variables, straight into SSA form. */
#include "random_graph.h"

#include "jit/facts.h"
#include <string.h>

enum {
    VARIABLE_LIMIT = 48,
    DEEPEST = 4,
    LONGEST_SWITCH = 12,
};

const enum java_type random_parameters[RANDOM_PARAMETER_COUNT] = {
    JAVA_REFERENCE, JAVA_REFERENCE, JAVA_INT,  JAVA_LONG, JAVA_FLOAT,
    JAVA_DOUBLE,    JAVA_INT,       JAVA_LONG, JAVA_INT,  JAVA_LONG,
};

/* A variable's type is that of its number, modulo these. */
static const enum java_type types[] = {JAVA_INT,    JAVA_LONG, JAVA_FLOAT,
                                       JAVA_DOUBLE, JAVA_INT,  JAVA_REFERENCE};

struct path {
    struct block *block;
    struct node *variables[VARIABLE_LIMIT];
};

struct builder {
    struct graph *graph;
    uint64_t random;
    uint32_t variable_count;
    int budget;
    struct path path;
    struct position *position;
    struct node *int_parameter;
};

uint64_t random_next(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

int64_t random_bits(uint64_t *state, enum java_type type)
{
    static const int64_t integers[] = {0,  1,  -1,  2,     3,         5,          9,
                                       31, 33, 255, 65535, INT32_MIN, UINT32_MAX, INT64_MIN};
    static const double reals[] = {
        0, -0.0, 1, 2.5, -1.5, 3e9, -1e30, __builtin_inf(), __builtin_nan("")};
    uint64_t bits = random_next(state);
    bool is_edge = random_next(state) % 2;
    union value value = {.j = is_edge ? integers[bits % COUNT_OF(integers)] : (int64_t)bits};
    double real = is_edge ? reals[bits % COUNT_OF(reals)] : (int16_t)bits / 8.0;
    if (type == JAVA_DOUBLE)
        value.d = real;
    else if (type == JAVA_FLOAT)
        value.f = (float)real;
    return java_types[type].size == 8 ? value.j : value.i;
}

static uint32_t below(struct builder *builder, uint32_t limit)
{
    return (uint32_t)(random_next(&builder->random) % limit);
}

#define PICK(builder, ...) \
    ((const int[]){__VA_ARGS__})[below(builder, sizeof((int[]){__VA_ARGS__}) / sizeof(int))]

static struct node *append(struct builder *builder, struct node *node)
{
    node->position = builder->position;
    node_append(builder->path.block, node);
    return node;
}

#define ADD(builder, operation, type, ...) \
    append(builder, NODE((builder)->graph, operation, type, __VA_ARGS__))

static enum java_type any_primitive(struct builder *builder)
{
    return types[below(builder, 5)];
}

static struct node **variable_of(struct builder *builder, enum java_type type)
{
    for (;;) {
        uint32_t index = below(builder, builder->variable_count);
        if (types[index % COUNT_OF(types)] == type)
            return &builder->path.variables[index];
    }
}

static struct node *expression(struct builder *builder, enum java_type type, int depth);

static struct node *masked(struct builder *builder, int32_t mask)
{
    struct node *node = ADD(builder, OP_AND, JAVA_INT, expression(builder, JAVA_INT, 0),
                            int_constant(builder->graph, mask));
    node->facts = facts_range(0, mask);
    return node;
}

/* Integers are never read from where floats were stored, since the bits of a NaN may vary. */
static struct node *add_access(struct builder *builder, enum java_type type, int form)
{
    enum java_type in_memory = type == JAVA_INT ? PICK(builder, JAVA_INT, JAVA_INT, JAVA_BYTE,
                                                       JAVA_CHAR, JAVA_SHORT, JAVA_BOOLEAN)
                                                : type;
    struct node *array = *variable_of(builder, JAVA_REFERENCE), *node;
    struct node *index = below(builder, 3) ? masked(builder, 7) : int_constant(builder->graph, 2);
    if (is_floating_type(type))
        index =
            int_constant(builder->graph, (type == JAVA_FLOAT ? 40 : 24) + (int)below(builder, 4));
    else if (below(builder, 2))
        index = ADD(builder, OP_ADD, JAVA_INT, index, int_constant(builder->graph, 3));
    if (form) {
        struct node *offset = ADD(builder, OP_CONVERT, JAVA_LONG, index);
        offset = ADD(builder, OP_SHIFT_LEFT, JAVA_LONG, offset,
                     int_constant(builder->graph, __builtin_ctz(java_types[in_memory].size)));
        offset = ADD(builder, OP_ADD, JAVA_LONG, offset,
                     long_constant(builder->graph, ARRAY_DATA_OFFSET));
        node = ADD(builder, OP_LOAD_RAW, type, array, offset);
    } else {
        node = ADD(builder, OP_LOAD_ELEMENT, type, array, index);
    }
    node->memory_type = in_memory;
    return node;
}

static struct node *add_comparison(struct builder *builder, enum operation operation,
                                   enum java_type result, struct node *if_true,
                                   struct node *if_false)
{
    enum java_type type = any_primitive(builder);
    struct node *left = expression(builder, type, 1);
    struct node *right = expression(builder, type, (int)below(builder, 2));
    struct node *node = if_true ? ADD(builder, operation, result, left, right, if_true, if_false)
                                : ADD(builder, operation, result, left, right);
    node->condition = is_floating_type(type) ? below(builder, 16)
                                             : below(builder, 8) | PICK(builder, 0, IF_UNSIGNED);
    node->integer = PICK(builder, -1, 1);
    return node;
}

static struct node *integer_expression(struct builder *builder, enum java_type type, int depth)
{
    struct node *left = expression(builder, type, depth), *node;
    switch (below(builder, 8)) {
    case 0:
        return ADD(
            builder,
            PICK(builder, OP_SHIFT_LEFT, OP_SHIFT_RIGHT, OP_SHIFT_RIGHT_UNSIGNED, OP_ROTATE_LEFT),
            type, left, expression(builder, JAVA_INT, 0));
    case 1:
        node = ADD(builder, OP_OR, type, expression(builder, type, depth),
                   constant_of(builder->graph, type, 1));
        return ADD(builder, PICK(builder, OP_DIVIDE, OP_REMAINDER), type, left, node);
    case 2:
        return ADD(builder, PICK(builder, OP_NEGATE, OP_ABSOLUTE, OP_REVERSE_BYTES), type, left);
    case 3:
        if (type == JAVA_LONG)
            return below(builder, 2)
                       ? ADD(builder, OP_MULTIPLY_HIGH, type, left,
                             expression(builder, type, depth))
                       : ADD(builder, OP_ZERO_EXTEND, type, expression(builder, JAVA_INT, depth));
        if (below(builder, 3) == 0)
            return add_comparison(builder, OP_COMPARE, type, NULL, NULL);
        if (below(builder, 2))
            return ADD(builder, PICK(builder, OP_LEADING_ZEROS, OP_TRAILING_ZEROS, OP_BIT_COUNT),
                       type, expression(builder, PICK(builder, JAVA_INT, JAVA_LONG), depth));
        node = ADD(builder, OP_NARROW, type, left);
        node->memory_type = PICK(builder, JAVA_BYTE, JAVA_CHAR, JAVA_SHORT);
        return node;
    default:
        return ADD(builder,
                   PICK(builder, OP_ADD, OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_AND, OP_OR, OP_XOR,
                        OP_XOR, OP_MINIMUM, OP_MAXIMUM),
                   type, left, expression(builder, type, depth));
    }
}

static struct node *floating_expression(struct builder *builder, enum java_type type, int depth)
{
    struct node *left = expression(builder, type, depth);
    if (below(builder, 8) == 0)
        return ADD(builder, OP_REINTERPRET, type,
                   expression(builder, type == JAVA_FLOAT ? JAVA_INT : JAVA_LONG, depth));
    if (below(builder, 4) == 0)
        return ADD(builder,
                   PICK(builder, OP_NEGATE, OP_ABSOLUTE, OP_SQUARE_ROOT, OP_FLOOR, OP_CEILING,
                        OP_ROUND_EVEN),
                   type, left);
    return ADD(builder,
               PICK(builder, OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_DIVIDE, OP_MINIMUM, OP_MAXIMUM),
               type, left, expression(builder, type, depth));
}

static struct node *expression(struct builder *builder, enum java_type type, int depth)
{
    uint32_t choice = below(builder, 12);
    if (depth && choice == 0) {
        struct node *if_true = expression(builder, type, depth - 1);
        return add_comparison(builder, OP_SELECT, type, if_true, expression(builder, type, 0));
    }
    if (type == JAVA_REFERENCE || (!depth && choice >= 4))
        return *variable_of(builder, type);
    if (!depth)
        return constant_of(builder->graph, type, random_bits(&builder->random, type));
    if (choice <= 3)
        return add_access(builder, type, choice == 1);
    enum java_type other = any_primitive(builder);
    if (choice <= 5 && other != type)
        return ADD(builder, OP_CONVERT, type, expression(builder, other, depth - 1));
    return is_floating_type(type) ? floating_expression(builder, type, depth - 1)
                                  : integer_expression(builder, type, depth - 1);
}

static void add_store(struct builder *builder, enum java_type type)
{
    struct node *value = expression(builder, type, 1);
    bool is_raw = below(builder, 2);
    struct node *load = add_access(builder, type, is_raw), *node;
    if (below(builder, 2))
        value = ADD(builder, PICK(builder, OP_ADD, OP_SUBTRACT), type, load, value);
    if (is_raw && load->memory_type == type && is_integer_type(type) && below(builder, 2)) {
        node = below(builder, 2)
                   ? ADD(builder, PICK(builder, OP_EXCHANGE, OP_FETCH_AND_ADD), type,
                         load->inputs[0], load->inputs[1], value)
                   : ADD(builder, OP_COMPARE_AND_EXCHANGE, type, load->inputs[0], load->inputs[1],
                         below(builder, 2) ? load : *variable_of(builder, type), value);
        *variable_of(builder, type) = node;
    } else {
        node = ADD(builder, is_raw ? OP_STORE_RAW : OP_STORE_ELEMENT, JAVA_VOID, load->inputs[0],
                   load->inputs[1], value);
    }
    node->memory_type = load->memory_type;
}

static struct node *state_now(struct builder *builder)
{
    struct node *state =
        node_from(builder->graph, OP_FRAME_STATE, JAVA_VOID, builder->path.variables,
                  1 + below(builder, builder->variable_count));
    state->frame.local_count = (uint16_t)state->input_count;
    state->position = builder->position;
    return state;
}

static void add_call(struct builder *builder)
{
    static const struct runtime_function function = {"mix", mix_arguments, .effects = EFFECT};
    static const enum java_type parameters[] = {JAVA_INT,  JAVA_DOUBLE, JAVA_LONG, JAVA_FLOAT,
                                                JAVA_LONG, JAVA_INT,    JAVA_LONG, JAVA_LONG,
                                                JAVA_INT,  JAVA_LONG};
    struct node *call =
        node_create(builder->graph, OP_CALL_RUNTIME, JAVA_LONG, COUNT_OF(parameters));
    for (size_t i = 0; i < COUNT_OF(parameters); i++)
        call->inputs[i] = expression(builder, parameters[i], 0);
    call->function = &function;
    *variable_of(builder, JAVA_LONG) = append(builder, call);
}

static void add_site(struct builder *builder)
{
    struct node *node =
        below(builder, 2) ? append(builder, node_create(builder->graph, OP_POLL, JAVA_VOID, 0))
                          : ADD(builder, OP_GUARD, JAVA_VOID, *variable_of(builder, JAVA_REFERENCE),
                                constant_of(builder->graph, JAVA_REFERENCE, 0));
    node->condition = IF_NOT_EQUAL;
    node->state = state_now(builder);
}

static struct path fork_path(struct builder *builder, const struct path *from, float probability)
{
    struct path path = *from;
    path.block = block_create(builder->graph);
    path.block->probability = probability;
    block_link(builder->graph, from->block, path.block);
    return path;
}

static void add_statements(struct builder *builder, int depth);

/* Follows the node that ends the current block. */
static void add_arms(struct builder *builder, uint32_t count, int depth)
{
    struct path start = builder->path, arms[LONGEST_SWITCH];
    float first = PICK(builder, 1, 500, 500, 999) / 1000.0F;
    struct block *merge = block_create(builder->graph);
    for (uint32_t i = 0; i < count; i++) {
        builder->path = fork_path(builder, &start, i ? (1 - first) / (float)(count - 1) : first);
        add_statements(builder, depth);
        arms[i] = builder->path;
        block_jump(builder->graph, arms[i].block, merge);
    }
    builder->path.block = merge;
    for (uint32_t variable = 0; variable < builder->variable_count; variable++) {
        struct node *phi = phi_create(builder->graph, merge, start.variables[variable]->type);
        bool differs = false;
        for (uint32_t i = 0; i < count; i++) {
            node_add_input(builder->graph, phi, arms[i].variables[variable]);
            differs |= phi->inputs[i] != phi->inputs[0];
        }
        if (differs)
            builder->path.variables[variable] = phi;
    }
}

/* As an inlined method that returns a boolean leaves it. */
static void add_branch_on_phi(struct builder *builder, int depth)
{
    add_comparison(builder, OP_BRANCH, JAVA_VOID, NULL, NULL);
    add_arms(builder, 2, depth);
    struct node *phi = phi_create(builder->graph, builder->path.block, JAVA_INT);
    node_add_input(builder->graph, phi, int_constant(builder->graph, (int32_t)below(builder, 2)));
    node_add_input(builder->graph, phi,
                   below(builder, 2) ? builder->int_parameter : int_constant(builder->graph, 0));
    ADD(builder, OP_BRANCH, JAVA_VOID, phi, int_constant(builder->graph, 0))->condition =
        below(builder, 8);
    add_arms(builder, 2, depth);
}

static void add_switch(struct builder *builder, int depth)
{
    uint32_t arms = 2 + below(builder, 5), count = 1 + below(builder, LONGEST_SWITCH);
    struct switch_cases *cases =
        arena_allocate(builder->graph->arena, sizeof(*cases) + count * sizeof(cases->entries[0]));
    uint32_t spread = PICK(builder, 1, 3, 30);
    int32_t key = -2;
    for (; cases->count < count; key += 1 + (int32_t)below(builder, spread))
        cases->entries[cases->count++] = (struct switch_entry){key, below(builder, arms)};
    ADD(builder, OP_SWITCH, JAVA_VOID, masked(builder, spread > 3 ? 127 : 15))->cases = cases;
    add_arms(builder, arms, depth);
}

/* The body cannot change the variables that have no phi, so they are invariant. */
static void add_loop(struct builder *builder, int depth)
{
    struct graph *graph = builder->graph;
    struct block *header = block_create(graph);
    block_jump(graph, builder->path.block, header);
    builder->path.block = header;
    struct node *counter = phi_create(graph, header, JAVA_INT);
    node_add_input(graph, counter, int_constant(graph, 0));
    for (uint32_t i = 0; i < builder->variable_count; i++) {
        if (below(builder, 3))
            continue;
        struct node *phi = phi_create(graph, header, builder->path.variables[i]->type);
        node_add_input(graph, phi, builder->path.variables[i]);
        builder->path.variables[i] = phi;
    }
    struct path top = builder->path;
    add_statements(builder, depth);
    ADD(builder, OP_BRANCH, JAVA_VOID, counter, int_constant(graph, 2))->condition = IF_LESS;
    struct path test = builder->path;
    builder->path = fork_path(builder, &test, 0.9F);
    add_statements(builder, depth);
    node_add_input(graph, counter, ADD(builder, OP_ADD, JAVA_INT, counter, int_constant(graph, 1)));
    for (uint32_t i = 0; i < builder->variable_count; i++) {
        if (top.variables[i]->block == header)
            node_add_input(graph, top.variables[i], builder->path.variables[i]);
    }
    block_jump(graph, builder->path.block, header);
    builder->path = fork_path(builder, &test, 0.1F);
}

static void add_statement(struct builder *builder, int depth)
{
    uint32_t choice = below(builder, depth < DEEPEST ? 21 : 15);
    enum java_type type = types[below(builder, COUNT_OF(types))];
    if (choice < 9) {
        struct node *value = expression(builder, type, (int)below(builder, 4));
        *variable_of(builder, type) = value;
    } else if (choice < 12) {
        add_store(builder, any_primitive(builder));
    } else if (choice < 14) {
        add_site(builder);
    } else if (choice < 15) {
        add_call(builder);
    } else if (choice < 17) {
        add_comparison(builder, OP_BRANCH, JAVA_VOID, NULL, NULL);
        add_arms(builder, 2, depth + 1);
    } else if (choice < 19) {
        add_loop(builder, depth + 1);
    } else if (choice < 20) {
        add_branch_on_phi(builder, depth + 1);
    } else {
        add_switch(builder, depth + 1);
    }
}

static void add_statements(struct builder *builder, int depth)
{
    for (uint32_t count = depth ? below(builder, 5) : 20; count-- && builder->budget-- > 0;)
        add_statement(builder, depth);
}

static void add_parameters(struct builder *builder)
{
    struct signature *signature =
        arena_allocate(builder->graph->arena, sizeof(*signature) + sizeof(random_parameters));
    *signature = (struct signature){JAVA_LONG, .parameter_count = RANDOM_PARAMETER_COUNT};
    memcpy(signature->parameters, random_parameters, sizeof(random_parameters));
    builder->graph->signature = signature;
    for (int index = 0; index < RANDOM_PARAMETER_COUNT; index++) {
        struct node *parameter =
            append(builder, node_create(builder->graph, OP_PARAMETER, random_parameters[index], 0));
        parameter->integer = index;
        if (parameter->type == JAVA_INT)
            builder->int_parameter = parameter;
        for (uint32_t i = 0; i < builder->variable_count; i++) {
            struct node **variable = &builder->path.variables[i];
            if (types[i % COUNT_OF(types)] == parameter->type && (!*variable || below(builder, 2)))
                *variable = parameter;
        }
    }
}

static void add_return(struct builder *builder)
{
    struct node *sum = long_constant(builder->graph, 0);
    for (uint32_t i = 0; i < builder->variable_count; i++) {
        struct node *value = builder->path.variables[i];
        if (value->type == JAVA_REFERENCE || !below(builder, 4))
            continue;
        if (is_floating_type(value->type))
            value = ADD(builder, OP_MULTIPLY, value->type, value, value);
        if (value->type != JAVA_LONG)
            value = ADD(builder, OP_CONVERT, JAVA_LONG, value);
        sum = ADD(builder, OP_MULTIPLY, JAVA_LONG, sum, long_constant(builder->graph, 31));
        sum = ADD(builder, OP_ADD, JAVA_LONG, sum, value);
    }
    ADD(builder, OP_RETURN, JAVA_VOID, sum);
}

void build_random_graph(struct compilation *compilation, uint64_t seed)
{
    struct graph *graph = compilation->graph = graph_create(compilation, compilation->method);
    struct builder builder = {graph, seed, .path = {.block = graph->entry}};
    builder.position = ARENA_NEW(graph->arena, struct position);
    builder.position->method = compilation->method;
    builder.variable_count = COUNT_OF(types) + below(&builder, VARIABLE_LIMIT - COUNT_OF(types));
    builder.budget = 1 + (int)below(&builder, 120);
    add_parameters(&builder);
    add_statements(&builder, 0);
    add_return(&builder);
    graph_order(graph);
}
