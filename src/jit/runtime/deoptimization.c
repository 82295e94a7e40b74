/* Deoptimization: see deoptimization.h.
 *
 * The frame is read and popped before anything can collect, so a trap needs no stack map. The locks
 * on real objects are taken by then too, since a class that is linked meanwhile may share them. */
#include "jit/runtime/deoptimization.h"
#include "jit/runtime/unpacked_state.h"
#include "vm/interpreter.h"
#include "vm/java_objects.h"
#include "vm/mm/heap.h"
#include "vm/monitor.h"
#include "vm/safepoint.h"

struct deoptimization {
    struct thread *thread;
    struct arena *arena;
    struct unpacked_state unpacked;
    handle objects; /* One for each of the state's. */
};

static void relock_real_objects(struct thread *owner, const struct unpacked_state *unpacked)
{
    VECTOR_FOR_EACH(lock, &unpacked->locks)
        if ((*lock)->is_elided_lock && (*lock)->kind == UNPACKED_REFERENCE)
            monitor_relock(owner, (*lock)->value.reference);
}

bool condemn_frame(struct thread *owner, const struct machine_frame *frame)
{
    if (machine_frame_is_condemned(frame) || !frame->site->state)
        return false;
    if (frame->site->has_elided_locks) {
        SCRATCH_ARENA(arena);
        struct unpacked_state unpacked = unpack_state(&arena, frame);
        relock_real_objects(owner, &unpacked);
    }
    *displaced_return_address(frame->own) = frame->callee->return_address;
    frame->callee->return_address = stub_lazy_return;
    return true;
}

void deoptimize_calling_frame(struct thread *thread)
{
    struct compiled_run *run = run_of(thread->top_frame);
    struct machine_frame frame = machine_frame_at(run, run->newest);
    condemn_frame(thread, &frame);
}

struct condemnation {
    const char *reason;
    uint32_t count;
};

static void condemn_and_count(struct thread *owner, const struct machine_frame *frame,
                              void *context)
{
    struct condemnation *condemnation = context;
    condemnation->count += condemn_frame(owner, frame);
    if (condemnation->reason)
        code_make_not_entrant(frame->code, condemnation->reason);
}

uint32_t deoptimize_all_frames(struct thread *thread, const char *reason)
{
    struct condemnation condemnation = {reason, 0};
    world_stop(thread);
    machine_frames_visit_all(condemn_and_count, &condemnation);
    world_resume(thread);
    return condemnation.count;
}

bool frame_awaits_deoptimization(const struct frame_cursor *cursor)
{
    if (cursor->frame->kind != FRAME_COMPILED)
        return false;
    FOR_EACH_MACHINE_FRAME(frame, run_of(cursor->frame))
        if (frame.own == cursor->compiled.frame_pointer)
            return machine_frame_is_condemned(&frame);
    return false;
}

/* Null unless the object is a box whose value has a place in its class's cache. */
static struct object *cached_box(const struct unpacked_object *object)
{
    if (!object->cache)
        return NULL;
    const struct unpacked_value *boxed = object->values;
    int64_t value = boxed->type == JAVA_LONG ? boxed->value.j : boxed->value.i;
    uint64_t index = (uint64_t)value - (uint64_t)(int64_t)object->cache_low;
    return index < (uint64_t)array_length(*object->cache)
               ? load_element(*object->cache, (int32_t)index)
               : NULL;
}

/* Stops at the first that fails. */
static bool allocate_objects(struct deoptimization *work)
{
    struct thread *thread = work->thread;
    work->objects = thread->handle_top;
    VECTOR_FOR_EACH(object, &work->unpacked.objects) {
        struct object *made = cached_box(object);
        if (made)
            object->value_count = 0;
        else if (class_is_array(object->class))
            made = allocate_array(thread, object->class, (int32_t)object->value_count);
        else
            made = allocate_instance(thread, object->class);
        if (!*handle_create(thread, made))
            return false;
    }
    return true;
}

/* The state's references wait in handles meanwhile. */
static bool allocate_objects_safely(struct deoptimization *work)
{
    handle kept = work->thread->handle_top;
    VECTOR_FOR_EACH(value, &work->unpacked.references)
        handle_create(work->thread, (*value)->value.reference);
    bool has_succeeded = allocate_objects(work);
    VECTOR_FOR_EACH(value, &work->unpacked.references)
        (*value)->value.reference = *kept++;
    return has_succeeded;
}

static union value value_of(const struct deoptimization *work, const struct unpacked_value *value)
{
    return value->kind == UNPACKED_VIRTUAL
               ? (union value){.reference = work->objects[value->value.i]}
               : value->value;
}

static bool is_stand_in(const struct unpacked_object *object)
{
    return object->value_count && object->values[object->value_count - 1].offset == ORIGINAL_OFFSET;
}

