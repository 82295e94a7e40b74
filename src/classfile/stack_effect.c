/* The table of stack effects, and the effects that come from descriptors instead. */
#include "classfile/stack_effect.h"

#include <string.h>

enum {
    MAX_SHUFFLED_SLOTS = 4,
    MAX_SLOT_SIZE = 16,
};

const struct stack_pattern stack_patterns[BYTECODE_COUNT] = {
    [BYTECODE_NOP] = {"", ""},
    [BYTECODE_ACONST_NULL] = {"", "L"},
    [BYTECODE_LCONST_0] = {"", "J"},
    [BYTECODE_FCONST_0] = {"", "F"},
    [BYTECODE_DCONST_0] = {"", "D"},
    [BYTECODE_SIPUSH] = {"", "I"},
    [BYTECODE_ILOAD] = {"", "I"},
    [BYTECODE_LLOAD] = {"", "J"},
    [BYTECODE_FLOAD] = {"", "F"},
    [BYTECODE_DLOAD] = {"", "D"},
    [BYTECODE_ALOAD] = {"", "L"},
    [BYTECODE_IALOAD] = {"LI", "I"},
    [BYTECODE_LALOAD] = {"LI", "J"},
    [BYTECODE_FALOAD] = {"LI", "F"},
    [BYTECODE_DALOAD] = {"LI", "D"},
    [BYTECODE_AALOAD] = {"LI", "L"},
    [BYTECODE_BALOAD] = {"LI", "I"},
    [BYTECODE_CALOAD] = {"LI", "I"},
    [BYTECODE_SALOAD] = {"LI", "I"},
    [BYTECODE_ISTORE] = {"I", ""},
    [BYTECODE_LSTORE] = {"J", ""},
    [BYTECODE_FSTORE] = {"F", ""},
    [BYTECODE_DSTORE] = {"D", ""},
    [BYTECODE_ASTORE] = {"L", ""},
    [BYTECODE_IASTORE] = {"LII", ""},
    [BYTECODE_LASTORE] = {"LIJ", ""},
    [BYTECODE_FASTORE] = {"LIF", ""},
    [BYTECODE_DASTORE] = {"LID", ""},
    [BYTECODE_AASTORE] = {"LIL", ""},
    [BYTECODE_BASTORE] = {"LII", ""},
    [BYTECODE_CASTORE] = {"LII", ""},
    [BYTECODE_SASTORE] = {"LII", ""},
    [BYTECODE_POP] = {"a", ""},
    [BYTECODE_POP2] = {"ab", ""},
    [BYTECODE_DUP] = {"a", "aa"},
    [BYTECODE_DUP_X1] = {"ab", "bab"},
    [BYTECODE_DUP_X2] = {"abc", "cabc"},
    [BYTECODE_DUP2] = {"ab", "abab"},
    [BYTECODE_DUP2_X1] = {"abc", "bcabc"},
    [BYTECODE_DUP2_X2] = {"abcd", "cdabcd"},
    [BYTECODE_SWAP] = {"ab", "ba"},
    [BYTECODE_IADD] = {"II", "I"},
    [BYTECODE_LADD] = {"JJ", "J"},
    [BYTECODE_FADD] = {"FF", "F"},
    [BYTECODE_DADD] = {"DD", "D"},
    [BYTECODE_ISUB] = {"II", "I"},
    [BYTECODE_LSUB] = {"JJ", "J"},
    [BYTECODE_FSUB] = {"FF", "F"},
    [BYTECODE_DSUB] = {"DD", "D"},
    [BYTECODE_IMUL] = {"II", "I"},
    [BYTECODE_LMUL] = {"JJ", "J"},
    [BYTECODE_FMUL] = {"FF", "F"},
    [BYTECODE_DMUL] = {"DD", "D"},
    [BYTECODE_IDIV] = {"II", "I"},
    [BYTECODE_LDIV] = {"JJ", "J"},
    [BYTECODE_FDIV] = {"FF", "F"},
    [BYTECODE_DDIV] = {"DD", "D"},
    [BYTECODE_IREM] = {"II", "I"},
    [BYTECODE_LREM] = {"JJ", "J"},
    [BYTECODE_FREM] = {"FF", "F"},
    [BYTECODE_DREM] = {"DD", "D"},
    [BYTECODE_INEG] = {"I", "I"},
    [BYTECODE_LNEG] = {"J", "J"},
    [BYTECODE_FNEG] = {"F", "F"},
    [BYTECODE_DNEG] = {"D", "D"},
    [BYTECODE_ISHL] = {"II", "I"},
    [BYTECODE_LSHL] = {"JI", "J"},
    [BYTECODE_ISHR] = {"II", "I"},
    [BYTECODE_LSHR] = {"JI", "J"},
    [BYTECODE_IUSHR] = {"II", "I"},
    [BYTECODE_LUSHR] = {"JI", "J"},
    [BYTECODE_IAND] = {"II", "I"},
    [BYTECODE_LAND] = {"JJ", "J"},
    [BYTECODE_IOR] = {"II", "I"},
    [BYTECODE_LOR] = {"JJ", "J"},
    [BYTECODE_IXOR] = {"II", "I"},
    [BYTECODE_LXOR] = {"JJ", "J"},
    [BYTECODE_IINC] = {"", ""},
    [BYTECODE_I2L] = {"I", "J"},
    [BYTECODE_I2F] = {"I", "F"},
    [BYTECODE_I2D] = {"I", "D"},
    [BYTECODE_L2I] = {"J", "I"},
    [BYTECODE_L2F] = {"J", "F"},
    [BYTECODE_L2D] = {"J", "D"},
    [BYTECODE_F2I] = {"F", "I"},
    [BYTECODE_F2L] = {"F", "J"},
    [BYTECODE_F2D] = {"F", "D"},
    [BYTECODE_D2I] = {"D", "I"},
    [BYTECODE_D2L] = {"D", "J"},
    [BYTECODE_D2F] = {"D", "F"},
    [BYTECODE_I2B] = {"I", "I"},
    [BYTECODE_I2C] = {"I", "I"},
    [BYTECODE_I2S] = {"I", "I"},
    [BYTECODE_LCMP] = {"JJ", "I"},
    [BYTECODE_FCMPL] = {"FF", "I"},
    [BYTECODE_FCMPG] = {"FF", "I"},
    [BYTECODE_DCMPL] = {"DD", "I"},
    [BYTECODE_DCMPG] = {"DD", "I"},
    [BYTECODE_IFEQ] = {"I", ""},
    [BYTECODE_IFNE] = {"I", ""},
    [BYTECODE_IFLT] = {"I", ""},
    [BYTECODE_IFGE] = {"I", ""},
    [BYTECODE_IFGT] = {"I", ""},
    [BYTECODE_IFLE] = {"I", ""},
    [BYTECODE_IF_ICMPEQ] = {"II", ""},
    [BYTECODE_IF_ICMPNE] = {"II", ""},
    [BYTECODE_IF_ICMPLT] = {"II", ""},
    [BYTECODE_IF_ICMPGE] = {"II", ""},
    [BYTECODE_IF_ICMPGT] = {"II", ""},
    [BYTECODE_IF_ICMPLE] = {"II", ""},
    [BYTECODE_IF_ACMPEQ] = {"LL", ""},
    [BYTECODE_IF_ACMPNE] = {"LL", ""},
    [BYTECODE_GOTO] = {"", ""},
    [BYTECODE_JSR] = {"", "L"},
    [BYTECODE_RET] = {"", ""},
    [BYTECODE_TABLESWITCH] = {"I", ""},
    [BYTECODE_LOOKUPSWITCH] = {"I", ""},
    [BYTECODE_IRETURN] = {"I", ""},
    [BYTECODE_LRETURN] = {"J", ""},
    [BYTECODE_FRETURN] = {"F", ""},
    [BYTECODE_DRETURN] = {"D", ""},
    [BYTECODE_ARETURN] = {"L", ""},
    [BYTECODE_RETURN] = {"", ""},
    [BYTECODE_NEW] = {"", "L"},
    [BYTECODE_NEWARRAY] = {"I", "L"},
    [BYTECODE_ANEWARRAY] = {"I", "L"},
    [BYTECODE_ARRAYLENGTH] = {"L", "I"},
    [BYTECODE_ATHROW] = {"L", ""},
    [BYTECODE_CHECKCAST] = {"L", "L"},
    [BYTECODE_INSTANCEOF] = {"L", "I"},
    [BYTECODE_MONITORENTER] = {"L", ""},
    [BYTECODE_MONITOREXIT] = {"L", ""},
    [BYTECODE_IFNULL] = {"L", ""},
    [BYTECODE_IFNONNULL] = {"L", ""},
};

