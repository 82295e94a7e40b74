/* Throwing and catching.
 *
 * Exceptions are left to the interpreter until they prove common. A call then has no edge to its
 * handlers, so the handlers are not even parsed. Once it has trapped, compiled code catches. */
#include "jit/builder/parser.h"
#include "jit/builder/runtime_functions.h"
#include "vm/loader.h"

bool may_catch(const struct parser *parser)
{
    return parser->caller_catches || parser->lock_count || parser->block->source->handler_count;
}

static void add_exception_edge(struct parser *parser, float probability)
{
    struct builder *builder = parser->builder;
    place(parser->emitter, node_create(parser->graph, OP_CATCH, JAVA_VOID, 0));
    struct arm from = leave_arm(builder), normal = add_arm(builder, from, 1 - probability);
    enter_arm(builder, add_arm(builder, from, probability));
    struct node *exception =
        place(parser->emitter, node_create(parser->graph, OP_EXCEPTION, JAVA_REFERENCE, 0));
    exception->facts.is_non_null = true;
    throw_exception(parser, exception);
    enter_arm(builder, normal);
}

struct node *emit_throwing(struct parser *parser, struct node *node, struct node *state)
{
    if (!is_reachable(parser))
        return node;
    bool is_call = node_effects(node) & CLOBBERS;
    bool always_throws = node->operation == OP_CALL_RUNTIME && node->function->never_returns;
    if (!is_call && parser->builder->is_summary && may_catch(parser)) /* For OutOfMemoryError. */
        CALL_RUNTIME(parser, &runtime_throw_sometimes, state, JAVA_VOID,
                     int_constant(parser->graph, 0));
    node->state = state;
    node->trap = is_call ? TRAP_EXCEPTION : TRAP_UNUSUAL;
    place(parser->emitter, node);
    if (!may_catch(parser))
        node->flags |= NODE_UNWINDS;
    else if (is_call && (always_throws || !may_guess(parser, TRAP_EXCEPTION)))
        add_exception_edge(parser, always_throws ? 1 - RARELY : RARELY);
    return node;
}

struct node *emit_runtime_call(struct parser *parser, const struct runtime_function *function,
                               struct node *state, struct node *call)
{
    call->function = function;
    call->state = state;
    return function->effects & THROWS ? emit_throwing(parser, call, state)
                                      : place(parser->emitter, call);
}

/* Only the interpreter loads a handler's class: throws again, where nothing compiled catches. */
static void throw_in_interpreter(struct parser *parser, struct node *exception)
{
    struct node *call =
        place(parser->emitter, NODE(parser->graph, OP_CALL_RUNTIME, JAVA_VOID, exception));
    call->function = &runtime_throw_again;
    call->state = state_before(parser);
    call->trap = TRAP_UNRESOLVED;
    emit_trap(parser, TRAP_UNRESOLVED);
}

static void jump_to_handler(struct parser *parser, uint32_t bci, struct node *exception)
{
    uint32_t stack_depth = parser->stack_depth;
    struct node *bottom = parser->stack[0];
    parser->stack[0] = exception;
    parser->stack_depth = 1;
    jump_to(parser, bci);
    parser->stack[0] = bottom;
    parser->stack_depth = stack_depth;
}

static float chance_of_catching(struct parser *parser, uint32_t handler, struct node *exception,
                                struct class *class)
{
    struct class_profile copy;
    const struct class_profile *profile =
        use_profile(parser, profile_exceptions(parser->method, handler), exception, &copy);
    float caught = 1 + (profile ? (float)profile->others / 2 : 0), total = 2 * caught;
    for (int i = 0; profile && i < PROFILED_CLASSES && profile->classes[i]; i++) {
        caught +=
            class_is_subtype(profiled_class(profile, i), class) ? (float)profile->counts[i] : 0;
        total += (float)profile->counts[i];
    }
    return caught / total;
}

void throw_exception(struct parser *parser, struct node *exception)
{
    struct builder *builder = parser->builder;
    const struct flow_block *block = parser->block->source;
    for (uint32_t i = 0; i < block->handler_count && is_reachable(parser); i++) {
        const struct exception_handler *handler =
            &parser->method->code->handlers[block->handlers[i]];
        struct node *matches = int_constant(parser->graph, 1);
        float chance = 1;
        if (handler->catch_class) {
            struct class *class = peek_class(builder->compilation->thread, parser->method->holder,
                                             handler->catch_class);
            if (!class) {
                throw_in_interpreter(parser, exception);
                return;
            }
            chance = chance_of_catching(parser, block->handlers[i], exception, class);
            matches = test_instance(parser, exception, class_constant(parser->graph, class), 0);
        }
        struct fork fork = fork_on(builder, is_true(parser->graph, matches), chance);
        enter_arm(builder, fork.yes);
        jump_to_handler(parser, handler->handler, exception);
        enter_arm(builder, fork.no);
    }
    leave_method(parser, &parser->unwinds, exception);
}

static bool drops_exception(const struct parser *parser, uint32_t handler_bci)
{
    struct instruction first = instruction_decode(parser->method->code->bytes, handler_bci);
    if (first.opcode != BYTECODE_ASTORE)
        return first.opcode == BYTECODE_POP;
    struct bit_set live = bit_set_create(parser->graph->arena, parser->method->code->max_locals);
    flow_live_locals(parser->map->flow, first.next, live);
    return !bit_set_contains(live, first.index);
}

/* Whether this compilation catches an exception of that class from here, and never looks at it. */
static bool is_ignored(const struct parser *parser, const struct class *class)
{
    for (; parser; parser = parser->caller) {
        const struct flow_block *block = parser->block->source;
        for (uint32_t i = 0; i < block->handler_count; i++) {
            const struct exception_handler *handler =
                &parser->method->code->handlers[block->handlers[i]];
            const struct class *caught =
                handler->catch_class ? peek_class(parser->builder->compilation->thread,
                                                  parser->method->holder, handler->catch_class)
                                     : class;
            if (!caught || class_is_subtype(class, caught))
                return caught && drops_exception(parser, handler->handler);
        }
    }
    return false;
}

/* An exception that is ignored needs no message or stack trace. A blank one finds the handler, and
 * is then removed like any unused object. */
bool throw_if_ignored(struct parser *parser, enum trap trap)
{
    static const char *const names[] = {
        [TRAP_NULL_POINTER] = "java/lang/NullPointerException",
        [TRAP_INDEX] = "java/lang/ArrayIndexOutOfBoundsException",
        [TRAP_CLASS_CAST] = "java/lang/ClassCastException",
        [TRAP_ARRAY_STORE] = "java/lang/ArrayStoreException",
        [TRAP_DIVISION] = "java/lang/ArithmeticException",
        [TRAP_NEGATIVE_LENGTH] = "java/lang/NegativeArraySizeException",
    };
    struct class *class =
        parser->builder->optimizes ? class_find_loaded(boot_loader, symbol_of(names[trap])) : NULL;
    if (!class || class->state != CLASS_INITIALIZED || !is_ignored(parser, class))
        return false;
    throw_exception(parser, emit_allocation(parser, OP_NEW_INSTANCE, class, NULL));
    return true;
}
