/* The hooks of class-data sharing. None has work to do: the start-up snapshot puts the module
 * graph in place before Java asks for it, and Java builds the rest itself. */
#include "base/options.h"
#include "jdk/binding.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

EXPORT jboolean JVM_IsSharingEnabled(JNIEnv *env)
{
    return false;
}

EXPORT jboolean JVM_IsCDSDumpingEnabled(JNIEnv *env)
{
    return false;
}

EXPORT jboolean JVM_IsDumpingClassList(JNIEnv *env)
{
    return false;
}

/* The salt of Set.of and Map.of; 0 leaves it to the clock. Runs under -Xbatch must repeat. */
EXPORT jlong JVM_GetRandomSeedForDumping(void)
{
    return !options.background_compilation;
}

EXPORT void JVM_InitializeFromArchive(JNIEnv *env, jclass class)
{
}

EXPORT void JVM_DefineArchivedModules(JNIEnv *env, jobject platform_loader, jobject system_loader)
{
}

EXPORT void JVM_LogLambdaFormInvoker(JNIEnv *env, jstring line)
{
}

EXPORT void JVM_DumpClassListToFile(JNIEnv *env, jstring path)
{
}

EXPORT void JVM_DumpDynamicArchive(JNIEnv *env, jstring path)
{
}

EXPORT jclass JVM_LookupLambdaProxyClassFromArchive(JNIEnv *env, jclass caller, jstring name,
                                                    jobject factory_type, jobject method_type,
                                                    jobject implementation, jobject dynamic_type)
{
    return NULL;
}

EXPORT void JVM_RegisterLambdaProxyClassForArchiving(JNIEnv *env, jclass caller, jstring name,
                                                     jobject factory_type, jobject method_type,
                                                     jobject implementation, jobject dynamic_type,
                                                     jclass proxy)
{
}

/* NOLINTEND(misc-unused-parameters) */
