/* Intrinsics of Math and of the boxes. */
#include "base/clock.h"
#include "jit/builder/intrinsics.h"
#include "jit/builder/library/arc_functions.h"
#include "jit/builder/runtime_functions.h"
#include "jit/x86_64/processor.h"
#include "vm/loader.h"
#include "vm/math_functions.h"
#include "vm/native.h"
#include <time.h>

INTRINSIC(one_operation)
{
    enum java_type type = java_types[call->method->signature->result].on_stack;
    call->result = emit(parser->emitter, node_from(parser->graph, self->detail, type,
                                                   call->arguments, call->argument_count));
    return true;
}

/* A test of the result then compares the operands themselves. */
INTRINSIC(compare)
{
    struct node *operands[2];
    for (int i = 0; i < 2; i++) {
        struct node *operand = call->arguments[i];
        operands[i] = operand->type == JAVA_LONG
                          ? operand
                          : EMIT(parser->emitter, OP_CONVERT, JAVA_LONG, operand);
    }
    call->result = EMIT(parser->emitter, OP_COMPARE, JAVA_INT, operands[0], operands[1]);
    return true;
}

INTRINSIC(extreme)
{
    struct node *left = call->arguments[0], *right = call->arguments[1];
    if (is_floating_type(left->type))
        return one_operation(parser, call, self);
    call->result = emit_select(
        parser->emitter,
        (struct comparison){left, self->detail == OP_MINIMUM ? IF_LESS : IF_GREATER, right}, left,
        right);
    return true;
}

INTRINSIC(absolute)
{
    struct node *value = call->arguments[0];
    if (is_floating_type(value->type))
        return one_operation(parser, call, self);
    struct comparison is_negative = {value, IF_LESS, constant_of(parser->graph, value->type, 0)};
    call->result = emit_select(parser->emitter, is_negative,
                               EMIT(parser->emitter, OP_NEGATE, value->type, value), value);
    return true;
}

INTRINSIC(rotate_right)
{
    call->result =
        EMIT(parser->emitter, OP_ROTATE_LEFT, call->arguments[0]->type, call->arguments[0],
             EMIT(parser->emitter, OP_NEGATE, JAVA_INT, call->arguments[1]));
    return true;
}

static bool call_pure_function(struct parser *parser, struct invocation *call, void *address)
{
    struct graph *graph = parser->graph;
    struct runtime_function *function = ARENA_NEW(graph->arena, struct runtime_function);
    *function = (struct runtime_function){.name = call->method->name->text, .address = address};
    call->result =
        emit_runtime_call(parser, function, NULL,
                          node_from(graph, OP_CALL_RUNTIME, call->method->signature->result,
                                    call->arguments, call->argument_count));
    return true;
}

/* The JDK's natives for these never look at their first two arguments, so they need no JNI frame.
 */
INTRINSIC(strict_function)
{
    void *address = native_library_symbol(
        arena_format(parser->graph->arena, "Java_java_lang_StrictMath_%s", self->name));
    return address && call_pure_function(parser, call, address);
}

INTRINSIC(arc_function)
{
    return call_pure_function(parser, call, self->detail ? arc_cosine : arc_sine);
}

INTRINSIC(math_function)
{
    return call_pure_function(parser, call, math_function_of(call->method)->address);
}

INTRINSIC(power)
{
    if (call->arguments[1] != constant_of(parser->graph, JAVA_DOUBLE, (union value){.d = 2}.j))
        return math_function(parser, call, self);
    call->result =
        EMIT(parser->emitter, OP_MULTIPLY, JAVA_DOUBLE, call->arguments[0], call->arguments[0]);
    return true;
}

INTRINSIC(multiply_add)
{
    return may_use_avx2() && __builtin_cpu_supports("fma") ? one_operation(parser, call, self)
                                                           : math_function(parser, call, self);
}

/* The product fits if its high half only repeats the sign of the low one. */
INTRINSIC(exact_product)
{
    if (!may_guess(parser, TRAP_INTRINSIC))
        return false;
    struct emitter *emitter = parser->emitter;
    struct node *left = call->arguments[0], *right = call->arguments[1];
    call->result = EMIT(emitter, OP_MULTIPLY, JAVA_LONG, left, right);
    guard(parser,
          (struct comparison){EMIT(emitter, OP_MULTIPLY_HIGH, JAVA_LONG, left, right), IF_EQUAL,
                              emit_with_constant(emitter, OP_SHIFT_RIGHT, call->result, 63)},
          TRAP_INTRINSIC);
    return true;
}

/* `detail` is the clock. */
INTRINSIC(read_clock)
{
    call->result = CALL_RUNTIME(parser, &runtime_clock, NULL, JAVA_LONG,
                                int_constant(parser->graph, self->detail));
    if (self->detail == CLOCK_REALTIME)
        call->result = emit_with_constant(parser->emitter, OP_DIVIDE, call->result,
                                          NANOSECONDS_PER_MILLISECOND);
    return true;
}

