/* JNI: calling methods and constructors, and reading and writing fields. Getting a member's ID has
 * initialized its class. */
#include "jdk/jni_functions.h"

#include "vm/call.h"
#include "vm/exception.h"

enum call_kind {
    CALL_VIRTUAL,
    CALL_NONVIRTUAL,
    CALL_STATIC,
    CALL_CONSTRUCTOR, /* Its subject is the class to instantiate. */
};

/* The arguments after the receiver. */
struct argument_source {
    va_list *list; /* If null, they are in `array`. */
    const jvalue *array;
};

static inline jvalue next_argument(struct argument_source *source, enum java_type type)
{
    if (!source->list)
        return *source->array++;
    switch (type) {
    case JAVA_REFERENCE:
        return (jvalue){.l = va_arg(*source->list, jobject)};
    case JAVA_LONG:
        return (jvalue){.j = va_arg(*source->list, jlong)};
    case JAVA_FLOAT:
        return (jvalue){.f = (jfloat)va_arg(*source->list, double)};
    case JAVA_DOUBLE:
        return (jvalue){.d = va_arg(*source->list, double)};
    default:
        return (jvalue){.i = va_arg(*source->list, int)};
    }
}

/* `receiver` is null for a static method. */
static union value call_exactly(struct thread *thread, struct method *method,
                                struct object *receiver, struct argument_source source)
{
    const struct signature *signature = method->signature;
    union value slots[signature->slot_count + 1];
    slots[0].reference = receiver;
    uint32_t first = receiver != NULL;
    for (uint32_t i = first, slot = first; i < signature->parameter_count; i++) {
        enum java_type type = signature->parameters[i];
        slots[slot] = value_from_jni(type, next_argument(&source, type));
        slot += java_types[type].slots;
    }
    return call_method(thread, method, slots);
}

static union value construct(struct thread *thread, struct class *class, struct method *constructor,
                             struct argument_source source)
{
    handle instance = handle_create(thread, instantiate(thread, class));
    if (*instance)
        call_exactly(thread, constructor, *instance, source);
    return (union value){.reference = thread->exception ? NULL : *instance};
}

static union value call_by_kind(struct thread *thread, enum call_kind kind, jobject subject,
                                struct method *method, struct argument_source source)
{
    SET_EXCEPTION_ASIDE(thread);
    if (kind == CALL_STATIC)
        return call_exactly(thread, method, NULL, source);
    if (kind == CALL_CONSTRUCTOR)
        return construct(thread, class_from_jni(subject), method, source);
    struct object *receiver = from_jni(subject);
    if (!receiver)
        throw_null_pointer(thread);
    else if (kind == CALL_NONVIRTUAL ||
             (method = method_dispatch(thread, object_class(receiver), method)))
        return call_exactly(thread, method, receiver, source);
    return (union value){0};
}

static jvalue call(JNIEnv *env, enum call_kind kind, jobject subject, jmethodID id,
                   enum java_type result, struct argument_source source)
{
    ENTER_VM(env);
    union value value = call_by_kind(thread, kind, subject, (struct method *)id, source);
    return value_to_jni(thread, result, value);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types. */

/* Defines the three forms of one call. `finish` takes the function's result from `result`, and the
 * rest are the parameters between `env` and `method`, of which one is `subject`. */
#define DEFINE_CALL_FORMS(name, kind, c_type, java_type, finish, ...)                              \
    c_type jni_##name##A(JNIEnv *env, __VA_ARGS__, jmethodID method, const jvalue *array)          \
    {                                                                                              \
        jvalue result =                                                                            \
            call(env, kind, subject, method, java_type, (struct argument_source){.array = array}); \
        finish;                                                                                    \
    }                                                                                              \
    c_type jni_##name##V(JNIEnv *env, __VA_ARGS__, jmethodID method, va_list given)                \
    {                                                                                              \
        va_list list;                                                                              \
        va_copy(list, given);                                                                      \
        jvalue result =                                                                            \
            call(env, kind, subject, method, java_type, (struct argument_source){.list = &list});  \
        va_end(list);                                                                              \
        finish;                                                                                    \
    }                                                                                              \
    c_type jni_##name(JNIEnv *env, __VA_ARGS__, jmethodID method, ...)                             \
    {                                                                                              \
        va_list list;                                                                              \
        va_start(list, method);                                                                    \
        jvalue result =                                                                            \
            call(env, kind, subject, method, java_type, (struct argument_source){.list = &list});  \
        va_end(list);                                                                              \
        finish;                                                                                    \
    }

#define DEFINE_CALLS(Type, c_type, java_type, finish)                                           \
    DEFINE_CALL_FORMS(Call##Type##Method, CALL_VIRTUAL, c_type, java_type, finish,              \
                      jobject subject)                                                          \
    DEFINE_CALL_FORMS(CallNonvirtual##Type##Method, CALL_NONVIRTUAL, c_type, java_type, finish, \
                      jobject subject, UNUSED jclass class)                                     \
    DEFINE_CALL_FORMS(CallStatic##Type##Method, CALL_STATIC, c_type, java_type, finish,         \
                      jclass subject)

#define DEFINE_CALL_FAMILY(Type, c_type, member, java_type) \
    DEFINE_CALLS(Type, c_type, java_type, return result.member)

/* `owner` is the object that holds `field`. */
#define DEFINE_ACCESSORS(name, owner, c_type, member, java_type)                              \
    c_type jni_Get##name##Field(JNIEnv *env, UNUSED jobject subject, jfieldID id)             \
    {                                                                                         \
        ENTER_VM(env);                                                                        \
        const struct field *field = (struct field *)id;                                       \
        return value_to_jni(thread, java_type, load_value(owner, field->offset, java_type))   \
            .member;                                                                          \
    }                                                                                         \
    void jni_Set##name##Field(JNIEnv *env, UNUSED jobject subject, jfieldID id, c_type value) \
    {                                                                                         \
        ENTER_VM(env);                                                                        \
        const struct field *field = (struct field *)id;                                       \
        store_value(thread, owner, field->offset, java_type,                                  \
                    value_from_jni(java_type, (jvalue){.member = value}));                    \
    }

#define DEFINE_FIELD_FAMILY(Type, ...)                     \
    DEFINE_ACCESSORS(Type, from_jni(subject), __VA_ARGS__) \
    DEFINE_ACCESSORS(Static##Type, *field->holder->mirror, __VA_ARGS__)

/* NOLINTEND(bugprone-macro-parentheses) */

JNI_VALUE_TYPES(DEFINE_FIELD_FAMILY)
JNI_VALUE_TYPES(DEFINE_CALL_FAMILY)
DEFINE_CALLS(Void, void, JAVA_VOID, (void)result)
DEFINE_CALL_FORMS(NewObject, CALL_CONSTRUCTOR, jobject, JAVA_REFERENCE, return result.l,
                  jclass subject)

jobject jni_AllocObject(JNIEnv *env, jclass class)
{
    ENTER_VM(env);
    return to_jni(thread, instantiate(thread, class_from_jni(class)));
}
