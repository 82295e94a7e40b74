/* Embeds a VM as a C program would, and prints what happens: embedder LIBJVM [VM OPTION]... */
#include "natives.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PRINT(expression) printf("%s = %d\n", #expression, (int)(expression))

static JavaVM *vm;

static void *use_from_another_thread(UNUSED void *unused)
{
    JNIEnv *env;
    PRINT((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10));
    PRINT((*vm)->AttachCurrentThreadAsDaemon(vm, (void **)&env, NULL));
    jclass math = JNI(FindClass, "java/lang/Math");
    PRINT(JNI(CallStaticIntMethod, math, JNI(GetStaticMethodID, math, "floorMod", "(II)I"), -7, 5));
    PRINT((*vm)->DetachCurrentThread(vm));
    return NULL;
}

static void print_property(JNIEnv *env, const char *name)
{
    jclass system = JNI(FindClass, "java/lang/System");
    jmethodID get =
        JNI(GetStaticMethodID, system, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
    jstring value = JNI(CallStaticObjectMethod, system, get, JNI(NewStringUTF, name));
    printf("%s = %s\n", name, JNI(GetStringUTFChars, value, NULL));
}

static void note_exit(jint status)
{
    printf("exit hook: %d\n", status);
}

static void note_abort(void)
{
    puts("abort hook");
    fflush(stdout);
    _exit(0);
}

/* The variable ENDING chooses another end than DestroyJavaVM. */
static void end_early(JNIEnv *env, const char *ending)
{
    if (strcmp(ending, "abort") == 0)
        JNI(FatalError, "on purpose");
    jclass system = JNI(FindClass, "java/lang/System");
    JNI(CallStaticVoidMethod, system, JNI(GetStaticMethodID, system, "exit", "(I)V"), 7);
}

int main(int count, char **arguments)
{
    void *library = dlopen(arguments[1], RTLD_NOW | RTLD_GLOBAL);
    if (!library) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    __typeof__(JNI_CreateJavaVM) *create = dlsym(library, "JNI_CreateJavaVM");
    __typeof__(JNI_GetCreatedJavaVMs) *list_created = dlsym(library, "JNI_GetCreatedJavaVMs");

    JavaVMOption options[count];
    options[0] = (JavaVMOption){"exit", note_exit};
    options[1] = (JavaVMOption){"abort", note_abort};
    for (int i = 2; i < count; i++)
        options[i] = (JavaVMOption){.optionString = arguments[i]};
    JavaVMInitArgs request = {JNI_VERSION_10, count, options, .ignoreUnrecognized = JNI_TRUE};
    JNIEnv *env, *other_env;
    JavaVM *other_vm;
    jsize created;
    list_created(&other_vm, 1, &created);
    PRINT(created);
    if (create(&vm, (void **)&env, &request) != JNI_OK)
        return 1;
    list_created(&other_vm, 1, &created);
    PRINT(created == 1 && other_vm == vm);
    PRINT(create(&other_vm, (void **)&other_env, &request));
    PRINT((*vm)->GetEnv(vm, (void **)&other_env, JNI_VERSION_10 + 1));
    print_property(env, "greeting");
    print_property(env, "sun.boot.library.path");

    pthread_t thread;
    pthread_create(&thread, NULL, use_from_another_thread, NULL);
    pthread_join(thread, NULL);
    if (getenv("ENDING"))
        end_early(env, getenv("ENDING"));
    PRINT((*vm)->DestroyJavaVM(vm));
    return 0;
}
