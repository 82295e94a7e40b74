/* Intrinsics of Object, Class, Thread, Reference and method handles. */
#include "jit/builder/intrinsics.h"
#include "jit/builder/runtime_functions.h"
#include "vm/boot_members.h"
#include "vm/well_known.h"

static struct node *class_of_object(struct parser *parser, struct node *object)
{
    return EMIT(parser->emitter, OP_LOAD_CLASS, JAVA_LONG, object);
}

struct node *class_in_mirror(struct parser *parser, struct node *mirror)
{
    return class_behind_mirror(parser->graph, mirror)
               ?: EMIT(parser->emitter, OP_ZERO_EXTEND, JAVA_LONG,
                       emit_raw_load(parser->emitter, JAVA_INT, mirror, offsets.class_address,
                                     NODE_IMMUTABLE));
}

/* The interpreter registers finalizers, when it runs this constructor. */
INTRINSIC(construct_object)
{
    if (parser->builder->is_summary) /* The analysis knows that such an object escapes. */
        return true;
    struct node *has_finalizer =
        emit_raw_load(parser->emitter, JAVA_BOOLEAN, class_of_object(parser, call->arguments[0]),
                      offsetof(struct class, has_finalizer), NODE_IMMUTABLE);
    struct comparison is_plain = comparison_negate(is_true(parser->graph, has_finalizer));
    if (may_guess(parser, TRAP_INTRINSIC) && !is_constant(has_finalizer))
        guard(parser, is_plain, TRAP_INTRINSIC);
    end_special_case(parser, call, begin_special_case(parser, is_plain));
    return true;
}

INTRINSIC(get_class)
{
    call->result = emit_mirror(parser->emitter, class_of_object(parser, call->arguments[0]));
    return true;
}

INTRINSIC(identity_hash)
{
    struct builder *builder = parser->builder;
    struct node *object = call->arguments[0];
    struct join hashes = {0};
    struct fork fork = fork_on(builder, is_null(parser->graph, object), 0.001F);
    enter_arm(builder, fork.yes);
    join_value(builder, &hashes, int_constant(parser->graph, 0));
    enter_arm(builder, fork.no);
    struct node *identity =
        emit_raw_load(parser->emitter, JAVA_INT, object, offsetof(struct object, identity), 0);
    fork = fork_on(builder,
                   is_true(parser->graph,
                           emit_with_constant(parser->emitter, OP_AND, identity, IDENTITY_HASHED)),
                   0.99F);
    enter_arm(builder, fork.yes);
    join_value(builder, &hashes,
               emit_with_constant(parser->emitter, OP_SHIFT_RIGHT_UNSIGNED, identity, 1));
    enter_arm(builder, fork.no);
    join_value(builder, &hashes, CALL_RUNTIME(parser, &runtime_hash, NULL, JAVA_INT, object));
    call->result = join_finish_value(builder, &hashes);
    return true;
}

static struct node *clone_fields(struct parser *parser, struct node *original, struct class *class)
{
    struct node *copy = emit_allocation(parser, OP_NEW_INSTANCE, class, NULL);
    for (; class; class = class->super) {
        for (struct field *field = class->fields; field < class->fields + class->field_count;
             field++) {
            if (!(field->access & ACCESS_STATIC))
                store_field(parser, copy, field, load_field(parser, original, field, 0), 0);
        }
    }
    return copy;
}

INTRINSIC(clone_of)
{
    enum {
        MAX_COPIED_SIZE = 96
    };
    struct node *original = call->arguments[0], *zero = int_constant(parser->graph, 0);
    struct facts facts = facts_at(parser->emitter, original);
    struct class *class = facts.is_exact ? facts.class : NULL;
    if (class && class_is_array(class)) {
        struct node *length = array_length_of(parser, original);
        call->result = emit_allocation(parser, OP_NEW_ARRAY, class, length);
        emit_copy(parser, class->element_type,
                  (struct node *[]){original, zero, call->result, zero, length});
    } else if (class && class->layout == LAYOUT_INSTANCE && !class->has_finalizer &&
               class->instance_size <= MAX_COPIED_SIZE &&
               class_is_subtype(class, known_classes[KNOWN_cloneable])) {
        call->result = clone_fields(parser, original, class);
    } else {
        call->result =
            CALL_RUNTIME(parser, &runtime_clone, state_in_call(parser), JAVA_REFERENCE, original);
        call->result->facts =
            (struct facts){.class = facts.class, .is_exact = facts.is_exact, .is_non_null = true};
    }
    return true;
}