/* Null unless the object stands in for another, which may have been removed in its turn. */
static struct object *original_of(const struct deoptimization *work,
                                  const struct unpacked_object *object)
{
    if (!is_stand_in(object))
        return NULL;
    const struct unpacked_value *original = &object->values[object->value_count - 1];
    struct object *older = original->kind == UNPACKED_VIRTUAL
                               ? original_of(work, &work->unpacked.objects.items[original->value.i])
                               : NULL;
    return older ?: value_of(work, original).reference;
}

/* See partial_escape/stand_ins.c. */
static void prefer_originals(const struct deoptimization *work)
{
    handle made = work->objects;
    VECTOR_FOR_EACH(object, &work->unpacked.objects) {
        struct object *original = original_of(work, object);
        if (is_stand_in(object))
            object->value_count = original ? 0 : object->value_count - 1;
        *made = original ?: *made;
        made++;
    }
}

/* All exist by now, so they may refer to each other in cycles. */
static void fill_and_lock_objects(const struct deoptimization *work)
{
    handle made = work->objects;
    VECTOR_FOR_EACH(object, &work->unpacked.objects) {
        for (uint32_t i = 0; i < object->value_count; i++) {
            const struct unpacked_value *value = &object->values[i];
            store_value(work->thread, *made, value->offset, value->type, value_of(work, value));
        }
        made++;
    }
    VECTOR_FOR_EACH(lock, &work->unpacked.locks)
        if ((*lock)->kind == UNPACKED_VIRTUAL)
            monitor_relock(work->thread, value_of(work, *lock).reference);
}

static void release_real_locks(const struct deoptimization *work)
{
    VECTOR_FOR_EACH(lock, &work->unpacked.locks)
        if ((*lock)->kind == UNPACKED_REFERENCE)
            monitor_exit(work->thread, (*lock)->value.reference);
}

static struct resumed_frame resumed_frame_of(const struct deoptimization *work,
                                             const struct unpacked_frame *frame)
{
    uint32_t first_lock = frame->local_count + frame->stack_depth;
    union value *slots = ARENA_ARRAY(work->arena, union value, first_lock + frame->lock_count);
    for (uint32_t i = 0; i < first_lock + frame->lock_count; i++)
        slots[i] = value_of(work, &frame->values[i]);
    return (struct resumed_frame){frame->method,     frame->bci, frame->stack_depth,
                                  frame->lock_count, slots,      &slots[first_lock].reference};
}

static void hand_over(const struct deoptimization *work, enum resume_mode mode, union value result)
{
    uint32_t count = work->unpacked.frames.count;
    struct resumed_frame *frames = ARENA_ARRAY(work->arena, struct resumed_frame, count);
    for (uint32_t i = 0; i < count; i++)
        frames[i] = resumed_frame_of(work, &work->unpacked.frames.items[i]);
    interpreter_prepare_resumption(work->thread, &(struct resumption){count, frames, mode, result});
}

/* What the frame's callee has left for it: an exception, a result or nothing. */
static enum resume_mode take_outcome(struct thread *thread, const struct machine_frame *frame,
                                     struct unpacked_value *outcome)
{
    const struct site *site = frame->site;
    if (thread->exception) {
        outcome->kind = UNPACKED_REFERENCE;
        outcome->value.reference = thread->exception;
        thread->exception = NULL;
        return RESUME_THROW;
    }
    if (!site->is_in_call)
        return RESUME_AT;
    enum machine_register place = site->kind == SITE_SLOW_PATH     ? SCRATCH_REGISTER
                                  : is_floating_type(site->result) ? XMM0
                                                                   : RAX;
    outcome->kind = site->result == JAVA_REFERENCE ? UNPACKED_REFERENCE : UNPACKED_PRIMITIVE;
    outcome->value = frame->run->registers[place];
    return RESUME_AFTER;
}

bool deoptimize(struct thread *thread, const struct machine_frame *frame)
{
    SCRATCH_ARENA(arena);
    HANDLE_SCOPE(thread);
    struct deoptimization work = {thread, &arena, unpack_state(&arena, frame), NULL};
    if (!machine_frame_is_condemned(frame))
        relock_real_objects(thread, &work.unpacked);
    struct unpacked_value outcome = {0};
    enum resume_mode mode = take_outcome(thread, frame, &outcome);
    if (outcome.kind == UNPACKED_REFERENCE)
        VECTOR_PUSH(&arena, &work.unpacked.references, &outcome);
    for (uint32_t i = 0; i < frame->code->loader_count; i++)
        handle_create(thread, *frame->code->loaders[i].anchor);
    frame->run->newest = frame->own;
    local_heap_unwind(thread, frame->own);

    if (!allocate_objects_safely(&work)) {
        release_real_locks(&work);
        return false;
    }
    prefer_originals(&work);
    fill_and_lock_objects(&work);
    if (mode == RESUME_THROW)
        thread->exception = outcome.value.reference;
    hand_over(&work, mode, outcome.value);
    return true;
}
