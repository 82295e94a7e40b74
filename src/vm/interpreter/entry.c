/* The ways into the interpreter: from C, from compiled code and from deoptimization; and the slow
 * paths of calls and back edges. */
#include "vm/call.h"
#include "vm/compiler_hooks.h"
#include "vm/exception.h"
#include "vm/forced_exception.h"
#include "vm/interpreter/interpreted_frame.h"
#include "vm/method_handle.h"
#include "vm/native.h"
#include "vm/reserved_stack.h"
#include "vm/safepoint.h"

static union value *first_free_slot(const struct thread *thread)
{
    const struct interpreted_frame *frame = thread->interpreted_frame;
    return frame ? frame->locals + steps_of(frame->method)->frame_slots : thread->interpreter_base;
}

static void copy_slots(union value *target, const union value *source, size_t count)
{
    /* Volatile keeps it a loop, which beats memcpy for the few slots of a call. */
    for (size_t i = 0; i < count; i++)
        target[i].j = *(const volatile int64_t *)&source[i].j;
}

static struct method *follow_linkers(struct thread *thread, struct method *method,
                                     const union value *arguments)
{
    while (method && method->linker) {
        method = linker_target(thread, method->linker, arguments[0].reference,
                               arguments[method->signature->slot_count - 1].reference);
        if (method)
            method->call_countdown--;
    }
    return method;
}

/* The message names the method that the caller's instruction resolved to, which the selected one
 * may override. */
static void throw_abstract(struct thread *thread, struct class *receiver, struct method *selected)
{
    struct frame_cursor caller = frame_cursor_start(thread);
    struct call_link link;
    if (frame_cursor_next(&caller) && caller.method->code) {
        struct instruction call = instruction_decode(caller.method->code->bytes, caller.bci);
        if (call.opcode == BYTECODE_INVOKEVIRTUAL &&
            peek_call(thread, caller.method, &call, &link) && link.method->name == selected->name &&
            link.method->descriptor == selected->descriptor)
            selected = link.method;
    }
    method_throw_unselectable(thread, receiver, selected);
}

struct method *call_prepare(struct thread *thread, struct method *method, union value *arguments)
{
    method = follow_linkers(thread, method, arguments);
    if (!method)
        return NULL;
    if (UNLIKELY(method->access & ACCESS_ABSTRACT)) {
        throw_abstract(thread, object_class(arguments[0].reference), method);
        return NULL;
    }
    bool is_hot = method->code && method->call_countdown < 0;
    if (UNLIKELY(is_hot || poll_is_due(thread))) {
        ARGUMENT_FRAME(thread, method, arguments);
        if (!stack_check(thread))
            return NULL;
        if (is_hot)
            compiler_hooks.method_is_hot(thread, method);
    }
    if (method->code && !runs_compiled(thread, method))
        steps_of(method);
    return method;
}

union value call_uninterpreted(struct thread *thread, struct method *method, union value *arguments)
{
    return method->code ? compiler_hooks.call_compiled(thread, method, arguments)
                        : native_call(thread, method, arguments);
}

struct method *call_select(struct thread *thread, const struct call_link *link,
                           const union value *arguments, union value *top)
{
    if (link->appendix)
        top->reference = *link->appendix;
    if (link->dispatch == DISPATCH_STATIC)
        return link->method;
    if (!arguments[0].reference) {
        throw_null_pointer(thread);
        return NULL;
    }
    struct class *receiver = object_class(arguments[0].reference);
    if (link->required_class && !class_is_subtype(receiver, link->required_class)) {
        const struct interpreted_frame *frame = thread->interpreted_frame;
        uint8_t opcode = frame->method->code->bytes[interpreted_frame_bci(frame)];
        throw_wrong_receiver(thread, receiver, link->required_class,
                             opcode == BYTECODE_INVOKESPECIAL);
        return NULL;
    }
    return link->dispatch == DISPATCH_DIRECT ? link->method
                                             : method_dispatch(thread, receiver, link->method);
}

