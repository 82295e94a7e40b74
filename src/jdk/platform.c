/* What the JDK's native code asks of the operating system through the VM: libraries, mutexes,
 * printing and processors. */
#include "base/options.h"
#include "base/text.h"
#include "jdk/binding.h"
#include "vm/exception.h"
#include <dlfcn.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

EXPORT void *JVM_LoadLibrary(const char *path, jboolean throws)
{
    void *library = dlopen(path, RTLD_LAZY);
    if (!library && throws) {
        ENTER_VM(current_thread);
        throw_new(thread, "java/lang/UnsatisfiedLinkError", "%s: %s", path, dlerror());
    }
    return library;
}

EXPORT void JVM_UnloadLibrary(void *library)
{
    dlclose(library);
}

EXPORT void *JVM_FindLibraryEntry(void *library, const char *name)
{
    return dlsym(library, name);
}

EXPORT void *JVM_RawMonitorCreate(void)
{
    pthread_mutex_t *mutex = allocate_zeroed(sizeof(*mutex));
    pthread_mutex_init(mutex, NULL);
    return mutex;
}

EXPORT void JVM_RawMonitorDestroy(void *mutex)
{
    pthread_mutex_destroy(mutex);
    free(mutex);
}

EXPORT jint JVM_RawMonitorEnter(void *mutex)
{
    return pthread_mutex_lock(mutex);
}

EXPORT void JVM_RawMonitorExit(void *mutex)
{
    pthread_mutex_unlock(mutex);
}

EXPORT char *JVM_NativePath(char *path)
{
    return path;
}

/* Unlike vsnprintf, it returns -1 if the text does not fit. */
EXPORT int jio_vsnprintf(char *buffer, size_t size, const char *format, va_list arguments)
{
    if ((ssize_t)size <= 0)
        return -1;
    int length = vsnprintf(buffer, size, format, arguments);
    return (size_t)length < size ? length : -1;
}

EXPORT int jio_snprintf(char *buffer, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vsnprintf(buffer, size, format, arguments);
    va_end(arguments);
    return length;
}

EXPORT int jio_vfprintf(FILE *stream, const char *format, va_list arguments)
{
    return vfprintf(stream, format, arguments);
}

EXPORT int jio_fprintf(FILE *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vfprintf(stream, format, arguments);
    va_end(arguments);
    return length;
}

/* The number at `position` among those in a file, or 0. */
static long read_number(const char *path, int position)
{
    SCRATCH_ARENA(arena);
    char *text = text_read_file(&arena, path);
    long number = 0;
    for (int i = 0; text && i <= position; i++)
        number = strtol(text, &text, 10);
    return number;
}

/* The processors that a container's quota comes to, rounded up; 0 if there is none. The files are
 * those of the second and the first version of control groups. */
static int processor_quota(void)
{
    long quota = read_number("/sys/fs/cgroup/cpu.max", 0);
    long period = quota > 0 ? read_number("/sys/fs/cgroup/cpu.max", 1) : 0;
    if (!period && (quota = read_number("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", 0)) > 0)
        period = read_number("/sys/fs/cgroup/cpu/cpu.cfs_period_us", 0);
    return period > 0 ? (int)((quota + period - 1) / period) : 0;
}

EXPORT jint JVM_ActiveProcessorCount(void)
{
    static _Atomic int quota = -1;
    if (options.active_processor_count > 0)
        return (jint)options.active_processor_count;
    if (quota < 0)
        quota = processor_quota();
    cpu_set_t allowed;
    int count = sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                    ? CPU_COUNT(&allowed)
                    : (int)sysconf(_SC_NPROCESSORS_ONLN);
    return quota && quota < count ? quota : count;
}

EXPORT jboolean JVM_IsUseContainerSupport(void)
{
    return true;
}

EXPORT jboolean JVM_SupportsCX8(void)
{
    return true;
}