static enum java_type stack_type_of(char letter)
{
    return java_types[java_type_of(letter)].on_stack;
}

enum java_type pool_constant_type(const struct constant_pool *pool, uint32_t index)
{
    static const enum java_type by_tag[POOL_INVOKE_DYNAMIC + 1] = {
        [POOL_INTEGER] = JAVA_INT,
        [POOL_FLOAT] = JAVA_FLOAT,
        [POOL_LONG] = JAVA_LONG,
        [POOL_DOUBLE] = JAVA_DOUBLE,
        [POOL_CLASS] = JAVA_REFERENCE,
        [POOL_STRING] = JAVA_REFERENCE,
        [POOL_METHOD_HANDLE] = JAVA_REFERENCE,
        [POOL_METHOD_TYPE] = JAVA_REFERENCE,
    };
    enum pool_tag tag = pool_tag_at(pool, index);
    return tag == POOL_DYNAMIC ? stack_type_of(pool_member(pool, index).descriptor->text[0])
                               : by_tag[tag];
}

static struct stack_effect field_effect(enum opcode opcode, const char *descriptor)
{
    enum java_type type = stack_type_of(descriptor[0]);
    uint32_t receiver = opcode == BYTECODE_GETFIELD || opcode == BYTECODE_PUTFIELD;
    if (opcode == BYTECODE_GETFIELD || opcode == BYTECODE_GETSTATIC)
        return (struct stack_effect){receiver, type};
    return (struct stack_effect){receiver + java_types[type].slots, JAVA_VOID};
}

