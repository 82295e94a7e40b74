/* The JNI functions that belong to no typed family, with their failures. */
#include "natives.h"

#include <pthread.h>

NATIVE(void, table)
{
    void *const *first = (void *const *)&(*env)->GetVersion, *const *end =
                                                                 (void *const *)(*env + 1);
    int missing = 0;
    for (void *const *entry = first; entry < end; entry++)
        missing += !*entry;
    SHOW(missing);
    SHOW(JNI(GetVersion));
}

NATIVE(void, classes, jobject loader, jbyteArray class_file)
{
    jclass string = JNI(FindClass, "java/lang/String");
    jclass comparable = JNI(FindClass, "java/lang/Comparable");
    SHOW_OBJECT(JNI(FindClass, "[[LJniFunctions;"));
    SHOW_OBJECT(JNI(FindClass, "no/Such"));
    SHOW_OBJECT(JNI(FindClass, "java.lang.String"));
    SHOW_OBJECT(JNI(FindClass, NULL));
    SHOW_OBJECT(JNI(FindClass, "JniFunctions$Failing"));
    SHOW_OBJECT(JNI(GetSuperclass, string));
    SHOW_OBJECT(JNI(GetSuperclass, comparable));
    SHOW_OBJECT(JNI(GetSuperclass, JNI(FindClass, "[I")));
    SHOW(JNI(IsAssignableFrom, string, comparable));
    SHOW(JNI(IsAssignableFrom, comparable, string));
    SHOW(JNI(IsInstanceOf, NULL, string));
    SHOW(JNI(IsInstanceOf, loader, string));
    SHOW_OBJECT(JNI(GetModule, string));
    SHOW_OBJECT(JNI(GetModule, NULL));
    SHOW_OBJECT(JNI(AllocObject, comparable));
    SHOW_OBJECT(JNI(AllocObject, JNI(GetObjectClass, string)));

    jsize length = JNI(GetArrayLength, class_file);
    jbyte *bytes = JNI(GetByteArrayElements, class_file, NULL);
    SHOW_OBJECT(JNI(DefineClass, "Other", loader, bytes, length));
    SHOW_OBJECT(JNI(DefineClass, NULL, loader, bytes, length / 2));
    SHOW_OBJECT(JNI(DefineClass, NULL, loader, bytes, length));
    JNI(ReleaseByteArrayElements, class_file, bytes, JNI_ABORT);
}

NATIVE(void, members)
{
    jclass string = JNI(FindClass, "java/lang/String");
    jclass sequence = JNI(FindClass, "java/lang/CharSequence");
    jstring text = JNI(NewStringUTF, "four");
    jmethodID length = JNI(GetMethodID, sequence, "length", "()I");
    SHOW(JNI(CallIntMethod, text, length));
    SHOW(JNI(CallIntMethod, NULL, length));
    SHOW(JNI(CallIntMethod, text, JNI(GetMethodID, sequence, "hashCode", "()I")));
    SHOW(JNI(CallCharMethod, text, JNI(GetMethodID, string, "charAt", "(I)C"), 9));
    SHOW(!JNI(GetStaticMethodID, string, "length", "()I"));
    SHOW(!JNI(GetMethodID, string, "length", "()J"));
    SHOW(!JNI(GetMethodID, driver, "<init>", "(I)V"));
    SHOW(!JNI(GetFieldID, string, "hash", "J"));
    SHOW(!JNI(GetStaticFieldID, string, "hash", "I"));

    jobject method = JNI(ToReflectedMethod, sequence, length, JNI_FALSE);
    SHOW_OBJECT(method);
    SHOW(JNI(FromReflectedMethod, method) == length);
    SHOW_OBJECT(
        JNI(ToReflectedMethod, string, JNI(GetMethodID, string, "<init>", "([C)V"), JNI_FALSE));
    jfieldID hash = JNI(GetFieldID, string, "hash", "I");
    jobject field = JNI(ToReflectedField, string, hash, JNI_FALSE);
    SHOW_OBJECT(field);
    SHOW(JNI(FromReflectedField, field) == hash);
}

