/* The message of a NullPointerException that the VM has thrown, made when someone asks for it. */
#include "base/options.h"
#include "classfile/null_message.h"
#include "jdk/binding.h"
#include "vm/exception.h"
#include "vm/java_string.h"

EXPORT jstring JVM_GetExtendedNPEMessage(JNIEnv *env, jthrowable throwable)
{
    ENTER_VM(env);
    struct method *method;
    uint32_t bci;
    if (!options.explain_null_pointers ||
        !exception_top_frame(from_jni(throwable), &method, &bci) || !method->code ||
        bci >= method->code->length)
        return NULL;
    SCRATCH_ARENA(arena);
    const char *message =
        null_pointer_message(&arena, method->holder->file, method->info, method->code, bci);
    return message ? to_jni(thread, string_from_utf8(thread, message)) : NULL;
}
