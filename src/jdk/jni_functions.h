/* The functions of JNIEnv. Each is called jni_NAME, and takes its type from <jni.h>.
 *
 * As JNI allows, they trust their caller to pass valid references and IDs of the right type. */
#pragma once

#include "jdk/reflection.h"

/* X(the name in JNI's functions, C type, member of jvalue, java_type) */
#define JNI_PRIMITIVE_TYPES(X)            \
    X(Boolean, jboolean, z, JAVA_BOOLEAN) \
    X(Byte, jbyte, b, JAVA_BYTE)          \
    X(Char, jchar, c, JAVA_CHAR)          \
    X(Short, jshort, s, JAVA_SHORT)       \
    X(Int, jint, i, JAVA_INT)             \
    X(Long, jlong, j, JAVA_LONG)          \
    X(Float, jfloat, f, JAVA_FLOAT)       \
    X(Double, jdouble, d, JAVA_DOUBLE)

#define JNI_VALUE_TYPES(X) JNI_PRIMITIVE_TYPES(X) X(Object, jobject, l, JAVA_REFERENCE)

#define JNI_FUNCTION(name) __typeof__(*jni_functions.name) jni_##name;
#include "jdk/jni_functions.def"
#undef JNI_FUNCTION

/* Libraries call JNI with an exception pending, though they should not, and the VM cannot load or
 * run anything in that state. This opens a handle scope and clears the exception until the block
 * ends; it is then pending again, unless another one is. */
#define SET_EXCEPTION_ASIDE(thread)                                                      \
    HANDLE_SCOPE(thread);                                                                \
    struct exception_aside exception_aside __attribute__((cleanup(restore_exception))) = \
        set_exception_aside(thread)

struct exception_aside {
    struct thread *thread;
    handle exception; /* Null if there was none. */
};

static inline struct exception_aside set_exception_aside(struct thread *thread)
{
    struct exception_aside aside = {thread, NULL};
    if (UNLIKELY(thread->exception)) {
        aside.exception = handle_create(thread, thread->exception);
        thread->exception = NULL;
    }
    return aside;
}

static inline void restore_exception(const struct exception_aside *aside)
{
    if (UNLIKELY(aside->exception) && !aside->thread->exception)
        aside->thread->exception = *aside->exception;
}
