/* The two ways in which the process ends with a message. */
#include "base/diagnostics.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct exit_hooks exit_hooks;

static void finish_message(const char *format, va_list arguments)
{
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    fflush(stdout);
}

void exit_with_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("winnow: ", stderr);
    finish_message(format, arguments);
    va_end(arguments);
    if (exit_hooks.abort)
        exit_hooks.abort();
    _exit(1); /* Exit handlers would tear down libraries that other threads still use. */
}

void internal_error(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "winnow: internal error at %s:%d: ", file, line);
    finish_message(format, arguments);
    va_end(arguments);
    abort();
}
