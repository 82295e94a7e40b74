/* Every opcode in every form, decoded again by Zydis; and the assembler's jumps. */
#include "jit/x86_64/encoder.h"

#include <Zydis/Zydis.h>
#include <criterion/criterion.h>
#include <string.h>

static const struct form {
    const char *name, *mnemonic;
    int extension;
    unsigned properties;
} forms[X_COUNT] = {
#define OPCODE(name, mnemonic, prefix, map, byte, extension, properties) \
    {#name, mnemonic, extension, properties},
#include "jit/x86_64/opcodes.def"
#undef OPCODE
};

struct sample {
    enum opcode opcode;
    bool has_avx;
    int size, reg, third;
    struct place place;
    int32_t number;
};

static ZydisDisassembledInstruction decode(const uint8_t *code, size_t size, uint32_t offset)
{
    ZydisDisassembledInstruction decoded;
    cr_assert(ZYAN_SUCCESS(ZydisDisassembleIntel(ZYDIS_MACHINE_MODE_LONG_64, offset, code + offset,
                                                 size - offset, &decoded)));
    return decoded;
}

/* Whether the register is general or vector follows from the mnemonic. */
static int number_of(ZydisRegister reg)
{
    if (reg == ZYDIS_REGISTER_NONE)
        return ABSENT;
    if (reg >= ZYDIS_REGISTER_AH && reg <= ZYDIS_REGISTER_BH)
        return REGISTER_COUNT;
    return ZydisRegisterGetId(ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, reg));
}

static bool operand_matches(const struct sample *sample, const ZydisDecodedOperand *operand)
{
    struct place place = sample->place;
    switch (operand->encoding) {
    case ZYDIS_OPERAND_ENCODING_MODRM_REG:
        return number_of(operand->reg.value) == sample->reg;
    case ZYDIS_OPERAND_ENCODING_NDSNDD:
        return number_of(operand->reg.value) == sample->third;
    case ZYDIS_OPERAND_ENCODING_MODRM_RM:
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
            return is_register(place, number_of(operand->reg.value));
        return is_memory(place) && number_of(operand->mem.base) == place.base &&
               number_of(operand->mem.index) == place.index &&
               operand->mem.disp.value == place.number &&
               (place.index == ABSENT || operand->mem.scale == 1 << place.shift);
    default:
        return operand->type != ZYDIS_OPERAND_TYPE_IMMEDIATE ||
               operand->imm.value.s == sample->number;
    }
}

static void expected_mnemonic(const struct sample *sample, char *text, size_t size)
{
    const struct form *form = &forms[sample->opcode];
    snprintf(text, size, "%s%s", form->properties & SSE && sample->has_avx ? "v" : "",
             form->mnemonic);
    char *last = text + strlen(text) - 1;
    if (*last == '?')
        *last = sample->size == 8 ? 'd' : 's';
    else if (!strcmp(form->mnemonic, "movd") && sample->size == 8)
        *last = 'q';
    else if (sample->opcode >= X_VPAND && sample->opcode <= X_VPXOR && sample->size == 64)
        memcpy(last + 1, "d", 2);
}

static void check_sample(struct arena *arena, const struct sample *sample)
{
    struct assembler out;
    uint32_t size;
    assembler_start(&out, arena, sample->has_avx);
    encode(&out, sample->opcode, sample->size, sample->reg, sample->third, sample->place,
           sample->number);
    const uint8_t *code = assembler_finish(&out, &size);
    ZydisDisassembledInstruction decoded = decode(code, size, 0);
    char mnemonic[16];
    expected_mnemonic(sample, mnemonic, sizeof(mnemonic));
    bool matches = decoded.info.length == size &&
                   (sample->size < 16 || decoded.info.avx.vector_length == 8 * sample->size) &&
                   !strcmp(ZydisMnemonicGetString(decoded.info.mnemonic), mnemonic) &&
                   (!(forms[sample->opcode].properties & SIZED) ||
                    decoded.info.operand_width == 8 * sample->size);
    for (int i = 0; i < decoded.info.operand_count_visible; i++)
        matches &= operand_matches(sample, &decoded.operands[i]);
    if (!matches)
        cr_assert_fail("%s of size %d gives %s", forms[sample->opcode].name, sample->size,
                       decoded.text);
}

