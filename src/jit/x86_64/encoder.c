/* Prefixes, opcode bytes, ModRM, SIB and immediates, in their legacy and VEX forms. */
#include "jit/x86_64/encoder.h"

#include <string.h>

static const struct encoding {
    uint8_t prefix, map, byte;
    int8_t extension;
    uint32_t properties;
} encodings[X_COUNT] = {
#define OPCODE(name, mnemonic, prefix, map, byte, extension, properties) \
    {prefix, map, byte, extension, properties},
#include "jit/x86_64/opcodes.def"
#undef OPCODE
};

enum {
    EVEX_SIZE = 64,
    REX = 0x40,
    REX_W = 8,
    REX_R = 4,
    REX_X = 2,
    REX_B = 1,
    /* Values of the ModRM and SIB fields that name no register. */
    USES_SIB = 4,
    NO_INDEX = 4,
    NO_BASE = 5,
};

static bool is_extended(int reg)
{
    return reg != ABSENT && reg & 8;
}

/* Without a REX prefix, these would be ah, ch, dh and bh. */
static bool needs_rex_as_byte(int reg)
{
    return reg >= RSP && reg <= RDI;
}

static uint8_t *write_32_bits(uint8_t *next, int32_t number)
{
    memcpy(next, &number, sizeof(number));
    return next + sizeof(number);
}

static uint8_t *write_vex(uint8_t *next, int prefix, int map, int rex, int third, int size)
{
    int implied = prefix == 0x66 ? 1 : prefix == 0xf3 ? 2 : prefix == 0xf2 ? 3 : 0;
    int tail = (~third & 15) << 3 | (size >= 32) << 2 | implied;
    if (size == EVEX_SIZE) { /* With no mask, and registers below 16. */
        *next++ = 0x62;
        *next++ = (~rex & 7) << 5 | 0x10 | map;
        *next++ = (rex & REX_W ? 0x80 : 0) | tail;
        *next++ = 0x48;
    } else if (map == 1 && !(rex & ~REX_R)) {
        *next++ = 0xc5;
        *next++ = (rex ? 0 : 0x80) | tail;
    } else {
        *next++ = 0xc4;
        *next++ = (~rex & 7) << 5 | map;
        *next++ = (rex & REX_W ? 0x80 : 0) | tail;
    }
    return next;
}

static uint8_t *write_legacy(uint8_t *next, int prefix, int map, int rex)
{
    if (prefix)
        *next++ = prefix;
    if (rex)
        *next++ = REX | rex;
    if (map)
        *next++ = 0x0f;
    if (map > 1)
        *next++ = map == 2 ? 0x38 : 0x3a;
    return next;
}

/* `field` is ModRM's middle one, in position. EVEX would scale a short displacement, so it gets
 * none. */
static uint8_t *write_address(uint8_t *next, int field, struct place place, int size)
{
    int scaled_index = place.shift << 6 | (place.index == ABSENT ? NO_INDEX : place.index & 7) << 3;
    if (place.base == ABSENT) {
        *next++ = field | USES_SIB;
        *next++ = scaled_index | NO_BASE;
        return write_32_bits(next, place.number);
    }
    int base = place.base & 7;
    bool is_short = place.number == (int8_t)place.number && size != EVEX_SIZE;
    int mode = !place.number && base != NO_BASE ? 0 : is_short ? 1 : 2;
    bool has_sib = place.index != ABSENT || base == USES_SIB;
    *next++ = mode << 6 | field | (has_sib ? USES_SIB : base);
    if (has_sib)
        *next++ = scaled_index | base;
    if (mode == 1)
        *next++ = (uint8_t)place.number;
    return mode == 2 ? write_32_bits(next, place.number) : next;
}

static int prefix_for(struct encoding encoding, int size)
{
    if (encoding.properties & SCALAR)
        return size == 8 ? 0xf2 : 0xf3;
    if (encoding.properties & PACKED ? size == 8 : size == 2)
        return 0x66;
    return encoding.prefix;
}

static void encode_as(struct assembler *out, struct encoding encoding, int size, int reg, int third,
                      struct place place, int32_t number)
{
    unsigned properties = encoding.properties;
    int number_size =
        properties & FULL_IMMEDIATE ? (size < 4 ? size : 4) : (properties & BYTE_IMMEDIATE) != 0;
    bool is_long = properties & SIZED ? size == 8 : properties & LONG_LANES && size == EVEX_SIZE;
    int rex = (is_long ? REX_W : 0) | (is_extended(place.index) ? REX_X : 0) |
              (is_extended(place.base) ? REX_B : 0);
    if (encoding.extension != NO_EXTENSION)
        reg = (uint8_t)encoding.extension;
    else if (is_extended(reg))
        rex |= REX_R;
    else if (size == 1 && needs_rex_as_byte(reg))
        rex |= REX;
    if ((size == 1 || properties & BYTE_SOURCE) && place.kind == PLACE_REGISTER &&
        needs_rex_as_byte(place.base))
        rex |= REX;
    if (size == 1 && properties & SMALL) {
        encoding.byte--;
    } else if (properties & SHORTENS && number == (int8_t)number) {
        encoding.byte += 2;
        number_size = 1;
    }

