/* Arenas, and the vectors and sparse arrays that grow in them. */
#include "base/sparse_array.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

/* Fills what it allocates, so that an overlap or a dirty block shows in a later call. */
static void allocate_and_soil(struct arena *arena, size_t size)
{
    unsigned char *bytes = arena_allocate(arena, size);
    cr_assert(bytes && (uintptr_t)bytes % ARENA_ALIGNMENT == 0);
    size_t zeros = 0;
    while (zeros < size && !bytes[zeros])
        zeros++;
    cr_assert_eq(zeros, size);
    memset(bytes, 0xff, size);
}

Test(arena, memory_is_zeroed_aligned_and_disjoint_also_when_reused)
{
    unsigned seed = 1;
    struct arena arena = {0};
    for (int round = 0; round < 8; round++) {
        allocate_and_soil(&arena, 0);
        for (int i = 0; i < 200; i++)
            allocate_and_soil(&arena, (size_t)rand_r(&seed) % (1U << rand_r(&seed) % 21));
        arena_release(&arena);
        cr_assert_eq(arena.size, 0);
    }
}

Test(arena, a_large_allocation_does_not_waste_the_current_block)
{
    SCRATCH_ARENA(arena);
    char *first = arena_allocate(&arena, 8);
    arena_allocate(&arena, MEGABYTE);
    cr_assert_eq(arena_allocate(&arena, 8), first + 8);
}

Test(arena, copies_and_formats)
{
    SCRATCH_ARENA(arena);
    cr_assert_str_eq(arena_copy(&arena, "abc", 4), "abc");
    cr_assert_not_null(arena_copy(&arena, NULL, 0));
    cr_assert_str_eq(arena_format(&arena, "%s-%d", "a", 7), "a-7");
    cr_assert_eq(strlen(arena_format(&arena, "%9000d", 1)), 9000);
}

Test(vector, keeps_its_items_in_an_arena_and_in_c_memory)
{
    SCRATCH_ARENA(arena);
    VECTOR(int) in_arena = {0}, in_c = {0};
    for (int i = 0; i < 1000; i++) {
        VECTOR_PUSH(&arena, &in_arena, i);
        VECTOR_PUSH(NULL, &in_c, i);
    }
    int sum = 0;
    VECTOR_FOR_EACH(item, &in_arena)
        sum += *item;
    cr_assert_eq(sum, 499500);
    cr_assert_arr_eq(in_arena.items, in_c.items, 1000 * sizeof(int));
    cr_assert_eq(VECTOR_POP(&in_c), 999);
    cr_assert_eq(VECTOR_LAST(&in_c), 998);
    free(in_c.items);
}

Test(sparse_array, elements_start_as_zero_and_never_move)
{
    SCRATCH_ARENA(arena);
    SPARSE_ARRAY(int) array = {0};
    cr_assert_null(SPARSE_FIND(&array, 3));
    int *early = SPARSE_AT(&arena, &array, 3);
    *early = 7;
    cr_assert_eq(*SPARSE_AT(&arena, &array, 5000), 0);
    cr_assert_null(SPARSE_FIND(&array, 2500));
    cr_assert(SPARSE_FIND(&array, 3) == early && *early == 7);
}
