/* The parts of a record, and the rules for the text in them. */
#include "tools/matrix/record.h"
#include <math.h>
#include <stdlib.h>
#include <wctype.h>

const struct metric_description metrics[METRIC_COUNT] = {
#define AS_ENTRY(constant, name, title, unit) {name, title, unit},
    METRICS(AS_ENTRY)};

const char *const run_kind_names[RUN_KIND_COUNT] = {"timed", "heap"};

char *printable(const char *text)
{
    char *copy = arena_allocate(&tool_arena, strlen(text) + 1), *end = copy;
    while (*text) {
        wchar_t character;
        int length = mbtowc(&character, text, MB_CUR_MAX);
        if (length > 0 && iswprint((wint_t)character))
            end = mempcpy(end, text, (size_t)length);
        else
            *end++ = '?';
        text += length > 0 ? length : 1;
    }
    return copy;
}

void entry_add(entry_list *entries, const char *origin, const char *name, const char *text)
{
    struct entry entry = {printable(name), FORMAT("%s", text), {0}};
    if (!*name || strcmp(name, entry.name) != 0)
        fail("%s: a name must be printable UTF-8, and not '%s'", origin, entry.name);
    VECTOR_FOR_EACH(other, entries) {
        if (strcmp(other->name, name) == 0)
            fail("%s: the name '%s' is given twice", origin, name);
    }
    if (mbstowcs(NULL, text, 0) == (size_t)-1)
        fail("%s: '%s' has text that is not UTF-8", origin, name);
    if (!text_split_words(&tool_arena, text, &entry.words))
        fail("%s: '%s' has a quote that is not closed", origin, name);
    if (!entry.words.count)
        fail("%s: '%s' is empty", origin, name);
    VECTOR_PUSH(&tool_arena, entries, entry);
}

struct run run_new(uint32_t workload, uint32_t configuration, enum run_kind kind)
{
    struct run run = {.workload = workload, .configuration = configuration, .kind = kind};
    for (size_t i = 0; i < METRIC_COUNT; i++)
        run.figures[i] = NAN;
    return run;
}

size_t record_planned_runs(const struct record *record)
{
    return (size_t)(record->repetitions[TIMED_RUN] + record->repetitions[HEAP_RUN]) *
           record->workloads.count * record->configurations.count;
}

bool record_has_failure(const struct record *record)
{
    VECTOR_FOR_EACH(run, &record->runs) {
        if (run->failure)
            return true;
    }
    return false;
}
