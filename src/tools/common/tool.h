/* What winnow-report and winnow-matrix share: one arena, which lasts until the tool ends, and one
 * way to fail. */
#pragma once

#include "base/text.h"

extern struct arena tool_arena;

#define FORMAT(...) arena_format(&tool_arena, __VA_ARGS__)

enum {
    STATUS_CHECK_FAILED = 1,
    STATUS_ERROR = 2
};

/* Prints the tool's name and the message, and exits with STATUS_ERROR. */
_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1);

/* What main returns. Fails if standard output could not be written. */
int tool_exit_status(bool has_passed);
