/* The symbol table.
 *
 * Most symbols are first wanted for ever, and lie in an arena. Any other has a piece of C memory to
 * itself, after a count of its holders. Their alignment tells the two kinds apart. */
#include "base/symbol.h"

#include "base/hash_table.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* About what booting the JDK interns, so that start-up does not rehash. */
#define BOOT_SYMBOL_COUNT 20000

typedef uint32_t holder_count;
#define HELD_FOR_EVER UINT32_MAX
_Static_assert(ARENA_ALIGNMENT > sizeof(holder_count), "only a counted symbol is misaligned");

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct arena storage;
static struct hash_table symbols;
static const struct symbol *(*find_snapshot_symbol)(const struct spelling *spelling);

void symbols_use_snapshot(const struct symbol *(*find)(const struct spelling *spelling))
{
    ASSERT(!symbols.count, "a symbol was interned before the snapshot was mapped");
    find_snapshot_symbol = find;
}

static bool is_spelled(const void *symbol, const void *spelling)
{
    return symbol_is_spelled(symbol, spelling);
}

/* Null for a symbol in the arena. */
static holder_count *holders_of(const struct symbol *symbol)
{
    return (uintptr_t)symbol & sizeof(holder_count) ? (holder_count *)symbol - 1 : NULL;
}

static void add_holder(struct symbol_holder *holder, const struct symbol *symbol)
{
    holder_count *holders = holders_of(symbol);
    if (LIKELY(!holders) || *holders == HELD_FOR_EVER)
        return;
    *holders = holder ? *holders + 1 : HELD_FOR_EVER;
    if (holder)
        VECTOR_PUSH(NULL, &holder->held, symbol);
}

struct symbol *symbol_create(struct arena *arena, const struct spelling *spelling)
{
    size_t size = sizeof(struct symbol) + spelling->length + 1;
    struct symbol *symbol =
        arena ? arena_allocate(arena, size)
              : (void *)((holder_count *)allocate_zeroed(sizeof(holder_count) + size) + 1);
    symbol->hash = spelling->hash;
    symbol->length = spelling->length;
    memcpy(symbol->text, spelling->bytes, spelling->length);
    return symbol;
}

static const struct symbol *find_or_add(const struct spelling *spelling, bool is_counted)
{
    const struct symbol *mapped = find_snapshot_symbol ? find_snapshot_symbol(spelling) : NULL;
    if (mapped)
        return mapped;
    struct symbol *symbol = hash_table_find(&symbols, spelling->hash, spelling, is_spelled);
    if (!symbol) {
        symbol = symbol_create(is_counted ? NULL : &storage, spelling);
        hash_table_add(&symbols, symbol->hash, symbol);
    }
    return symbol;
}

void symbol_intern_all(struct symbol_holder *holder, struct spelling *spellings, size_t count)
{
    pthread_mutex_lock(&lock);
    if (!symbols.capacity)
        hash_table_reserve(&symbols, BOOT_SYMBOL_COUNT / (find_snapshot_symbol ? 8 : 1));
    for (struct spelling *each = spellings; each < spellings + count; each++) {
        each->hash = hash_bytes(each->bytes, each->length);
        __builtin_prefetch(&symbols.entries[each->hash & (symbols.capacity - 1)]);
    }
    for (struct spelling *each = spellings; each < spellings + count; each++) {
        *each->result = find_or_add(each, holder != NULL);
        add_holder(holder, *each->result);
    }
    pthread_mutex_unlock(&lock);
}

const struct symbol *symbol_intern_for(struct symbol_holder *holder, const char *bytes,
                                       size_t length)
{
    const struct symbol *symbol;
    symbol_intern_all(holder, &(struct spelling){bytes, (uint32_t)length, .result = &symbol}, 1);
    return symbol;
}

const struct symbol *symbol_for(struct symbol_holder *holder, const char *text)
{
    return symbol_intern_for(holder, text, strlen(text));
}

const struct symbol *symbol_intern(const char *bytes, size_t length)
{
    return symbol_intern_for(NULL, bytes, length);
}

const struct symbol *symbol_of(const char *text)
{
    return symbol_for(NULL, text);
}

const struct symbol *symbol_hold(struct symbol_holder *holder, const struct symbol *symbol)
{
    if (holders_of(symbol)) {
        pthread_mutex_lock(&lock);
        add_holder(holder, symbol);
        pthread_mutex_unlock(&lock);
    }
    return symbol;
}

void symbol_holder_release(struct symbol_holder *holder)
{
    if (!holder->held.count)
        return;
    pthread_mutex_lock(&lock);
    VECTOR_FOR_EACH(symbol, &holder->held) {
        holder_count *holders = holders_of(*symbol);
        if (*holders != HELD_FOR_EVER && !--*holders) {
            hash_table_remove(&symbols, (*symbol)->hash, *symbol);
            free(holders);
        }
    }
    pthread_mutex_unlock(&lock);
    free(holder->held.items);
    *holder = (struct symbol_holder){0};
}

size_t symbol_count(void)
{
    pthread_mutex_lock(&lock);
    size_t count = symbols.count;
    pthread_mutex_unlock(&lock);
    return count;
}
