/* Interned names and descriptors in modified UTF-8. Equal text means equal pointers. Thread-safe.
 *
 * A symbol lives while any holder has it, and a null holder has it for ever. Whoever stores a
 * symbol for longer than its source lives, which is usually a class, must hold it too. */
#pragma once

#include "base/vector.h"

#include <string.h>

struct symbol {
    uint32_t hash;
    uint32_t length;
    char text[]; /* Terminated. */
};

/* A zeroed holder is empty and ready. */
struct symbol_holder {
    VECTOR(const struct symbol *) held;
};

const struct symbol *symbol_intern_for(struct symbol_holder *holder, const char *bytes,
                                       size_t length);
const struct symbol *symbol_for(struct symbol_holder *holder, const char *text);
const struct symbol *symbol_hold(struct symbol_holder *holder, const struct symbol *symbol);
/* Leaves the holder empty and ready. */
void symbol_holder_release(struct symbol_holder *holder);

/* Declares a holder that is released when its variable goes out of scope. */
#define SCRATCH_SYMBOLS(name) \
    struct symbol_holder name __attribute__((cleanup(symbol_holder_release))) = {0}

/* These two are for ever. */
const struct symbol *symbol_intern(const char *bytes, size_t length);
const struct symbol *symbol_of(const char *text);

struct spelling {
    const char *bytes;
    uint32_t length, hash; /* The hash is filled in. */
    const struct symbol **result;
};

/* Faster than one by one: it locks once, and the cache misses overlap. */
void symbol_intern_all(struct symbol_holder *holder, struct spelling *spellings, size_t count);

size_t symbol_count(void);

/* Has `find` asked before the table, which must still be empty. Its symbols lie in the start-up
 * snapshot and last for ever. It makes and compares them with the next two. */
void symbols_use_snapshot(const struct symbol *(*find)(const struct spelling *spelling));
/* Not interned. Without an arena it has a count of holders. */
struct symbol *symbol_create(struct arena *arena, const struct spelling *spelling);

static inline bool symbol_is_spelled(const struct symbol *symbol, const struct spelling *spelling)
{
    return symbol->length == spelling->length &&
           memcmp(symbol->text, spelling->bytes, spelling->length) == 0;
}

/* Interns a literal once. */
#define SYMBOL(literal)                                        \
    ({                                                         \
        static const struct symbol *_Atomic cached_symbol;     \
        const struct symbol *known_symbol = cached_symbol;     \
        if (UNLIKELY(!known_symbol))                           \
            cached_symbol = known_symbol = symbol_of(literal); \
        known_symbol;                                          \
    })
