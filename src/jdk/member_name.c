/* The natives of java.lang.invoke, most of which resolve MemberNames.
 *
 * A resolved MemberName holds its struct method or struct field in the injected field `target`. Its
 * `clazz` is the member's holder or a subtype of it, which keeps the member alive. */
#include "jdk/reflection.h"

#include "vm/call.h"
#include "vm/compiler_hooks.h"
#include "vm/exception.h"
#include "vm/java_string.h"
#include "vm/method_handle.h"
#include "vm/mm/heap.h"
#include "vm/native.h"
#include <string.h>

/* MemberName.flags, above the modifiers. */
enum {
    IS_METHOD = 0x10000,
    IS_CONSTRUCTOR = 0x20000,
    IS_FIELD = 0x40000,
    IS_CALLER_SENSITIVE = 0x100000,
    IS_TRUSTED_FINAL = 0x200000,
    KIND_SHIFT = 24,
    KIND_MASK = 15,
};

static const enum reference_kind kind_of_dispatch[] = {
    [DISPATCH_STATIC] = KIND_INVOKE_STATIC,
    [DISPATCH_DIRECT] = KIND_INVOKE_SPECIAL,
    [DISPATCH_VIRTUAL] = KIND_INVOKE_VIRTUAL,
    [DISPATCH_INTERFACE] = KIND_INVOKE_INTERFACE,
};

static const enum opcode opcode_of_kind[KIND_MASK + 1] = {
    [KIND_INVOKE_VIRTUAL] = BYTECODE_INVOKEVIRTUAL,
    [KIND_INVOKE_STATIC] = BYTECODE_INVOKESTATIC,
    [KIND_INVOKE_SPECIAL] = BYTECODE_INVOKESPECIAL,
    [KIND_NEW_INVOKE_SPECIAL] = BYTECODE_INVOKESPECIAL,
    [KIND_INVOKE_INTERFACE] = BYTECODE_INVOKEINTERFACE,
};

static int32_t flags_of(const struct object *member_name)
{
    return FIELD(int32_t, member_name, offsets.member_name_flags);
}

static enum reference_kind kind_of(const struct object *member_name)
{
    return flags_of(member_name) >> KIND_SHIFT & KIND_MASK;
}

static struct field *member_name_field(const struct object *member_name)
{
    return FIELD(struct field *, member_name, offsets.member_name_target);
}

static void set_target(struct thread *thread, handle member_name, const struct class *class,
                       void *target, int32_t flags, enum reference_kind kind)
{
    FIELD(void *, *member_name, offsets.member_name_target) = target;
    FIELD(int32_t, *member_name, offsets.member_name_flags) = flags | (int32_t)kind << KIND_SHIFT;
    store_reference(thread, *member_name, offsets.member_name_class, *class->mirror);
}

static void set_method(struct thread *thread, handle member_name, const struct class *class,
                       struct method *method, enum dispatch dispatch)
{
    int32_t flags = (method->access & METHOD_MODIFIERS) |
                    (method_is_constructor(method) ? IS_CONSTRUCTOR : IS_METHOD) |
                    (method->annotations & ANNOTATION_CALLER_SENSITIVE ? IS_CALLER_SENSITIVE : 0);
    set_target(thread, member_name, class, method, flags, kind_of_dispatch[dispatch]);
}

static void set_field(struct thread *thread, handle member_name, struct field *field,
                      bool is_setter)
{
    int32_t flags = (field->access & FIELD_MODIFIERS) | IS_FIELD |
                    (field_refuses_reflective_writes(field) ? IS_TRUSTED_FINAL : 0);
    enum reference_kind kind = field->access & ACCESS_STATIC ? KIND_GET_STATIC : KIND_GET_FIELD;
    if (is_setter)
        kind += KIND_PUT_FIELD - KIND_GET_FIELD;
    set_target(thread, member_name, field->holder, field, flags, kind);
}

static enum dispatch dispatch_of(const struct method *method)
{
    if (method->access & ACCESS_STATIC)
        return DISPATCH_STATIC;
    if (method->access & (ACCESS_PRIVATE | ACCESS_FINAL) || method->holder->access & ACCESS_FINAL ||
        method_is_constructor(method))
        return DISPATCH_DIRECT;
    return class_is_interface(method->holder) ? DISPATCH_INTERFACE : DISPATCH_VIRTUAL;
}

void member_name_set_method(struct thread *thread, handle member_name, struct method *method)
{
    set_method(thread, member_name, method->holder, method, dispatch_of(method));
}

static const char *descriptor_of_mirror(struct arena *arena, const struct object *mirror)
{
    const struct class *class = class_of_mirror(mirror);
    if (class->is_primitive)
        return arena_copy(arena, (char[]){java_types[class->primitive_type].letter, '\0'}, 2);
    if (class_is_array(class))
        return class->name->text;
    char *text = arena_allocate(arena, class->name->length + sizeof("L;"));
    stpcpy(stpcpy(stpcpy(text, "L"), class->name->text), ";");
    return text;
}

