/* Fields, arrays, allocation and type tests. */
#include "jit/builder/parser.h"
#include "jit/builder/runtime_functions.h"

static struct node *field_node(struct node *node, struct field *field, unsigned flags)
{
    node->field = field;
    node->memory_type = field->type;
    node->flags = flags | (field->access & ACCESS_VOLATILE ? NODE_VOLATILE : 0);
    return node;
}

struct node *field_load_create(struct graph *graph, struct node *object, struct field *field)
{
    return field_node(NODE(graph, OP_LOAD_FIELD, java_types[field->type].on_stack, object), field,
                      0);
}

struct node *load_field(struct parser *parser, struct node *object, struct field *field,
                        unsigned flags)
{
    struct builder *builder = parser->builder;
    struct node *load = field_load_create(parser->graph, object, field);
    load->flags |= flags;
    struct node *known = known_content(parser, load);
    if (known)
        return known;
    if (builder->optimizes && load->type == JAVA_REFERENCE)
        predict_load(builder, load);
    load->facts = builder->optimizes || builder->is_summary
                      ? facts_of_descriptor(field->holder, field->descriptor->text)
                      : facts_unknown(field->type);

    return emit(parser->emitter, load);
}

void store_field(struct parser *parser, struct node *object, struct field *field,
                 struct node *value, unsigned flags)
{
    struct builder *builder = parser->builder;
    value = emit_narrow(parser->emitter, field->type, value);
    struct node *store = place(
        parser->emitter,
        field_node(NODE(parser->graph, OP_STORE_FIELD, JAVA_VOID, object, value), field, flags));
    if (builder->optimizes && store->block && object->operation == OP_NEW_INSTANCE)
        note_store(builder, store);
}

void parse_field_access(struct parser *parser)
{
    enum opcode opcode = parser->instruction.opcode;
    struct field *field = peek_field(parser->builder->compilation->thread, parser->method, opcode,
                                     parser->instruction.index);
    if (!field) {
        emit_trap(parser, TRAP_UNRESOLVED);
        return;
    }
    struct node *value = opcode == BYTECODE_PUTFIELD || opcode == BYTECODE_PUTSTATIC
                             ? pop(parser, field->type)
                             : NULL,
                *object;
    if (field->access & ACCESS_STATIC) {
        require_initialized(parser, field->holder);
        object = root_constant(parser->graph, field->holder->mirror);
    } else {
        object = pop(parser, JAVA_REFERENCE);
        check_non_null(parser, object);
    }
    if (value)
        store_field(parser, object, field, value, 0);
    else
        push(parser, load_field(parser, object, field, 0));
}

struct node *array_length_of(struct parser *parser, struct node *array)
{
    check_non_null(parser, array);
    return EMIT(parser->emitter, OP_ARRAY_LENGTH, JAVA_INT, array);
}

static void check_index(struct parser *parser, struct node *array, struct node *index)
{
    struct node *length = array_length_of(parser, array);
    check(parser, (struct comparison){index, IF_BELOW, length}, TRAP_INDEX, index, length);
}

struct node *load_array_element(struct parser *parser, enum java_type type, struct node *array,
                                struct node *index)
{
    struct node *load =
        NODE(parser->graph, OP_LOAD_ELEMENT, java_types[type].on_stack, array, index);
    load->memory_type = type;
    load->facts = facts_unknown(type);
    return known_content(parser, load) ?: emit(parser->emitter, load);
}

void parse_array_load(struct parser *parser, enum java_type type)
{
    struct node *index = pop(parser, JAVA_INT), *array = pop(parser, JAVA_REFERENCE);
    check_index(parser, array, index);
    push(parser, load_array_element(parser, type, array, index));
}

/* If only one class has been seen here, and it is a subtype of `bound`, guards that it stays so. */
static void guess_only_class(struct parser *parser, struct node *object, struct class *bound)
{
    struct class_profile copy;
    const struct class_profile *profile = profile_operand(parser, object, &copy);
    struct facts facts = facts_at(parser->emitter, object);
    if (!profile || profile->classes[1] || profile->others || facts.is_exact ||
        !may_guess(parser, TRAP_PROFILED_CLASS))
        return;
    struct class *class = profiled_class(profile, 0);
    if (facts_is_instance(facts, class) == NO || (bound && !class_is_subtype(class, bound)))
        return;
    struct node *test = test_instance(parser, object, class_constant(parser->graph, class),
                                      NODE_EXACT | (profile->nulls ? NODE_NULL_PASSES : 0));
    guard(parser, is_true(parser->graph, test), TRAP_PROFILED_CLASS);
}

