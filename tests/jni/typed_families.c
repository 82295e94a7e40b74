/* The JNI functions that exist once for each type: calls, fields and primitive arrays. */
#include "natives.h"

#include <stdarg.h>

/* X(name, C type, descriptor, a sample) */
#define PRIMITIVES(X)                       \
    X(Boolean, jboolean, "Z", JNI_TRUE)     \
    X(Byte, jbyte, "B", -100)               \
    X(Char, jchar, "C", 0xfffe)             \
    X(Short, jshort, "S", -30000)           \
    X(Int, jint, "I", -2000000000)          \
    X(Long, jlong, "J", -0x123456789abcdef) \
    X(Float, jfloat, "F", -1.5F)            \
    X(Double, jdouble, "D", 1e100)

/* Every method that is called here takes one argument of each type. */
#define PARAMETERS "(ZBCSIJFDLjava/lang/Object;)"
#define ARGUMENTS JNI_TRUE, -2, 0xff03, -4, 5, (jlong)6 << 40, 7.5F, 8.25, driver
#define ARGUMENT_ARRAY                 \
    ((jvalue[]){{.z = JNI_TRUE},       \
                {.b = -2},             \
                {.c = 0xff03},         \
                {.s = -4},             \
                {.i = 5},              \
                {.j = (jlong)6 << 40}, \
                {.f = 7.5F},           \
                {.d = 8.25},           \
                {.l = driver}})

/* Defines call_<Type>, which makes all nine calls of the methods that return that type. */
#define DEFINE_CALLS(Type, descriptor, show)                                                       \
    static void call_##Type##_with_list(JNIEnv *env, jobject object, jclass base, jmethodID id,    \
                                        jmethodID static_id, ...)                                  \
    {                                                                                              \
        va_list list;                                                                              \
        va_start(list, static_id);                                                                 \
        show(JNI(Call##Type##MethodV, object, id, list));                                          \
        show(JNI(CallNonvirtual##Type##MethodV, object, base, id, list));                          \
        show(JNI(CallStatic##Type##MethodV, base, static_id, list));                               \
        va_end(list);                                                                              \
    }                                                                                              \
    static void call_##Type(JNIEnv *env, jclass driver, jobject object, jclass base)               \
    {                                                                                              \
        jmethodID id = JNI(GetMethodID, base, "virtual" #Type, PARAMETERS descriptor);             \
        jmethodID static_id = JNI(GetStaticMethodID, base, "static" #Type, PARAMETERS descriptor); \
        show(JNI(Call##Type##Method, object, id, ARGUMENTS));                                      \
        show(JNI(Call##Type##MethodA, object, id, ARGUMENT_ARRAY));                                \
        show(JNI(CallNonvirtual##Type##Method, object, base, id, ARGUMENTS));                      \
        show(JNI(CallNonvirtual##Type##MethodA, object, base, id, ARGUMENT_ARRAY));                \
        show(JNI(CallStatic##Type##Method, base, static_id, ARGUMENTS));                           \
        show(JNI(CallStatic##Type##MethodA, base, static_id, ARGUMENT_ARRAY));                     \
        call_##Type##_with_list(env, object, base, id, static_id, ARGUMENTS);                      \
    }

#define DEFINE_PRIMITIVE_CALLS(Type, c_type, descriptor, sample) \
    DEFINE_CALLS(Type, descriptor, SHOW)
PRIMITIVES(DEFINE_PRIMITIVE_CALLS)
DEFINE_CALLS(Object, "Ljava/lang/Object;", SHOW_OBJECT)
DEFINE_CALLS(Void, "V", SHOW_OUTCOME)

static jobject construct_with_list(JNIEnv *env, jclass class, jmethodID constructor, ...)
{
    va_list list;
    va_start(list, constructor);
    jobject object = JNI(NewObjectV, class, constructor, list);
    va_end(list);
    return object;
}

NATIVE(void, calls, jobject object, jclass base)
{
#define RUN_CALLS(Type, ...) call_##Type(env, driver, object, base);
    PRIMITIVES(RUN_CALLS)
    RUN_CALLS(Object)
    RUN_CALLS(Void)
    jmethodID constructor = JNI(GetMethodID, base, "<init>", PARAMETERS "V");
    SHOW_OBJECT(JNI(NewObject, base, constructor, ARGUMENTS));
    SHOW_OBJECT(JNI(NewObjectA, base, constructor, ARGUMENT_ARRAY));
    SHOW_OBJECT(construct_with_list(env, base, constructor, ARGUMENTS));
    SHOW_OBJECT(JNI(AllocObject, base));
}

#define ACCESS_FIELDS(Type, descriptor, sample, show)                                  \
    {                                                                                  \
        jfieldID id = JNI(GetFieldID, class, "own" #Type, descriptor);                 \
        jfieldID static_id = JNI(GetStaticFieldID, class, "shared" #Type, descriptor); \
        JNI(Set##Type##Field, object, id, sample);                                     \
        JNI(SetStatic##Type##Field, class, static_id, sample);                         \
        show(JNI(Get##Type##Field, object, id));                                       \
        show(JNI(GetStatic##Type##Field, class, static_id));                           \
    }

NATIVE(void, fields, jobject object)
{
    jclass class = JNI(GetObjectClass, object);
#define ACCESS_PRIMITIVE_FIELDS(Type, c_type, descriptor, sample) \
    ACCESS_FIELDS(Type, descriptor, sample, SHOW)
    PRIMITIVES(ACCESS_PRIMITIVE_FIELDS)
    ACCESS_FIELDS(Object, "Ljava/lang/Object;", JNI(NewStringUTF, "stored"), SHOW_OBJECT)
}

/* NOLINTBEGIN(bugprone-macro-parentheses): c_type is a type. */
#define USE_ARRAY(Type, c_type, descriptor, sample)                      \
    {                                                                    \
        jarray array = JNI(New##Type##Array, 5);                         \
        c_type buffer[2] = {sample, 1};                                  \
        JNI(Set##Type##ArrayRegion, array, 1, 2, buffer);                \
        c_type *elements = JNI(Get##Type##ArrayElements, array, NULL);   \
        elements[4] = elements[1];                                       \
        JNI(Release##Type##ArrayElements, array, elements, JNI_COMMIT);  \
        elements[0] = 1;                                                 \
        JNI(Release##Type##ArrayElements, array, elements, JNI_ABORT);   \
        SHOW_OBJECT(array);                                              \
        elements = JNI(Get##Type##ArrayElements, array, NULL);           \
        elements[3] = 1;                                                 \
        JNI(Release##Type##ArrayElements, array, elements, 0);           \
        JNI(Get##Type##ArrayRegion, array, 3, 2, buffer);                \
        SHOW(buffer[0]);                                                 \
        SHOW(buffer[1]);                                                 \
        SHOW_OUTCOME(JNI(Get##Type##ArrayRegion, array, 4, 2, buffer));  \
        SHOW_OUTCOME(JNI(Set##Type##ArrayRegion, array, 0, -1, buffer)); \
        SHOW_OBJECT(JNI(New##Type##Array, -1));                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

NATIVE(void, primitiveArrays)
{
    PRIMITIVES(USE_ARRAY)
}
