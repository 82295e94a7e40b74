/* JNI: strings. Native code always gets a copy, so no string holds off the collector. */
#include "jdk/jni_functions.h"

#include "vm/exception.h"
#include "vm/java_string.h"
#include <stdlib.h>

static bool check_region(struct thread *thread, const struct object *string, jsize start,
                         jsize count)
{
    if (start >= 0 && count >= 0 && start <= string_length(string) - count)
        return true;
    throw_new(thread, "java/lang/StringIndexOutOfBoundsException", NULL);
    return false;
}

jstring jni_NewString(JNIEnv *env, const jchar *characters, jsize length)
{
    ENTER_VM(env);
    return to_jni(thread, string_from_utf16(thread, characters, length));
}

jstring jni_NewStringUTF(JNIEnv *env, const char *text)
{
    ENTER_VM(env);
    return text ? to_jni(thread, string_from_utf8(thread, text)) : NULL;
}

jsize jni_GetStringLength(JNIEnv *env, jstring string)
{
    ENTER_VM(env);
    return string_length(from_jni(string));
}

jsize jni_GetStringUTFLength(JNIEnv *env, jstring reference)
{
    ENTER_VM(env);
    const struct object *string = from_jni(reference);
    return (jsize)string_copy_utf8(string, 0, string_length(string), NULL);
}

const jchar *jni_GetStringChars(JNIEnv *env, jstring string, jboolean *is_copy)
{
    ENTER_VM(env);
    int32_t length = string_length(from_jni(string));
    jchar *characters = allocate_zeroed(sizeof(jchar) * ((size_t)length + 1));
    string_copy_utf16(from_jni(string), 0, length, characters);
    if (is_copy)
        *is_copy = JNI_TRUE;
    return characters;
}

void jni_ReleaseStringChars(UNUSED JNIEnv *env, UNUSED jstring string, const jchar *characters)
{
    free((void *)characters);
}

const jchar *jni_GetStringCritical(JNIEnv *env, jstring string, jboolean *is_copy)
{
    return jni_GetStringChars(env, string, is_copy);
}

void jni_ReleaseStringCritical(JNIEnv *env, jstring string, const jchar *characters)
{
    jni_ReleaseStringChars(env, string, characters);
}

const char *jni_GetStringUTFChars(JNIEnv *env, jstring string, jboolean *is_copy)
{
    ENTER_VM(env);
    if (is_copy)
        *is_copy = JNI_TRUE;
    return string_to_utf8(from_jni(string));
}

void jni_ReleaseStringUTFChars(UNUSED JNIEnv *env, UNUSED jstring string, const char *text)
{
    free((void *)text);
}

void jni_GetStringRegion(JNIEnv *env, jstring string, jsize start, jsize count, jchar *characters)
{
    ENTER_VM(env);
    if (check_region(thread, from_jni(string), start, count))
        string_copy_utf16(from_jni(string), start, count, characters);
}

void jni_GetStringUTFRegion(JNIEnv *env, jstring string, jsize start, jsize count, char *text)
{
    ENTER_VM(env);
    if (check_region(thread, from_jni(string), start, count))
        string_copy_utf8(from_jni(string), start, count, text);
}