struct compiled_code *loop_prepare(struct thread *thread, struct interpreted_frame *frame)
{
    struct method *method = frame->method;
    safepoint_poll(thread);
    if (exception_is_forced(thread))
        throw_forced_exception(thread);
    if (thread->exception || method->loop_countdown >= 0)
        return NULL;
    if (frame->sp == frame->stack)
        return compiler_hooks.loop_is_hot(thread, method, interpreted_frame_bci(frame));
    /* Compiled code cannot take over an operand stack, so let the next call find the method hot. */
    method->call_countdown = 0;
    method->loop_countdown = compiler_hooks.initial_loop_countdown;
    return NULL;
}

static union value run_new_frame(struct thread *thread, struct method *method,
                                 const union value *arguments)
{
    struct step_code *code = method->interpreter_data;
    union value *locals = first_free_slot(thread);
    if (!interpreter_stack_has_room(thread, locals + code->frame_slots, method))
        return (union value){0};
    copy_slots(locals, arguments, method->signature->slot_count);
    struct interpreted_frame *frame =
        interpreted_frame_create(thread->top_frame, method, code, locals);
    frame->pc = code->steps;
    frame->sp = frame->stack;
    return interpret(thread, frame);
}

union value interpreter_enter(struct thread *thread, struct method *method,
                              const union value *arguments)
{
    union value slots[method->signature->slot_count + 1]; /* Which the collector can update. */
    copy_slots(slots, arguments, method->signature->slot_count);
    if (LIKELY(method->builtin && !poll_is_due(thread)))
        return native_call(thread, method, slots);
    if (!method->compiled)
        method->call_countdown--;
    method = call_prepare(thread, method, slots);
    if (!method)
        return (union value){.j = 0};
    return call_is_interpreted(thread, method) ? run_new_frame(thread, method, slots)
                                               : call_uninterpreted(thread, method, slots);
}

union value call_method(struct thread *thread, struct method *method, const union value *arguments)
{
    return interpreter_enter(thread, method, arguments);
}

static struct interpreted_frame *rebuild_frame(struct thread *thread, struct frame *caller,
                                               union value *locals,
                                               const struct resumed_frame *from)
{
    const struct step_code *code = steps_of(from->method);
    struct interpreted_frame *frame = interpreted_frame_create(caller, from->method, code, locals);
    copy_slots(locals, from->slots, code->local_count);
    copy_slots(frame->stack, from->slots + code->local_count, from->stack_depth);
    frame->pc = step_at(from->method, from->bci);
    frame->sp = frame->stack + from->stack_depth;
    frame->lock_count = from->lock_count;
    for (uint32_t i = 0; i < from->lock_count; i++)
        VECTOR_PUSH(NULL, &thread->frame_locks, from->locks[i]);
    return frame;
}

static void finish_call(struct interpreted_frame *frame, union value result)
{
    const struct method *method = frame->method;
    struct instruction call = instruction_decode(method->code->bytes, interpreted_frame_bci(frame));
    const struct symbol *descriptor =
        pool_member(&method->holder->file->pool, call.index).descriptor;
    *frame->sp = result;
    frame->sp += java_types[signature_of(descriptor, false)->result].slots;
    frame->pc++;
}

void interpreter_prepare_resumption(struct thread *thread, const struct resumption *resumption)
{
    struct interpreted_frame *frame =
        rebuild_frame(thread, NULL, first_free_slot(thread), &resumption->frames[0]);
    for (uint32_t i = 1; i < resumption->frame_count; i++)
        frame = rebuild_frame(thread, &frame->link, frame->sp, &resumption->frames[i]);
    if (resumption->mode == RESUME_AFTER)
        finish_call(frame, resumption->result);
    thread->resumed_frame = frame;
}

struct interpreted_frame *resumption_take(struct thread *thread, struct frame *caller)
{
    struct interpreted_frame *newest = thread->resumed_frame;
    thread->resumed_frame = NULL;
    struct frame *oldest = &newest->link;
    while (oldest->caller)
        oldest = oldest->caller;
    oldest->caller = caller;
    return newest;
}

union value interpreter_resume(struct thread *thread)
{
    return interpret(thread, resumption_take(thread, thread->top_frame));
}
