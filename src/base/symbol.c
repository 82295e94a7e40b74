/* The symbol table. Symbols are never released. */
#include "base/symbol.h"

#include "base/hash_table.h"

#include <pthread.h>
#include <string.h>

/* About what booting the JDK interns, so that start-up does not rehash. */
#define BOOT_SYMBOL_COUNT 20000

struct spelling {
    const char *bytes;
    size_t length;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct hash_table symbols;
static struct arena storage;

static bool is_spelled(const void *item, const void *key)
{
    const struct symbol *symbol = item;
    const struct spelling *spelling = key;
    return symbol->length == spelling->length &&
           memcmp(symbol->text, spelling->bytes, spelling->length) == 0;
}

static struct symbol *add_symbol(const char *bytes, size_t length, uint32_t hash)
{
    struct symbol *symbol = arena_allocate(&storage, sizeof(*symbol) + length + 1);
    symbol->hash = hash;
    symbol->length = (uint32_t)length;
    memcpy(symbol->text, bytes, length);
    if (!symbols.capacity)
        hash_table_reserve(&symbols, BOOT_SYMBOL_COUNT);
    hash_table_add(&symbols, hash, symbol);
    return symbol;
}

const struct symbol *symbol_intern(const char *bytes, size_t length)
{
    uint32_t hash = hash_bytes(bytes, length);
    struct spelling spelling = {bytes, length};
    pthread_mutex_lock(&lock);
    struct symbol *symbol = hash_table_find(&symbols, hash, &spelling, is_spelled);
    if (!symbol)
        symbol = add_symbol(bytes, length, hash);
    pthread_mutex_unlock(&lock);
    return symbol;
}

const struct symbol *symbol_of(const char *text)
{
    return symbol_intern(text, strlen(text));
}
