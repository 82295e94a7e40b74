/* The system properties and arguments that the VM reports to the class library. */
#include "base/jdk_release.h"
#include "base/options.h"
#include "base/text.h"
#include "config.h"
#include "jdk/binding.h"
#include "jdk/boot.h"
#include "vm/native.h"
#include <stdlib.h>

static struct arena permanent;

static const char *library_path(void)
{
    const char *system =
        "/usr/java/packages/lib:/usr/lib/x86_64-linux-gnu/jni:"
        "/lib/x86_64-linux-gnu:/usr/lib/x86_64-linux-gnu:/usr/lib/jni:/lib:/usr/lib";
    const char *user = getenv("LD_LIBRARY_PATH");
    return user ? arena_format(&permanent, "%s:%s", user, system) : system;
}

static const char *execution_mode(void)
{
    if (!options.use_compiler)
        return "interpreted mode";
    return options.use_interpreter ? "mixed mode" : "compiled mode";
}

void properties_initialize(void)
{
    const struct property defaults[] = {
        {"java.home", java_home_for_programs()},
        {"java.class.path", getenv("CLASSPATH") ?: ""},
        {"java.library.path", library_path()},
        {"sun.boot.library.path", arena_format(&permanent, "%s/lib", java_home)},
        {"java.vm.name", "Winnow VM for OpenJDK"},
        {"java.vm.version", PACKAGE_VERSION},
        {"java.vm.vendor", PACKAGE_NAME},
        {"java.vm.info", execution_mode()},
        {"java.vm.specification.name", "Java Virtual Machine Specification"},
        {"java.vm.specification.vendor", "Oracle Corporation"},
        {"java.vm.specification.version", REQUIRED_JDK},
        {"jdk.debug", "release"},
        {"sun.management.compiler", options.use_compiler ? "Winnow compiler" : NULL},
    };
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        if (defaults[i].value && !options_property(defaults[i].key))
            options_set_property(defaults[i].key, defaults[i].value);
}

/* Decodes each text as the platform's encoding says. Null with an exception pending. */
static jobjectArray platform_strings(JNIEnv *env, const char *const *texts, uint32_t count)
{
    jstring (*decode)(JNIEnv *, const char *) = native_library_symbol("JNU_NewStringPlatform");
    jclass string_class = (*env)->FindClass(env, "java/lang/String");
    jobjectArray array = (*env)->NewObjectArray(env, (jsize)count, string_class, NULL);
    for (uint32_t i = 0; array && i < count; i++) {
        jstring string = decode(env, texts[i]);
        if (!string)
            return NULL;
        (*env)->SetObjectArrayElement(env, array, (jsize)i, string);
        (*env)->DeleteLocalRef(env, string);
    }
    return array;
}

EXPORT jobjectArray JVM_GetProperties(JNIEnv *env)
{
    SCRATCH_ARENA(arena);
    word_list texts = {0};
    VECTOR_FOR_EACH(property, &options.properties) {
        VECTOR_PUSH(&arena, &texts, property->key);
        VECTOR_PUSH(&arena, &texts, property->value);
    }
    return platform_strings(env, texts.items, texts.count);
}

EXPORT jobjectArray JVM_GetVmArguments(JNIEnv *env)
{
    uint32_t count = options.arguments.count;
    return count ? platform_strings(env, options.arguments.items, count) : NULL;
}

/* Winnow has no agents, so it adds nothing. */
EXPORT jobject JVM_InitAgentProperties(UNUSED JNIEnv *env, jobject properties)
{
    return properties;
}

/* Where tools look for a VM's files, whatever java.io.tmpdir says. */
EXPORT jstring JVM_GetTemporaryDirectory(JNIEnv *env)
{
    return (*env)->NewStringUTF(env, "/tmp");
}
