/* jdk.internal.misc.Unsafe. An address is a base object and an offset; with a null base the offset
 * is absolute. Java has checked the arguments of the methods whose names end in 0. */
#include "base/text.h"
#include "jdk/binding.h"
#include "jdk/reflection.h"
#include "vm/exception.h"
#include "vm/java_string.h"
#include "vm/loader.h"
#include "vm/mm/barrier.h"
#include "vm/mm/heap.h"
#include "vm/native.h"
#include "vm/parking.h"
#include "vm/well_known.h"
#include <stdlib.h>
#include <string.h>

#define BUILTIN(name) \
    static union value name(struct thread *thread UNUSED, union value *arguments UNUSED)
#define NOTHING ((union value){0})

/* The slots of an access, after the receiver. */
enum {
    BASE = 1,
    OFFSET = 2,
    OPERAND = 4
};

/* `base` is the slot of an object, and the next holds the offset. */
static void *address_at(const union value *base)
{
    return (void *)((uintptr_t)base[0].reference + (uintptr_t)base[1].j);
}

/* X(name, type in memory, type once read, member of union value). Floating-point values travel as
 * their bits. */
#define PRIMITIVE_TYPES(X)         \
    X(Boolean, uint8_t, bool, i)   \
    X(Byte, int8_t, int8_t, i)     \
    X(Short, int16_t, int16_t, i)  \
    X(Char, uint16_t, uint16_t, i) \
    X(Int, int32_t, int32_t, i)    \
    X(Float, int32_t, int32_t, i)  \
    X(Long, int64_t, int64_t, j)   \
    X(Double, int64_t, int64_t, j)