static const char *descriptor_of_method_type(struct arena *arena, const struct object *type)
{
    const struct object *parameters = load_reference(type, offsets.method_type_parameters);
    int32_t count = array_length(parameters);
    const char **parts = ARENA_ARRAY(arena, const char *, count);
    const char *result =
        descriptor_of_mirror(arena, load_reference(type, offsets.method_type_result));
    size_t size = sizeof("()") + strlen(result);
    for (int32_t i = 0; i < count; i++) {
        parts[i] = descriptor_of_mirror(arena, load_element(parameters, i));
        size += strlen(parts[i]);
    }
    char *text = arena_allocate(arena, size), *end = stpcpy(text, "(");
    for (int32_t i = 0; i < count; i++)
        end = stpcpy(end, parts[i]);
    stpcpy(stpcpy(end, ")"), result);
    return text;
}

/* `type` is a MethodType, a Class or a descriptor. */
static const struct symbol *descriptor_of_type(struct symbol_holder *holder,
                                               const struct object *type)
{
    if (object_class(type) == known_classes[KNOWN_string])
        return string_to_symbol(holder, type);
    SCRATCH_ARENA(scratch);
    return symbol_for(holder, object_class(type) == known_classes[KNOWN_class]
                                  ? descriptor_of_mirror(&scratch, type)
                                  : descriptor_of_method_type(&scratch, type));
}

struct member_request {
    handle member_name;
    struct class *caller, *class; /* A null caller is trusted. */
    const struct symbol *name, *descriptor;
    enum reference_kind kind;
    bool is_speculative; /* A failure needs no exception. */
};

/* Java checks the access to fields itself. */
static bool resolve_as_field(struct thread *thread, const struct member_request *request)
{
    struct field *field =
        resolve_field_in(thread, NULL, request->class, request->name, request->descriptor);
    if (field)
        set_field(thread, request->member_name, field, request->kind >= KIND_PUT_FIELD);
    return field;
}

/* Java makes the handles for invoke, invokeExact and the access modes without us. */
static bool resolve_as_linker(struct thread *thread, const struct member_request *request)
{
    struct method *linker = linker_method(request->name, request->descriptor);
    if (linker)
        member_name_set_method(thread, request->member_name, linker);
    else
        throw_new(thread, "java/lang/NoSuchMethodError", "method resolution failed");
    return linker;
}

static bool resolve_as_method(struct thread *thread, const struct member_request *request)
{
    struct class *class = request->class;
    if (is_signature_polymorphic(class, request->name))
        return resolve_as_linker(thread, request);
    if (request->is_speculative && !class_find_method(class, request->name, request->descriptor))
        return false;
    bool is_interface = request->kind == KIND_INVOKE_INTERFACE ||
                        (request->kind != KIND_INVOKE_VIRTUAL && class_is_interface(class));
    struct method *method = resolve_method_in(thread, request->caller, class, request->name,
                                              request->descriptor, is_interface);
    struct call_link link;
    if (!method ||
        !link_call(thread, request->caller, class, method, opcode_of_kind[request->kind], &link))
        return false;
    enum dispatch dispatch =
        link.dispatch == DISPATCH_DIRECT ? DISPATCH_DIRECT : dispatch_of(link.method);
    /* Java expects a virtual member of the class, even if an interface declares it. */
    if (dispatch == DISPATCH_INTERFACE && !is_interface)
        set_method(thread, request->member_name, class, link.method, DISPATCH_VIRTUAL);
    else
        set_method(thread, request->member_name, link.method->holder, link.method, dispatch);
    return true;
}

/* resolve(MemberName self, Class caller, int lookupMode, boolean speculative) */
static union value resolve(struct thread *thread, union value *arguments)
{
    struct object *self = arguments[0].reference, *caller = arguments[1].reference;
    if (member_name_method(self))
        return arguments[0];
    struct object *mirror = load_reference(self, offsets.member_name_class);
    struct object *name = load_reference(self, offsets.member_name_name);
    struct object *type = load_reference(self, offsets.member_name_type);
    if (!mirror || !name || !type) {
        throw_new(thread, "java/lang/IllegalArgumentException", "nothing to resolve");
        return (union value){0};
    }
    struct class *class = class_of_mirror(mirror);
    SCRATCH_SYMBOLS(held);
    struct member_request request = {
        .member_name = &arguments[0].reference,
        .caller = caller ? class_of_mirror(caller) : NULL,
        .class = class_is_array(class) ? known_classes[KNOWN_object] : class,
        .name = string_to_symbol(&held, name),
        .descriptor = descriptor_of_type(&held, type),
        .kind = kind_of(self),
        .is_speculative = arguments[3].i,
    };
    bool is_field = flags_of(self) & IS_FIELD;
    if (class->is_primitive)
        throw_new(thread, is_field ? "java/lang/NoSuchFieldError" : "java/lang/NoSuchMethodError",
                  "%s resolution failed", is_field ? "field" : "method");
    else if (class_link(thread, request.class) &&
             (is_field ? resolve_as_field : resolve_as_method)(thread, &request))
        return arguments[0];
    if (request.is_speculative)
        thread->exception = NULL;
    return (union value){0};
}