/* Null until the class that holds it is initialized. */
static struct node *box_cache(struct parser *parser, struct class *box)
{
    struct arena *arena = parser->graph->arena;
    const char *name = box->name->text, *simple_name = name + sizeof("java/lang");
    struct class *holder = class_find_loaded(
        boot_loader, symbol_of(arena_format(arena, "%s$%sCache", name, simple_name)));
    struct field *field = holder
                              ? class_declared_field(holder, SYMBOL("cache"),
                                                     symbol_of(arena_format(arena, "[L%s;", name)))
                              : NULL;
    if (!field || holder->state != CLASS_INITIALIZED)
        return NULL;
    return object_constant(parser->graph, parser->graph->method->holder->loader,
                           load_reference(*holder->mirror, field->offset));
}

/* One node in place of the cache's branches, so that a box can be removed whatever its value. */
INTRINSIC(box)
{
    struct class *class = call->method->holder;
    struct node *value = call->arguments[0];
    struct facts room = facts_unknown(call->method->signature->parameters[0]),
                 range = facts_at(parser->emitter, value);
    struct node *cache = parser->builder->optimizes ? box_cache(parser, class) : NULL;
    if (!cache || range.low < room.low || range.high > room.high)
        return false;
    call->result = emit_allocation(parser, OP_BOX, class, value);
    call->result->allocation->cache = cache->object;
    call->result->allocation->cache_low = self->detail;
    return true;
}

#define MATH "java/lang/Math"
#define STRICT(name)                                           \
    {                                                          \
        "java/lang/StrictMath", name, .build = strict_function \
    }
#define BITS(class)                                                                  \
    {class, "numberOfLeadingZeros", .build = one_operation, OP_LEADING_ZEROS},       \
        {class, "numberOfTrailingZeros", .build = one_operation, OP_TRAILING_ZEROS}, \
        {class, "bitCount", .build = one_operation, OP_BIT_COUNT},                   \
        {class, "reverseBytes", .build = one_operation, OP_REVERSE_BYTES},           \
        {class, "rotateLeft", .build = one_operation, OP_ROTATE_LEFT},               \
    {                                                                                \
        class, "rotateRight", .build = rotate_right                                  \
    }

const struct intrinsic number_intrinsics[] = {
    {MATH, "min", .build = extreme, OP_MINIMUM},
    {MATH, "max", .build = extreme, OP_MAXIMUM},
    {MATH, "abs", .build = absolute, OP_ABSOLUTE},
    {MATH, "sqrt", .build = one_operation, OP_SQUARE_ROOT},
    {MATH, "floor", .build = one_operation, OP_FLOOR},
    {MATH, "ceil", .build = one_operation, OP_CEILING},
    {MATH, "rint", .build = one_operation, OP_ROUND_EVEN},
    {MATH, "multiplyHigh", .build = one_operation, OP_MULTIPLY_HIGH},
    {MATH, "sin", .build = math_function},
    {MATH, "cos", .build = math_function},
    {MATH, "tan", .build = math_function},
    {MATH, "exp", .build = math_function},
    {MATH, "log", .build = math_function},
    {MATH, "fma", .build = multiply_add, OP_MULTIPLY_ADD},
    {MATH, "multiplyExact", "(JJ)", .build = exact_product},
    {MATH, "pow", .build = power},
    {"java/lang/StrictMath", "sqrt", .build = one_operation, OP_SQUARE_ROOT},
    STRICT("sin"),
    STRICT("cos"),
    STRICT("tan"),
    {"java/lang/StrictMath", "asin", .build = arc_function, false},
    {"java/lang/StrictMath", "acos", .build = arc_function, true},
    STRICT("atan"),
    STRICT("atan2"),
    STRICT("log"),
    STRICT("log10"),
    STRICT("log1p"),
    STRICT("expm1"),
    STRICT("sinh"),
    STRICT("cosh"),
    STRICT("tanh"),
    BITS("java/lang/Integer"),
    BITS("java/lang/Long"),
    {"java/lang/Float", "floatToRawIntBits", .build = one_operation, OP_REINTERPRET},
    {"java/lang/Float", "intBitsToFloat", .build = one_operation, OP_REINTERPRET},
    {"java/lang/Double", "doubleToRawLongBits", .build = one_operation, OP_REINTERPRET},
    {"java/lang/Double", "longBitsToDouble", .build = one_operation, OP_REINTERPRET},
    {"java/lang/Integer", "compare", .build = compare},
    {"java/lang/Long", "compare", .build = compare},
    {"java/lang/Integer", "valueOf", "(I)", .build = box, INT8_MIN},
    {"java/lang/Long", "valueOf", "(J)", .build = box, INT8_MIN},
    {"java/lang/Short", "valueOf", "(S)", .build = box, INT8_MIN},
    {"java/lang/Character", "valueOf", "(C)", .build = box, 0},
    {"java/lang/System", "nanoTime", .build = read_clock, CLOCK_MONOTONIC},
    {"java/lang/System", "currentTimeMillis", .build = read_clock, CLOCK_REALTIME},
    {0},
};