NATIVE(void, strings)
{
    const jchar wide[] = {'a', 0, 0xe9, 0x20ac, 0xd83d, 0xde00};
    jstring string = JNI(NewString, wide, 6);
    SHOW_OBJECT(string);
    SHOW(JNI(GetStringLength, string));
    SHOW(JNI(GetStringUTFLength, string));
    const char *text = JNI(GetStringUTFChars, string, NULL);
    SHOW_OBJECT(JNI(NewStringUTF, text));
    JNI(ReleaseStringUTFChars, string, text);
    SHOW_OBJECT(JNI(NewStringUTF, NULL));

    const jchar *characters = JNI(GetStringChars, string, NULL);
    SHOW(characters[3]);
    JNI(ReleaseStringChars, string, characters);
    jstring narrow = JNI(NewString, wide, 3);
    characters = JNI(GetStringCritical, narrow, NULL);
    jchar last = characters[2];
    JNI(ReleaseStringCritical, narrow, characters);
    SHOW(last);

    jchar region[2];
    char encoded[] = "############";
    JNI(GetStringRegion, string, 2, 2, region);
    SHOW_OBJECT(JNI(NewString, region, 2));
    JNI(GetStringUTFRegion, string, 1, 3, encoded);
    SHOW_OBJECT(JNI(NewStringUTF, encoded));
    SHOW_OUTCOME(JNI(GetStringRegion, string, 5, 2, region));
    SHOW_OUTCOME(JNI(GetStringUTFRegion, string, -1, 1, encoded));
}

NATIVE(void, arraysAndBuffers, jobject heap_buffer)
{
    jobjectArray array =
        JNI(NewObjectArray, 3, JNI(FindClass, "java/lang/String"), JNI(NewStringUTF, "x"));
    JNI(SetObjectArrayElement, array, 1, NULL);
    SHOW_OBJECT(array);
    SHOW_OBJECT(JNI(GetObjectArrayElement, array, 2));
    SHOW_OBJECT(JNI(GetObjectArrayElement, array, 3));
    SHOW_OUTCOME(JNI(SetObjectArrayElement, array, -1, NULL));
    SHOW_OUTCOME(JNI(SetObjectArrayElement, array, 0, driver));
    jobjectArray nested = JNI(NewObjectArray, 1, JNI(FindClass, "[[I"), NULL);
    SHOW_OUTCOME(JNI(SetObjectArrayElement, nested, 0, array));

    jintArray numbers = JNI(NewIntArray, 2);
    jint *elements = JNI(GetPrimitiveArrayCritical, numbers, NULL);
    elements[1] = 42;
    JNI(ReleasePrimitiveArrayCritical, numbers, elements, 0);
    SHOW_OBJECT(numbers);

    static char memory[24];
    jobject buffer = JNI(NewDirectByteBuffer, memory, sizeof(memory));
    SHOW_OBJECT(buffer);
    SHOW(JNI(GetDirectBufferAddress, buffer) == memory);
    SHOW(JNI(GetDirectBufferCapacity, buffer));
    SHOW(!JNI(GetDirectBufferAddress, heap_buffer));
    SHOW(JNI(GetDirectBufferCapacity, heap_buffer));
}

NATIVE(void, references)
{
    jstring local = JNI(NewStringUTF, "kept");
    jobject global = JNI(NewGlobalRef, local), weak = JNI(NewWeakGlobalRef, local);
    SHOW(JNI(GetObjectRefType, local));
    SHOW(JNI(GetObjectRefType, driver));
    SHOW(JNI(GetObjectRefType, global));
    SHOW(JNI(GetObjectRefType, weak));
    SHOW(JNI(GetObjectRefType, NULL));
    JNI(DeleteLocalRef, local);
    collect(env);
    SHOW(JNI(IsSameObject, weak, global));
    JNI(DeleteGlobalRef, global);
    collect(env);
    SHOW_OBJECT(JNI(NewLocalRef, weak));
    JNI(DeleteWeakGlobalRef, weak);

    SHOW(JNI(EnsureLocalCapacity, 1000));
    SHOW(JNI(EnsureLocalCapacity, -1));
    SHOW(JNI(PushLocalFrame, 4));
    weak = JNI(NewWeakGlobalRef, JNI(NewStringUTF, "dropped"));
    jobject result = JNI(PopLocalFrame, JNI(NewStringUTF, "result"));
    collect(env);
    SHOW_OBJECT(result);
    SHOW(JNI(IsSameObject, weak, NULL));
    JNI(DeleteWeakGlobalRef, weak);
    SHOW(JNI(PushLocalFrame, 4)); /* Returning must pop it. */
}

/* Walks as along a linked list, so the deleted reference is never the newest. */
NATIVE(jint, countReferenceSlots, jobject start)
{
    enum {
        STEPS = 100000,
        MOST_SLOTS = 100
    };
    jobject slots[MOST_SLOTS], current = JNI(NewLocalRef, start);
    jint count = 0;
    for (int step = 0; step < STEPS && count < MOST_SLOTS; step++) {
        jobject next = JNI(NewLocalRef, current);
        JNI(DeleteLocalRef, current);
        current = next;
        jint known = 0;
        while (known < count && slots[known] != current)
            known++;
        if (known == count)
            slots[count++] = current;
    }
    return count;
}