/* init(MemberName self, Object reflected) */
static union value init(struct thread *thread, union value *arguments)
{
    handle self = &arguments[0].reference;
    const struct object *reflected = arguments[1].reference;
    if (object_class(reflected) == known_classes[KNOWN_reflected_field]) {
        set_field(thread, self, field_of_reflection(reflected), false);
    } else {
        struct method *method = method_of_reflection(reflected);
        if (!is_signature_polymorphic(method->holder, method->name))
            member_name_set_method(thread, self, method);
    }
    return (union value){0};
}

/* expand(MemberName self) gives a name and a type to one that was made from a member. */
static union value expand(struct thread *thread, union value *arguments)
{
    handle self = &arguments[0].reference;
    const struct method *method = member_name_method(*self);
    const struct field *field = member_name_field(*self);
    if (!method) {
        throw_new(thread, "java/lang/InternalError", "nothing to expand");
        return (union value){0};
    }
    bool is_field = flags_of(*self) & IS_FIELD;
    if (!load_reference(*self, offsets.member_name_name))
        fill_field(thread, self, offsets.member_name_name,
                   string_intern_symbol(thread, is_field ? field->name : method->name));
    if (!thread->exception && !load_reference(*self, offsets.member_name_type))
        fill_field(thread, self, offsets.member_name_type,
                   string_intern_symbol(thread, is_field ? field->descriptor : method->descriptor));
    return (union value){0};
}

static union value field_offset(UNUSED struct thread *thread, union value *arguments)
{
    return (union value){.j = member_name_field(arguments[0].reference)->offset};
}

static union value static_field_base(UNUSED struct thread *thread, union value *arguments)
{
    return (union value){.reference = *member_name_field(arguments[0].reference)->holder->mirror};
}

/* For Java's assertions: {a number that is negative unless it is an offset or the call dispatches,
 * the holder of a field or else the MemberName}. */
static union value member_info(struct thread *thread, union value *arguments)
{
    handle self = &arguments[0].reference;
    bool is_field = flags_of(*self) & IS_FIELD;
    const struct field *field = member_name_field(*self);
    bool dispatches =
        kind_of(*self) == KIND_INVOKE_VIRTUAL || kind_of(*self) == KIND_INVOKE_INTERFACE;
    union value index = {.j = is_field ? (int64_t)field->offset : dispatches - 1};
    handle info =
        handle_create(thread, allocate_array(thread, known_classes[KNOWN_object_array], 2));
    if (*info && fill_element(thread, info, 0, box_value(thread, JAVA_LONG, index)))
        store_element(thread, *info, 1, is_field ? *field->holder->mirror : *self);
    return (union value){.reference = *info};
}

static union value set_call_site_target(struct thread *thread, union value *arguments)
{
    compiler_hooks.set_call_site_target(thread, &arguments[0].reference, &arguments[1].reference);
    atomic_thread_fence(memory_order_seq_cst);
    return (union value){0};
}

/* Only reflection and JNI reach the declared methods; call sites are linked to adapters. */
static union value refuse_reflective_call(struct thread *thread, UNUSED union value *arguments)
{
    struct frame_cursor cursor = frame_cursor_start(thread);
    frame_cursor_next(&cursor);
    throw_new(thread, "java/lang/UnsupportedOperationException",
              "MethodHandle.%s cannot be invoked reflectively", cursor.method->name->text);
    return (union value){0};
}

void method_handle_register_builtins(void)
{
    static const char natives[] = "java/lang/invoke/MethodHandleNatives";
    static const struct builtin builtins[] = {
        {natives, "registerNatives", NULL, builtin_do_nothing},
        {natives, "resolve", NULL, resolve},
        {natives, "init", NULL, init},
        {natives, "expand", NULL, expand},
        {natives, "objectFieldOffset", NULL, field_offset},
        {natives, "staticFieldOffset", NULL, field_offset},
        {natives, "staticFieldBase", NULL, static_field_base},
        {natives, "getMemberVMInfo", NULL, member_info},
        {natives, "getNamedCon", NULL,
         builtin_do_nothing}, /* An empty box: no constants to compare. */
        {natives, "setCallSiteTargetNormal", NULL, set_call_site_target},
        {natives, "setCallSiteTargetVolatile", NULL, set_call_site_target},
        {natives, "clearCallSiteContext", NULL,
         builtin_do_nothing}, /* We keep nothing in a context. */
        {"java/lang/invoke/MethodHandle", "invoke", NULL, refuse_reflective_call},
        {"java/lang/invoke/MethodHandle", "invokeExact", NULL, refuse_reflective_call},
    };
    builtins_register(builtins, COUNT_OF(builtins));
}
