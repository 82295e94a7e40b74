/* The sentences that all outputs share: see wording.h. */
#include "tools/report/wording.h"

static void plain_words(FILE *output, const char *text)
{
    fputs(text, output);
}

static void plain_code(FILE *output, const char *text)
{
    fprintf(output, "`%s`", text);
}

static void plain_place(FILE *output, const struct frame *frame)
{
    fputs(frame->place, output);
}

struct voice plain_voice(FILE *output)
{
    return (struct voice){output, plain_words, plain_code, plain_place};
}

static void say(const struct voice *voice, const char *text)
{
    voice->words(voice->output, text);
}

static void say_place(const struct voice *voice, const char *lead, const struct frame *frame)
{
    say(voice, lead);
    voice->place(voice->output, frame);
}

void say_site(const struct voice *voice, const struct site *site, const struct frame *charged)
{
    if (site->type)
        voice->code(voice->output, FORMAT("new %s", site->type));
    else
        say(voice, "The lock");
    if (!site->context.count)
        return;
    const struct frame *own = site->context.items[0];
    say_place(voice, own->place == own->method ? " in " : " at ", own);
    if (charged && strcmp(charged->key, own->key) != 0) {
        say_place(voice, ", called from ", charged);
        say(voice, ",");
    }
}

static void say_chain(const struct voice *voice, const struct site *site)
{
    say(voice, "it");
    VECTOR_FOR_EACH(step, &site->chain) {
        say(voice, " ");
        say(voice, step->phrase);
        if (step->subject) {
            say(voice, " ");
            (strchr(step->subject, '.') ? voice->code : voice->words)(voice->output, step->subject);
        }
        if (step->frame)
            say_place(voice, " at ", step->frame);
        say(voice, step->link);
    }
}

static bool is(const char *text, const char *expected)
{
    return text && strcmp(text, expected) == 0;
}

static bool stays_in_method(const struct site *site)
{
    return is(site->state, "ESCAPE_NONE") || is(site->state, "ESCAPE_METHOD");
}

/* Null if the analysis has something to say. */
static const char *unanalysed_fate(const struct site *site)
{
    if (!site->context.count)
        return "is made by the VM, at no known place";
    if (site->level == OPTIMIZED_LEVEL)
        return site->state ? NULL : "is not analysed: the VM makes it, or analysis is off";
    if (site->level)
        return "is compiled, but not at level 4";
    return site->context.items[0]->line ? "is interpreted"
                                        : "is made by a native or generated method";
}

void say_fate(const struct voice *voice, const struct site *site)
{
    const struct amounts *amounts = &site->amounts;
    say(voice, " ");
    if (unanalysed_fate(site)) {
        say(voice, unanalysed_fate(site));
    } else if (is(site->placement, "removed") || is(site->placement, "elided")) {
        say(voice, FORMAT("is %s", site->placement));
    } else if (!site->type) {
        say(voice, site->chain.count && is(site->state, "ESCAPE_GLOBAL")
                       ? "is taken because its object escapes: "
                       : "is taken because its object may be shared");
        if (site->chain.count && is(site->state, "ESCAPE_GLOBAL"))
            say_chain(voice, site);
    } else {
        if (amounts->removed.objects > amounts->heap.objects + amounts->rewound.objects)
            say(voice, "is mostly removed, but ");
        else if (amounts->rewound.objects > amounts->heap.objects)
            say(voice, "is mostly rewound, but ");
        if (!site->chain.count) {
            say(voice, stays_in_method(site) ? "could not be removed, though it does not escape"
                                             : "escapes, for no reason given");
            return;
        }
        say(voice, stays_in_method(site) ? "needs memory because " : "escapes because ");
        say_chain(voice, site);
    }
}

void say_row(const struct voice *voice, const struct row *row)
{
    say_site(voice, row->main_site, row->frame);
    say_fate(voice, row->main_site);
    if (row->main_site->level == OPTIMIZED_LEVEL &&
        weight_of(row->optimized.heap) < weight_of(row->all.heap) / 2)
        say(voice, row->main_site->type ? "; most of its heap bytes came before level 4"
                                        : "; it was mostly taken before level 4");
    if (row->all.refuted_by_barrier >= 1)
        say(voice,
            FORMAT("; refuted: the barrier caught %.0f escaping", row->all.refuted_by_barrier));
    if (row->all.refuted_by_verifier >= 1)
        say(voice, "; refuted: VerifyEscapes found it shared");
}

bool estimates_hotspot(const struct report *report)
{
    return is(report->analysis, "c2");
}

const char *analysis_notice(const struct report *report)
{
    if (estimates_hotspot(report))
        return "Analysis: c2. This is Winnow's estimate of what HotSpot's C2 compiler removes.";
    if (is(report->analysis, "none"))
        return "Analysis: none. HotSpot removes some of this; -XX:EscapeAnalysis=c2 estimates "
               "what.";
    return FORMAT("Analysis: %s%s. HotSpot still allocates what is rewound here, and may allocate "
                  "what is removed; -XX:EscapeAnalysis=c2 estimates that.",
                  report->analysis,
                  !report->plugin                 ? ""
                  : is(report->plugin, "trusted") ? " (a plugin, trusted)"
                                                  : " (a plugin, taken as advice)");
}

const char *analysis_record(const struct report *report)
{
    if (!report->analysed_graphs)
        return "";
    const char *cost =
        FORMAT("The analysis took %.1f ms for %ld graphs.",
               (double)report->analysis_microseconds / 1000, report->analysed_graphs);
    if (!report->plugin)
        return cost;
    size_t local = 0, by_barrier = 0, by_verifier = 0;
    VECTOR_FOR_EACH(site, &report->allocations) {
        local += is(site->placement, "thread-local");
        by_barrier += site->amounts.refuted_by_barrier > 0;
        by_verifier += site->amounts.refuted_by_verifier > 0;
    }
    return FORMAT(
        "%s Refuted: %zu of %zu thread-local verdicts by the barrier, and %zu by VerifyEscapes.",
        cost, by_barrier, local, by_verifier);
}

const char *reason_title(const struct site *site)
{
    if (unanalysed_fate(site))
        return unanalysed_fate(site);
    if (!site->chain.count && !stays_in_method(site))
        return "escapes, for no reason given";
    if (!site->chain.count || is(site->placement, "removed"))
        return "does not escape";
    /* What the last holder is says less than the store into it. */
    const struct step *step = &VECTOR_LAST(&site->chain);
    if (is(step->reason, "CALLERS_OBJECT") || is(step->reason, "SHARED_OBJECT"))
        return FORMAT("is stored in an object that %s", step->phrase);
    return step->subject ? FORMAT("%s ...", step->phrase) : step->phrase;
}

double percentage(double part, double whole)
{
    return whole > 0 ? 100 * part / whole : 0;
}

const char *totals_text(const struct report *report, const struct amounts *total)
{
    double all = sum_of(total).bytes;
    const char *remark = estimates_hotspot(report)
                             ? FORMAT(" With HotSpot's larger headers the heap's part is %s.",
                                      size_text(total->hotspot_bytes))
                             : "";
    return FORMAT("Of %s, %s (%.1f%%) was left on the heap, %s (%.1f%%) rewound and %s (%.1f%%) "
                  "removed.%s",
                  size_text(all), size_text(total->heap.bytes), percentage(total->heap.bytes, all),
                  size_text(total->rewound.bytes), percentage(total->rewound.bytes, all),
                  size_text(total->removed.bytes), percentage(total->removed.bytes, all), remark);
}
