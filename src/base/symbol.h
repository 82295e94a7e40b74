/* Interned names and descriptors in modified UTF-8. Equal text means equal pointers. Thread-safe.
 */
#pragma once

#include "base/diagnostics.h"

struct symbol {
    uint32_t hash;
    uint32_t length;
    char text[]; /* Terminated. */
};

const struct symbol *symbol_intern(const char *bytes, size_t length);
const struct symbol *symbol_of(const char *text);

/* Interns a literal once. */
#define SYMBOL(literal)                                                             \
    ({                                                                              \
        static const struct symbol *_Atomic cached_symbol;                          \
        const struct symbol *known_symbol = cached_symbol;                          \
        LIKELY(known_symbol) ? known_symbol : (cached_symbol = symbol_of(literal)); \
    })
