/* The message of a NullPointerException that the VM has thrown. The JDK allows it to have none. */
#include "jdk/binding.h"

EXPORT jstring JVM_GetExtendedNPEMessage(UNUSED JNIEnv *env, UNUSED jthrowable throwable)
{
    return NULL;
}
