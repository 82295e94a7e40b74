/* Decodes instructions into the normal form that bytecode.h describes. */
#include "classfile/bytecode.h"

#include "classfile/class_file.h"

const struct bytecode_description bytecode_descriptions[BYTECODE_COUNT] = {
#define BYTECODE(name, mnemonic, length, flags) {mnemonic, length, flags},
#include "classfile/bytecodes.def"
#undef BYTECODE
};

enum {
    SHORT_FORMS_PER_TYPE = 4, /* xload_0 to xload_3 */
    TABLE_CASE_SIZE = 4,
    LOOKUP_CASE_SIZE = 8,
};

static uint32_t switch_operands(uint32_t bci)
{
    return (uint32_t)align_up(bci + 1, 4);
}

/* A table's `value` is its lowest key. */
static void decode_switch(struct instruction *instruction, const uint8_t *bytes)
{
    const uint8_t *operands = bytes + switch_operands(instruction->bci);
    uint32_t case_size = LOOKUP_CASE_SIZE;
    instruction->target = instruction->bci + read_u4(operands);
    if (instruction->opcode == BYTECODE_TABLESWITCH) {
        case_size = TABLE_CASE_SIZE;
        instruction->value = (int32_t)read_u4(operands + 4);
        instruction->case_count = read_u4(operands + 8) - read_u4(operands + 4) + 1;
        instruction->cases = operands + 12;
    } else {
        instruction->case_count = read_u4(operands + 4);
        instruction->cases = operands + 8;
    }
    instruction->next =
        (uint32_t)(instruction->cases - bytes) + instruction->case_count * case_size;
}

static void decode_wide(struct instruction *instruction, const uint8_t *operands)
{
    instruction->opcode = operands[0];
    instruction->index = read_u2(operands + 1);
    instruction->next = instruction->bci + 2 * bytecode_descriptions[operands[0]].length;
    if (instruction->opcode == BYTECODE_IINC)
        instruction->value = (int16_t)read_u2(operands + 3);
}

static void decode_short_form(struct instruction *instruction, enum opcode first_short,
                              enum opcode first_general)
{
    uint32_t position = instruction->opcode - first_short;
    instruction->opcode = first_general + position / SHORT_FORMS_PER_TYPE;
    instruction->index = position % SHORT_FORMS_PER_TYPE;
}

static void decode_constant(struct instruction *instruction, enum opcode normal, int32_t value)
{
    instruction->opcode = normal;
    instruction->value = value;
}

