/* Calls from C with ordinary C arguments, and boxes. */
#include "vm/call.h"
#include "vm/exception.h"
#include "vm/java_objects.h"
#include "vm/loader.h"
#include "vm/mm/heap.h"
#include <stdarg.h>
#include <string.h>

static union value next_argument(enum java_type type, va_list *list)
{
    switch (type) {
    case JAVA_REFERENCE:
        return (union value){.reference = handle_get(va_arg(*list, handle))};
    case JAVA_LONG:
        return (union value){.j = va_arg(*list, int64_t)};
    case JAVA_FLOAT:
        return (union value){.f = (float)va_arg(*list, double)};
    case JAVA_DOUBLE:
        return (union value){.d = va_arg(*list, double)};
    default:
        return (union value){.j = va_arg(*list, int)};
    }
}

/* Takes the first argument from `receiver` instead of the list, unless that is null. */
static union value call_with_list(struct thread *thread, struct method *method, handle receiver,
                                  va_list *list)
{
    bool is_static = method->access & ACCESS_STATIC;
    if (is_static && !class_initialize(thread, method->holder))
        return (union value){.j = 0};
    const struct signature *signature = method->signature;
    union value slots[signature->slot_count + 1], *slot = slots;
    slots[0].reference = NULL;
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        *slot = i == 0 && receiver ? (union value){.reference = *receiver}
                                   : next_argument(signature->parameters[i], list);
        slot += java_types[signature->parameters[i]].slots;
    }
    if (!is_static && !slots[0].reference) {
        throw_null_pointer(thread);
        return (union value){.j = 0};
    }
    if (!is_static && !(method->access & ACCESS_PRIVATE) && method->name != SYMBOL("<init>"))
        method = method_dispatch(thread, object_class(slots[0].reference), method);
    return method ? call_method(thread, method, slots) : (union value){.j = 0};
}

union value call_java(struct thread *thread, struct method *method, ...)
{
    va_list list;
    va_start(list, method);
    union value result = call_with_list(thread, method, NULL, &list);
    va_end(list);
    return result;
}

union value call_known(struct thread *thread, enum known_method method, ...)
{
    struct method *found = known_method(thread, method);
    if (!found)
        return (union value){.j = 0};
    va_list list;
    va_start(list, method);
    union value result = call_with_list(thread, found, NULL, &list);
    va_end(list);
    return result;
}

struct object *construct_known(struct thread *thread, enum known_method constructor, ...)
{
    struct method *method = known_method(thread, constructor);
    if (!method || !class_initialize(thread, method->holder))
        return NULL;
    HANDLE_SCOPE(thread);
    handle object = handle_create(thread, allocate_instance(thread, method->holder));
    if (!*object)
        return NULL;
    va_list list;
    va_start(list, constructor);
    call_with_list(thread, method, object, &list);
    va_end(list);
    return thread->exception ? NULL : *object;
}

/* The field that holds a box's value, by type; null until such a box is first met. */
static const struct field *_Atomic box_fields[JAVA_TYPE_COUNT];

static const struct field *remember_box(enum java_type type, const struct class *class)
{
    const struct symbol *descriptor = symbol_intern(&java_types[type].letter, 1);
    const struct field *field = class_declared_field(class, SYMBOL("value"), descriptor);
    box_fields[type] = field;
    return field;
}

struct object *box_value(struct thread *thread, enum java_type type, union value value)
{
    const struct field *field = box_fields[type];
    struct class *class =
        field ? field->holder : class_load(thread, boot_loader, symbol_of(java_types[type].box));
    if (!class || !class_initialize(thread, class))
        return NULL;
    if (!field)
        field = remember_box(type, class);
    struct object *box = allocate_instance(thread, class);
    if (box)
        store_value(thread, box, field->offset, type, value);
    return box;
}

enum java_type unbox_value(const struct object *box, union value *value)
{
    const struct class *class = box ? object_class(box) : NULL;
    if (!class || class->loader != boot_loader)
        return JAVA_VOID;
    for (int type = JAVA_BOOLEAN; type <= JAVA_LONG; type++) {
        const struct field *field = box_fields[type];
        if (!field && strcmp(class->name->text, java_types[type].box) == 0)
            field = remember_box(type, class);
        if (field && field->holder == class) {
            *value = load_value(box, field->offset, type);
            return type;
        }
    }
    return JAVA_VOID;
}
