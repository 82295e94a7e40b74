/* Sections, labels and fixups. Jumps start long and padding at its largest, so distances only
 * shrink, and a jump that once fits in a byte always will. */
#include "jit/x86_64/assembler.h"

#include <string.h>

enum {
    SHORT_JUMP_SIZE = 2,
    SHORTENING_ROUNDS = 2, /* Later rounds find next to nothing. */
    FIRST_CAPACITY = 512,
};

struct fixup {
    enum __attribute__((packed)) {
        FIXUP_JUMP,
        FIXUP_ALIGNMENT,
        FIXUP_RELATIVE,
        FIXUP_DIFFERENCE
    } kind;
    uint8_t size;
    uint8_t detail;    /* The condition code, the alignment, or the trailing bytes. */
    uint32_t position; /* Among the section's bytes. */
    uint32_t growth;   /* The sizes of the section's fixups up to and including this one. */
    label target, base;
};

struct label_position {
    const struct section *section;
    uint32_t position, fixups_before;
};

void assembler_start(struct assembler *out, struct arena *arena, bool has_avx)
{
    *out = (struct assembler){.arena = arena, .has_avx = has_avx};
    enter_section(out, SECTION_MAIN);
    label_create(out);
}

void section_grow(struct assembler *out)
{
    struct section *section = out->section;
    section->capacity = section->capacity ? 4 * section->capacity : FIRST_CAPACITY;
    uint8_t *bytes = arena_allocate(out->arena, section->capacity);
    if (section->size)
        memcpy(bytes, section->bytes, section->size);
    section->bytes = bytes;
}

void emit_bytes(struct assembler *out, uint64_t bits, int size)
{
    uint8_t *next = begin_instruction(out);
    memcpy(next, &bits, sizeof(bits));
    end_instruction(out, next + size);
}

label label_create(struct assembler *out)
{
    VECTOR_PUSH(out->arena, &out->labels, {0});
    return out->labels.count - 1;
}

void label_bind(struct assembler *out, label target)
{
    const struct section *section = out->section;
    out->labels.items[target] =
        (struct label_position){section, section->size, section->fixups.count};
}

label label_here(struct assembler *out)
{
    label here = label_create(out);
    label_bind(out, here);
    return here;
}

uint32_t label_offset(const struct assembler *out, label target)
{
    const struct label_position *bound = &out->labels.items[target];
    const struct section *section = bound->section;
    ASSERT(section, "label %u is not bound", target);
    return section->start + bound->position +
           (bound->fixups_before ? section->fixups.items[bound->fixups_before - 1].growth : 0);
}

static void add_fixup(struct assembler *out, struct fixup fixup)
{
    fixup.position = out->section->size;
    VECTOR_PUSH(out->arena, &out->section->fixups, fixup);
}

static void add_jump(struct assembler *out, enum condition_code code, label target)
{
    add_fixup(out, (struct fixup){FIXUP_JUMP, code == CC_ALWAYS ? 5 : 6, code, .target = target});
}

void emit_jump(struct assembler *out, label target)
{
    add_jump(out, CC_ALWAYS, target);
}

void emit_jump_if(struct assembler *out, enum condition_code code, label target)
{
    if (code == CC_ORDERED_EQUAL) {
        label unordered = label_create(out);
        add_jump(out, CC_PARITY, unordered);
        add_jump(out, CC_EQUAL, target);
        label_bind(out, unordered);
    } else if (code == CC_NOT_ORDERED_EQUAL) {
        add_jump(out, CC_NOT_EQUAL, target);
        add_jump(out, CC_PARITY, target);
    } else if (code != CC_NEVER) {
        add_jump(out, code, target);
    }
}

void emit_alignment(struct assembler *out, int alignment)
{
    add_fixup(out, (struct fixup){FIXUP_ALIGNMENT, alignment - 1, .detail = alignment});
}

void emit_relative_address(struct assembler *out, label target, int trailing)
{
    add_fixup(out, (struct fixup){FIXUP_RELATIVE, 4, trailing, .target = target});
}

void emit_label_difference(struct assembler *out, label target, label base)
{
    add_fixup(out, (struct fixup){FIXUP_DIFFERENCE, 4, .target = target, .base = base});
}

