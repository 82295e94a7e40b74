/* Ending the process with a message. Bad input and our own bugs fail through different functions.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, format_index + 1)))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define UNUSED __attribute__((unused))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* What a program that embeds the VM wants called before the VM ends the process. Either may be
 * null. The first is for System.exit and Runtime.halt, the second for every failure. */
extern struct exit_hooks {
    void (*exit)(int status);
    void (*abort)(void);
} exit_hooks;

/* For what the user can mend: prints "winnow: MESSAGE" on standard error and exits with 1. */
_Noreturn void exit_with_error(const char *format, ...) PRINTF_LIKE(1);

/* For a broken invariant of ours: prints the place and the message, then aborts. */
#define FATAL(...) internal_error(__FILE__, __LINE__, __VA_ARGS__)
_Noreturn void internal_error(const char *file, int line, const char *format, ...) PRINTF_LIKE(3);

/* Checked in every build, so keep it off the hottest paths. */
#define ASSERT(condition, ...) (LIKELY(condition) ? (void)0 : FATAL(__VA_ARGS__))