INTRINSIC(current_thread_object)
{
    call->result = node_create(parser->graph, OP_CURRENT_THREAD, JAVA_REFERENCE, 0);
    call->result->facts = (struct facts){.class = known_classes[KNOWN_thread], .is_non_null = true};
    call->result = emit(parser->emitter, call->result);
    return true;
}

INTRINSIC(spin_wait)
{
    emit_runtime_call(parser, &runtime_pause, NULL,
                      node_create(parser->graph, OP_CALL_RUNTIME, JAVA_VOID, 0));
    return true;
}

INTRINSIC(is_instance)
{
    call->result =
        test_instance(parser, call->arguments[1], class_in_mirror(parser, call->arguments[0]), 0);
    return true;
}

INTRINSIC(cast)
{
    if (!may_guess(parser, TRAP_INTRINSIC))
        return false;
    call->result = call->arguments[1];
    struct node *test = test_instance(
        parser, call->result, class_in_mirror(parser, call->arguments[0]), NODE_NULL_PASSES);
    guard(parser, is_true(parser->graph, test), TRAP_INTRINSIC);
    return true;
}

INTRINSIC(is_assignable)
{
    if (!may_guess(parser, TRAP_INTRINSIC))
        return false;
    guard(parser, comparison_negate(is_null(parser->graph, call->arguments[1])), TRAP_INTRINSIC);
    struct node *super = class_in_mirror(parser, call->arguments[0]),
                *class = class_in_mirror(parser, call->arguments[1]);
    call->result =
        is_constant(super) && is_constant(class)
            ? int_constant(parser->graph, class_is_subtype(class->address, super->address))
            : CALL_RUNTIME(parser, &runtime_is_subtype, NULL, JAVA_INT, class, super);
    return true;
}

/* Whether the byte of struct class at `detail` is not zero. */
INTRINSIC(class_has)
{
    struct node *byte =
        emit_raw_load(parser->emitter, JAVA_BOOLEAN, class_in_mirror(parser, call->arguments[0]),
                      self->detail, NODE_IMMUTABLE);
    call->result = emit_truth(parser->emitter, is_true(parser->graph, byte));
    return true;
}

static struct node *access_of(struct parser *parser, struct node *mirror)
{
    return emit_raw_load(parser->emitter, JAVA_CHAR, class_in_mirror(parser, mirror),
                         offsetof(struct class, access), NODE_IMMUTABLE);
}

INTRINSIC(is_interface)
{
    struct node *bit = emit_with_constant(parser->emitter, OP_AND,
                                          access_of(parser, call->arguments[0]), ACCESS_INTERFACE);
    call->result = emit_truth(parser->emitter, is_true(parser->graph, bit));
    return true;
}

INTRINSIC(access_flags)
{
    guard(parser, comparison_negate(is_null(parser->graph, call->arguments[0])), TRAP_UNUSUAL);
    call->result = access_of(parser, call->arguments[0]);
    return true;
}

INTRINSIC(modifiers)
{
    call->result = CALL_RUNTIME(parser, &runtime_modifiers, NULL, JAVA_INT,
                                class_in_mirror(parser, call->arguments[0]));
    return true;
}

INTRINSIC(superclass)
{
    call->result = CALL_RUNTIME(parser, &runtime_superclass, NULL, JAVA_REFERENCE,
                                class_in_mirror(parser, call->arguments[0]));
    call->result->facts = facts_checked(known_classes[KNOWN_class]);
    return true;
}

/* Known if the method that asks is inlined into its caller. */
INTRINSIC(caller_class)
{
    const struct parser *caller = parser->caller;
    while (caller && method_is_call_carrier(caller->method))
        caller = caller->caller;
    if (!caller || !(parser->method->annotations & ANNOTATION_CALLER_SENSITIVE))
        return false;
    call->result = root_constant(parser->graph, caller->method->holder->mirror);
    return true;
}

INTRINSIC(bare_instance)
{
    struct node *address = class_behind_mirror(parser->graph, call->arguments[1]);
    struct class *class = address && is_constant(address) ? address->address : NULL;
    if (!class || !class->file || class->state != CLASS_INITIALIZED ||
        class->layout == LAYOUT_MIRROR || class->access & (ACCESS_ABSTRACT | ACCESS_INTERFACE))
        return false;
    call->result = emit_allocation(parser, OP_NEW_INSTANCE, class, NULL);
    return true;
}

