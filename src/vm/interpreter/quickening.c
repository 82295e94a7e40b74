/* Turns a STEP_RESOLVE into the step that does its bytecode's work with no further checks.
 *
 * A step that needs an initialized class is kept only once every thread that can reach it may skip
 * the check; until then each execution comes here. */
#include "vm/call.h"
#include "vm/exception.h"
#include "vm/interpreter/interpreted_frame.h"
#include "vm/loader.h"
#include "vm/resolve.h"
#include <string.h>

struct quickening {
    struct thread *thread;
    struct method *method;
    struct instruction instruction;
    bool is_provisional;
};

static bool require_initialized(struct quickening *site, struct class *class)
{
    if (!class_initialize(site->thread, class))
        return false;
    /* Whoever runs a static method has already passed the check for its class. */
    bool is_own = site->method->holder == class && site->method->access & ACCESS_STATIC;
    site->is_provisional = class->state != CLASS_INITIALIZED && !is_own;
    return true;
}

static void *keep(const struct quickening *site, const void *bytes, size_t size)
{
    return memcpy(loader_allocate(site->method->holder->loader, size), bytes, size);
}

static step_word constant_step(struct quickening *site)
{
    struct class *holder = site->method->holder;
    uint32_t index = site->instruction.index;
    root constant = resolve_constant(site->thread, holder, index);
    if (!constant)
        return STEP_RESOLVE;
    const struct constant_pool *pool = &holder->file->pool;
    if (pool->tags[index] != POOL_DYNAMIC ||
        java_type_of(pool_member(pool, index).descriptor->text[0]) == JAVA_REFERENCE)
        return step_make_address(STEP_ROOT_CONSTANT, 0, constant);
    union value value;
    if (java_types[unbox_value(*constant, &value)].slots == 1)
        return step_make(STEP_CONSTANT, 0, value.i);
    return step_make_pointer(STEP_WIDE_CONSTANT, 0, keep(site, &value, sizeof value));
}

static step_word field_step(struct quickening *site)
{
    static const enum step_kind getters[JAVA_TYPE_COUNT] = {
        [JAVA_BOOLEAN] = STEP_GET_BOOLEAN,
        [JAVA_BYTE] = STEP_GET_BYTE,
        [JAVA_CHAR] = STEP_GET_CHAR,
        [JAVA_SHORT] = STEP_GET_SHORT,
        [JAVA_INT] = STEP_GET_INT,
        [JAVA_FLOAT] = STEP_GET_INT,
        [JAVA_LONG] = STEP_GET_LONG,
        [JAVA_DOUBLE] = STEP_GET_LONG,
        [JAVA_REFERENCE] = STEP_GET_REFERENCE,
    };
    enum opcode opcode = site->instruction.opcode;
    struct field *field =
        resolve_field(site->thread, site->method, opcode, site->instruction.index);
    if (!field)
        return STEP_RESOLVE;
    int kind = getters[field->type];
    uint32_t index = field->offset;
    if (opcode == BYTECODE_PUTFIELD || opcode == BYTECODE_PUTSTATIC) {
        kind += STEP_PUT_INT - STEP_GET_INT;
        index |= field->access & ACCESS_VOLATILE ? STEP_VOLATILE : 0;
    }
    if (!(field->access & ACCESS_STATIC))
        return step_make(kind, index, 0);
    if (!require_initialized(site, field->holder))
        return STEP_RESOLVE;
    return step_make_address(kind + STEP_GET_STATIC_INT - STEP_GET_INT, index,
                             field->holder->mirror);
}

/* STEP_CALL_LINK unless the call needs less. */
static enum step_kind call_kind(const struct call_link *link, enum opcode opcode)
{
    if (link->dispatch ==
        DISPATCH_INTERFACE) /* The itable checks for the method's own interface. */
        return !link->required_class || link->required_class == link->method->holder
                   ? STEP_CALL_INTERFACE
                   : STEP_CALL_LINK;
    if (link->appendix || link->required_class)
        return STEP_CALL_LINK;
    if (link->dispatch == DISPATCH_VIRTUAL)
        return STEP_CALL_VIRTUAL;
    if (opcode == BYTECODE_INVOKESTATIC || opcode == BYTECODE_INVOKEDYNAMIC)
        return STEP_CALL_STATIC;
    return method_is_object_constructor(link->method) ? STEP_CALL_OBJECT_INIT : STEP_CALL_DIRECT;
}

