/* The invocation interface of JNI: creating the one VM, attaching threads to it, and ending it. */
#include "base/options.h"
#include "jdk/attach.h"
#include "jdk/binding.h"
#include "jdk/boot.h"
#include "jdk/process_list.h"
#include "jit/report/report.h"
#include "vm/call.h"
#include <stdlib.h>
#include <string.h>

static _Atomic enum {
    VM_ABSENT,
    VM_STARTED,
    VM_DESTROYED
} vm_state;

EXPORT jboolean JVM_IsSupportedJNIVersion(jint version)
{
    static const jint versions[] = {JNI_VERSION_1_1, JNI_VERSION_1_2, JNI_VERSION_1_4,
                                    JNI_VERSION_1_6, JNI_VERSION_1_8, JNI_VERSION_9,
                                    JNI_VERSION_10};
    for (size_t i = 0; i < COUNT_OF(versions); i++)
        if (versions[i] == version)
            return true;
    return false;
}

EXPORT jint JNI_GetDefaultJavaVMInitArgs(void *arguments)
{
    /* The JDK's launcher asks for the stack size through the structure of JDK 1.1. */
    struct old_arguments {
        jint version;
        char **properties;
        jint check_source, native_stack_size, java_stack_size;
    } *old = arguments;
    if (old->version != JNI_VERSION_1_1)
        return JVM_IsSupportedJNIVersion(old->version) ? JNI_OK : JNI_ERR;
    old->version = JNI_VERSION_1_2;
    old->java_stack_size = (jint)(options.thread_stack_kilobytes * KILOBYTE);
    return JNI_ERR;
}

static bool parse_options(const JavaVMInitArgs *arguments)
{
    static struct arena kept; /* The options point into it. */
    const char **texts = ARENA_ARRAY(&kept, const char *, arguments->nOptions);
    for (jint i = 0; i < arguments->nOptions; i++) {
        texts[i] = arena_format(&kept, "%s", arguments->options[i].optionString);
        if (strcmp(texts[i], "exit") == 0)
            exit_hooks.exit = arguments->options[i].extraInfo;
        else if (strcmp(texts[i], "abort") == 0)
            exit_hooks.abort = arguments->options[i].extraInfo;
    }
    return options_parse(texts, (size_t)arguments->nOptions, arguments->ignoreUnrecognized);
}

EXPORT jint JNI_CreateJavaVM(JavaVM **vm, void **env, void *arguments)
{
    static atomic_flag is_created = ATOMIC_FLAG_INIT;
    const JavaVMInitArgs *init = arguments;
    if (init->version == JNI_VERSION_1_1 || !JVM_IsSupportedJNIVersion(init->version))
        return JNI_EVERSION;
    if (atomic_flag_test_and_set(&is_created))
        return JNI_EEXIST;
    if (!parse_options(init))
        return JNI_EINVAL;
    vm_state = VM_STARTED;
    struct thread *thread = boot_vm();
    thread_become_safe(thread);
    *vm = &java_vm;
    *env = thread;
    return JNI_OK;
}

EXPORT jint JNI_GetCreatedJavaVMs(JavaVM **buffer, jsize capacity, jsize *count)
{
    bool exists = vm_state == VM_STARTED;
    if (exists && capacity > 0)
        buffer[0] = &java_vm;
    if (count)
        *count = exists;
    return JNI_OK;
}

static jint attach(void **env, const JavaVMAttachArgs *arguments, bool is_daemon)
{
    static const JavaVMAttachArgs defaults = {0};
    *env = current_thread;
    if (*env)
        return JNI_OK;
    if (vm_state != VM_STARTED)
        return JNI_ERR;
    struct thread *thread = thread_attach();
    if (!thread)
        return JNI_ENOMEM;
    if (!arguments || !JVM_IsSupportedJNIVersion(arguments->version))
        arguments = &defaults;
    if (!thread_create_peer(thread, (handle)arguments->group, arguments->name, is_daemon)) {
        thread->exception = NULL;
        thread_detach(thread);
        return JNI_ERR;
    }
    thread_become_safe(thread);
    *env = thread;
    return JNI_OK;
}

static jint attach_thread(UNUSED JavaVM *vm, void **env, void *arguments)
{
    return attach(env, arguments, false);
}

static jint attach_daemon(UNUSED JavaVM *vm, void **env, void *arguments)
{
    return attach(env, arguments, true);
}

static jint detach_thread(UNUSED JavaVM *vm)
{
    struct thread *thread = current_thread;
    if (!thread)
        return JNI_OK;
    if (thread->top_frame)
        return JNI_ERR;
    thread_become_running(thread);
    thread_end_peer(thread);
    thread_detach(thread);
    return JNI_OK;
}

static jint get_environment(UNUSED JavaVM *vm, void **env, jint version)
{
    *env = JVM_IsSupportedJNIVersion(version) ? current_thread : NULL;
    if (!current_thread)
        return JNI_EDETACHED;
    return *env ? JNI_OK : JNI_EVERSION;
}

/* Leaves the world stopped, so that no daemon runs Java code while the process ends. */
static void end_vm(struct thread *thread)
{
    vm_state = VM_DESTROYED;
    attach_remove_socket();
    process_list_leave();
    world_stop(thread);
    if (options.escape_report)
        report_finish();
}

static jint destroy_vm(UNUSED JavaVM *vm)
{
    void *env;
    JavaVMAttachArgs arguments = {JNI_VERSION_1_2, (char *)"DestroyJavaVM", NULL};
    if (vm_state != VM_STARTED || attach(&env, &arguments, false) != JNI_OK)
        return JNI_ERR;
    struct thread *thread = enter_vm(env);
    threads_await_last(thread);
    thread->exception = NULL;
    call_known(thread, METHOD_shutdown_run);
    thread->exception = NULL;
    end_vm(thread);
    current_thread = NULL;
    return JNI_OK;
}

EXPORT void JVM_BeforeHalt(void)
{
}

EXPORT void JVM_Halt(jint status)
{
    end_vm(enter_vm(current_thread));
    if (exit_hooks.exit)
        exit_hooks.exit(status);
    exit(status);
}

JavaVM java_vm = &(const struct JNIInvokeInterface_){
    .DestroyJavaVM = destroy_vm,
    .AttachCurrentThread = attach_thread,
    .DetachCurrentThread = detach_thread,
    .GetEnv = get_environment,
    .AttachCurrentThreadAsDaemon = attach_daemon,
};
