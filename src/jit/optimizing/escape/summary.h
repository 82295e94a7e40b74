/* Summaries, or `paramescape`: what a method does to the objects that its caller can name, as a
 * small graph over roles. The caller replays it on its own sets. */
#pragma once

#include "jit/compilation.h"
#include "jit/optimizing/escape/keepers.h"
#include "jit/optimizing/escape/sets.h"

/* Immutable once it is in a method_record. */
struct summary {
    bool is_opaque; /* The method cannot be analysed, and nothing else here has a meaning. */
    /* If calls were left unanalysed for lack of depth or budget: the depth at which it was made.
     * Whoever asks from a smaller depth makes it again. */
    uint8_t cut_at_depth;
    bool may_return_unknown;       /* The result may be that of a call that was not analysed. */
    struct winnow_summary effects; /* What holds on every path. */
    const struct reason *reasons[ROLE_COUNT]; /* Of the escaping roles. */
    struct likely_keeper {
        enum keeper_kind kind;
        uint8_t owner; /* A parameter's index. */
    } keepers[TRACKED_PARAMETERS];
    VECTOR(struct assumption) assumptions; /* Its callees' included. */
};

struct analysis;

/* From the solved analysis of a summary graph. It lives in the compilation's arena. Null if a
 * plugin gave none. */
struct summary *summary_export(struct analysis *analysis);
/* Replays it at `call`. `assumed_calls` marks the sets that it touches: see struct escape_set. */
void summary_apply(struct analysis *analysis, struct node *call, const struct summary *summary,
                   uint32_t assumed_calls);
/* Adds `more` to `effects`, and returns whether that changed them. */
bool effects_join(struct winnow_summary *effects, const struct winnow_summary *more);

/* Finds and makes the summaries for one compilation. */
struct summarizer *summarizer_create(struct compilation *compilation);
/* Null if there is none to be had. Never loads a class. May collect. */
const struct summary *summary_of(struct summarizer *summarizer, struct method *method);
