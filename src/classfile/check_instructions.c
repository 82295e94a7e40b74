/* The verifier's rule for each instruction. Those on primitives come from the stack patterns. */
#include "classfile/checker.h"
#include "classfile/names.h"
#include "classfile/stack_effect.h"

#include <string.h>

#define OBJECT_TYPE NAMED_TYPE("java/lang/Object")

/* TYPE_TOP for a reference, or for the end of the pattern. */
static slot_type letter_type(struct checker *checker, char letter)
{
    return letter == 'L' ? TYPE_TOP : descriptor_type(checker, &letter);
}

static slot_type pop_letter(struct checker *checker, char letter)
{
    return letter == 'L' ? pop_reference(checker) : pop_type(checker, letter_type(checker, letter));
}

/* For an instruction that gives no reference, and takes any. */
static void apply_pattern(struct checker *checker, struct stack_pattern pattern)
{
    for (size_t i = strlen(pattern.takes); i > 0; i--)
        pop_letter(checker, pattern.takes[i - 1]);
    if (pattern.gives[0])
        push_type(checker, letter_type(checker, pattern.gives[0]));
}

static slot_type constant_type(struct checker *checker, uint32_t index)
{
    const struct constant_pool *pool = &checker->file->pool;
    switch (pool_tag_at(pool, index)) {
    case POOL_INTEGER ... POOL_DOUBLE:
        return letter_type(checker, java_types[pool_constant_type(pool, index)].letter);
    case POOL_CLASS:
        return NAMED_TYPE("java/lang/Class");
    case POOL_STRING:
        return NAMED_TYPE("java/lang/String");
    case POOL_METHOD_HANDLE:
        return NAMED_TYPE("java/lang/invoke/MethodHandle");
    case POOL_METHOD_TYPE:
        return NAMED_TYPE("java/lang/invoke/MethodType");
    case POOL_DYNAMIC:
        return descriptor_types(checker, pool_member(pool, index).descriptor)->result;
    default:
        REJECT(checker, "Illegal type at constant pool entry %u", index);
    }
}

static void check_constant(struct checker *checker, const struct instruction *instruction)
{
    slot_type type = constant_type(checker, instruction->index);
    EXPECT(checker,
           type_is_wide(type) == (checker->code->bytes[instruction->bci] == BYTECODE_LDC2_W),
           "Illegal type at constant pool entry %u", instruction->index);
    push_type(checker, type);
}

/* Pops null, or an array whose element's descriptor begins with one of `letters`. */
static slot_type pop_array(struct checker *checker, const char *letters)
{
    slot_type array = pop_reference(checker);
    EXPECT(checker,
           array == TYPE_NULL ||
               (type_is_array(array) && strchr(letters, type_name(array)->text[1])),
           "Bad type on operand stack: %s is not an array of the right type",
           describe_slot_type(checker, array));
    return array;
}

/* `position` is the instruction's among the array loads, or among the stores. */
static slot_type pop_index_and_array(struct checker *checker, unsigned position)
{
    static const char *const element_letters[] = {"I", "J", "F", "D", "L[", "BZ", "C", "S"};
    pop_type(checker, TYPE_INT);
    return pop_array(checker, element_letters[position]);
}

static void check_array_load(struct checker *checker, enum opcode opcode)
{
    slot_type array = pop_index_and_array(checker, opcode - BYTECODE_IALOAD);
    if (opcode != BYTECODE_AALOAD)
        push_type(checker, letter_type(checker, stack_patterns[opcode].gives[0]));
    else
        push_type(checker, array == TYPE_NULL
                               ? array
                               : descriptor_type(checker, type_name(array)->text + 1));
}

static void check_array_store(struct checker *checker, enum opcode opcode)
{
    pop_type(checker, opcode == BYTECODE_AASTORE
                          ? OBJECT_TYPE
                          : letter_type(checker, stack_patterns[opcode].takes[2]));
    pop_index_and_array(checker, opcode - BYTECODE_IASTORE);
}

static void check_switch(struct checker *checker, const struct instruction *instruction)
{
    if (checker->file->major_version < VERSION_JAVA_7)
        for (uint32_t bci = instruction->bci + 1; bci % 4; bci++)
            EXPECT(checker, !checker->code->bytes[bci], "Nonzero padding byte in a switch");
    for (uint32_t i = 1; i < instruction->case_count; i++)
        EXPECT(checker,
               instruction_case(instruction, i - 1).key < instruction_case(instruction, i).key,
               "Bad lookupswitch instruction");
    pop_type(checker, TYPE_INT);
}

static void check_return(struct checker *checker, enum opcode opcode)
{
    if (opcode == BYTECODE_RETURN) {
        EXPECT(checker, checker->result == TYPE_TOP, "Method expects a return value");
        EXPECT(checker,
               !checker->this_is_uninitialized || checker->method->name != SYMBOL("<init>"),
               "Constructor must call super() or this() before return");
        return;
    }
    slot_type value = pop_letter(checker, stack_patterns[opcode].takes[0]);
    EXPECT(checker, checker->result != TYPE_TOP, "Method does not expect a return value");
    EXPECT(checker, is_assignable(checker, value, checker->result),
           "Bad return type: %s is not assignable to %s", describe_slot_type(checker, value),
           describe_slot_type(checker, checker->result));
}

