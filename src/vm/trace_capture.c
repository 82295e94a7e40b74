/* See trace_capture.h.
 *
 * Finding the methods of a compiled frame takes half a dozen dependent loads, which mostly miss the
 * cache. A program that throws often does so under the same calls, so each return address's words
 * are remembered, in a table. Threads share it without a lock: an entry's version is odd
 * while it is written, and a reader that sees it change does not use it. */
#include "vm/trace_capture.h"
#include "base/hash_table.h"
#include "vm/compiler_hooks.h"
#include "vm/loader.h"
#include <string.h>

enum {
    MEMO_COUNT = 2048,
    MEMO_WORDS = 13,
    CAPTURES_BEFORE_MEMOS = 200 /* Other programs never touch the table's pages. */
};

static struct __attribute__((aligned(64))) memo {
    _Atomic uint32_t version;
    uint32_t code_generation;
    const uint8_t *address;
    int32_t count, unloadable_count;
    uint64_t words[MEMO_WORDS];
} memos[MEMO_COUNT];

static struct memo *memo_for(const uint8_t *address)
{
    return &memos[hash_word((uintptr_t)address) % MEMO_COUNT];
}

static bool is_current(const struct memo *memo, const uint8_t *address)
{
    return memo->address == address && memo->code_generation == compiler_hooks.code_generation;
}

/* Adds the words of the frame that goes on at `address`, if they are known. */
static bool recall(struct capture *capture, const uint8_t *address)
{
    const struct memo *memo = memo_for(address);
    uint32_t version = memo->version;
    if (version % 2 || !is_current(memo, address) || capture->depth + MEMO_WORDS >= MAX_TRACE_DEPTH)
        return false;
    int32_t count = memo->count, unloadable_count = memo->unloadable_count;
    memcpy(capture->words + 1 + capture->depth, memo->words, sizeof memo->words);
    atomic_thread_fence(memory_order_acquire);
    if (memo->version != version)
        return false;
    capture->depth += count;
    capture->unloadable_count += unloadable_count;
    return true;
}

/* The frame that goes on at `address` has added the capture's last words. */
static void remember(const struct capture *capture, const uint8_t *address, int32_t count,
                     int32_t unloadable_count)
{
    struct memo *memo = memo_for(address);
    uint32_t version = memo->version & ~1U;
    if (count > MEMO_WORDS || is_current(memo, address) ||
        !atomic_compare_exchange_strong(&memo->version, &version, version + 1))
        return;
    memo->code_generation = compiler_hooks.code_generation;
    memo->address = address;
    memo->count = count;
    memo->unloadable_count = unloadable_count;
    memcpy(memo->words, capture->words + 1 + capture->depth - count, count * sizeof(uint64_t));
    atomic_store_explicit(&memo->version, version + 2, memory_order_release);
}

static bool has_inlined_caller(const struct frame_cursor *cursor)
{
    return cursor->frame->kind == FRAME_COMPILED && cursor->compiled.caller_state;
}

/* Adds the cursor's method, and those that it is inlined in. False once the capture is full. */
static bool add_methods(struct capture *capture, struct frame_cursor *cursor)
{
    do {
        if (method_is_hidden(cursor->method))
            continue;
        capture->words[++capture->depth] = pack_frame(cursor->method, cursor->bci);
        capture->unloadable_count += !cursor->method->holder->loader->is_permanent;
    } while (capture->depth < MAX_TRACE_DEPTH && has_inlined_caller(cursor) &&
             frame_cursor_next(cursor));
    return capture->depth < MAX_TRACE_DEPTH;
}

/* Adds the callers of the cursor's frame, whose own methods have all been added. */
static void add_callers(struct capture *capture, struct frame_cursor *cursor, bool uses_memos)
{
    for (;;) {
        struct machine_link **link = &cursor->compiled.frame_pointer;
        while (uses_memos && cursor->frame->kind == FRAME_COMPILED &&
               recall(capture, (*link)->return_address))
            *link = (*link)->caller;
        int32_t depth = capture->depth, unloadable_count = capture->unloadable_count;
        if (!frame_cursor_next(cursor) || !add_methods(capture, cursor))
            return;
        if (uses_memos && cursor->frame->kind == FRAME_COMPILED)
            remember(capture, cursor->compiled.address, capture->depth - depth,
                     capture->unloadable_count - unloadable_count);
    }
}

static bool skip_own_frames(struct frame_cursor *cursor, const struct class *class,
                            const struct symbol *name)
{
    while (cursor->method->name == name && class_is_subtype(class, cursor->method->holder))
        if (!frame_cursor_next(cursor))
            return false;
    return true;
}

void capture_frames(struct thread *thread, const struct class *class, struct capture *capture)
{
    static _Atomic uint32_t captures;
    bool uses_memos = captures >= CAPTURES_BEFORE_MEMOS;
    if (!uses_memos)
        captures++;
    capture->depth = capture->unloadable_count = 0;
    capture->words[0] = 0;
    struct frame_cursor cursor = frame_cursor_start(thread);
    if (!frame_cursor_next(&cursor) ||
        !skip_own_frames(&cursor, class, SYMBOL("fillInStackTrace")) ||
        !skip_own_frames(&cursor, class, SYMBOL("<init>")))
        return;
    capture->words[0] = method_is_hidden(cursor.method) ? TOP_FRAME_HIDDEN : 0;
    if (add_methods(capture, &cursor))
        add_callers(capture, &cursor, uses_memos);
}