NATIVE(void, monitors, jobject lock)
{
    jclass thread = JNI(FindClass, "java/lang/Thread");
    jmethodID holds_lock = JNI(GetStaticMethodID, thread, "holdsLock", "(Ljava/lang/Object;)Z");
    SHOW(JNI(MonitorEnter, lock));
    SHOW(JNI(MonitorEnter, driver));
    SHOW(JNI(MonitorExit, lock)); /* Not in nested order. */
    SHOW(JNI(CallStaticBooleanMethod, thread, holds_lock, lock));
    SHOW(JNI(CallStaticBooleanMethod, thread, holds_lock, driver));
    SHOW(JNI(MonitorExit, driver));
    SHOW(JNI(MonitorExit, lock));
    SHOW(JNI(MonitorEnter, NULL));
}

NATIVE(void, exceptions, jthrowable prepared)
{
    jclass class = JNI(FindClass, "java/lang/IllegalStateException");
    SHOW(JNI(ThrowNew, class, "with a message"));
    SHOW(JNI(ThrowNew, class, NULL));
    JNI(Throw, prepared);
    JNI(ExceptionDescribe);
    SHOW(JNI(ExceptionCheck));
    JNI(Throw, prepared);
}

NATIVE(void, recurse)
{
    JNI(CallStaticVoidMethod, driver, JNI(GetStaticMethodID, driver, "recurse", "()V"));
}

NATIVE(void, fatalError)
{
    JNI(FatalError, "as asked");
}

static jint registered(UNUSED JNIEnv *env, UNUSED jclass class, jint value)
{
    return value + 1;
}

NATIVE(void, bind, jclass class)
{
    JNINativeMethod natives[] = {
        {"next", "(I)I", registered}, {"next", "(J)I", registered}, {"plain", "(I)I", registered}};
    SHOW(JNI(RegisterNatives, class, &natives[0], 1));
    SHOW(JNI(RegisterNatives, class, &natives[1], 1));
    SHOW(JNI(RegisterNatives, class, &natives[2], 1));
}

NATIVE(void, unbind, jclass class)
{
    SHOW(JNI(UnregisterNatives, class));
}

/* More arguments of each kind than there are registers. */
NATIVE(jdouble, weigh, jboolean a, jfloat b, jbyte c, jdouble d, jchar e, jfloat f, jshort g,
       jdouble h, jint i, jfloat j, jlong k, jdouble l, jstring m, jfloat n, jobject o, jdouble p,
       jbyte q, jfloat r)
{
    jdouble values[] = {a, b,  c, d, e, f, g, h, i, j, (jdouble)k, l, JNI(GetStringLength, m),
                        n, !o, p, q, r};
    jdouble sum = 0;
    for (size_t place = 0; place < sizeof(values) / sizeof(values[0]); place++)
        sum = sum * 2 + values[place];
    return sum;
}

/* As many as there are registers. */
NATIVE(jfloat, weighFewer, jfloat a, jbyte b, jdouble c, jchar d, jobject e, jlong f)
{
    return (jfloat)(((((a * 2 + (jfloat)b) * 2 + c) * 2 + d) * 2 + !e) * 2 + (jdouble)f);
}

/* Java declares these with narrower results, whose high bits the VM must ignore. */
#define DEFINE_NARROWING(name)     \
    NATIVE(jint, name, jint value) \
    {                              \
        return value;              \
    }
DEFINE_NARROWING(toBoolean)
DEFINE_NARROWING(toByte)
DEFINE_NARROWING(toChar)
DEFINE_NARROWING(toShort)

/* With no Java caller, FindClass uses the application's loader. */
static void *run_attached(void *java_vm)
{
    JavaVM *vm = java_vm;
    JNIEnv *env;
    JavaVMAttachArgs arguments = {JNI_VERSION_10, "attached", NULL};
    (*vm)->AttachCurrentThread(vm, (void **)&env, &arguments);
    jclass thread = JNI(FindClass, "java/lang/Thread");
    jmethodID current = JNI(GetStaticMethodID, thread, "currentThread", "()Ljava/lang/Thread;");
    SHOW_OBJECT(JNI(CallStaticObjectMethod, thread, current));
    SHOW_OBJECT(JNI(FindClass, "JniFunctions$Base"));
    (*vm)->DetachCurrentThread(vm);
    return NULL;
}

NATIVE(void, attachedThread)
{
    JavaVM *vm;
    pthread_t thread;
    JNI(GetJavaVM, &vm);
    pthread_create(&thread, NULL, run_attached, vm);
    pthread_join(thread, NULL);
}
