/* Which values are live where, and how far off each one's next use is.
 *
 * A distance counts instructions along the shortest path, and is lengthened by whatever makes a
 * register less worth keeping: an unlikely edge, a back edge, a loop's exit, a call. */
#pragma once

#include "jit/back_end/machine_code.h"

#define PAST_BACK_EDGE ((distance)1 << 10)
#define PAST_COLD_EDGE ((distance)1 << 14)
#define PAST_LOOP_EXIT ((distance)1 << 16)
#define PAST_CALL ((distance)1 << 24)
#define ONLY_IN_STATES                                                        \
    ((distance)1 << 50) /* It must be somewhere, but no instruction reads it. \
                         */
#define DEAD UINT64_MAX

/* A set of values, each with its `next_use`. Starting another ends it. */
struct live_set {
    struct machine_code *code;
    value_list members;
};

static inline void live_set_start(struct live_set *set)
{
    set->members.count = 0;
    set->code->stamp++;
}

static inline distance next_use_in(const struct live_set *set, const struct machine_value *value)
{
    return value->stamp == set->code->stamp ? value->next_use : DEAD;
}

/* Keeps the nearer use. Constants that need no register are never members. */
static inline void live_set_add(struct live_set *set, struct machine_value *value,
                                distance next_use)
{
    if (value->stamp == set->code->stamp) {
        if (next_use < value->next_use)
            value->next_use = next_use;
    } else if (value->block) {
        value->stamp = set->code->stamp;
        value->next_use = next_use;
        VECTOR_PUSH(set->code->arena, &set->members, value);
    }
}

/* Fills in the blocks' lists, the instructions' positions and kept values, and the values' wishes
 * for registers. */
void compute_liveness(struct live_set *set);
/* Starts the set as what is live at the block's end, counting from its start. */
void gather_live_out(struct live_set *set, const struct machine_block *block);
/* Gives each operand and result in the block its next use, and cuts each instruction's kept values
 * down to those that die there. The set ends with the first uses of the live-in values. */
void note_next_uses(struct live_set *set, struct machine_block *block);
