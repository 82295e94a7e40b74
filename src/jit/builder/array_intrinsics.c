/* Intrinsics that make, copy and index arrays. */
#include "jit/builder/intrinsics.h"
#include "jit/builder/runtime_functions.h"
#include "vm/loader.h"
#include "vm/well_known.h"

enum {
    SOURCE,
    SOURCE_INDEX,
    TARGET,
    TARGET_INDEX,
    COUNT
};

/* Such a copy is done element by element, which also lets the arrays be removed. */
enum {
    SHORT_COPY = 8
};

static void copy_each(struct parser *parser, enum java_type type, struct node *const arguments[5])
{
    struct emitter *emitter = parser->emitter;
    struct node *values[SHORT_COPY];
    int64_t count = arguments[COUNT]->integer;
    type = type == JAVA_BOOLEAN ? JAVA_BYTE : type;
    for (int64_t i = 0; i < count; i++)
        values[i] =
            load_array_element(parser, type, arguments[SOURCE],
                               emit_with_constant(emitter, OP_ADD, arguments[SOURCE_INDEX], i));
    for (int64_t i = 0; i < count; i++) {
        struct node *index = emit_with_constant(emitter, OP_ADD, arguments[TARGET_INDEX], i);
        place(emitter,
              NODE(parser->graph, OP_STORE_ELEMENT, JAVA_VOID, arguments[TARGET], index, values[i]))
            ->memory_type = type;
    }
}

void emit_copy(struct parser *parser, enum java_type type, struct node *const arguments[5])
{
    struct graph *graph = parser->graph;
    if (is_constant(arguments[COUNT]) && arguments[COUNT]->integer <= SHORT_COPY) {
        copy_each(parser, type, arguments);
        return;
    }
    struct node *call = node_from(graph, OP_CALL_RUNTIME, JAVA_VOID, arguments, 5);
    if (type != JAVA_REFERENCE)
        node_add_input(graph, call, int_constant(graph, __builtin_ctz(java_types[type].size)));
    call->memory_type = type == JAVA_BOOLEAN ? JAVA_BYTE : type;
    emit_runtime_call(parser,
                      type == JAVA_REFERENCE ? &runtime_copy_references : &runtime_copy_primitives,
                      NULL, call);
}

/* A guard, unless guards have failed at this call; `failures` then gathers the other arms. That is
 * the rule in a method that the whole program shares, such as Arrays.copyOf. */
static void require(struct parser *parser, struct comparison comparison, struct join *failures)
{
    if (!failures) {
        guard(parser, comparison, TRAP_INTRINSIC);
        return;
    }
    struct fork fork = fork_on(parser->builder, comparison, 0.99F);
    enter_arm(parser->builder, fork.no);
    join_value(parser->builder, failures, NULL);
    enter_arm(parser->builder, fork.yes);
}

/* The array is not null. */
static void require_range(struct parser *parser, struct node *array, struct node *index,
                          struct node *count, struct join *failures)
{
    struct node *length = EMIT(parser->emitter, OP_ARRAY_LENGTH, JAVA_INT, array);
    require(parser, (struct comparison){index, IF_NOT_ABOVE, length}, failures);
    require(parser,
            (struct comparison){count, IF_NOT_ABOVE,
                                EMIT(parser->emitter, OP_SUBTRACT, JAVA_INT, length, index)},
            failures);
}

static void require_instance(struct parser *parser, struct node *object, struct node *class,
                             struct join *failures)
{
    require(parser, is_true(parser->graph, test_instance(parser, object, class, 0)), failures);
}

/* Copies between arrays of the same kind as `class`, if no element needs a check. */
static void copy_if_plain(struct parser *parser, struct node **arguments, struct class *class,
                          struct join *failures)
{
    bool has_references = class->element_type == JAVA_REFERENCE;
    struct node *wanted =
        class_constant(parser->graph, has_references ? known_classes[KNOWN_object_array] : class);
    require_instance(parser, arguments[TARGET], wanted, failures);
    if (has_references)
        wanted = EMIT(parser->emitter, OP_LOAD_CLASS, JAVA_LONG, arguments[TARGET]);
    require_instance(parser, arguments[SOURCE], wanted, failures);
    require_range(parser, arguments[SOURCE], arguments[SOURCE_INDEX], arguments[COUNT], failures);
    require_range(parser, arguments[TARGET], arguments[TARGET_INDEX], arguments[COUNT], failures);
    if (is_reachable(parser))
        emit_copy(parser, class->element_type, arguments);
}

