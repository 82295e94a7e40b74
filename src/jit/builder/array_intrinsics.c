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

static void guard_range(struct parser *parser, struct node *array, struct node *index,
                        struct node *count)
{
    guard(parser, comparison_negate(is_null(parser->graph, array)), TRAP_INTRINSIC);
    struct node *length = EMIT(parser->emitter, OP_ARRAY_LENGTH, JAVA_INT, array);
    guard(parser, (struct comparison){index, IF_NOT_ABOVE, length}, TRAP_INTRINSIC);
    guard(parser,
          (struct comparison){count, IF_NOT_ABOVE,
                              EMIT(parser->emitter, OP_SUBTRACT, JAVA_INT, length, index)},
          TRAP_INTRINSIC);
}

/* Guards that no element needs a check, and returns their type; or JAVA_VOID if there is no clue.
 */
static enum java_type guard_compatible(struct parser *parser, struct node *source,
                                       struct node *target)
{
    struct facts from = facts_at(parser->emitter, source), to = facts_at(parser->emitter, target);
    struct class *class = to.class && class_is_array(to.class) ? to.class : from.class;
    if (!class || !class_is_array(class))
        return JAVA_VOID;
    struct node *wanted = class_constant(parser->graph, class);
    if (class->element_type == JAVA_REFERENCE) {
        guard(parser,
              is_true(parser->graph,
                      test_instance(
                          parser, target,
                          class_constant(parser->graph, known_classes[KNOWN_object_array]), 0)),
              TRAP_INTRINSIC);
        wanted = EMIT(parser->emitter, OP_LOAD_CLASS, JAVA_LONG, target);
    } else {
        guard(parser, is_true(parser->graph, test_instance(parser, target, wanted, 0)),
              TRAP_INTRINSIC);
    }
    guard(parser, is_true(parser->graph, test_instance(parser, source, wanted, 0)), TRAP_INTRINSIC);
    return class->element_type;
}

INTRINSIC(copy)
{
    struct node **arguments = call->arguments;
    enum java_type type = may_guess(parser, TRAP_INTRINSIC)
                              ? guard_compatible(parser, arguments[SOURCE], arguments[TARGET])
                              : JAVA_VOID;
    if (type == JAVA_VOID) {
        emit_runtime_call(parser, &runtime_copy_checked, state_in_call(parser),
                          node_from(parser->graph, OP_CALL_RUNTIME, JAVA_VOID, arguments, 5));
        return true;
    }
    guard_range(parser, arguments[SOURCE], arguments[SOURCE_INDEX], arguments[COUNT]);
    guard_range(parser, arguments[TARGET], arguments[TARGET_INDEX], arguments[COUNT]);
    if (is_reachable(parser))
        emit_copy(parser, type, arguments);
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
    struct class *class = facts_at(parser->emitter, call->arguments[0]).class;
    if (!class || !class_is_array(class))
        return false;
    call->result = array_length_of(parser, call->arguments[0]);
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