static step_word call_step(struct quickening *site)
{
    struct call_link link;
    enum opcode opcode = site->instruction.opcode;
    if (!resolve_call(site->thread, site->method, &site->instruction, &link))
        return STEP_RESOLVE;
    if (link.dispatch == DISPATCH_STATIC && !require_initialized(site, link.method->holder))
        return STEP_RESOLVE;
    uint8_t slots = (uint8_t)(link.method->signature->slot_count - (link.appendix != NULL));
    enum step_kind kind = call_kind(&link, opcode);
    shortcut_function *shortcut = kind == STEP_CALL_STATIC ? shortcut_find(link.method) : NULL;
    if (shortcut)
        return step_make_pointer(STEP_CALL_SHORTCUT, slots, shortcut);
    if (kind == STEP_CALL_VIRTUAL)
        return step_make(kind, slots, link.method->vtable_index);
    if (kind != STEP_CALL_LINK)
        return step_make_pointer(kind, slots, link.method);
    if (link.dispatch == DISPATCH_STATIC && opcode != BYTECODE_INVOKEDYNAMIC &&
        opcode != BYTECODE_INVOKESTATIC)
        link.dispatch = DISPATCH_DIRECT; /* An adapter, after the receiver's null check. */
    return step_make_pointer(kind, slots, keep(site, &link, sizeof link));
}

static step_word new_instance_step(struct quickening *site, struct class *class)
{
    if (class->access & (ACCESS_ABSTRACT | ACCESS_INTERFACE))
        throw_new(site->thread, "java/lang/InstantiationError", "%s", class_external_name(class));
    else
        require_initialized(site, class);
    return step_make_address(STEP_NEW_INSTANCE, 0, class);
}

static step_word class_step(struct quickening *site)
{
    struct class *class =
        resolve_class(site->thread, site->method->holder, site->instruction.index);
    if (!class)
        return STEP_RESOLVE;
    switch (site->instruction.opcode) {
    case BYTECODE_NEW:
        return new_instance_step(site, class);
    case BYTECODE_ANEWARRAY:
        return step_make_address(STEP_NEW_ARRAY, 0, class_array_of(site->thread, class));
    case BYTECODE_MULTIANEWARRAY:
        return step_make_address(STEP_NEW_MULTI_ARRAY, (uint32_t)site->instruction.value, class);
    case BYTECODE_CHECKCAST:
        return step_make_address(STEP_CAST, 0, class);
    default:
        return step_make_address(STEP_INSTANCE_OF, 0, class);
    }
}

static step_word resolved_step(struct quickening *site)
{
    switch (site->instruction.opcode) {
    case BYTECODE_LDC:
        return constant_step(site);
    case BYTECODE_GETSTATIC ... BYTECODE_PUTFIELD:
        return field_step(site);
    case BYTECODE_INVOKEVIRTUAL ... BYTECODE_INVOKEDYNAMIC:
        return call_step(site);
    case BYTECODE_CHECKCAST:
    case BYTECODE_INSTANCEOF:
        /* Null passes without resolving the class, which need not even exist. */
        if (site->thread->interpreted_frame->sp[-1].reference)
            return class_step(site);
        site->is_provisional = true;
        return STEP_NOP; /* Null also reads as false. */
    default:
        return class_step(site);
    }
}

step_word step_resolve(struct thread *thread, struct method *method, step_word *place)
{
    const struct step_code *code = method->interpreter_data;
    struct quickening site = {
        .thread = thread,
        .method = method,
        .instruction = instruction_decode(method->code->bytes, code->bcis[place - code->steps]),
    };
    step_word step = resolved_step(&site);
    if (thread->exception || site.is_provisional)
        return step;
    __atomic_store_n(place, step, __ATOMIC_RELEASE);
    if (place > code->steps) {
        step_word before = __atomic_load_n(place - 1, __ATOMIC_RELAXED);
        step_word fused = step_fuse(before, step);
        if (fused != before)
            __atomic_store_n(place - 1, fused, __ATOMIC_RELEASE);
    }
    return step;
}