/* The class of either array, or null if there is no clue. */
static struct class *copied_class(struct parser *parser, struct node **arguments)
{
    struct class *from = facts_at(parser->emitter, arguments[SOURCE]).class,
                 *to = facts_at(parser->emitter, arguments[TARGET]).class;
    return to && class_is_array(to) ? to : from && class_is_array(from) ? from : NULL;
}

INTRINSIC(copy)
{
    struct builder *builder = parser->builder;
    struct class *class = builder->is_summary ? NULL : copied_class(parser, call->arguments);
    if (class && may_guess(parser, TRAP_INTRINSIC)) {
        copy_if_plain(parser, call->arguments, class, NULL);
        return true;
    }
    struct join failures = {0}, done = {0};
    if (class && builder->optimizes) {
        copy_if_plain(parser, call->arguments, class, &failures);
        join_value(builder, &done, NULL);
        join_finish_value(builder, &failures);
    }
    emit_runtime_call(parser, &runtime_copy_checked, state_in_call(parser),
                      node_from(parser->graph, OP_CALL_RUNTIME, JAVA_VOID, call->arguments, 5));
    join_value(builder, &done, NULL);
    join_finish_value(builder, &done);
    return true;
}

/* Array.newArray and Unsafe.allocateUninitializedArray, which take the element's class and the
 * length. */
INTRINSIC(new_array)
{
    struct node *mirror = call->arguments[call->argument_count - 2],
                *length = call->arguments[call->argument_count - 1];
    struct node *element = class_behind_mirror(parser->graph, mirror);
    struct class *class =
        element && is_constant(element) ? ((struct class *)element->address)->array_class : NULL;
    bool wants_primitives = self->detail;
    if (wants_primitives && (!class || class->element_type == JAVA_REFERENCE ||
                             !may_guess(parser, TRAP_NEGATIVE_LENGTH)))
        return false;
    if (class) {
        call->result = emit_allocation(parser, OP_NEW_ARRAY, class, length);
        return true;
    }
    if (!may_guess(parser, TRAP_INTRINSIC))
        return false;
    /* The real method finds the reasons to refuse a class, and a class with arrays has none. */
    guard(parser, comparison_negate(is_null(parser->graph, mirror)), TRAP_INTRINSIC);
    struct node *arrays = emit_raw_load(parser->emitter, JAVA_LONG, class_in_mirror(parser, mirror),
                                        offsetof(struct class, array_class), 0);
    guard(parser, is_true(parser->graph, arrays), TRAP_INTRINSIC);
    call->result = CALL_RUNTIME(parser, &runtime_new_array, state_in_call(parser), JAVA_REFERENCE,
                                arrays, length);
    call->result->facts.is_non_null = true;
    return true;
}

INTRINSIC(length_of)
{
    struct node *array = call->arguments[0];
    struct class *class = facts_at(parser->emitter, array).class;
    if (class && class_is_array(class)) {
        call->result = array_length_of(parser, array);
        return true;
    }
    if (!may_guess(parser, TRAP_INTRINSIC))
        return false;
    guard(parser, comparison_negate(is_null(parser->graph, array)), TRAP_INTRINSIC);
    struct node *element_type = emit_raw_load(
        parser->emitter, JAVA_BOOLEAN, EMIT(parser->emitter, OP_LOAD_CLASS, JAVA_LONG, array),
        offsetof(struct class, element_type), NODE_IMMUTABLE);
    guard(parser, is_true(parser->graph, element_type), TRAP_INTRINSIC);
    call->result = emit_raw_load(parser->emitter, JAVA_INT, array, ARRAY_LENGTH_OFFSET, 0);
    return true;
}

/* One unsigned compare, like that of the array access that usually follows. */
INTRINSIC(check_index)
{
    if (!may_guess(parser, TRAP_INTRINSIC))
        return false;
    struct node *index = call->arguments[0], *length = call->arguments[1];
    guard(parser,
          (struct comparison){length, IF_AT_LEAST, constant_of(parser->graph, length->type, 0)},
          TRAP_INTRINSIC);
    guard(parser, (struct comparison){index, IF_BELOW, length}, TRAP_INTRINSIC);
    call->result = index;
    return true;
}

const struct intrinsic array_intrinsics[] = {
    {"java/lang/System", "arraycopy", .build = copy},
    {"java/lang/reflect/Array", "newArray", .build = new_array},
    {"java/lang/reflect/Array", "getLength", .build = length_of},
    {"jdk/internal/misc/Unsafe", "allocateUninitializedArray", .build = new_array, true},
    {"jdk/internal/util/Preconditions", "checkIndex", .build = check_index},
    {"java/lang/String", "checkIndex", "(II)", .build = check_index},
    {0},
};
