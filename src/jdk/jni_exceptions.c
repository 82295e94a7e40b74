/* JNI: throwing, inspecting and clearing exceptions. */
#include "jdk/jni_functions.h"

#include "vm/exception.h"
#include "vm/frame.h"
#include <stdio.h>
#include <stdlib.h>

jint jni_Throw(JNIEnv *env, jthrowable exception)
{
    ENTER_VM(env);
    thread->exception = from_jni(exception);
    return JNI_OK;
}

static jthrowable construct_exception(JNIEnv *env, jclass class, const char *message)
{
    jmethodID constructor =
        jni_GetMethodID(env, class, "<init>", message ? "(Ljava/lang/String;)V" : "()V");
    jstring text = constructor ? jni_NewStringUTF(env, message) : NULL;
    if (jni_ExceptionCheck(env))
        return NULL;
    jthrowable exception = jni_NewObject(env, class, constructor, text);
    jni_DeleteLocalRef(env, text);
    return exception;
}

/* If the exception cannot be made, the reason is thrown in its place. */
jint jni_ThrowNew(JNIEnv *env, jclass class, const char *message)
{
    jni_ExceptionClear(env);
    jthrowable exception = construct_exception(env, class, message);
    if (exception) {
        jni_Throw(env, exception);
        jni_DeleteLocalRef(env, exception);
    }
    return JNI_OK;
}

jthrowable jni_ExceptionOccurred(JNIEnv *env)
{
    if (!jni_ExceptionCheck(env))
        return NULL;
    ENTER_VM(env);
    return to_jni(thread, thread->exception);
}

/* Needs no change of state: a collection may move the exception, but never clears it. */
jboolean jni_ExceptionCheck(JNIEnv *env)
{
    return __atomic_load_n(&((struct thread *)env)->exception, __ATOMIC_RELAXED) != NULL;
}

void jni_ExceptionDescribe(JNIEnv *env)
{
    ENTER_VM(env);
    if (thread->exception)
        exception_describe(thread);
}

void jni_ExceptionClear(JNIEnv *env)
{
    ENTER_VM(env);
    thread->exception = NULL;
}

void jni_FatalError(JNIEnv *env, const char *message)
{
    ENTER_VM(env);
    printf("FATAL ERROR in native method: %s\n", message);
    FOR_EACH_FRAME(cursor, thread)
        printf("\tat %s.%s\n", class_external_name(cursor.method->holder),
               cursor.method->name->text);
    fflush(stdout);
    abort();
}