static void check_element_class(struct parser *parser, struct node *array, struct node *value)
{
    if (is_null_constant(value))
        return;
    guess_only_class(parser, array, NULL);
    struct node *class = EMIT(parser->emitter, OP_LOAD_CLASS, JAVA_LONG, array);
    struct node *element = emit_raw_load(parser->emitter, JAVA_LONG, class,
                                         offsetof(struct class, element), NODE_IMMUTABLE);
    check(parser, is_true(parser->graph, test_instance(parser, value, element, NODE_NULL_PASSES)),
          TRAP_ARRAY_STORE, value, NULL);
}

/* bastore serves boolean arrays too, and keeps one bit for them. */
static struct node *narrow_for_bytes(struct parser *parser, struct node *array, struct node *value)
{
    struct facts range = facts_at(parser->emitter, value);
    if (range.low >= 0 && range.high <= 1)
        return value;
    struct comparison is_boolean = {
        EMIT(parser->emitter, OP_LOAD_CLASS, JAVA_LONG, array), IF_EQUAL,
        class_constant(parser->graph, primitive_array_classes[JAVA_BOOLEAN])};
    struct node *mask = emit_select(parser->emitter, is_boolean, int_constant(parser->graph, 1),
                                    int_constant(parser->graph, -1));
    return EMIT(parser->emitter, OP_AND, JAVA_INT, value, mask);
}

void parse_array_store(struct parser *parser, enum java_type type)
{
    struct node *value = pop(parser, type), *index = pop(parser, JAVA_INT),
                *array = pop(parser, JAVA_REFERENCE);
    check_index(parser, array, index);
    if (type == JAVA_REFERENCE)
        check_element_class(parser, array, value);
    else if (type == JAVA_BYTE)
        value = narrow_for_bytes(parser, array, value);
    value = emit_narrow(parser->emitter, type, value);
    place(parser->emitter, NODE(parser->graph, OP_STORE_ELEMENT, JAVA_VOID, array, index, value))
        ->memory_type = type;
}

struct node *emit_allocation(struct parser *parser, enum operation operation, struct class *class,
                             struct node *operand)
{
    struct graph *graph = parser->graph;
    if (operation == OP_NEW_ARRAY)
        check(parser, (struct comparison){operand, IF_AT_LEAST, int_constant(graph, 0)},
              TRAP_NEGATIVE_LENGTH, operand, NULL);
    struct node *inputs[] = {int_constant(graph, REQUEST_HEAP), operand};
    struct node *node = node_from(graph, operation, JAVA_REFERENCE, inputs, operand ? 2 : 1);
    node->allocation = ARENA_NEW(graph->arena, struct allocation);
    node->allocation->class = class;
    node->allocation->position = parser->position;
    node->facts = facts_exact(class);
    parser->builder->has_allocations = parser->builder->optimizes;
    compilation_use_loader(graph->compilation, class->loader);
    emit_throwing(parser, node, state_before(parser));
    if (operation == OP_NEW_ARRAY)
        facts_learn(parser->emitter, operand, facts_range(0, MAX_ARRAY_LENGTH));
    return node;
}

/* A few rows are allocated one by one, so that they can be placed or removed like any array. */
static struct node *allocate_rows(struct parser *parser, struct class *class)
{
    struct node *length = pop(parser, JAVA_INT), *count = pop(parser, JAVA_INT);
    struct node *rows = emit_allocation(parser, OP_NEW_ARRAY, class, count);
    for (int32_t i = 0; i < count->integer; i++) {
        struct node *row = emit_allocation(parser, OP_NEW_ARRAY, class->element, length);
        place(parser->emitter, NODE(parser->graph, OP_STORE_ELEMENT, JAVA_VOID, rows,
                                    int_constant(parser->graph, i), row))
            ->memory_type = JAVA_REFERENCE;
    }
    return rows;
}

