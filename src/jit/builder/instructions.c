/* The meaning of each bytecode, or where to find it. Families run in the order int, long, float,
 * double, reference, byte, char, short. */
#include "jit/builder/parser.h"
#include "jit/builder/runtime_functions.h"
#include "vm/call.h"
#include <string.h>

static const enum java_type family_types[] = {JAVA_INT,       JAVA_LONG, JAVA_FLOAT, JAVA_DOUBLE,
                                              JAVA_REFERENCE, JAVA_BYTE, JAVA_CHAR,  JAVA_SHORT};
static const enum condition family_conditions[] = {IF_EQUAL,    IF_NOT_EQUAL, IF_LESS,
                                                   IF_AT_LEAST, IF_GREATER,   IF_AT_MOST};

static void parse_constant(struct parser *parser)
{
    struct class *holder = parser->method->holder;
    uint32_t index = parser->instruction.index;
    enum pool_tag tag = holder->file->pool.tags[index];
    if (tag >= POOL_INTEGER && tag <= POOL_DOUBLE) {
        static const enum java_type types[] = {JAVA_INT, JAVA_FLOAT, JAVA_LONG, JAVA_DOUBLE};
        push(parser, constant_of(parser->graph, types[tag - POOL_INTEGER],
                                 holder->file->pool.values[index].long_value));
        return;
    }
    root constant = peek_constant(parser->builder->compilation->thread, holder, index);
    union value value;
    if (!constant)
        emit_trap(parser, TRAP_UNRESOLVED);
    else if (tag == POOL_DYNAMIC &&
             java_type_of(*pool_member(&holder->file->pool, index).descriptor->text) !=
                 JAVA_REFERENCE) {
        enum java_type type = java_types[unbox_value(*constant, &value)].on_stack;
        push(parser, constant_of(parser->graph, type, value.j));
    } else
        push(parser, root_constant(parser->graph, constant));
}

static void store_local(struct parser *parser, struct node *value)
{
    parser->locals[parser->instruction.index] = value;
    if (java_types[value->type].slots == 2)
        parser->locals[parser->instruction.index + 1] = NULL;
}

/* Copies the top `count` slots to beneath the `skipped` below them. */
static void duplicate(struct parser *parser, uint32_t count, uint32_t skipped)
{
    struct node **bottom = parser->stack + parser->stack_depth - count - skipped;
    memmove(bottom + count, bottom, (count + skipped) * sizeof(struct node *));
    memcpy(bottom, bottom + count + skipped, count * sizeof(struct node *));
    parser->stack_depth += count;
}

static void parse_binary(struct parser *parser, enum operation operation, enum java_type type)
{
    struct node *right = pop(parser, operation >= OP_SHIFT_LEFT ? JAVA_INT : type),
                *left = pop(parser, type);
    if (operation == OP_REMAINDER && is_floating_type(type)) {
        push(parser,
             CALL_RUNTIME(parser,
                          type == JAVA_FLOAT ? &runtime_float_remainder : &runtime_double_remainder,
                          NULL, type, left, right));
        return;
    }
    if ((operation == OP_DIVIDE || operation == OP_REMAINDER) && is_integer_type(type))
        check(parser, is_true(parser->graph, right), TRAP_DIVISION, NULL, NULL);
    push(parser, EMIT(parser->emitter, operation, type, left, right));
}

static void parse_conversion(struct parser *parser, uint32_t index)
{
    uint32_t from = index / 3, to = index % 3;
    push(parser, EMIT(parser->emitter, OP_CONVERT, family_types[to + (to >= from)],
                      pop(parser, family_types[from])));
}

static void parse_comparison(struct parser *parser, enum java_type type, int if_unordered)
{
    struct node *right = pop(parser, type), *left = pop(parser, type);
    struct node *node = NODE(parser->graph, OP_COMPARE, JAVA_INT, left, right);
    node->integer = if_unordered;
    push(parser, emit(parser->emitter, node));
}

static void parse_test(struct parser *parser, enum java_type type, uint32_t condition,
                       bool against_zero)
{
    struct node *right = against_zero ? constant_of(parser->graph, type, 0) : pop(parser, type);
    parse_branch(parser,
                 (struct comparison){pop(parser, type), family_conditions[condition], right});
}

static struct node *pop_non_null(struct parser *parser)
{
    struct node *object = pop(parser, JAVA_REFERENCE);
    check_non_null(parser, object);
    return object;
}

static void parse_return(struct parser *parser)
{
    enum java_type type = parser->method->signature->result;
    leave_method(parser, &parser->returns,
                 type ? emit_narrow(parser->emitter, type, pop(parser, type)) : NULL);
}

static void parse_arithmetic(struct parser *parser, enum opcode opcode)
{
    static const enum operation by_four[] = {OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_DIVIDE,
                                             OP_REMAINDER};
    static const enum operation by_two[] = {OP_SHIFT_LEFT, OP_SHIFT_RIGHT, OP_SHIFT_RIGHT_UNSIGNED,
                                            OP_AND,        OP_OR,          OP_XOR};
    enum java_type type = family_types[(opcode - BYTECODE_IADD) % (opcode < BYTECODE_ISHL ? 4 : 2)];
    if (opcode < BYTECODE_INEG)
        parse_binary(parser, by_four[(opcode - BYTECODE_IADD) / 4], type);
    else if (opcode < BYTECODE_ISHL)
        push(parser, EMIT(parser->emitter, OP_NEGATE, type, pop(parser, type)));
    else
        parse_binary(parser, by_two[(opcode - BYTECODE_ISHL) / 2], type);
}