static void check_new(struct checker *checker, const struct instruction *instruction)
{
    EXPECT(checker, !type_is_array(class_entry_type(checker, instruction->index)),
           "Illegal new instruction");
    /* An object from an earlier run of this instruction must not pass for the new one. */
    replace_type(checker, uninitialized_type(instruction->bci), TYPE_TOP);
    push_type(checker, uninitialized_type(instruction->bci));
}

static size_t dimensions_of(slot_type type)
{
    const struct symbol *name = type_name(type);
    return name ? strspn(name->text, "[") : 0;
}

static slot_type new_array_type(struct checker *checker, const struct instruction *instruction)
{
    uint32_t index = instruction->index;
    if (instruction->opcode == BYTECODE_NEWARRAY) {
        EXPECT(checker, index >= JAVA_BOOLEAN && index <= JAVA_LONG,
               "Illegal primitive array type");
        return descriptor_type(checker, (const char[]){'[', java_types[index].letter});
    }
    slot_type named = class_entry_type(checker, index);
    if (instruction->opcode == BYTECODE_MULTIANEWARRAY) {
        EXPECT(checker, instruction->value && (size_t)instruction->value <= dimensions_of(named),
               "Illegal dimension in multianewarray instruction: %d", instruction->value);
        return named;
    }
    EXPECT(checker, dimensions_of(named) < MAX_ARRAY_DIMENSIONS,
           "Illegal anewarray instruction, array has more than 255 dimensions");
    return descriptor_type(checker, arena_format(&checker->method_arena,
                                                 type_is_array(named) ? "[%s" : "[L%s;",
                                                 type_name(named)->text));
}

static void check_new_array(struct checker *checker, const struct instruction *instruction)
{
    slot_type array = new_array_type(checker, instruction);
    int32_t lengths = instruction->opcode == BYTECODE_MULTIANEWARRAY ? instruction->value : 1;
    while (lengths-- > 0)
        pop_type(checker, TYPE_INT);
    push_type(checker, array);
}

static void check_type_test(struct checker *checker, const struct instruction *instruction)
{
    slot_type tested = class_entry_type(checker, instruction->index);
    pop_type(checker, OBJECT_TYPE);
    push_type(checker, instruction->opcode == BYTECODE_CHECKCAST ? tested : TYPE_INT);
}

void check_instruction(struct checker *checker, const struct instruction *instruction)
{
    enum opcode opcode = instruction->opcode;
    struct stack_pattern pattern = stack_patterns[opcode];
    switch (opcode) {
    case BYTECODE_ACONST_NULL:
        push_type(checker, TYPE_NULL);
        break;
    case BYTECODE_LDC:
        check_constant(checker, instruction);
        break;
    case BYTECODE_ILOAD ... BYTECODE_ALOAD:
        push_type(checker,
                  load_local(checker, instruction->index, letter_type(checker, pattern.gives[0])));
        break;
    case BYTECODE_ISTORE ... BYTECODE_ASTORE:
        store_local(checker, instruction->index, pop_letter(checker, pattern.takes[0]));
        break;
    case BYTECODE_IINC:
        load_local(checker, instruction->index, TYPE_INT);
        break;
    case BYTECODE_IALOAD ... BYTECODE_SALOAD:
        check_array_load(checker, opcode);
        break;
    case BYTECODE_IASTORE ... BYTECODE_SASTORE:
        check_array_store(checker, opcode);
        break;
    case BYTECODE_ARRAYLENGTH:
        pop_array(checker, "ZCFDBSIJL[");
        push_type(checker, TYPE_INT);
        break;
    case BYTECODE_POP ... BYTECODE_SWAP:
        shuffle_types(checker, opcode);
        break;
    case BYTECODE_JSR ... BYTECODE_RET:
        REJECT(checker, "Bad instruction");
    case BYTECODE_TABLESWITCH ... BYTECODE_LOOKUPSWITCH:
        check_switch(checker, instruction);
        break;
    case BYTECODE_IRETURN ... BYTECODE_RETURN:
        check_return(checker, opcode);
        break;
    case BYTECODE_GETSTATIC ... BYTECODE_PUTFIELD:
        check_field_instruction(checker, instruction);
        break;
    case BYTECODE_INVOKEVIRTUAL ... BYTECODE_INVOKEDYNAMIC:
        check_call(checker, instruction);
        break;
    case BYTECODE_NEW:
        check_new(checker, instruction);
        break;
    case BYTECODE_NEWARRAY ... BYTECODE_ANEWARRAY:
    case BYTECODE_MULTIANEWARRAY:
        check_new_array(checker, instruction);
        break;
    case BYTECODE_ATHROW:
        pop_type(checker, NAMED_TYPE("java/lang/Throwable"));
        break;
    case BYTECODE_CHECKCAST ... BYTECODE_INSTANCEOF:
        check_type_test(checker, instruction);
        break;
    default:
        apply_pattern(checker, pattern);
    }
}
