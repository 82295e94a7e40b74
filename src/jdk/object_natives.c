/* The natives of Object, System, Throwable and Reference, and the hot ones of the number classes.
 * libjava imports JVM_ forms of some, although the builtins take their place. */
#include "base/clock.h"
#include "jdk/binding.h"
#include "vm/exception.h"
#include "vm/mm/barrier.h"
#include "vm/mm/heap.h"
#include "vm/monitor.h"
#include "vm/native.h"
#include "vm/well_known.h"
#include <math.h>

static const union value nothing = {.j = 0};

static union value get_class(UNUSED struct thread *thread, union value *arguments)
{
    return (union value){.reference = *object_class(arguments[0].reference)->mirror};
}

static jint identity_hash_of(struct object *object)
{
    return object ? object_hash(object) : 0;
}

static union value identity_hash(UNUSED struct thread *thread, union value *arguments)
{
    return (union value){.j = identity_hash_of(arguments[0].reference)};
}

EXPORT jint JVM_IHashCode(JNIEnv *env, jobject object)
{
    ENTER_VM(env);
    return identity_hash_of(from_jni(object));
}

static union value clone_receiver(struct thread *thread, union value *arguments)
{
    return (union value){.reference = clone_object(thread, arguments[0].reference)};
}

static union value wait_on(struct thread *thread, union value *arguments)
{
    monitor_wait(thread, arguments[0].reference, arguments[1].j);
    return nothing;
}

static union value notify_one(struct thread *thread, union value *arguments)
{
    monitor_notify(thread, arguments[0].reference, false);
    return nothing;
}

static union value notify_all(struct thread *thread, union value *arguments)
{
    monitor_notify(thread, arguments[0].reference, true);
    return nothing;
}

static union value copy_array(struct thread *thread, union value *arguments)
{
    array_copy(thread, arguments[0].reference, arguments[1].i, arguments[2].reference,
               arguments[3].i, arguments[4].i);
    return nothing;
}

EXPORT void JVM_ArrayCopy(JNIEnv *env, UNUSED jclass system, jobject source, jint source_index,
                          jobject target, jint target_index, jint count)
{
    ENTER_VM(env);
    array_copy(thread, from_jni(source), source_index, from_jni(target), target_index, count);
}

EXPORT jlong JVM_NanoTime(UNUSED JNIEnv *env, UNUSED jclass system)
{
    return clock_nanoseconds(CLOCK_MONOTONIC);
}

EXPORT jlong JVM_CurrentTimeMillis(UNUSED JNIEnv *env, UNUSED jclass system)
{
    return clock_nanoseconds(CLOCK_REALTIME) / NANOSECONDS_PER_MILLISECOND;
}

EXPORT jlong JVM_GetNanoTimeAdjustment(UNUSED JNIEnv *env, UNUSED jclass vm, jlong seconds)
{
    const int64_t limit = INT64_C(1) << 32;
    int64_t now = clock_nanoseconds(CLOCK_REALTIME);
    int64_t distance = now / NANOSECONDS_PER_SECOND - seconds;
    return distance >= limit || distance <= -limit ? -1 : now - seconds * NANOSECONDS_PER_SECOND;
}

static union value nano_time(UNUSED struct thread *thread, UNUSED union value *arguments)
{
    return (union value){.j = JVM_NanoTime(NULL, NULL)};
}

static union value current_time(UNUSED struct thread *thread, UNUSED union value *arguments)
{
    return (union value){.j = JVM_CurrentTimeMillis(NULL, NULL)};
}

static union value same_bits(UNUSED struct thread *thread, union value *arguments)
{
    return arguments[0];
}

static union value square_root(UNUSED struct thread *thread, union value *arguments)
{
    return (union value){.d = sqrt(arguments[0].d)};
}

static bool has_referent(const struct object *reference, const struct object *object)
{
    return load_reference(reference, offsets.reference_referent) == object;
}

static union value refers_to(UNUSED struct thread *thread, union value *arguments)
{
    return (union value){.j = has_referent(arguments[0].reference, arguments[1].reference)};
}

EXPORT jboolean JVM_ReferenceRefersTo(JNIEnv *env, jobject reference, jobject object)
{
    ENTER_VM(env);
    return has_referent(from_jni(reference), from_jni(object));
}

EXPORT jboolean JVM_PhantomReferenceRefersTo(JNIEnv *env, jobject reference, jobject object)
{
    return JVM_ReferenceRefersTo(env, reference, object);
}

static union value clear_referent(struct thread *thread, union value *arguments)
{
    store_reference(thread, arguments[0].reference, offsets.reference_referent, NULL);
    return nothing;
}

EXPORT void JVM_ReferenceClear(JNIEnv *env, jobject reference)
{
    ENTER_VM(env);
    clear_referent(thread, &(union value){.reference = from_jni(reference)});
}

static union value fill_in_stack_trace(struct thread *thread, union value *arguments)
{
    exception_fill_stack_trace(thread, &arguments[0].reference);
    return arguments[0];
}

EXPORT void JVM_FillInStackTrace(JNIEnv *env, jobject throwable)
{
    ENTER_VM(env);
    exception_fill_stack_trace(thread, (handle)throwable);
}

EXPORT void JVM_InitStackTraceElementArray(JNIEnv *env, jobjectArray elements, jobject throwable)
{
    ENTER_VM(env);
    exception_fill_elements(thread, (handle)throwable, (handle)elements);
}

void object_register_builtins(void)
{
    static const struct builtin builtins[] = {
        {"java/lang/Object", "getClass", NULL, get_class},
        {"java/lang/Object", "hashCode", NULL, identity_hash},
        {"java/lang/Object", "clone", NULL, clone_receiver},
        {"java/lang/Object", "wait", NULL, wait_on},
        {"java/lang/Object", "notify", NULL, notify_one},
        {"java/lang/Object", "notifyAll", NULL, notify_all},
        {"java/lang/System", "arraycopy", NULL, copy_array},
        {"java/lang/System", "identityHashCode", NULL, identity_hash},
        {"java/lang/System", "nanoTime", NULL, nano_time},
        {"java/lang/System", "currentTimeMillis", NULL, current_time},
        {"java/lang/Float", "floatToRawIntBits", NULL, same_bits},
        {"java/lang/Float", "intBitsToFloat", NULL, same_bits},
        {"java/lang/Double", "doubleToRawLongBits", NULL, same_bits},
        {"java/lang/Double", "longBitsToDouble", NULL, same_bits},
        {"java/lang/StrictMath", "sqrt", NULL, square_root},
        {"java/lang/ref/Reference", "refersTo0", NULL, refers_to},
        {"java/lang/ref/Reference", "clear0", NULL, clear_referent},
        {"java/lang/ref/PhantomReference", "refersTo0", NULL, refers_to},
        {"java/lang/Throwable", "fillInStackTrace", NULL, fill_in_stack_trace},
    };
    builtins_register(builtins, COUNT_OF(builtins));
}
