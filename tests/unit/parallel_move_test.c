/* Every parallel move among five locations, run on a model. */
#include "jit/back_end/parallel_move.h"

#include <criterion/criterion.h>

enum {
    LOCATIONS = 5,
    SCRATCH = LOCATIONS
};

/* Registers and slots share their numbers, to show that they are told apart. */
static struct location location_number(int number)
{
    return (struct location){number % 2 ? IN_FRAME : IN_REGISTER, number / 2};
}

static void perform(void *context, const struct transfer *transfer)
{
    int *contents = context;
    contents[2 * transfer->to.index + (transfer->to.kind == IN_FRAME)] =
        contents[2 * transfer->from.index + (transfer->from.kind == IN_FRAME)];
}

Test(parallel_move, each_target_gets_the_old_value_of_its_source)
{
    for (int code = 0; code < 5 * 5 * 5 * 5 * 5; code++) {
        struct transfer transfers[LOCATIONS];
        int contents[LOCATIONS + 1], sources[LOCATIONS];
        for (int i = 0, rest = code; i < LOCATIONS; i++, rest /= LOCATIONS) {
            contents[i] = i;
            sources[i] = rest % LOCATIONS;
            transfers[i] = (struct transfer){location_number(sources[i]), .to = location_number(i)};
        }
        sequence_transfers(transfers, LOCATIONS, location_number(SCRATCH), perform, contents);
        cr_assert_arr_eq(contents, sources, sizeof(sources), "move %d", code);
    }
}
