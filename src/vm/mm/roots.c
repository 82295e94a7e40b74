/* Pools of roots. A pool is a list of aligned blocks in low memory, so a root finds its pool from
 * its address. Blocks that may hold young objects are also listed for the young collector. */
#include "base/vector.h"
#include "vm/mm/collector.h"
#include "vm/mm/low_memory.h"
#include "vm/mm/spaces.h"
#include <stdlib.h>

enum {
    ROOTS_PER_BLOCK = CLASS_ALIGNMENT / sizeof(struct object *) - 3
};

struct root_block {
    struct root_pool *pool;
    struct root_block *next;
    uint32_t used;
    _Atomic bool is_listed; /* In young_blocks. */
    struct object *roots[ROOTS_PER_BLOCK];
};

_Static_assert(sizeof(struct root_block) == CLASS_ALIGNMENT, "a block fills one aligned unit");

struct root_pool {
    struct root_block *blocks; /* Only the first has roots that were never used. */
    VECTOR(root) released;     /* These hold null. */
};

static struct root_pool strong_pool, weak_pool;
struct root_pool *strong_roots = &strong_pool, *weak_roots = &weak_pool;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static VECTOR(struct root_block *) young_blocks;

static struct root_block *block_of(root slot)
{
    return (struct root_block *)((uintptr_t)slot & -(uintptr_t)sizeof(struct root_block));
}

static void visit_block(struct root_block *block, struct reference_visitor *visitor)
{
    for (uint32_t i = 0; i < block->used; i++)
        if (block->roots[i])
            visitor->visit(visitor, &block->roots[i]);
}

static bool holds_young_object(const struct root_block *block)
{
    for (uint32_t i = 0; i < block->used; i++)
        if (is_young(block->roots[i]))
            return true;
    return false;
}

/* Drops the blocks that no longer need to be listed, and those of `dead_pool`. */
static void prune_young_blocks(const struct root_pool *dead_pool)
{
    uint32_t kept = 0;
    VECTOR_FOR_EACH(block, &young_blocks) {
        if ((*block)->pool != dead_pool && (dead_pool || holds_young_object(*block)))
            young_blocks.items[kept++] = *block;
        else
            (*block)->is_listed = false;
    }
    young_blocks.count = kept;
}

struct root_pool *root_pool_create(UNUSED struct loader *loader)
{
    return allocate_zeroed(sizeof(struct root_pool));
}

void root_pool_destroy(struct root_pool *pool)
{
    pthread_mutex_lock(&lock);
    prune_young_blocks(pool);
    pthread_mutex_unlock(&lock);
    for (struct root_block *block = pool->blocks, *next; block; block = next) {
        next = block->next;
        low_memory_release(block, sizeof *block);
    }
    free(pool->released.items);
    free(pool);
}

static root take_root(struct root_pool *pool)
{
    if (pool->released.count)
        return VECTOR_POP(&pool->released);
    if (!pool->blocks || pool->blocks->used == ROOTS_PER_BLOCK) {
        struct root_block *block = low_memory_require(sizeof *block);
        block->pool = pool;
        block->next = pool->blocks;
        pool->blocks = block;
    }
    return &pool->blocks->roots[pool->blocks->used++];
}

root root_create(struct thread *thread, struct root_pool *pool, struct object *object)
{
    pthread_mutex_lock(&lock);
    root slot = take_root(pool);
    pthread_mutex_unlock(&lock);
    if (object)
        root_store(thread, slot, object);
    return slot;
}

void root_store(struct thread *thread, root slot, struct object *object)
{
    struct root_block *block = block_of(slot);
    if (is_young(object)) {
        local_heap_note_escape(thread, object);
        if (!block->is_listed && !atomic_exchange(&block->is_listed, true)) {
            pthread_mutex_lock(&lock);
            VECTOR_PUSH(NULL, &young_blocks, block);
            pthread_mutex_unlock(&lock);
        }
    }
    __atomic_store_n(slot, object, __ATOMIC_RELEASE);
}

void root_release(root slot)
{
    *slot = NULL;
    pthread_mutex_lock(&lock);
    VECTOR_PUSH(NULL, &block_of(slot)->pool->released, slot);
    pthread_mutex_unlock(&lock);
}

struct root_pool *root_pool_of(handle reference)
{
    return low_memory_contains(reference) ? block_of(reference)->pool : NULL;
}

void root_pool_visit(struct root_pool *pool, struct reference_visitor *visitor)
{
    for (struct root_block *block = pool->blocks; block; block = block->next)
        visit_block(block, visitor);
}

void roots_visit_young(bool weak, struct reference_visitor *visitor)
{
    VECTOR_FOR_EACH(block, &young_blocks)
        if (((*block)->pool == weak_roots) == weak)
            visit_block(*block, visitor);
}

void roots_forget_promoted(void)
{
    prune_young_blocks(NULL);
}
