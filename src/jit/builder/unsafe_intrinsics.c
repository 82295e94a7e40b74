/* Unsafe's loads, stores, atomics and fences, recognized by the parts of their names.
 *
 * An access at a constant offset that is known to be a field's becomes an ordinary field access,
 * which the later passes understand. Any other is raw, and they assume the worst of it. */
#include "jit/builder/intrinsics.h"
#include <ctype.h>
#include <string.h>

enum action {
    GET,
    PUT,
    SET_IF_EQUAL,
    EXCHANGE_IF_EQUAL,
    EXCHANGE,
    ADD
};

/* Longer prefixes first. */
static const struct {
    const char *prefix;
    enum action action;
    uint32_t argument_count;
} actions[] = {
    {"compareAndSet", SET_IF_EQUAL, 5},
    {"weakCompareAndSet", SET_IF_EQUAL, 5},
    {"compareAndExchange", EXCHANGE_IF_EQUAL, 5},
    {"getAndSet", EXCHANGE, 4},
    {"getAndAdd", ADD, 4},
    {"get", GET, 3},
    {"put", PUT, 4},
};

struct access {
    enum java_type type;
    bool is_ordered, is_volatile;
    struct node *base, *offset;
};

static const char *after_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* Reads a type and an ordering, as in "IntVolatile". */
static bool parse_suffix(const char *text, struct access *access)
{
    for (int type = JAVA_BOOLEAN; type <= JAVA_REFERENCE; type++) {
        const char *name = type == JAVA_REFERENCE ? "reference" : java_types[type].name;
        const char *order = text[0] == toupper(name[0]) ? after_prefix(text + 1, name + 1) : NULL;
        if (order) {
            access->type = type;
            access->is_ordered =
                *order && strcmp(order, "Unaligned") != 0 && strcmp(order, "Plain") != 0;
            access->is_volatile = strcmp(order, "Volatile") == 0;
            return true;
        }
    }
    return false;
}

static struct field *field_at(struct parser *parser, const struct access *access)
{
    struct facts facts = facts_at(parser->emitter, access->base);
    if (!is_constant(access->offset) || !facts.is_non_null || !facts.class)
        return NULL;
    struct node *mirrored =
        is_constant(access->base) ? class_behind_mirror(parser->graph, access->base) : NULL;
    bool is_static = mirrored && access->offset->integer >= facts.class->instance_size;
    for (struct class *class = is_static ? mirrored->address : facts.class; class;
         class = is_static ? NULL : class->super) {
        for (struct field *field = class->fields; field < class->fields + class->field_count;
             field++) {
            if (field->offset == access->offset->integer && field->type == access->type &&
                !(field->access & ACCESS_STATIC) == !is_static)
                return class->layout >= LAYOUT_SOFT_REFERENCE || field->name == SYMBOL("referent")
                           ? NULL
                           : field;
        }
    }
    return NULL;
}

static struct node *emit_raw(struct parser *parser, enum operation operation,
                             const struct access *access, struct node **operands, unsigned flags)
{
    struct node *inputs[] = {access->base, access->offset, NULL, NULL};
    uint32_t count = operations[operation].input_count;
    for (uint32_t i = 2; operands && i < count; i++)
        inputs[i] = operands[i - 2];
    struct node *node = node_from(
        parser->graph, operation,
        operation == OP_STORE_RAW ? JAVA_VOID : java_types[access->type].on_stack, inputs, count);
    node->memory_type = access->type;
    node->flags = flags;
    node->facts = facts_unknown(access->type);
    return place(parser->emitter, node);
}

static void emit_fence(struct parser *parser, unsigned flags)
{
    place(parser->emitter, node_create(parser->graph, OP_FENCE, JAVA_VOID, 0))->flags = flags;
}

static struct node *build_load(struct parser *parser, const struct access *access)
{
    struct field *field = field_at(parser, access);
    unsigned flags = access->is_ordered ? NODE_VOLATILE : 0;
    struct node *value = field ? load_field(parser, access->base, field, flags)
                               : emit_raw(parser, OP_LOAD_RAW, access, NULL, flags);
    return access->type == JAVA_BOOLEAN && !field
               ? emit_truth(parser->emitter, is_true(parser->graph, value))
               : value;
}

/* The processor keeps stores in order, so a releasing one only has to stay where it is. */
static void build_store(struct parser *parser, const struct access *access, struct node *value)
{
    struct field *field = field_at(parser, access);
    unsigned flags = access->is_volatile ? NODE_VOLATILE : 0;
    if (access->is_ordered && !access->is_volatile)
        emit_fence(parser, 0);
    if (field && !(field->access & ACCESS_FINAL) &&
        (access->is_volatile || !(field->access & ACCESS_VOLATILE)))
        store_field(parser, access->base, field, value, flags);
    else
        emit_raw(parser, OP_STORE_RAW, access, &value, flags);
}

static bool build_action(struct parser *parser, struct invocation *call, enum action action,
                         const struct access *access)
{
    struct node **operands = call->arguments + 3;
    if (action > PUT && access->type < JAVA_INT)
        return false;
    if (action == GET)
        call->result = build_load(parser, access);
    else if (action == PUT)
        build_store(parser, access, operands[0]);
    else
        call->result = emit_raw(parser,
                                action == ADD        ? OP_FETCH_AND_ADD
                                : action == EXCHANGE ? OP_EXCHANGE
                                                     : OP_COMPARE_AND_EXCHANGE,
                                access, operands, 0);
    if (action == SET_IF_EQUAL)
        call->result =
            emit_truth(parser->emitter, (struct comparison){call->result, IF_EQUAL, operands[0]});
    return true;
}

/* The callers have checked that each side is an array of primitives, or null with an address. */
static void copy_memory(uintptr_t source, uintptr_t from, uintptr_t target, uintptr_t to,
                        size_t size)
{
    memmove((void *)(target + to), (const void *)(source + from), size);
}

static const struct runtime_function runtime_copy_memory = {
    "copy_memory", copy_memory, READS | WRITES, .use = USE_INSPECTS, .writes_only_elements = true};

bool build_unsafe_access(struct parser *parser, struct invocation *call)
{
    const char *name = call->method->name->text;
    if (strstr(name, "Fence")) {
        emit_fence(parser, strcmp(name, "fullFence") == 0 ? NODE_VOLATILE : 0);
        return true;
    }
    if (strcmp(name, "copyMemory0") == 0) {
        emit_runtime_call(parser, &runtime_copy_memory, NULL,
                          node_from(parser->graph, OP_CALL_RUNTIME, JAVA_VOID, call->arguments + 1,
                                    call->argument_count - 1));
        return true;
    }
    if (!after_prefix(call->method->descriptor->text, "(Ljava/lang/Object;J"))
        return false;
    struct access access = {.base = call->arguments[1], .offset = call->arguments[2]};
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        const char *suffix = after_prefix(name, actions[i].prefix);
        if (suffix && call->argument_count == actions[i].argument_count &&
            parse_suffix(suffix, &access))
            return build_action(parser, call, actions[i].action, &access);
    }
    return false;
}
