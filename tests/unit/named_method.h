/* A method that has only what a pattern looks at, and an output that a test can read. */
#pragma once

#include "base/text.h"
#include "vm/class.h"
#include <stdio.h>

static inline struct method *named_method(const char *class, const char *name,
                                          const char *descriptor)
{
    struct method *method = allocate_zeroed(sizeof(*method));
    method->holder = allocate_zeroed(sizeof(*method->holder));
    method->holder->name = symbol_of(class);
    method->name = symbol_of(name);
    method->descriptor = symbol_of(descriptor);
    return method;
}

static char written[2048];

/* Starts `written` afresh. */
static inline FILE *writer(void)
{
    FILE *output = fmemopen(memset(written, 0, sizeof(written)), sizeof(written), "w");
    setbuf(output, NULL);
    return output;
}
