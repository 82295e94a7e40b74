/* Calls: finding the target by proof, assumption or guess, and else dispatching at run time. */
#include "base/options.h"
#include "jit/builder/parser.h"
#include "jit/optimizing/escape/settings.h"
#include "vm/hierarchy.h"
#include "vm/method_handle.h"
#include "vm/well_known.h"
#include <string.h>

/* Among many receivers, one with this share is still worth a test of its own. */
static const float MIN_SHARE = 0.1F;
static const float PREDICTION_HOLDS = 0.95F;
static const float C2_MAJOR_RECEIVER_SHARE = 0.9F;
static const float SHARED_LOOP_FREQUENCY = 16; /* Calls for each run of the method. */

static void invoke_direct(struct parser *parser, struct invocation *invocation);

/* `described` is the method whose descriptor and summary apply, if one is known. */
static void emit_call(struct parser *parser, struct invocation *invocation, struct node *target,
                      struct method *described, struct class *receiver_class)
{
    struct graph *graph = parser->graph;
    const struct signature *signature = invocation->method->signature;
    struct call *call = ARENA_NEW(graph->arena, struct call);
    *call = (struct call){signature, described, receiver_class, .fresh_share = 1};
    predict_freshness(parser, call);
    if (invocation->argument_count !=
        signature->parameter_count) { /* A linker has lost its MemberName. */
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

static void invoke_as(struct parser *parser, struct invocation *invocation, struct method *target)
{
    struct invocation direct = *invocation;
    direct.method = target;
    invoke_direct(parser, &direct);
    invocation->result = direct.result;
}

/* Null if the call would throw. */
static struct method *runnable_target(struct class *class, struct method *method,
                                      struct class *bound)
{
    struct method *target = class->state >= CLASS_LINKED && class_is_subtype(class, bound)
                                ? method_select(class, method)
                                : NULL;
    bool needs_public = class_is_interface(method->holder);
    return target && !(target->access & ACCESS_ABSTRACT) &&
                   (!needs_public || target->access & ACCESS_PUBLIC)
               ? target
               : NULL;
}

static void require_receiver(struct parser *parser, struct node *receiver, struct class *class)
{
    struct node *test = test_instance(parser, receiver, class_constant(parser->graph, class), 0);
    guard(parser, is_true(parser->graph, test), TRAP_UNUSUAL);
}

static void emit_dispatched_call(struct parser *parser, struct invocation *invocation,
                                 struct class *bound)
{
    struct method *method = invocation->method;
    struct node *receiver = invocation->arguments[0], *target;
    if (class_is_interface(bound) && bound != method->holder)
        require_receiver(parser, receiver, bound);
    struct node *class = EMIT(parser->emitter, OP_LOAD_CLASS, JAVA_LONG, receiver);
    if (class_is_interface(method->holder)) {
        target = NODE(parser->graph, OP_FIND_INTERFACE_METHOD, JAVA_LONG, class);
        target->method = method;
        target = emit(parser->emitter, target);
        guard(parser, is_true(parser->graph, target), TRAP_UNUSUAL);
    } else {
        target = emit_raw_load(
            parser->emitter, JAVA_LONG, class,
            (int64_t)(offsetof(struct class, vtable) + method->vtable_index * sizeof(method)),
            NODE_IMMUTABLE);
    }
    emit_call(parser, invocation, target, method, bound);
}

/* Class-hierarchy analysis. The verifier does not check interfaces, so their receivers are. */
static struct method *assume_target(struct parser *parser, struct invocation *invocation,
                                    struct class *bound)
{
    struct compilation *compilation = parser->builder->compilation;
    struct method *target = NULL;
    hierarchy_lock(compilation->thread);
    struct class *only_class = hierarchy_only_concrete_class(bound);
    int count = only_class || class_is_interface(bound)
                    ? 0
                    : hierarchy_targets(bound, invocation->method, &target, 1);
    if (only_class || count == 1)
        compilation_use_loader(compilation,
                               only_class ? only_class->loader : target->holder->loader);
    hierarchy_unlock();
    if (only_class)
        target = runnable_target(only_class, invocation->method, bound);
    if (!target || count < 0)
        return NULL;
    struct node *receiver = invocation->arguments[0];
    if (!class_is_interface(bound)) {
        /* The weaker assumption, which a new subclass that inherits the target leaves true. */
        compilation_assume(compilation,
                           (struct assumption){ASSUME_TARGET_COUNT, bound,
                                               .method = invocation->method, .target_count = 1});
        if (!class_is_interface(target->holder))
            facts_learn(parser->emitter, receiver, facts_checked(target->holder));
        return target;
    }
    compilation_assume(compilation,
                       (struct assumption){ASSUME_ONLY_CLASS, bound, .only_class = only_class});
    guard(parser,
          is_true(parser->graph,
                  test_instance(parser, receiver, class_constant(parser->graph, only_class),
                                NODE_EXACT)),
          TRAP_UNUSUAL);
    return target;
}

struct guess {
    struct class *class;
    struct method *target;
    float probability; /* Once the earlier guesses have failed. */
};

struct guesses {
    struct guess items[PROFILED_CLASSES];
    uint32_t count;
    bool is_complete; /* Any other receiver deoptimizes. */
    enum trap trap;
};

static struct guesses guess_receivers(struct parser *parser, struct invocation *invocation,
                                      struct class *bound, const struct class_profile *profile)
{
    struct guesses guesses = {.trap = TRAP_PROFILED_CLASS};
    struct class *predicted =
        escape_settings->inlines_as_c2 ? NULL : predict_class(parser, invocation->arguments[0]);
    struct method *target =
        predicted ? runnable_target(predicted, invocation->method, bound) : NULL;
    bool is_monomorphic = profile && !profile->classes[1] && !profile->others;
    if (target && !(is_monomorphic && profiled_class(profile, 0) == predicted))
        return (struct guesses){{{predicted, target, PREDICTION_HOLDS}},
                                1,
                                may_guess(parser, TRAP_PREDICTED_CLASS),
                                TRAP_PREDICTED_CLASS};
    if (!profile)
        return guesses;
    float total = (float)profile->others, left;
    for (int i = 0; i < PROFILED_CLASSES; i++)
        total += (float)profile->counts[i];
    left = total;
    int seen = 0;
    for (; seen < PROFILED_CLASSES && profile->classes[seen]; seen++) {
        struct class *class = profiled_class(profile, seen);
        float count = (float)profile->counts[seen];
        target = runnable_target(class, invocation->method, bound);
        /* Two classes are always worth their tests, since they leave no call behind. */
        bool is_one_of_two = !profile->others && !profile->classes[2];
        float min_share = escape_settings->inlines_as_c2 ? C2_MAJOR_RECEIVER_SHARE : MIN_SHARE;
        if (!is_one_of_two && (count < min_share * total || (float)profile->others > total / 2))
            break;
        if (target)
            guesses.items[guesses.count++] =
                (struct guess){class, target, (count + 0.01F) / (left + 0.02F)};
        left -= count;
    }
    bool has_all = !profile->others && (seen == PROFILED_CLASSES || !profile->classes[seen]);
    guesses.is_complete = guesses.count && has_all && may_guess(parser, TRAP_PROFILED_CLASS);
    return guesses;
}

static void invoke_guessing(struct parser *parser, struct invocation *invocation,
                            struct class *bound, const struct guesses *guesses)
{
    struct builder *builder = parser->builder;
    struct join results = {0};
    for (uint32_t i = 0; i < guesses->count; i++) {
        const struct guess *guess = &guesses->items[i];
        struct comparison matches = {
            EMIT(parser->emitter, OP_LOAD_CLASS, JAVA_LONG, invocation->arguments[0]), IF_EQUAL,
            class_constant(parser->graph, guess->class)};
        if (guesses->is_complete && i == guesses->count - 1)
            guard(parser, matches, guesses->trap);
        struct fork fork = fork_on(builder, matches, guess->probability);
        enter_arm(builder, fork.yes);
        invoke_as(parser, invocation, guess->target);
        join_value(builder, &results, invocation->result);
        enter_arm(builder, fork.no);
    }
    if (is_reachable(parser)) {
        emit_dispatched_call(parser, invocation, bound);
        join_value(builder, &results, invocation->result);
    }
    invocation->result = join_finish_value(builder, &results);
}

static bool comes_from_callers(const struct node *value)
{
    while (value->operation == OP_LOAD_FIELD && value->field->access & ACCESS_FINAL)
        value = value->inputs[0];
    return value->operation == OP_PARAMETER || value->operation == OP_LOAD_HANDLE;
}

/* Counts a call in a loop whose callers disagree about the receiver: see control/splitting.c. */
static void count_if_shared(struct parser *parser, const struct node *receiver,
                            const struct class_profile *profile)
{
    struct builder *builder = parser->builder;
    if (!builder->follows_objects || !options.split_shared_loops || !profile ||
        !profile->classes[1] || builder->counts_shared_calls ||
        builder->frequency < SHARED_LOOP_FREQUENCY || !comes_from_callers(receiver))
        return;
    builder->counts_shared_calls = true;
    for (const struct parser *each = parser; each; each = each->caller)
        method_record_of(each->method)->has_shared_loop = true;
    emit_profiling(parser, OP_COUNT_DOWN, NULL, NULL);
}

/* The receiver is not null, and must be an instance of `bound`. */
static void invoke_dispatched(struct parser *parser, struct invocation *invocation,
                              struct class *bound)
{
    struct method *method = invocation->method;
    struct node *receiver = invocation->arguments[0];
    if (!is_reachable(parser))
        return;
    if (!class_is_interface(method->holder) && method->holder->state < CLASS_LINKED) {
        emit_trap(parser, TRAP_UNRESOLVED);
        return;
    }
    struct class_profile copy;
    const struct class_profile *profile = profile_operand(parser, receiver, &copy);
    struct facts facts = facts_at(parser->emitter, receiver);
    if (facts.class && !class_is_interface(facts.class) && class_is_subtype(facts.class, bound))
        bound = facts.class;
    struct method *target =
        facts.class && facts.is_exact ? runnable_target(facts.class, method, bound) : NULL;
    if (!target && parser->builder->optimizes && !class_is_array(bound))
        target = assume_target(parser, invocation, bound);
    if (target) {
        invoke_as(parser, invocation, target);
        return;
    }
    struct guesses guesses = parser->builder->optimizes
                                 ? guess_receivers(parser, invocation, bound, profile)
                                 : (struct guesses){0};
    if (guesses.trap != TRAP_PREDICTED_CLASS)
        count_if_shared(parser, receiver, profile);
    invoke_guessing(parser, invocation, bound, &guesses);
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
