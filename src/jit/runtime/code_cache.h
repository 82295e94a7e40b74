/* The memory of compiled code: one mapping, and a table from its addresses to the code. Apart from
 * code_cache_find, the functions here need code_mutex. */
#pragma once

#include "jit/runtime/compiled_code.h"

/* Guards the cache, the states and lists of code, and the dependencies. It is never held across a
 * safepoint. */
extern pthread_mutex_t code_mutex;

void code_cache_initialize(void);

/* Finds room for code->size bytes, copies them there and sets code->entry. False if it is full. */
bool code_cache_add(struct compiled_code *code, const uint8_t *bytes);
void code_cache_remove(const struct compiled_code *code);

/* The code that holds the byte before `return_address`, or null. Safe in a signal handler. */
struct compiled_code *code_cache_find(const void *return_address);

/* The first code at or after `*cursor`, which starts as 0; null at the end. */
struct compiled_code *code_cache_next(size_t *cursor);

/* The body may remove `each`. */
#define FOR_EACH_CODE(each)                                         \
    for (size_t each##_cursor = 0, each##_once = 1; each##_once--;) \
        for (struct compiled_code * each; (each = code_cache_next(&each##_cursor));)
