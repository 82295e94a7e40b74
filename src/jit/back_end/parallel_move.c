/* A transfer is done after all those that read its target. Meeting one that is already begun means
 * a cycle, and since each location is written once, at most one cycle is open at a time. */
#include "jit/back_end/parallel_move.h"

struct sequencer {
    struct transfer *transfers, *end;
    struct location scratch;
    transfer_function *perform;
    void *context;
};

static bool same_location(struct location left, struct location right)
{
    return left.kind == right.kind && left.index == right.index;
}

static void complete(const struct sequencer *sequencer, struct transfer *transfer)
{
    transfer->progress = TRANSFER_BEGUN;
    for (struct transfer *reader = sequencer->transfers; reader < sequencer->end; reader++) {
        if (!same_location(reader->from, transfer->to))
            continue;
        if (reader->progress == TRANSFER_WAITING) {
            complete(sequencer, reader);
        } else if (reader->progress == TRANSFER_BEGUN) {
            struct transfer rescue = {reader->from, sequencer->scratch, .size = reader->size};
            sequencer->perform(sequencer->context, &rescue);
            reader->from = sequencer->scratch;
        }
    }
    sequencer->perform(sequencer->context, transfer);
    transfer->progress = TRANSFER_DONE;
}

void sequence_transfers(struct transfer *transfers, uint32_t count, struct location scratch,
                        transfer_function *perform, void *context)
{
    struct sequencer sequencer = {transfers, transfers + count, scratch, perform, context};
    for (struct transfer *each = transfers; each < sequencer.end; each++)
        each->progress = same_location(each->from, each->to) ? TRANSFER_DONE : TRANSFER_WAITING;
    for (struct transfer *each = transfers; each < sequencer.end; each++) {
        if (each->progress == TRANSFER_WAITING)
            complete(&sequencer, each);
    }
}
