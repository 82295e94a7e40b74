/* The hooks of a VM without a compiler. Those left null are reached only from compiled code. */
#include "vm/compiler_hooks.h"
#include "vm/mm/barrier.h"
#include "vm/mm/roots.h"
#include "vm/well_known.h"

static void method_is_hot(UNUSED struct thread *thread, struct method *method)
{
    method->call_countdown = INT32_MAX;
}

static struct compiled_code *loop_is_hot(UNUSED struct thread *thread, struct method *method,
                                         UNUSED uint32_t bci)
{
    method->loop_countdown = INT32_MAX;
    return NULL;
}

static void class_linked(UNUSED struct thread *thread, UNUSED struct class *class)
{
}

static void set_call_site_target(struct thread *thread, handle call_site, handle target)
{
    store_reference(thread, *call_site, offsets.call_site_target, handle_get(target));
    atomic_thread_fence(memory_order_seq_cst);
}

static void loaders_unloading(void)
{
}

static void visit_compilations(UNUSED struct reference_visitor *visitor)
{
}

static bool handle_fault(UNUSED struct thread *thread, UNUSED int signal_number,
                         UNUSED void *context)
{
    return false;
}

static void start(UNUSED struct thread *thread)
{
}

struct compiler_hooks compiler_hooks = {
    .initial_call_countdown = INT32_MAX,
    .initial_loop_countdown = INT32_MAX,
    .method_is_hot = method_is_hot,
    .loop_is_hot = loop_is_hot,
    .class_linked = class_linked,
    .set_call_site_target = set_call_site_target,
    .loaders_unloading = loaders_unloading,
    .visit_compilations = visit_compilations,
    .handle_fault = handle_fault,
    .start = start,
};