    uint8_t *next = begin_instruction(out);
    int prefix = prefix_for(encoding, size), field = (reg & 7) << 3;
    if (properties & VEX_ONLY || (properties & SSE && out->has_avx))
        next = write_vex(next, prefix, encoding.map, rex, properties & THREE_OPERANDS ? third : 0,
                         size);
    else
        next = write_legacy(next, prefix, encoding.map, rex);
    *next++ = encoding.byte;
    if (place.kind == PLACE_MEMORY) {
        next = write_address(next, field, place, size);
    } else if (place.kind == PLACE_REGISTER) {
        *next++ = 0xc0 | field | (place.base & 7);
    } else {
        ASSERT(place.kind == PLACE_LABEL, "opcode %#x takes no immediate there", encoding.byte);
        *next++ = field | NO_BASE;
        end_instruction(out, next);
        emit_relative_address(out, (label)place.number, number_size);
    }
    write_32_bits(next, number);
    end_instruction(out, next + number_size);
}

void encode(struct assembler *out, enum opcode opcode, int size, int reg, int third,
            struct place place, int32_t number)
{
    encode_as(out, encodings[opcode], size, reg, third, place, number);
}

void emit_shift(struct assembler *out, enum opcode opcode, int size, int reg, int count)
{
    if (count)
        encode(out, opcode, size, ABSENT, ABSENT, in_register(reg), count);
}

void emit_binary(struct assembler *out, enum opcode opcode, int size, struct place target,
                 struct place source)
{
    if (source.kind == PLACE_IMMEDIATE) {
        encode(out, opcode + (X_ADD_IMMEDIATE - X_ADD), size, ABSENT, ABSENT, target,
               source.number);
    } else if (target.kind == PLACE_REGISTER) {
        emit(out, opcode, size, target.base, source);
    } else {
        ASSERT(source.kind == PLACE_REGISTER, "two operands in memory");
        emit(out, opcode + (X_ADD_TO - X_ADD), size, source.base, target);
    }
}

void emit_vector(struct assembler *out, enum opcode opcode, int size, int target, int left,
                 struct place right)
{
    if (!out->has_avx)
        emit_move(out, size, in_register(target), in_register(left));
    encode(out, opcode, size, target, left, right, 0);
}

void emit_conditional(struct assembler *out, enum opcode opcode, enum condition_code code, int size,
                      int reg, struct place place)
{
    struct encoding encoding = encodings[opcode];
    encoding.byte += code;
    encode_as(out, encoding, size, reg, ABSENT, place, 0);
}

/* For the instructions that hold their register in the opcode's byte. */
static void emit_short_form(struct assembler *out, int map, int byte, int size, int reg)
{
    int rex = (size == 8 ? REX_W : 0) | (is_extended(reg) ? REX_B : 0);
    uint8_t *next = write_legacy(begin_instruction(out), 0, map, rex);
    *next++ = byte + (reg & 7);
    end_instruction(out, next);
}

void emit_byte_swap(struct assembler *out, int size, int reg)
{
    emit_short_form(out, 1, 0xc8, size, reg);
}

void emit_sign_into_rdx(struct assembler *out, int size)
{
    emit_short_form(out, 0, 0x99, size, RAX);
}

void emit_load_integer(struct assembler *out, int reg, int64_t number)
{
    if (number < 0 && fits_32_bits(number)) {
        emit_binary(out, X_MOV, 8, in_register(reg), immediate((int32_t)number));
        return;
    }
    int size = number == (uint32_t)number ? 4 : 8;
    emit_short_form(out, 0, 0xb8, size, reg);
    emit_bytes(out, (uint64_t)number, size);
}

static bool is_vector_register(struct place place)
{
    return place.kind == PLACE_REGISTER && place.base >= XMM0;
}

void emit_move(struct assembler *out, int size, struct place target, struct place source)
{
    if (source.kind == PLACE_REGISTER && is_register(target, source.base))
        return;
    if (is_vector_register(target)) {
        enum opcode opcode = is_memory(source)            ? X_MOVS
                             : is_vector_register(source) ? X_MOVAPS
                                                          : X_MOVD;
        emit(out, opcode, size, target.base, source);
    } else if (is_vector_register(source)) {
        emit(out, is_memory(target) ? X_MOVS_TO : X_MOVD_TO, size, source.base, target);
    } else if (is_memory(target) && is_memory(source)) {
        emit(out, X_MOVS, size, FLOAT_SCRATCH_REGISTER, source);
        emit(out, X_MOVS_TO, size, FLOAT_SCRATCH_REGISTER, target);
    } else if (target.kind == PLACE_REGISTER && source.kind == PLACE_IMMEDIATE) {
        emit_load_integer(out, target.base,
                          size == 8 ? (int64_t)source.number : (int64_t)(uint32_t)source.number);
    } else {
        emit_binary(out, X_MOV, size, target, source);
    }
}

void emit_clear(struct assembler *out, int reg)
{
    encode(out, reg >= XMM0 ? X_XORPS : X_XOR, 4, reg, reg, in_register(reg), 0);
}
