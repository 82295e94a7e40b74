/* The natives of NativeCalls.java. */
#include <jni.h>
#include <string.h>

#define NATIVE(type, name, ...) \
    JNIEXPORT type Java_features_NativeCalls_##name(JNIEnv *env, jobject self, ##__VA_ARGS__)
#define JNI(function, ...) (*env)->function(env, __VA_ARGS__)

enum {
    LENGTH = 16
};

NATIVE(jint, add, jint a, jint b)
{
    return a + b;
}

NATIVE(jdouble, mix, jint a, jlong b, jdouble c, jint d, jint e, jint f, jfloat g, jint h)
{
    return (double)(a + b + d + e + f + h) + c + g;
}

NATIVE(jobject, same, jobject object)
{
    return object;
}

NATIVE(jint, readField)
{
    static jfieldID field;
    field = field ?: JNI(GetFieldID, JNI(GetObjectClass, self), "field", "I");
    return JNI(GetIntField, self, field);
}

NATIVE(jint, callBack, jint value)
{
    static jmethodID method;
    method = method ?: JNI(GetMethodID, JNI(GetObjectClass, self), "twice", "(I)I");
    return JNI(CallIntMethod, self, method, value);
}

NATIVE(jint, textLength, jstring text)
{
    const char *bytes = JNI(GetStringUTFChars, text, NULL);
    size_t length = strlen(bytes);
    JNI(ReleaseStringUTFChars, text, bytes);
    return (jint)length;
}

NATIVE(jstring, newText)
{
    return JNI(NewStringUTF, "a name of middling length");
}

NATIVE(jint, sumRegion, jintArray array)
{
    jint copy[LENGTH];
    JNI(GetIntArrayRegion, array, 0, JNI(GetArrayLength, array), copy);
    return copy[0] + copy[LENGTH - 1];
}

NATIVE(jint, sumCritical, jintArray array)
{
    jint *elements = JNI(GetPrimitiveArrayCritical, array, NULL);
    jint sum = elements[0] + elements[LENGTH - 1];
    JNI(ReleasePrimitiveArrayCritical, array, elements, 0);
    return sum;
}

NATIVE(jint, sumElements, jintArray array)
{
    jint *elements = JNI(GetIntArrayElements, array, NULL);
    jint sum = elements[0] + elements[LENGTH - 1];
    JNI(ReleaseIntArrayElements, array, elements, 0);
    return sum;
}

NATIVE(jbyteArray, newBytes)
{
    jbyteArray array = JNI(NewByteArray, LENGTH);
    JNI(SetByteArrayRegion, array, 0, LENGTH, (jbyte[LENGTH]){1});
    return array;
}

NATIVE(jint, references, jobject object)
{
    JNI(DeleteGlobalRef, JNI(NewGlobalRef, object));
    JNI(DeleteLocalRef, JNI(NewLocalRef, object));
    return 1;
}

NATIVE(jint, lookUp)
{
    return JNI(GetMethodID, JNI(FindClass, "java/util/ArrayList"), "size", "()I") != NULL;
}