static struct node *allocate_dimensions(struct parser *parser, struct class *class)
{
    enum {
        MAX_SINGLE_ROWS = 8
    };
    struct graph *graph = parser->graph;
    int32_t count = parser->instruction.value;
    const struct node *first = parser->stack[parser->stack_depth - count];
    if (count == 2 && parser->builder->optimizes && is_constant(first) && first->integer > 0 &&
        first->integer <= MAX_SINGLE_ROWS)
        return allocate_rows(parser, class);
    struct node *lengths = emit_allocation(parser, OP_NEW_ARRAY, primitive_array_classes[JAVA_INT],
                                           int_constant(graph, count));
    while (count--)
        place(parser->emitter, NODE(graph, OP_STORE_ELEMENT, JAVA_VOID, lengths,
                                    int_constant(graph, count), pop(parser, JAVA_INT)))
            ->memory_type = JAVA_INT;
    struct node *array = CALL_RUNTIME(parser, &runtime_allocate_dimensions, state_before(parser),
                                      JAVA_REFERENCE, class_constant(graph, class), lengths);
    array->facts = facts_exact(class);
    return array;
}

void parse_allocation(struct parser *parser)
{
    enum opcode opcode = parser->instruction.opcode;
    uint32_t index = parser->instruction.index;
    struct class *class =
        opcode == BYTECODE_NEWARRAY
            ? primitive_array_classes[index]
            : peek_class(parser->builder->compilation->thread, parser->method->holder, index);
    if (class && opcode == BYTECODE_ANEWARRAY)
        class = class->array_class;
    if (!class) {
        emit_trap(parser, TRAP_UNRESOLVED);
    } else if (opcode == BYTECODE_MULTIANEWARRAY) {
        push(parser, allocate_dimensions(parser, class));
    } else if (opcode != BYTECODE_NEW) {
        push(parser, emit_allocation(parser, OP_NEW_ARRAY, class, pop(parser, JAVA_INT)));
    } else if (class->access & (ACCESS_ABSTRACT | ACCESS_INTERFACE) ||
               class->layout == LAYOUT_MIRROR || class->state < CLASS_LINKED) {
        emit_trap(parser, class->state < CLASS_LINKED ? TRAP_UNRESOLVED : TRAP_UNUSUAL);
    } else {
        require_initialized(parser, class);
        push(parser, emit_allocation(parser, OP_NEW_INSTANCE, class, NULL));
    }
}

struct node *test_instance(struct parser *parser, struct node *object, struct node *class,
                           unsigned flags)
{
    struct node *test = NODE(parser->graph, OP_IS_INSTANCE, JAVA_INT, object, class);
    test->flags = flags;
    return emit(parser->emitter, test);
}

void parse_type_test(struct parser *parser)
{
    struct graph *graph = parser->graph;
    bool is_cast = parser->instruction.opcode == BYTECODE_CHECKCAST;
    struct node *object = pop(parser, JAVA_REFERENCE);
    struct class *class = peek_class(parser->builder->compilation->thread, parser->method->holder,
                                     parser->instruction.index);
    if (!class) { /* Null needs no class, so one that is never loaded must not trap forever. */
        struct fork fork = fork_on(parser->builder, is_null(graph, object), 0.999F);
        enter_arm(parser->builder, fork.no);
        emit_trap(parser, TRAP_UNRESOLVED);
        enter_arm(parser->builder, fork.yes);
        push(parser, constant_of(graph, is_cast ? JAVA_REFERENCE : JAVA_INT, 0));
        return;
    }
    bool is_known = parser->builder->optimizes &&
                    facts_is_instance(facts_at(parser->emitter, object), class) != MAYBE;
    if (!is_known && !facts_checked(class).is_exact && (is_cast || class_is_interface(class)))
        guess_only_class(parser, object, is_cast ? class : NULL);
    struct node *wanted = class_constant(graph, class);
    struct node *test = test_instance(parser, object, wanted, is_cast ? NODE_NULL_PASSES : 0);
    if (is_cast)
        check(parser, is_true(graph, test), TRAP_CLASS_CAST, object, wanted);
    push(parser, is_cast ? object : test);
}
