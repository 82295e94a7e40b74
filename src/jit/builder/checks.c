/* Guards and checks. A check is a guard, which leaves its exception to the interpreter, until it
 * has trapped; then it throws in compiled code. */
#include "jit/builder/parser.h"
#include "jit/builder/runtime_functions.h"

void emit_trap(struct parser *parser, enum trap trap)
{
    if (!is_reachable(parser))
        return;
    struct node *node =
        place(parser->emitter, node_create(parser->graph, OP_DEOPTIMIZE, JAVA_VOID, 0));
    node->trap = trap;
    node->state = state_before(parser);
    leave_arm(parser->builder);
}

void guard(struct parser *parser, struct comparison comparison, enum trap trap)
{
    enum answer answer =
        is_reachable(parser) ? comparison_decide(parser->emitter, &comparison) : YES;
    if (answer == NO)
        emit_trap(parser, trap);
    if (answer != MAYBE)
        return;
    struct node *node = place(parser->emitter, node_create(parser->graph, OP_GUARD, JAVA_VOID, 2));
    node_set_comparison(node, comparison);
    node->trap = trap;
    node->state = state_before(parser);
    comparison_learn(parser->emitter, comparison);
}

static void throw_for_trap(struct parser *parser, enum trap trap, struct node *subject,
                           struct node *detail)
{
    struct node *zero = int_constant(parser->graph, 0);
    if (subject && subject->type == JAVA_REFERENCE)
        subject = EMIT(parser->emitter, OP_LOAD_CLASS, JAVA_LONG, subject);
    CALL_RUNTIME(parser, &runtime_throw_for_trap, state_before(parser), JAVA_VOID,
                 int_constant(parser->graph, trap), subject ?: zero, detail ?: zero);
    emit_trap(parser, TRAP_UNREACHED);
}

void check(struct parser *parser, struct comparison comparison, enum trap trap,
           struct node *subject, struct node *detail)
{
    struct builder *builder = parser->builder;
    if (!is_reachable(parser) || comparison_decide(parser->emitter, &comparison) == YES)
        return;
    if (builder->is_summary ? !may_catch(parser) : may_guess(parser, trap)) {
        guard(parser, comparison, trap);
        return;
    }
    struct fork fork = fork_on(builder, comparison, 1 - RARELY);
    enter_arm(builder, fork.no);
    if (!throw_if_ignored(parser, trap))
        throw_for_trap(parser, trap, subject, detail);
    enter_arm(builder, fork.yes);
}

void check_non_null(struct parser *parser, struct node *object)
{
    check(parser, comparison_negate(is_null(parser->graph, object)), TRAP_NULL_POINTER, NULL, NULL);
}

void require_initialized(struct parser *parser, struct class *class)
{
    struct builder *builder = parser->builder;
    /* An initializer cannot reach the objects of the frame that sets it off. */
    if (class->state == CLASS_INITIALIZED || (builder->is_summary && !may_catch(parser)))
        return;
    if (builder->optimizes && class->state != CLASS_INITIALIZING &&
        may_guess(parser, TRAP_UNRESOLVED)) {
        emit_trap(parser, TRAP_UNRESOLVED);
        return;
    }
    struct node *address = class_constant(parser->graph, class);
    struct node *state = emit_raw_load(parser->emitter, JAVA_BYTE, address,
                                       offsetof(struct class, state), NODE_VOLATILE);
    struct fork fork = fork_on(
        builder,
        (struct comparison){state, IF_EQUAL, int_constant(parser->graph, CLASS_INITIALIZED)},
        1 - RARELY);
    struct join ready = {0};
    enter_arm(builder, fork.no);
    CALL_RUNTIME(parser, &runtime_initialize_class, state_before(parser), JAVA_VOID, address);
    join_value(builder, &ready, NULL);
    enter_arm(builder, fork.yes);
    join_value(builder, &ready, NULL);
    join_finish_value(builder, &ready);
}
