/* Building the call of an array function: see array_function.h. */
#include "jit/builder/library/array_function.h"

struct field *library_field(struct class *class, const char *name, const char *descriptor)
{
    for (struct class *each = class; each; each = each->super) {
        struct field *field = class_declared_field(each, symbol_of(name), symbol_of(descriptor));
        if (field)
            return field;
    }
    return NULL;
}

/* Null if this update of the JDK lacks one of the fields. */
static struct node *gather_arguments(struct parser *parser, const struct invocation *call,
                                     const char *const *fields)
{
    struct graph *graph = parser->graph;
    enum java_type result = call->method->signature->result;
    struct node *node =
        node_create(graph, OP_CALL_RUNTIME,
                    result == JAVA_REFERENCE ? JAVA_VOID : java_types[result].on_stack, 0);
    for (; fields && *fields; fields += 2) {
        struct field *field = library_field(call->method->holder, fields[0], fields[1]);
        if (!field)
            return NULL;
        struct node *owner = field->access & ACCESS_STATIC
                                 ? root_constant(graph, field->holder->mirror)
                                 : call->arguments[0];
        node_add_input(graph, node, load_field(parser, owner, field, 0));
    }
    for (uint32_t i = !(call->method->access & ACCESS_STATIC); i < call->argument_count; i++)
        node_add_input(graph, node, call->arguments[i]);
    return node;
}

bool call_trusting(struct parser *parser, struct invocation *call, const struct intrinsic *self)
{
    struct node *node = gather_arguments(parser, call, self->fields);
    if (!node)
        return false;
    emit_runtime_call(parser, self->function, NULL, node);
    call->result = call->method->signature->result == JAVA_REFERENCE
                       ? call->arguments[call->argument_count - 1]
                       : node;
    return true;
}

void guard_in_bounds(struct parser *parser, struct node *answer)
{
    guard(parser,
          (struct comparison){answer, IF_NOT_EQUAL, int_constant(parser->graph, OUT_OF_BOUNDS)},
          TRAP_INTRINSIC);
}

bool call_checking(struct parser *parser, struct invocation *call, const struct intrinsic *self)
{
    struct node *node =
        may_guess(parser, TRAP_INTRINSIC) ? gather_arguments(parser, call, self->fields) : NULL;
    if (!node)
        return false;
    node->type = JAVA_INT;
    call->result = emit_runtime_call(parser, self->function, NULL, node);
    guard_in_bounds(parser, node);
    if (call->method->signature->result == JAVA_BOOLEAN)
        facts_learn(parser->emitter, node, facts_range(0, 1));
    return true;
}
