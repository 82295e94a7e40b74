/* Interning, also from several threads at once. */
#include "base/symbol.h"

#include <criterion/criterion.h>
#include <pthread.h>
#include <stdio.h>

#define NAME_COUNT 50000

Test(symbol, equal_text_means_equal_pointers)
{
    const struct symbol *symbol = symbol_intern("java/lang/Object;", 16);
    cr_assert_eq(symbol, SYMBOL("java/lang/Object"));
    cr_assert_str_eq(symbol->text, "java/lang/Object");
    cr_assert_eq(symbol->length, 16);
    cr_assert_neq(symbol, symbol_of("java/lang/Objecu"));
    cr_assert_eq(symbol_of("")->length, 0);
}

static void *intern_names(void *results)
{
    for (int i = 0; i < NAME_COUNT; i++) {
        char name[32];
        snprintf(name, sizeof(name), "name%d", i);
        ((const struct symbol **)results)[i] = symbol_of(name);
    }
    return NULL;
}

Test(symbol, threads_agree_while_the_table_grows)
{
    static const struct symbol *ours[NAME_COUNT], *theirs[NAME_COUNT];
    pthread_t other;
    cr_assert_eq(pthread_create(&other, NULL, intern_names, theirs), 0);
    intern_names(ours);
    pthread_join(other, NULL);
    cr_assert_arr_eq(ours, theirs, sizeof(ours));
}
