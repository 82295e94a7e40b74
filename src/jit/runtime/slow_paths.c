/* The functions that compiled code calls when its inline case fails: see conventions.h. */
#include "jit/runtime/deoptimization.h"
#include "jit/x86_64/conventions.h"
#include "vm/dispatch.h"
#include "vm/forced_exception.h"
#include "vm/mm/heap.h"
#include "vm/mm/local_heap.h"
#include "vm/safepoint.h"

/* A poll has no edge to the handlers, so a forced exception is left to the interpreter. */
void compiled_poll(struct thread *thread)
{
    safepoint_poll(thread);
    if (exception_is_forced(thread))
        deoptimize_calling_frame(thread);
}

struct object *compiled_allocate(struct thread *thread, uint64_t header, int32_t length,
                                 uint32_t region)
{
    struct object wanted = {(uint32_t)header, (uint32_t)(header >> 32)};
    struct class *class = object_class(&wanted);
    uint32_t trust = allocation_site_of(&wanted)->trust.value;
    enum region buffer = region & (trust | REQUEST_PROVED_LOCAL) ? REGION_LOCAL : REGION_HEAP;
    struct object *object = allocate_in_region(thread, class, length, buffer, wanted.identity >> 1);
    if (object && region == REQUEST_PROVED_LOCAL && class->layout != LAYOUT_PRIMITIVE_ARRAY &&
        !local_heap_contains(thread, object))
        local_heap_give_up(thread);
    return object;
}

struct method *compiled_find_interface_method(UNUSED struct thread *thread, struct class *receiver,
                                              struct method *method)
{
    struct method *selected = method_select(receiver, method);
    return selected && method_can_answer(selected, method) ? selected : NULL;
}
