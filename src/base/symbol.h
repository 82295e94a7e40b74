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

struct spelling {
    const char *bytes;
    uint32_t length, hash; /* The hash is filled in. */
    const struct symbol **result;
};

/* Faster than one by one: it locks once, and the cache misses overlap. */
void symbol_intern_all(struct spelling *spellings, size_t count);

/* Interns a literal once. */
#define SYMBOL(literal)                                        \
    ({                                                         \
        static const struct symbol *_Atomic cached_symbol;     \
        const struct symbol *known_symbol = cached_symbol;     \
        if (UNLIKELY(!known_symbol))                           \
            cached_symbol = known_symbol = symbol_of(literal); \
        known_symbol;                                          \
    })