static void check_places(struct sample sample)
{
    static const int32_t displacements[] = {0, -128, 127, 128, INT32_MIN};
    static const int indices[] = {ABSENT, RAX, RBP, R12, R13};
    SCRATCH_ARENA(arena);
    unsigned properties = forms[sample.opcode].properties, turn = 0;
    for (int base = ABSENT; base <= R15; base++) {
        for (size_t i = 0; i <= COUNT_OF(indices); i++, turn++) {
            bool is_register = i == COUNT_OF(indices);
            if (is_register ? base == ABSENT || properties & MEMORY_ONLY
                            : properties & REGISTER_ONLY)
                continue;
            sample.place = is_register ? in_register(base)
                                       : indexed(base, indices[i], (int)(turn % 4),
                                                 displacements[turn % COUNT_OF(displacements)]);
            sample.reg = (int)(turn * 7 % 16);
            sample.third = (int)(turn * 3 % 16);
            sample.number = properties & FULL_IMMEDIATE && sample.size > 1 && turn % 2 ? 300 : 9;
            check_sample(&arena, &sample);
        }
    }
}

Test(encoder, every_form_decodes_to_what_was_asked)
{
    for (int opcode = 0; opcode < X_COUNT; opcode++) {
        unsigned properties = forms[opcode].properties;
        int largest = properties & NO_EVEX                     ? 32
                      : properties & WIDE                      ? 64
                      : properties & (SIZED | SCALAR | PACKED) ? 8
                                                               : 4;
        for (int size = properties & EVEX_ONLY ? 64
                        : properties & WIDE    ? 16
                        : properties & SMALL   ? 1
                                               : 4;
             size <= largest; size *= 2) {
            if ((opcode == X_MOVSXD && size == 4) || (opcode == X_VEXTRACTI128 && size == 16))
                continue;
            check_places((struct sample){opcode, false, .size = size});
            check_places((struct sample){opcode, true, .size = size});
        }
    }
}

Test(encoder, moves_and_short_forms)
{
    static const char *const expected[] = {
        "mov r9d, 0xFFFFFFFF",
        "mov rax, 0xFFFFFFFFFFFFFFFF",
        "mov r15, 0x123456789",
        "bswap r10",
        "cqo",
        "setl sil",
        "cmovnbe rdx, r8",
        "movq r11, xmm9",
        "movss xmm15, dword ptr [rbp-0x08]",
        "movss [rbp-0x10], xmm15",
        "cmp dword ptr [0x0000000000000000], 0x1234",
    };
    SCRATCH_ARENA(arena);
    struct assembler out;
    assembler_start(&out, &arena, false);
    label start = label_here(&out);
    emit_move(&out, 4, in_register(R9), immediate(-1));
    emit_move(&out, 8, in_register(RAX), immediate(-1));
    emit_load_integer(&out, R15, 0x123456789);
    emit_byte_swap(&out, 8, R10);
    emit_sign_into_rdx(&out, 8);
    emit_conditional(&out, X_SET, CC_LESS, 1, ABSENT, in_register(RSI));
    emit_conditional(&out, X_CMOV, CC_ABOVE, 8, RDX, in_register(R8));
    emit_move(&out, 8, in_register(R11), in_register(XMM0 + 9));
    emit_move(&out, 4, memory_at(RBP, -16), memory_at(RBP, -8));
    emit_binary(&out, X_CMP, 4, at_label(start), immediate(0x1234));
    uint32_t size, offset = 0;
    const uint8_t *code = assembler_finish(&out, &size);
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        ZydisDisassembledInstruction decoded = decode(code, size, offset);
        cr_assert_str_eq(decoded.text, expected[i]);
        offset += decoded.info.length;
    }
    cr_assert_eq(offset, size);
}

Test(encoder, jumps_reach_their_labels_and_are_short_when_they_can_be)
{
    for (int gap = 120; gap < 136; gap++) {
        SCRATCH_ARENA(arena);
        struct assembler out;
        assembler_start(&out, &arena, false);
        label start = label_here(&out), end = label_create(&out);
        emit_jump_if(&out, CC_LESS, end);
        for (int i = 0; i < gap; i++)
            emit_bytes(&out, BYTE_BREAKPOINT, 1);
        label_bind(&out, end);
        emit_jump(&out, start);
        emit_alignment(&out, 64);
        uint32_t size;
        const uint8_t *code = assembler_finish(&out, &size);
        cr_assert_eq(size % 64, 0);
        ZydisDisassembledInstruction forward = decode(code, size, 0);
        ZydisDisassembledInstruction back = decode(code, size, label_offset(&out, end));
        cr_assert_eq(forward.operands[0].imm.value.s, gap);
        cr_assert_eq(forward.info.length, gap <= 127 ? 2 : 6);
        cr_assert_eq(back.operands[0].imm.value.s, -(forward.info.length + gap + back.info.length));
        cr_assert_eq(back.info.length, gap <= 124 ? 2 : 5);
    }
}
