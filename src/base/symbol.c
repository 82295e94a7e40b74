/* The symbol table. Symbols are never released. */
#include "base/symbol.h"

#include "base/hash_table.h"

#include <pthread.h>
#include <string.h>

/* About what booting the JDK interns, so that start-up does not rehash. */
#define BOOT_SYMBOL_COUNT 20000

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct arena storage;
static struct hash_table symbols = {.arena = &storage};

static bool is_spelled(const void *item, const void *key)
{
    const struct symbol *symbol = item;
    const struct spelling *spelling = key;
    return symbol->length == spelling->length &&
           memcmp(symbol->text, spelling->bytes, spelling->length) == 0;
}

static const struct symbol *find_or_add(const struct spelling *spelling)
{
    struct symbol *symbol = hash_table_find(&symbols, spelling->hash, spelling, is_spelled);
    if (symbol)
        return symbol;
    symbol = arena_allocate(&storage, sizeof(*symbol) + spelling->length + 1);
    symbol->hash = spelling->hash;
    symbol->length = spelling->length;
    memcpy(symbol->text, spelling->bytes, spelling->length);
    hash_table_add(&symbols, symbol->hash, symbol);
    return symbol;
}

void symbol_intern_all(struct spelling *spellings, size_t count)
{
    pthread_mutex_lock(&lock);
    if (!symbols.capacity)
        hash_table_reserve(&symbols, BOOT_SYMBOL_COUNT);
    for (struct spelling *each = spellings; each < spellings + count; each++) {
        each->hash = hash_bytes(each->bytes, each->length);
        __builtin_prefetch(&symbols.entries[each->hash & (symbols.capacity - 1)]);
    }
    for (struct spelling *each = spellings; each < spellings + count; each++)
        *each->result = find_or_add(each);
    pthread_mutex_unlock(&lock);
}

const struct symbol *symbol_intern(const char *bytes, size_t length)
{
    const struct symbol *symbol;
    symbol_intern_all(&(struct spelling){bytes, (uint32_t)length, .result = &symbol}, 1);
    return symbol;
}

const struct symbol *symbol_of(const char *text)
{
    return symbol_intern(text, strlen(text));
}