/* Returns the size of the whole. */
static uint32_t place_sections(struct assembler *out, bool settles_padding)
{
    uint32_t start = 0;
    for (struct section *section = out->sections; section < out->sections + SECTION_COUNT;
         section++) {
        uint32_t growth = 0;
        section->start = start;
        VECTOR_FOR_EACH(fixup, &section->fixups) {
            if (settles_padding && fixup->kind == FIXUP_ALIGNMENT)
                fixup->size = -(start + fixup->position + growth) & (fixup->detail - 1);
            fixup->growth = growth += fixup->size;
        }
        start += section->size + growth;
    }
    return start;
}

static int32_t distance_from_end(const struct assembler *out, const struct section *section,
                                 const struct fixup *fixup)
{
    return (int32_t)(label_offset(out, fixup->target) -
                     (section->start + fixup->position + fixup->growth));
}

static void shorten_jumps(struct assembler *out, struct section *section)
{
    VECTOR_FOR_EACH(fixup, &section->fixups) {
        if (fixup->kind != FIXUP_JUMP || fixup->size == SHORT_JUMP_SIZE)
            continue;
        int32_t distance = distance_from_end(out, section, fixup);
        if (distance < 0)
            distance += fixup->size - SHORT_JUMP_SIZE;
        if (distance == (int8_t)distance)
            fixup->size = SHORT_JUMP_SIZE;
    }
}

static void write_padding(uint8_t *next, int size)
{
    static const char *const no_operations[] = {
        "\x90",
        "\x66\x90",
        "\x0f\x1f\0",
        "\x0f\x1f\x40\0",
        "\x0f\x1f\x44\0\0",
        "\x66\x0f\x1f\x44\0\0",
        "\x0f\x1f\x80\0\0\0\0",
        "\x0f\x1f\x84\0\0\0\0\0",
        "\x66\x0f\x1f\x84\0\0\0\0\0",
        "\x66\x66\x0f\x1f\x84\0\0\0\0\0",
    };
    while (size) {
        int piece = size < (int)COUNT_OF(no_operations) ? size : (int)COUNT_OF(no_operations);
        next = mempcpy(next, no_operations[piece - 1], piece);
        size -= piece;
    }
}

static void write_jump(uint8_t *next, const struct fixup *jump, int32_t distance)
{
    bool is_conditional = jump->detail != CC_ALWAYS;
    if (jump->size == SHORT_JUMP_SIZE) {
        next[0] = is_conditional ? 0x70 + jump->detail : 0xeb;
        next[1] = (uint8_t)distance;
        return;
    }
    if (is_conditional)
        *next++ = 0x0f;
    *next++ = is_conditional ? 0x80 + jump->detail : 0xe9;
    memcpy(next, &distance, sizeof(distance));
}

static void write_fixup(const struct assembler *out, const struct section *section,
                        const struct fixup *fixup, uint8_t *next)
{
    if (fixup->kind == FIXUP_ALIGNMENT) {
        write_padding(next, fixup->size);
    } else if (fixup->kind == FIXUP_JUMP) {
        write_jump(next, fixup, distance_from_end(out, section, fixup));
    } else {
        uint32_t distance = fixup->kind == FIXUP_RELATIVE
                                ? (uint32_t)distance_from_end(out, section, fixup) - fixup->detail
                                : label_offset(out, fixup->target) - label_offset(out, fixup->base);
        memcpy(next, &distance, sizeof(distance));
    }
}

static void write_section(const struct assembler *out, const struct section *section, uint8_t *next)
{
    uint32_t copied = 0;
    VECTOR_FOR_EACH(fixup, &section->fixups) {
        if (fixup->position > copied)
            next = mempcpy(next, section->bytes + copied, fixup->position - copied);
        copied = fixup->position;
        write_fixup(out, section, fixup, next);
        next += fixup->size;
    }
    if (section->size > copied)
        memcpy(next, section->bytes + copied, section->size - copied);
}

uint8_t *assembler_finish(struct assembler *out, uint32_t *size)
{
    for (int round = 0; round < SHORTENING_ROUNDS; round++) {
        place_sections(out, false);
        for (int name = 0; name < SECTION_DATA; name++)
            shorten_jumps(out, &out->sections[name]);
    }
    *size = place_sections(out, true);
    uint8_t *code = arena_allocate(out->arena, *size);
    for (int name = 0; name < SECTION_COUNT; name++)
        write_section(out, &out->sections[name], code + out->sections[name].start);
    return code;
}
