/* The C functions that the builder's graphs call, and their effects. */
#include "jit/builder/runtime_functions.h"
#include "base/clock.h"
#include "vm/exception.h"
#include "vm/mm/barrier.h"
#include "vm/mm/heap.h"
#include <math.h>
#include <string.h>

static void throw_for_trap(struct thread *thread, int trap, void *subject, void *detail)
{
    int32_t number = (int32_t)(intptr_t)subject;
    switch (trap) {
    case TRAP_NULL_POINTER:
        return throw_null_pointer(thread);
    case TRAP_INDEX:
        return throw_index_out_of_bounds(thread, number, (int32_t)(intptr_t)detail);
    case TRAP_CLASS_CAST:
        return throw_class_cast(thread, subject, detail);
    case TRAP_ARRAY_STORE:
        return throw_array_store(thread, subject);
    case TRAP_DIVISION:
        return throw_division_by_zero(thread);
    case TRAP_NEGATIVE_LENGTH:
        return throw_new(thread, "java/lang/NegativeArraySizeException", "%d", number);
    default:
        FATAL("trap %d has no exception", trap);
    }
}

static void throw_again(struct thread *thread, struct object *exception)
{
    thread->exception = exception;
}

static struct object *allocate_dimensions(struct thread *thread, struct class *class,
                                          struct object *lengths)
{
    int32_t copy[UINT8_MAX];
    memcpy(copy, ARRAY_DATA(int32_t, lengths), array_length(lengths) * sizeof(int32_t));
    return allocate_multi_array(thread, class, array_length(lengths), copy);
}

/* Copies between one and two `type`s' worth, as two moves that may overlap. */
#define COPY_ENDS(type, target, source, size)                          \
    do {                                                               \
        type first, last;                                              \
        memcpy(&first, source, sizeof(type));                          \
        memcpy(&last, (source) + (size) - sizeof(type), sizeof(type)); \
        memcpy(target, &first, sizeof(type));                          \
        memcpy((target) + (size) - sizeof(type), &last, sizeof(type)); \
    } while (0)

/* Most copies are of a few characters, for which memmove's dispatch would be the larger part. */
static void copy_primitives(const struct object *source, int32_t from, struct object *target,
                            int32_t to, int32_t count, int32_t shift)
{
    const char *bytes = ARRAY_DATA(char, source) + ((size_t)from << shift);
    char *copy = ARRAY_DATA(char, target) + ((size_t)to << shift);
    size_t size = (size_t)count << shift;
    if (size > 2 * sizeof(uint64_t)) {
        memmove(copy, bytes, size);
    } else if (size >= sizeof(uint64_t)) {
        COPY_ENDS(uint64_t, copy, bytes, size);
    } else if (size >= sizeof(uint32_t)) {
        COPY_ENDS(uint32_t, copy, bytes, size);
    } else if (size) {
        char first = bytes[0], middle = bytes[size / 2], last = bytes[size - 1];
        copy[0] = first;
        copy[size / 2] = middle;
        copy[size - 1] = last;
    }
}

static void copy_elements(struct thread *thread, const struct object *source, int32_t from,
                          struct object *target, int32_t to, int32_t count)
{
    copy_references(thread, ARRAY_DATA(narrow_reference, target) + to,
                    ARRAY_DATA(narrow_reference, source) + from, count);
}

static int is_subtype(const struct class *class, const struct class *super)
{
    return class_is_subtype(class, super);
}

static void pause_briefly(void)
{
    __builtin_ia32_pause();
}

static void ignore(UNUSED struct object *object)
{
}

enum {
    ANYTHING = READS | WRITES | COLLECTS | THROWS
};

#define FUNCTION(name, address, ...) \
    const struct runtime_function runtime_##name = {#name, address, .effects = __VA_ARGS__}

FUNCTION(throw_for_trap, throw_for_trap, ANYTHING, .takes_thread = true, .never_returns = true);
FUNCTION(throw_again, throw_again, ANYTHING, .takes_thread = true, .never_returns = true);
FUNCTION(throw_sometimes, NULL, ANYTHING);
FUNCTION(initialize_class, class_run_initialization, ANYTHING, .takes_thread = true);
FUNCTION(allocate_dimensions, allocate_dimensions, READS | COLLECTS | THROWS, .takes_thread = true,
         .use = USE_INSPECTS);
FUNCTION(float_remainder, fmodf, 0);
FUNCTION(double_remainder, fmod, 0);
FUNCTION(must_be_optimized_away, ignore, EFFECT);
FUNCTION(blackhole, local_heap_note_escape, READS | WRITES, .takes_thread = true);
static FUNCTION(new_array_on_request, allocate_array_on_request, EFFECT | COLLECTS | THROWS,
                .takes_thread = true);
FUNCTION(new_array, allocate_array, EFFECT | COLLECTS | THROWS, .takes_thread = true,
         .use = USE_INSPECTS, .placed = &runtime_new_array_on_request);
FUNCTION(modifiers, class_modifiers, 0);
FUNCTION(superclass, class_super_mirror, 0);
FUNCTION(is_subtype, is_subtype, 0);
FUNCTION(hash, object_hash, EFFECT, .use = USE_INSPECTS);
static FUNCTION(clone_on_request, clone_on_request, ANYTHING, .takes_thread = true);
FUNCTION(clone, clone_object, ANYTHING, .takes_thread = true, .use = USE_CLONES,
         .placed = &runtime_clone_on_request);
FUNCTION(clock, clock_nanoseconds, EFFECT);
FUNCTION(pause, pause_briefly, READS | WRITES);
FUNCTION(copy_checked, array_copy, ANYTHING, .takes_thread = true, .use = USE_COPIES);
FUNCTION(copy_primitives, copy_primitives, READS | WRITES, .use = USE_INSPECTS,
         .writes_only_elements = true);
FUNCTION(copy_references, copy_elements, READS | WRITES, .takes_thread = true, .use = USE_COPIES,
         .writes_only_elements = true);
