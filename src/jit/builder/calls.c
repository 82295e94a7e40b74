/* Calls, direct or through method handles. dispatch.c has those that depend on the receiver. */
#include "jit/builder/parser.h"
#include "vm/method_handle.h"
#include "vm/well_known.h"
#include <string.h>

static void invoke_direct(struct parser *parser, struct invocation *invocation);

void emit_call(struct parser *parser, struct invocation *invocation, struct node *target,
               struct method *described, struct class *receiver_class)
{
    struct graph *graph = parser->graph;
    const struct signature *signature = invocation->method->signature;
    struct call *call = ARENA_NEW(graph->arena, struct call);
    *call = (struct call){signature, described, receiver_class, .fresh_share = 1};
    predict_freshness(parser, call);
    /* A linker has lost its MemberName. */
    if (invocation->argument_count != signature->parameter_count) {
        struct signature *shorter =
            arena_copy(graph->arena, signature, sizeof(*signature) + signature->parameter_count);
        shorter->parameter_count--;
        shorter->slot_count--;
        call->signature = shorter;
    }
    struct node *node = node_create(graph, OP_CALL, java_types[signature->result].on_stack,
                                    CALL_FIRST_ARGUMENT + invocation->argument_count);
    node->call = call;
    node->inputs[CALL_TARGET] = target;
    node->inputs[CALL_REGION] = int_constant(graph, REQUEST_HEAP);
    memcpy(node->inputs + CALL_FIRST_ARGUMENT, invocation->arguments,
           invocation->argument_count * sizeof(struct node *));
    if (described) {
        compilation_use_loader(graph->compilation, described->holder->loader);
        if (signature->result == JAVA_BOOLEAN)
            node->facts = facts_range(0, 1);
        else if (parser->builder->optimizes || parser->builder->is_summary)
            node->facts = facts_of_descriptor(described->holder,
                                              strchr(described->descriptor->text, ')') + 1);
    }
    emit_throwing(parser, node, state_in_call(parser));
    invocation->result = signature->result ? node : NULL;
}

void emit_direct_call(struct parser *parser, struct invocation *invocation)
{
    struct method *method = invocation->method;
    emit_call(parser, invocation, address_constant(parser->graph, method),
              method->linker ? NULL : method, NULL);
}

void invoke_as(struct parser *parser, struct invocation *invocation, struct method *target)
{
    struct invocation direct = *invocation;
    direct.method = target;
    invoke_direct(parser, &direct);
    invocation->result = direct.result;
}

static struct node *load_known(struct parser *parser, struct node *object, enum java_type type,
                               uint32_t offset)
{
    return emit_raw_load(parser->emitter, type, object, offset, 0);
}

static void invoke_handle(struct parser *parser, struct invocation *invocation)
{
    struct node *method_handle = invocation->arguments[0];
    if (is_constant(method_handle) && !parser->builder->is_summary) {
        invoke_as(parser, invocation, method_handle_entry(*method_handle->object));
        return;
    }
    struct node *form =
        load_known(parser, method_handle, JAVA_REFERENCE, offsets.method_handle_form);
    struct node *entry = load_known(parser, form, JAVA_REFERENCE, offsets.lambda_form_entry);
    emit_call(parser, invocation, load_known(parser, entry, JAVA_LONG, offsets.member_name_target),
              NULL, NULL);
}

static void invoke_member(struct parser *parser, struct invocation *invocation)
{
    enum linker linker = invocation->method->linker;
    struct node *member = invocation->arguments[invocation->argument_count - 1];
    bool dispatches = linker == LINKER_TO_VIRTUAL || linker == LINKER_TO_INTERFACE;
    struct method *target =
        is_constant(member) && member->object ? member_name_method(*member->object) : NULL;
    if (dispatches && !target) {
        emit_direct_call(parser, invocation);
        return;
    }
    invocation->argument_count--;
    if (linker != LINKER_TO_STATIC)
        check_non_null(parser, invocation->arguments[0]);
    if (!target) {
        emit_call(parser, invocation,
                  load_known(parser, member, JAVA_LONG, offsets.member_name_target), NULL, NULL);
    } else if (dispatches &&
               (class_is_interface(target->holder) || target->vtable_index != NO_VTABLE_INDEX)) {
        invocation->method = target;
        invoke_dispatched(parser, invocation, target->holder);
    } else {
        invoke_as(parser, invocation, target);
    }
}

static void invoke_direct(struct parser *parser, struct invocation *invocation)
{
    enum linker linker = invocation->method->linker;
    if (!is_reachable(parser))
        return;
    if (linker == LINKER_INVOKE_BASIC)
        invoke_handle(parser, invocation);
    else if (linker)
        invoke_member(parser, invocation);
    else if (!try_intrinsic(parser, invocation) && !try_inlining(parser, invocation))
        emit_direct_call(parser, invocation);
}

void parse_call(struct parser *parser)
{
    struct call_link link;
    if (!peek_call(parser->builder->compilation->thread, parser->method, &parser->instruction,
                   &link)) {
        emit_trap(parser, TRAP_UNRESOLVED);
        return;
    }
    const struct signature *signature = link.method->signature;
    uint32_t count = signature->parameter_count;
    struct invocation invocation = {
        link.method, ARENA_ARRAY(parser->graph->arena, struct node *, count + 1), count, NULL};
    if (link.appendix)
        invocation.arguments[--count] = root_constant(parser->graph, link.appendix);
    while (count--)
        invocation.arguments[count] = pop(parser, signature->parameters[count]);

    enum opcode opcode = parser->instruction.opcode;
    if (opcode != BYTECODE_INVOKESTATIC && opcode != BYTECODE_INVOKEDYNAMIC)
        check_non_null(parser, invocation.arguments[0]);
    uint32_t first = opcode != BYTECODE_INVOKESTATIC;
    for (uint32_t i = first; i < invocation.argument_count && !link.appendix; i++)
        profile_value(parser, (int)(i - first), invocation.arguments[i]);
    if (link.dispatch == DISPATCH_STATIC && !link.method->linker)
        require_initialized(parser, link.method->holder);
    if (link.dispatch == DISPATCH_DIRECT && link.required_class)
        require_receiver(parser, invocation.arguments[0], link.required_class);
    struct node *heap_top = begin_freshness_profile(parser);
    if (link.dispatch == DISPATCH_STATIC || link.dispatch == DISPATCH_DIRECT)
        invoke_direct(parser, &invocation);
    else
        invoke_dispatched(parser, &invocation, link.required_class ?: link.named_class);
    if (signature->result && is_reachable(parser)) {
        ASSERT(invocation.result, "a call of %s has no result", link.method->name->text);
        end_freshness_profile(parser, heap_top, invocation.result);
        profile_value(parser, PROFILED_RESULT, invocation.result);
        push(parser, invocation.result);
    }
}
