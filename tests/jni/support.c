/* Loading the test library, and printing through Java. */
#include "natives.h"

static jclass driver_class;
static jmethodID describe_method;

/* FindClass must use the loader of the class that asked for the library. */
JNIEXPORT jint JNI_OnLoad(JavaVM *vm, UNUSED void *reserved)
{
    JNIEnv *env;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10);
    setvbuf(stdout, NULL, _IOLBF, 0);
    driver_class = JNI(NewGlobalRef, JNI(FindClass, "JniFunctions"));
    describe_method =
        JNI(GetStaticMethodID, driver_class, "describe", "(Ljava/lang/Object;)Ljava/lang/String;");
    return JNI_VERSION_10;
}

void show_object(JNIEnv *env, const char *label, jobject value)
{
    jthrowable exception = JNI(ExceptionOccurred);
    JNI(ExceptionClear);
    jstring description =
        JNI(CallStaticObjectMethod, driver_class, describe_method, exception ? exception : value);
    const char *text = JNI(GetStringUTFChars, description, NULL);
    printf("%s %s %s\n", label, exception ? "throws" : "=", text);
    JNI(ReleaseStringUTFChars, description, text);
}

void show_number(JNIEnv *env, const char *label, long double value)
{
    if (JNI(ExceptionCheck))
        show_object(env, label, NULL);
    else
        printf("%s = %.20Lg\n", label, value);
}

void collect(JNIEnv *env)
{
    jclass system = JNI(FindClass, "java/lang/System");
    JNI(CallStaticVoidMethod, system, JNI(GetStaticMethodID, system, "gc", "()V"));
}
