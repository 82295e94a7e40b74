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

Test(symbol, lives_until_its_last_holder_lets_go)
{
    struct symbol_holder first = {0}, second = {0};
    const struct symbol *symbol = symbol_for(&first, "shared");
    symbol_for(&first, "alone");
    symbol_for(&first, "alone");
    cr_assert_eq(symbol_hold(&second, symbol), symbol);
    cr_assert_eq(symbol_count(), 2);
    symbol_holder_release(&first);
    cr_assert_eq(symbol_count(), 1);
    cr_assert_eq(symbol_for(&second, "shared"), symbol);
    symbol_holder_release(&second);
    cr_assert_eq(symbol_count(), 0);
}

Test(symbol, one_that_is_wanted_for_ever_outlives_its_holders)
{
    struct symbol_holder holder = {0};
    const struct symbol *early = symbol_of("early"), *late = symbol_for(&holder, "late");
    cr_assert_eq(symbol_for(&holder, "early"), early);
    cr_assert_eq(symbol_of("late"), late);
    symbol_holder_release(&holder);
    cr_assert_eq(symbol_count(), 2);
}