struct instruction instruction_decode(const uint8_t *bytes, uint32_t bci)
{
    int opcode = bytes[bci];
    const uint8_t *operands = bytes + bci + 1;
    struct instruction decoded = {
        .opcode = opcode, .bci = bci, .next = bci + bytecode_descriptions[opcode].length};
    switch (opcode) {
    case BYTECODE_ICONST_M1 ... BYTECODE_ICONST_5:
        decode_constant(&decoded, BYTECODE_SIPUSH, opcode - BYTECODE_ICONST_0);
        break;
    case BYTECODE_LCONST_1:
        decode_constant(&decoded, BYTECODE_LCONST_0, 1);
        break;
    case BYTECODE_FCONST_1 ... BYTECODE_FCONST_2:
        decode_constant(&decoded, BYTECODE_FCONST_0, opcode - BYTECODE_FCONST_0);
        break;
    case BYTECODE_DCONST_1:
        decode_constant(&decoded, BYTECODE_DCONST_0, 1);
        break;
    case BYTECODE_BIPUSH:
        decode_constant(&decoded, BYTECODE_SIPUSH, (int8_t)operands[0]);
        break;
    case BYTECODE_SIPUSH:
        decoded.value = (int16_t)read_u2(operands);
        break;
    case BYTECODE_LDC_W:
    case BYTECODE_LDC2_W:
        decoded.opcode = BYTECODE_LDC;
        decoded.index = read_u2(operands);
        break;
    case BYTECODE_IINC:
        decoded.index = operands[0];
        decoded.value = (int32_t)(int8_t)operands[1];
        break;
    case BYTECODE_LDC:
    case BYTECODE_ILOAD ... BYTECODE_ALOAD:
    case BYTECODE_ISTORE ... BYTECODE_ASTORE:
    case BYTECODE_RET:
    case BYTECODE_NEWARRAY:
        decoded.index = operands[0];
        break;
    case BYTECODE_ILOAD_0 ... BYTECODE_ALOAD_3:
        decode_short_form(&decoded, BYTECODE_ILOAD_0, BYTECODE_ILOAD);
        break;
    case BYTECODE_ISTORE_0 ... BYTECODE_ASTORE_3:
        decode_short_form(&decoded, BYTECODE_ISTORE_0, BYTECODE_ISTORE);
        break;
    case BYTECODE_IFEQ ... BYTECODE_JSR:
    case BYTECODE_IFNULL:
    case BYTECODE_IFNONNULL:
        decoded.target = bci + (uint32_t)(int16_t)read_u2(operands);
        break;
    case BYTECODE_GOTO_W:
    case BYTECODE_JSR_W:
        decoded.opcode = opcode == BYTECODE_GOTO_W ? BYTECODE_GOTO : BYTECODE_JSR;
        decoded.target = bci + read_u4(operands);
        break;
    case BYTECODE_TABLESWITCH:
    case BYTECODE_LOOKUPSWITCH:
        decode_switch(&decoded, bytes);
        break;
    case BYTECODE_MULTIANEWARRAY:
        decoded.index = read_u2(operands);
        decoded.value = operands[2];
        break;
    case BYTECODE_GETSTATIC ... BYTECODE_NEW:
    case BYTECODE_ANEWARRAY:
    case BYTECODE_CHECKCAST:
    case BYTECODE_INSTANCEOF:
        decoded.index = read_u2(operands);
        break;
    case BYTECODE_WIDE:
        decode_wide(&decoded, operands);
        break;
    default:
        break;
    }
    return decoded;
}

struct switch_case instruction_case(const struct instruction *instruction, uint32_t index)
{
    if (instruction->opcode == BYTECODE_TABLESWITCH) {
        uint32_t offset = read_u4(instruction->cases + (size_t)index * TABLE_CASE_SIZE);
        return (struct switch_case){instruction->value + (int32_t)index, instruction->bci + offset};
    }
    const uint8_t *pair = instruction->cases + (size_t)index * LOOKUP_CASE_SIZE;
    return (struct switch_case){(int32_t)read_u4(pair), instruction->bci + read_u4(pair + 4)};
}

static bool can_be_wide(uint8_t opcode)
{
    return (opcode >= BYTECODE_ILOAD && opcode <= BYTECODE_ALOAD) ||
           (opcode >= BYTECODE_ISTORE && opcode <= BYTECODE_ASTORE) || opcode == BYTECODE_IINC ||
           opcode == BYTECODE_RET;
}

static bool switch_fits(const uint8_t *bytes, uint32_t length, uint32_t bci)
{
    bool is_table = bytes[bci] == BYTECODE_TABLESWITCH;
    uint32_t operands = switch_operands(bci), cases = operands + (is_table ? 12 : 8);
    if (cases > length)
        return false;
    int64_t first = (int32_t)read_u4(bytes + operands + 4);
    if (!is_table)
        return first >= 0 && first * LOOKUP_CASE_SIZE <= length - cases;
    int64_t count = (int32_t)read_u4(bytes + operands + 8) - first + 1;
    return count > 0 && count * TABLE_CASE_SIZE <= length - cases;
}

bool instruction_is_decodable(const uint8_t *bytes, uint32_t length, uint32_t bci)
{
    uint8_t opcode = bytes[bci];
    if (opcode >= BYTECODE_COUNT)
        return false;
    if (bytecode_descriptions[opcode].length)
        return bci + bytecode_descriptions[opcode].length <= length;
    if (opcode != BYTECODE_WIDE)
        return switch_fits(bytes, length, bci);
    return bci + 1 < length && can_be_wide(bytes[bci + 1]) &&
           bci + 2 * bytecode_descriptions[bytes[bci + 1]].length <= length;
}
