/* What the JDK's native code asks of the operating system through the VM: libraries, mutexes,
 * printing and processors. */
#include "base/options.h"
#include "base/processors.h"
#include "jdk/binding.h"
#include "vm/exception.h"
#include <dlfcn.h>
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

EXPORT jint JVM_ActiveProcessorCount(void)
{
    return processor_count();
}

EXPORT jboolean JVM_IsUseContainerSupport(void)
{
    return options.use_container_limits;
}

EXPORT jboolean JVM_SupportsCX8(void)
{
    return true;
}