/* The collector clears a referent behind the compiler's back, so each load of it must happen. */
INTRINSIC(referent)
{
    struct field *field = class_declared_field(known_classes[KNOWN_reference], SYMBOL("referent"),
                                               SYMBOL("Ljava/lang/Object;"));
    call->result = load_field(parser, call->arguments[0], field, NODE_VOLATILE);
    if (call->argument_count == 2)
        call->result = emit_truth(parser->emitter,
                                  (struct comparison){call->result, IF_EQUAL, call->arguments[1]});
    return true;
}

INTRINSIC(keep_alive)
{
    place(parser->emitter, NODE(parser->graph, OP_KEEP_ALIVE, JAVA_VOID, call->arguments[0]));
    return true;
}

INTRINSIC(is_compile_constant)
{
    call->result = int_constant(parser->graph, is_constant(call->arguments[0]));
    return !parser->builder->is_summary;
}

/* A guarding method handle counts its own outcomes, since its bytecode is shared with others. */
INTRINSIC(profile_boolean)
{
    const struct node *counters = call->arguments[1];
    if (!parser->builder->optimizes || !is_constant(counters) || !counters->object)
        return false;
    const int32_t *counts = ARRAY_DATA(int32_t, *counters->object);
    int32_t falses = counts[0], trues = counts[1];
    call->result = call->arguments[0];
    if (!falses != !trues && may_guess(parser, TRAP_INTRINSIC)) {
        struct comparison holds = is_true(parser->graph, call->result);
        guard(parser, trues ? holds : comparison_negate(holds), TRAP_INTRINSIC);
    }
    mark_probability(parser->builder, call->result, (trues + 1.0) / (trues + 2.0 + falses));
    return true;
}

/* Customizing only makes a handle that is not constant faster, so a constant one skips it. */
INTRINSIC(skip_for_constant)
{
    return is_constant(call->arguments[0]);
}

const struct intrinsic object_intrinsics[] = {
    {"java/lang/Object", "<init>", .build = construct_object},
    {"java/lang/Object", "getClass", .build = get_class},
    {"java/lang/Object", "hashCode", .build = identity_hash},
    {"java/lang/Object", "clone", .build = clone_of},
    {"java/lang/System", "identityHashCode", .build = identity_hash},
    {"java/lang/Thread", "currentThread", .build = current_thread_object},
    {"java/lang/Class", "isInstance", .build = is_instance},
    {"java/lang/Class", "cast", .build = cast},
    {"java/lang/Class", "isAssignableFrom", .build = is_assignable},
    {"java/lang/Class", "isArray", .build = class_has, offsetof(struct class, element_type)},
    {"java/lang/Class", "isPrimitive", .build = class_has, offsetof(struct class, is_primitive)},
    {"java/lang/Class", "isHidden", .build = class_has, offsetof(struct class, is_hidden)},
    {"java/lang/Class", "isInterface", .build = is_interface},
    {"java/lang/Class", "getModifiers", .build = modifiers},
    {"java/lang/Class", "getSuperclass", .build = superclass},
    {"jdk/internal/reflect/Reflection", "getClassAccessFlags", .build = access_flags},
    {"jdk/internal/reflect/Reflection", "getCallerClass", .build = caller_class},
    {"jdk/internal/misc/Unsafe", "allocateInstance", .build = bare_instance},
    {"java/lang/ref/Reference", "get", .build = referent},
    {"java/lang/ref/Reference", "refersTo0", .build = referent},
    {"java/lang/ref/PhantomReference", "refersTo0", .build = referent},
    {"java/lang/ref/Reference", "reachabilityFence", .build = keep_alive},
    {"java/lang/invoke/MethodHandleImpl", "profileBoolean", .build = profile_boolean},
    {"java/security/AccessController", "ensureMaterializedForStackWalk", .build = build_blackhole},
    {"java/lang/Thread", "onSpinWait", .build = spin_wait},
    {"java/lang/invoke/MethodHandleImpl", "isCompileConstant", .build = is_compile_constant},
    {"java/lang/invoke/Invokers", "checkCustomized", .build = skip_for_constant},
    {0},
};
