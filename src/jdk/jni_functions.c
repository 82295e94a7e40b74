/* The table that every JNIEnv points to. */
#include "jdk/jni_functions.h"

const struct JNINativeInterface_ jni_functions = {
#define JNI_FUNCTION(name) .name = jni_##name,
#include "jdk/jni_functions.def"
};
