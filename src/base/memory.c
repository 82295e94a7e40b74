/* The C library's allocators, with one answer to failure. */
#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *require_memory(void *memory, size_t size)
{
    if (!memory)
        exit_with_error("out of native memory while allocating %zu bytes", size);
    return memory;
}

void *allocate_zeroed(size_t size)
{
    return require_memory(calloc(1, size ? size : 1), size);
}

void *reallocate(void *memory, size_t size)
{
    return require_memory(realloc(memory, size ? size : 1), size);
}

char *duplicate_text(const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(reallocate(NULL, size), text, size);
}

char *format_text(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return require_memory(length < 0 ? NULL : text, strlen(format));
}
