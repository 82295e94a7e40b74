/* Bit sets, at the edges of their words. */
#include "base/bit_set.h"

#include <criterion/criterion.h>

Test(bit_set, visits_members_in_order)
{
    SCRATCH_ARENA(arena);
    const uint32_t members[] = {0, 63, 64, 200, 255};
    struct bit_set set = bit_set_create(&arena, 256);
    for (size_t i = 0; i < COUNT_OF(members); i++)
        bit_set_add(set, members[i]);
    size_t count = 0;
    BIT_SET_FOR_EACH(bit, set)
        cr_assert_eq(bit, members[count++]);
    cr_assert_eq(count, COUNT_OF(members));
    bit_set_remove(set, 64);
    cr_assert_eq(bit_set_next(set, 64), 200);
    bit_set_clear(set);
    cr_assert_eq(bit_set_next(set, 0), BIT_SET_END);
    cr_assert_eq(bit_set_next(bit_set_create(&arena, 0), 0), BIT_SET_END);
}

Test(bit_set, uniting_reports_a_change)
{
    SCRATCH_ARENA(arena);
    struct bit_set left = bit_set_create(&arena, 65), right = bit_set_create(&arena, 65);
    bit_set_add(left, 1);
    bit_set_add(right, 64);
    cr_assert(bit_set_unite(left, right));
    cr_assert_not(bit_set_unite(left, right));
    cr_assert(bit_set_contains(left, 1) && bit_set_contains(left, 64));
}
