/* Method.invoke and Constructor.newInstance, until the class library has generated an accessor.
 * Java has checked access; the types of the receiver and the arguments are checked here. */
#include "jdk/reflection.h"

#include "vm/call.h"
#include "vm/exception.h"
#include "vm/mm/heap.h"

static const char illegal_argument[] = "java/lang/IllegalArgumentException";

/* The types that each primitive widens to have a higher rank. Nothing widens to char. */
static const uint8_t widening_rank[JAVA_TYPE_COUNT] = {
    [JAVA_BYTE] = 1, [JAVA_SHORT] = 2, [JAVA_CHAR] = 2,   [JAVA_INT] = 3,
    [JAVA_LONG] = 4, [JAVA_FLOAT] = 5, [JAVA_DOUBLE] = 6,
};

static bool throw_mismatch(struct thread *thread)
{
    throw_new(thread, illegal_argument, "argument type mismatch");
    return false;
}

bool widen_value(struct thread *thread, enum java_type from, enum java_type to, union value *value)
{
    if (from == to)
        return true;
    if (!widening_rank[from] || widening_rank[from] >= widening_rank[to] || to == JAVA_CHAR)
        return throw_mismatch(thread);
    int64_t integer = from == JAVA_LONG ? value->j : value->i;
    if (to == JAVA_LONG)
        value->j = integer;
    else if (to == JAVA_FLOAT)
        value->f = (float)integer;
    else if (to == JAVA_DOUBLE)
        value->d = from == JAVA_FLOAT ? value->f : (double)integer;
    return true;
}

struct object *instantiate(struct thread *thread, struct class *class)
{
    bool is_mirror = class == known_classes[KNOWN_class];
    if (is_mirror || !class->file || class->access & (ACCESS_ABSTRACT | ACCESS_INTERFACE)) {
        throw_new(thread,
                  is_mirror ? "java/lang/IllegalAccessException"
                            : "java/lang/InstantiationException",
                  "%s", class_external_name(class));
        return NULL;
    }
    return class_initialize(thread, class) ? allocate_instance(thread, class) : NULL;
}

static bool convert_argument(struct thread *thread, struct object *argument,
                             const struct class *wanted, union value *slot)
{
    if (!wanted->is_primitive) {
        slot->reference = argument;
        return !argument || class_is_subtype(object_class(argument), wanted) ||
               throw_mismatch(thread);
    }
    if (!argument) {
        throw_new(thread, illegal_argument, NULL);
        return false;
    }
    return widen_value(thread, unbox_value(argument, slot), wanted->primitive_type, slot);
}

/* Lays out an Object[], which may be null, as slots. Collects only when it throws. */
static bool convert_arguments(struct thread *thread, const struct object *arguments,
                              const struct object *parameter_mirrors, union value *slot)
{
    int32_t count = array_length(parameter_mirrors);
    if ((arguments ? array_length(arguments) : 0) != count) {
        throw_new(thread, illegal_argument, "wrong number of arguments");
        return false;
    }
    for (int32_t i = 0; i < count; i++) {
        const struct class *wanted = class_of_mirror(load_element(parameter_mirrors, i));
        if (!convert_argument(thread, load_element(arguments, i), wanted, slot))
            return false;
        slot += wanted->is_primitive ? java_types[wanted->primitive_type].slots : 1;
    }
    return true;
}

/* Replaces the pending exception by an InvocationTargetException. */
static struct object *blame_target(struct thread *thread)
{
    handle cause = handle_create(thread, thread->exception);
    thread->exception = NULL;
    struct object *wrapper = construct_known(thread, METHOD_invocation_failure_new, cause);
    if (wrapper)
        thread->exception = wrapper;
    return NULL;
}

/* Returns the boxed result. `receiver` is null for a static method. */
static struct object *invoke(struct thread *thread, struct method *method, struct object *receiver,
                             const struct object *arguments, const struct object *parameter_mirrors)
{
    union value slots[method->signature->slot_count + 1];
    slots[0].reference = receiver;
    if (!convert_arguments(thread, arguments, parameter_mirrors, receiver ? slots + 1 : slots))
        return NULL;
    union value result = call_method(thread, method, slots);
    if (thread->exception)
        return blame_target(thread);
    enum java_type type = method->signature->result;
    if (type == JAVA_VOID)
        return NULL;
    return type == JAVA_REFERENCE ? result.reference : box_value(thread, type, result);
}

static struct method *select_target(struct thread *thread, struct method *method,
                                    const struct object *receiver)
{
    if (!receiver) {
        throw_null_pointer(thread);
        return NULL;
    }
    if (!class_is_subtype(object_class(receiver), method->holder)) {
        throw_new(thread, illegal_argument, "object is not an instance of declaring class");
        return NULL;
    }
    struct method *target = method_dispatch(thread, object_class(receiver), method);
    if (!target)
        blame_target(thread);
    return target;
}

EXPORT jobject JVM_InvokeMethod(JNIEnv *env, jobject reflected, jobject receiver,
                                jobjectArray arguments)
{
    ENTER_VM(env);
    struct method *method = method_of_reflection(from_jni(reflected));
    if (!class_initialize(thread, method->holder))
        return NULL;
    if (method->access & ACCESS_STATIC)
        receiver = NULL;
    else if (!(method = select_target(thread, method, from_jni(receiver))))
        return NULL;
    struct object *parameters =
        load_reference(from_jni(reflected), offsets.reflected_method_parameters);
    return to_jni(thread,
                  invoke(thread, method, from_jni(receiver), from_jni(arguments), parameters));
}

EXPORT jobject JVM_NewInstanceFromConstructor(JNIEnv *env, jobject reflected,
                                              jobjectArray arguments)
{
    ENTER_VM(env);
    struct method *constructor = method_of_reflection(from_jni(reflected));
    jobject instance = to_jni(thread, instantiate(thread, constructor->holder));
    if (instance)
        invoke(thread, constructor, from_jni(instance), from_jni(arguments),
               load_reference(from_jni(reflected), offsets.reflected_constructor_parameters));
    return instance;
}
