/* Virtual and interface calls: finding the target by proof, assumption or guess, and else
 * dispatching at run time. */
#include "base/options.h"
#include "jit/builder/parser.h"
#include "jit/optimizing/escape/settings.h"
#include "vm/hierarchy.h"

/* Among many receivers, one with this share is still worth a test of its own. */
static const float MIN_SHARE = 0.1F;
static const float PREDICTION_HOLDS = 0.95F;
static const float C2_MAJOR_RECEIVER_SHARE = 0.9F;
static const float SHARED_LOOP_FREQUENCY = 16; /* Calls for each run of the method. */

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

void require_receiver(struct parser *parser, struct node *receiver, struct class *class)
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

void invoke_dispatched(struct parser *parser, struct invocation *invocation, struct class *bound)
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