/* On x86-64 every load has the order of a volatile one, so one function serves both. */
#define DEFINE_ACCESS(name, type, read_as, member)                   \
    BUILTIN(get_##name)                                              \
    {                                                                \
        type value;                                                  \
        memcpy(&value, address_at(&arguments[BASE]), sizeof(value)); \
        return (union value){.member = (read_as)value};              \
    }                                                                \
    BUILTIN(put_##name)                                              \
    {                                                                \
        type value = (type)arguments[OPERAND].member;                \
        memcpy(address_at(&arguments[BASE]), &value, sizeof(value)); \
        return NOTHING;                                              \
    }                                                                \
    DEFINE_VOLATILE_PUT(name)

#define DEFINE_VOLATILE_PUT(name)                  \
    BUILTIN(put_volatile_##name)                   \
    {                                              \
        put_##name(thread, arguments);             \
        atomic_thread_fence(memory_order_seq_cst); \
        return NOTHING;                            \
    }

PRIMITIVE_TYPES(DEFINE_ACCESS)

BUILTIN(get_Reference)
{
    return (union value){.reference =
                             load_reference(arguments[BASE].reference, arguments[OFFSET].j)};
}

BUILTIN(put_Reference)
{
    store_reference(thread, arguments[BASE].reference, arguments[OFFSET].j,
                    arguments[OPERAND].reference);
    return NOTHING;
}

DEFINE_VOLATILE_PUT(Reference)

BUILTIN(exchange_Int)
{
    return (union value){.i = __sync_val_compare_and_swap((int32_t *)address_at(&arguments[BASE]),
                                                          arguments[OPERAND].i,
                                                          arguments[OPERAND + 1].i)};
}

BUILTIN(exchange_Long)
{
    return (union value){.j = __sync_val_compare_and_swap((int64_t *)address_at(&arguments[BASE]),
                                                          arguments[OPERAND].j,
                                                          arguments[OPERAND + 2].j)};
}

BUILTIN(exchange_Reference)
{
    return (union value){.reference = exchange_reference(
                             thread, arguments[BASE].reference, arguments[OFFSET].j,
                             arguments[OPERAND].reference, arguments[OPERAND + 1].reference)};
}

#define ATOMIC_TYPES(X) X(Int, i) X(Long, j) X(Reference, reference)

#define DEFINE_COMPARE_AND_SET(name, member)                                  \
    BUILTIN(compare_and_set_##name)                                           \
    {                                                                         \
        union value found = exchange_##name(thread, arguments);               \
        return (union value){.i = found.member == arguments[OPERAND].member}; \
    }

ATOMIC_TYPES(DEFINE_COMPARE_AND_SET)

BUILTIN(full_fence)
{
    atomic_thread_fence(memory_order_seq_cst);
    return NOTHING;
}

BUILTIN(refuse)
{
    throw_new(thread, "java/lang/UnsupportedOperationException",
              "Winnow does not support Unsafe's cache-line write-back or getUncompressedObject");
    return NOTHING;
}

BUILTIN(allocate_memory)
{
    return (union value){.j = (intptr_t)malloc(arguments[1].j)};
}

BUILTIN(reallocate_memory)
{
    return (union value){.j = (intptr_t)realloc((void *)arguments[1].j, arguments[3].j)};
}

BUILTIN(free_memory)
{
    free((void *)arguments[1].j);
    return NOTHING;
}

BUILTIN(set_memory)
{
    memset(address_at(&arguments[BASE]), arguments[OPERAND + 2].i, arguments[OPERAND].j);
    return NOTHING;
}

/* The further slots of a copy. */
enum {
    TARGET = 4,
    BYTE_COUNT = 7,
    ELEMENT_SIZE = 9
};

BUILTIN(copy_memory)
{
    memmove(address_at(&arguments[TARGET]), address_at(&arguments[BASE]), arguments[BYTE_COUNT].j);
    return NOTHING;
}

static inline void swap_elements(char *bytes, size_t byte_count, size_t size)
{
    for (char *element = bytes; element < bytes + byte_count; element += size) {
        uint64_t word = 0;
        memcpy(&word, element, size);
        word = __builtin_bswap64(word) >> (64 - 8 * size);
        memcpy(element, &word, size);
    }
}

BUILTIN(copy_swap_memory)
{
    copy_memory(thread, arguments);
    char *target = address_at(&arguments[TARGET]);
    /* A constant size lets the C compiler make a tight loop of each. */
    if (arguments[ELEMENT_SIZE].j == sizeof(uint16_t))
        swap_elements(target, arguments[BYTE_COUNT].j, sizeof(uint16_t));
    else if (arguments[ELEMENT_SIZE].j == sizeof(uint32_t))
        swap_elements(target, arguments[BYTE_COUNT].j, sizeof(uint32_t));
    else
        swap_elements(target, arguments[BYTE_COUNT].j, sizeof(uint64_t));
    return NOTHING;
}

/* Null with IllegalArgumentException pending if the Field is of the other kind. */
static struct field *field_argument(struct thread *thread, union value *arguments, bool is_static)
{
    struct field *field = field_of_reflection(arguments[1].reference);
    if (!!(field->access & ACCESS_STATIC) == is_static)
        return field;
    throw_new(thread, "java/lang/IllegalArgumentException", NULL);
    return NULL;
}

BUILTIN(object_field_offset)
{
    struct field *field = field_argument(thread, arguments, false);
    return (union value){.j = field ? field->offset : 0};
}

BUILTIN(static_field_offset)
{
    struct field *field = field_argument(thread, arguments, true);
    return (union value){.j = field ? field->offset : 0};
}

BUILTIN(static_field_base)
{
    struct field *field = field_argument(thread, arguments, true);
    return (union value){.reference = field ? *field->holder->mirror : NULL};
}

BUILTIN(named_field_offset)
{
    const struct class *class = class_of_mirror(arguments[1].reference);
    SCRATCH_SYMBOLS(held);
    const struct symbol *name = string_to_symbol(&held, arguments[2].reference);
    for (uint16_t i = 0; i < class->field_count; i++)
        if (class->fields[i].name == name && class->fields[i].info)
            return (union value){.j = class->fields[i].offset};
    throw_new(thread, "java/lang/InternalError", "%s", name->text);
    return NOTHING;
}

BUILTIN(array_index_scale)
{
    const struct class *class = class_of_mirror(arguments[1].reference);
    if (class_is_array(class))
        return (union value){.i = java_types[class->element_type].size};
    throw_new(thread, "java/io/InvalidClassException", "%s is not an array class",
              class_external_name(class));
    return NOTHING;
}

BUILTIN(array_base_offset)
{
    return (union value){.i = array_index_scale(thread, arguments).i ? ARRAY_DATA_OFFSET : 0};
}

BUILTIN(should_be_initialized)
{
    return (union value){.i = class_of_mirror(arguments[1].reference)->state != CLASS_INITIALIZED};
}

BUILTIN(ensure_initialized)
{
    class_initialize(thread, class_of_mirror(arguments[1].reference));
    return NOTHING;
}

BUILTIN(allocate_uninitialized)
{
    struct class *class = arguments[1].reference ? class_of_mirror(arguments[1].reference) : NULL;
    if (!class)
        throw_null_pointer(thread);
    else if (class->is_primitive)
        throw_new(thread, "java/lang/InstantiationException", NULL);
    else
        return (union value){.reference = instantiate(thread, class)};
    return NOTHING;
}

/* (String name, byte[] bytes, int offset, int length, ClassLoader, ProtectionDomain) */
BUILTIN(define_class)
{
    int32_t offset = arguments[3].i, length = arguments[4].i;
    if (offset < 0 || length > array_length(arguments[2].reference) - offset) {
        throw_new(thread, "java/lang/ArrayIndexOutOfBoundsException", NULL);
        return NOTHING;
    }
    SCRATCH_ARENA(arena);
    char *name = arguments[1].reference
                     ? text_replace(string_to_utf8(arguments[1].reference), '.', '/')
                     : NULL;
    struct class_definition definition = {
        .loader = loader_of(thread, arguments[5].reference),
        .name = name,
        .bytes = arena_copy(&arena, ARRAY_DATA(uint8_t, arguments[2].reference) + offset, length),
        .length = length,
        .protection_domain = &arguments[6].reference,
        .source = "__JVM_DefineClass__",
    };
    struct class *class = class_define(thread, &definition);
    free(name);
    return (union value){.reference = class ? *class->mirror : NULL};
}

BUILTIN(throw_exception)
{
    if (arguments[1].reference)
        thread->exception = arguments[1].reference;
    else
        throw_null_pointer(thread);
    return NOTHING;
}

BUILTIN(park)
{
    thread_park(thread, arguments[1].i, arguments[2].j);
    return NOTHING;
}

BUILTIN(unpark)
{
    struct thread *target = arguments[1].reference ? thread_of_peer(arguments[1].reference) : NULL;
    if (target)
        thread_wake(target, WAKE_PERMIT);
    return NOTHING;
}

BUILTIN(load_average)
{
    return (union value){
        .i = getloadavg(ARRAY_DATA(double, arguments[1].reference), arguments[2].i)};
}

#define UNSAFE(name, function) {"jdk/internal/misc/Unsafe", name, NULL, function},
#define ACCESS_ROWS(name, ...)                 \
    UNSAFE("get" #name, get_##name)            \
    UNSAFE("get" #name "Volatile", get_##name) \
    UNSAFE("put" #name, put_##name)            \
    UNSAFE("put" #name "Volatile", put_volatile_##name)
#define ATOMIC_ROWS(name, member)                         \
    UNSAFE("compareAndSet" #name, compare_and_set_##name) \
    UNSAFE("compareAndExchange" #name, exchange_##name)

// clang-format off
static const struct builtin builtins[] = {
    PRIMITIVE_TYPES(ACCESS_ROWS)
    ACCESS_ROWS(Reference)
    ATOMIC_TYPES(ATOMIC_ROWS)
    UNSAFE("registerNatives", builtin_do_nothing)
    /* x86-64 keeps these two orders by itself. */
    UNSAFE("loadFence", builtin_do_nothing)
    UNSAFE("storeFence", builtin_do_nothing)
    UNSAFE("fullFence", full_fence)
    UNSAFE("getUncompressedObject", refuse)
    UNSAFE("writeback0", refuse)
    UNSAFE("writebackPreSync0", refuse)
    UNSAFE("writebackPostSync0", refuse)
    UNSAFE("allocateMemory0", allocate_memory)
    UNSAFE("reallocateMemory0", reallocate_memory)
    UNSAFE("freeMemory0", free_memory)
    UNSAFE("setMemory0", set_memory)
    UNSAFE("copyMemory0", copy_memory)
    UNSAFE("copySwapMemory0", copy_swap_memory)
    UNSAFE("objectFieldOffset0", object_field_offset)
    UNSAFE("objectFieldOffset1", named_field_offset)
    UNSAFE("staticFieldOffset0", static_field_offset)
    UNSAFE("staticFieldBase0", static_field_base)
    UNSAFE("arrayBaseOffset0", array_base_offset)
    UNSAFE("arrayIndexScale0", array_index_scale)
    UNSAFE("shouldBeInitialized0", should_be_initialized)
    UNSAFE("ensureClassInitialized0", ensure_initialized)
    UNSAFE("allocateInstance", allocate_uninitialized)
    UNSAFE("defineClass0", define_class)
    UNSAFE("throwException", throw_exception)
    UNSAFE("park", park)
    UNSAFE("unpark", unpark)
    UNSAFE("getLoadAverage0", load_average)
};
// clang-format on

void unsafe_register_builtins(void)
{
    builtins_register(builtins, COUNT_OF(builtins));
}