void parse_instruction(struct parser *parser)
{
    struct graph *graph = parser->graph;
    const struct instruction *instruction = &parser->instruction;
    enum opcode opcode = instruction->opcode;
    switch (opcode) {
    case BYTECODE_NOP:
        break;
    case BYTECODE_ACONST_NULL:
        push(parser, root_constant(graph, NULL));
        break;
    case BYTECODE_SIPUSH:
    case BYTECODE_LCONST_0:
        push(parser, constant_of(graph, opcode == BYTECODE_SIPUSH ? JAVA_INT : JAVA_LONG,
                                 instruction->value));
        break;
    case BYTECODE_FCONST_0:
    case BYTECODE_DCONST_0:
        push(parser, EMIT(parser->emitter, OP_CONVERT,
                          opcode == BYTECODE_FCONST_0 ? JAVA_FLOAT : JAVA_DOUBLE,
                          int_constant(graph, instruction->value)));
        break;
    case BYTECODE_LDC:
        parse_constant(parser);
        break;
    case BYTECODE_ILOAD ... BYTECODE_ALOAD:
        push(parser, parser->locals[instruction->index]);
        break;
    case BYTECODE_ISTORE ... BYTECODE_ASTORE:
        store_local(parser, pop(parser, family_types[opcode - BYTECODE_ISTORE]));
        break;
    case BYTECODE_IINC:
        store_local(parser,
                    emit_with_constant(parser->emitter, OP_ADD, parser->locals[instruction->index],
                                       instruction->value));
        break;
    case BYTECODE_IALOAD ... BYTECODE_SALOAD:
        parse_array_load(parser, family_types[opcode - BYTECODE_IALOAD]);
        break;
    case BYTECODE_IASTORE ... BYTECODE_SASTORE:
        parse_array_store(parser, family_types[opcode - BYTECODE_IASTORE]);
        break;
    case BYTECODE_POP ... BYTECODE_POP2:
        parser->stack_depth -= 1 + opcode - BYTECODE_POP;
        break;
    case BYTECODE_DUP ... BYTECODE_DUP2_X2:
        duplicate(parser, 1 + (opcode - BYTECODE_DUP) / 3, (opcode - BYTECODE_DUP) % 3);
        break;
    case BYTECODE_SWAP:
        duplicate(parser, 1, 1);
        parser->stack_depth--;
        break;
    case BYTECODE_IADD ... BYTECODE_LXOR:
        parse_arithmetic(parser, opcode);
        break;
    case BYTECODE_I2L ... BYTECODE_D2F:
        parse_conversion(parser, opcode - BYTECODE_I2L);
        break;
    case BYTECODE_I2B ... BYTECODE_I2S:
        push(parser, emit_narrow(parser->emitter, family_types[5 + opcode - BYTECODE_I2B],
                                 pop(parser, JAVA_INT)));
        break;
    case BYTECODE_LCMP:
        parse_comparison(parser, JAVA_LONG, 0);
        break;
    case BYTECODE_FCMPL ... BYTECODE_DCMPG:
        parse_comparison(parser, opcode < BYTECODE_DCMPL ? JAVA_FLOAT : JAVA_DOUBLE,
                         (opcode - BYTECODE_FCMPL) % 2 ? 1 : -1);
        break;
    case BYTECODE_IFEQ ... BYTECODE_IF_ACMPNE:
        parse_test(parser, opcode < BYTECODE_IF_ACMPEQ ? JAVA_INT : JAVA_REFERENCE,
                   (opcode - BYTECODE_IFEQ) % 6, opcode <= BYTECODE_IFLE);
        break;
    case BYTECODE_IFNULL ... BYTECODE_IFNONNULL:
        parse_test(parser, JAVA_REFERENCE, opcode - BYTECODE_IFNULL, true);
        break;
    case BYTECODE_GOTO:
        jump_to(parser, instruction->target);
        break;
    case BYTECODE_TABLESWITCH ... BYTECODE_LOOKUPSWITCH:
        parse_switch(parser);
        break;
    case BYTECODE_IRETURN ... BYTECODE_RETURN:
        parse_return(parser);
        break;
    case BYTECODE_GETSTATIC ... BYTECODE_PUTFIELD:
        parse_field_access(parser);
        break;
    case BYTECODE_INVOKEVIRTUAL ... BYTECODE_INVOKEDYNAMIC:
        parse_call(parser);
        break;
    case BYTECODE_NEW ... BYTECODE_ANEWARRAY:
    case BYTECODE_MULTIANEWARRAY:
        parse_allocation(parser);
        break;
    case BYTECODE_ARRAYLENGTH:
        push(parser, array_length_of(parser, pop(parser, JAVA_REFERENCE)));
        break;
    case BYTECODE_ATHROW:
        throw_exception(parser, pop_non_null(parser));
        break;
    case BYTECODE_CHECKCAST ... BYTECODE_INSTANCEOF:
        parse_type_test(parser);
        break;
    case BYTECODE_MONITORENTER:
        lock_object(parser, pop_non_null(parser), instruction->next);
        break;
    case BYTECODE_MONITOREXIT:
        unlock_object(parser, pop(parser, JAVA_REFERENCE));
        break;
    default:
        FATAL("%s is not in normal form", bytecode_descriptions[opcode].mnemonic);
    }
}
