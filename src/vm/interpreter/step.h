/* Steps: the interpreter's private copy of a method's code, made when the method first runs.
 *
 * A step is one 64-bit word. One that names a pool entry starts as STEP_RESOLVE and is overwritten
 * once the entry is known. The word is read and written whole, so racing threads see the old step
 * or the new, and both do the same thing. */
#pragma once

#include "classfile/bytecode.h"
#include "vm/class.h"

enum __attribute__((packed)) step_kind {
#define STEP(name) STEP_##name,
#include "vm/interpreter/steps.def"
    STEP_KIND_COUNT
};

/* From the low end: kind:8 index:24 value:32, or kind:8 count:8 pointer:48. */
typedef uint64_t step_word;

enum {
    STEP_VOLATILE = 1 << 23
};

static inline step_word step_make(enum step_kind kind, uint32_t index, int32_t value)
{
    return kind | index << 8 | (step_word)value << 32;
}

static inline step_word step_make_pointer(enum step_kind kind, uint8_t count, const void *pointer)
{
    return kind | (step_word)count << 8 | (step_word)pointer << 16;
}

/* For a class or a root, which lie below 2 GB. */
static inline step_word step_make_address(enum step_kind kind, uint32_t index, const void *address)
{
    return step_make(kind, index, (int32_t)(uintptr_t)address);
}

#define STEP_KIND(step) ((uint8_t)(step))
#define STEP_INDEX(step) ((uint32_t)(step) >> 8)
#define STEP_VALUE(step) ((int64_t)(step) >> 32)
#define STEP_ADDRESS(step) ((void *)((step) >> 32))
#define STEP_COUNT(step) ((uint8_t)((step) >> 8))
#define STEP_POINTER(step) ((void *)((step) >> 16))

/* `first` with the kind that also runs `second`, or unchanged if there is none. */
step_word step_fuse(step_word first, step_word second);

/* C code that an interpreted caller runs in the place of a static method. It returns one slot, and
 * can neither fail nor collect. */
typedef int32_t shortcut_function(const union value *arguments);
shortcut_function *shortcut_find(const struct method *method);

/* What method->interpreter_data points to. */
struct step_code {
    uint32_t local_count;
    uint32_t frame_slots; /* Locals, header and operand stack. */
    uint32_t step_count;
    uint16_t *bcis;                                        /* For each step, in ascending order. */
    struct reference_map *_Atomic *_Atomic reference_maps; /* For each step; all made on demand. */
    step_word steps[];
};

struct step_code *steps_translate(struct method *method);

/* Never collects. */
static inline struct step_code *steps_of(struct method *method)
{
    struct step_code *code = method->interpreter_data;
    return LIKELY(code) ? code : steps_translate(method);
}

/* The first step of the instruction at `bci`. */
step_word *step_at(struct method *method, uint32_t bci);

/* Resolves the STEP_RESOLVE at `place` and returns the step to execute, which it also stores there
 * unless a class is still being initialized. May collect, and may leave an exception pending. */
step_word step_resolve(struct thread *thread, struct method *method, step_word *place);
