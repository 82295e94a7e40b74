/* The open-addressed table against a plain array, and the spread of the hash. */
#include "base/hash_table.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

#define ITEM_COUNT 300

static struct item {
    bool is_present;
    int visits;
} items[ITEM_COUNT];

/* Few values on both sides of zero, so that runs are long and wrap around the table's end. */
static uint32_t hash_of(const struct item *item)
{
    return (uint32_t)((item - items) % 40 - 20);
}

static bool is_same(const void *item, const void *key)
{
    return item == key;
}

static void check_contents(const struct hash_table *table)
{
    uint32_t present = 0, wrong = 0;
    for (const struct item *item = items; item < items + ITEM_COUNT; item++) {
        present += item->is_present;
        wrong += !hash_table_find(table, hash_of(item), item, is_same) == item->is_present;
    }
    cr_assert(!wrong && table->count == present);
}

static void toggle(struct hash_table *table, struct item *item)
{
    if (item->is_present)
        hash_table_remove(table, hash_of(item), item);
    else
        hash_table_add(table, hash_of(item), item);
    item->is_present = !item->is_present;
}

Test(hash_table, random_additions_and_removals)
{
    unsigned seed = 1;
    struct hash_table table = {0};
    hash_table_remove(&table, 0, items);
    for (int step = 0; step < 2000; step++) {
        toggle(&table, &items[rand_r(&seed) % ITEM_COUNT]);
        check_contents(&table);
    }
    hash_table_release(&table);
}

static bool dies_at_random(void *candidate, void *seed)
{
    struct item *item = candidate;
    item->visits++;
    item->is_present = rand_r(seed) % 2;
    return !item->is_present;
}

Test(hash_table, remove_if_asks_once_about_each_item)
{
    SCRATCH_ARENA(arena);
    unsigned seed = 1;
    struct hash_table table = {.arena = &arena};
    for (size_t i = 0; i < ITEM_COUNT; i++)
        toggle(&table, &items[i]);
    hash_table_remove_if(&table, dies_at_random, &seed);
    check_contents(&table);
    for (size_t i = 0; i < ITEM_COUNT; i++)
        cr_assert_eq(items[i].visits, 1);
}

Test(hash_table, similar_names_spread_evenly)
{
    const char *const forms[][2] = {{"", ""}, {"access$", ""}, {"java/lang/Name", ";I)V"}};
    for (size_t form = 0; form < COUNT_OF(forms); form++) {
        unsigned buckets[1024] = {0}, fullest = 0;
        for (int i = 0; i < 16 * 1024; i++) {
            char name[64];
            int length = snprintf(name, sizeof(name), "%s%d%s", forms[form][0], i, forms[form][1]);
            unsigned count = ++buckets[hash_bytes(name, (size_t)length) % COUNT_OF(buckets)];
            fullest = count > fullest ? count : fullest;
        }
        cr_assert_lt(fullest, 40);
    }
}