static struct stack_effect call_effect(enum opcode opcode, const char *descriptor)
{
    uint32_t slots = opcode != BYTECODE_INVOKESTATIC && opcode != BYTECODE_INVOKEDYNAMIC;
    const char *result = descriptor_result(descriptor, &slots);
    return (struct stack_effect){slots, stack_type_of(*result)};
}

static struct stack_effect pattern_effect(struct stack_pattern pattern)
{
    struct stack_effect effect = {0, java_type_of(pattern.gives[0])};
    for (const char *letter = pattern.takes; *letter; letter++)
        effect.taken_slots += java_types[java_type_of(*letter)].slots;
    return effect;
}

struct stack_effect instruction_stack_effect(const struct constant_pool *pool,
                                             const struct instruction *instruction)
{
    enum opcode opcode = instruction->opcode;
    switch (opcode) {
    case BYTECODE_LDC:
        return (struct stack_effect){0, pool_constant_type(pool, instruction->index)};
    case BYTECODE_GETSTATIC ... BYTECODE_PUTFIELD:
        return field_effect(opcode, pool_member(pool, instruction->index).descriptor->text);
    case BYTECODE_INVOKEVIRTUAL ... BYTECODE_INVOKEDYNAMIC:
        return call_effect(opcode, pool_member(pool, instruction->index).descriptor->text);
    case BYTECODE_MULTIANEWARRAY:
        return (struct stack_effect){(uint32_t)instruction->value, JAVA_REFERENCE};
    default:
        return pattern_effect(stack_patterns[opcode]);
    }
}

uint32_t stack_shuffle(enum opcode opcode, void *stack, uint32_t depth, size_t slot_size)
{
    char taken[MAX_SHUFFLED_SLOTS * MAX_SLOT_SIZE], *slots = stack;
    uint32_t count = (uint32_t)strlen(stack_patterns[opcode].takes);
    depth -= count;
    memcpy(taken, slots + depth * slot_size, count * slot_size);
    for (const char *letter = stack_patterns[opcode].gives; *letter; letter++, depth++)
        memcpy(slots + depth * slot_size, taken + (size_t)(*letter - 'a') * slot_size, slot_size);
    return depth;
}
