/* -XX:EscapeAnalysis: which analysis runs. The built-in ones are rows of one table, and share the
 * rules in analysis.c. A plugin gets a row of its own. */
#pragma once

#include <winnow/escape.h>

struct escape_settings {
    struct winnow_analysis entry;
    const char *plugin; /* Its path; null for a built-in analysis. */

    /* Precision. */
    bool tracks_arrays;
    /* Otherwise whatever is stored in a parameter's objects is global, and so is a fresh result. */
    bool tracks_callers_objects;
    bool summarizes_recursion;
    int max_call_targets, max_summary_depth;

    /* Removal. Without the first, only an object that no path needs is removed: see obstacles.c. */
    bool removes_partially;
    bool removes_through_merges, removes_nested_objects;
    uint32_t max_removed_slots; /* Fields or elements. */
    bool inlines_as_c2;

    /* These replace the defaults of options. */
    bool uses_local_heap, places_with_keepers, places_on_trial;
    int max_summarized_size;
};

enum {
    MAX_CALL_TARGETS = 4,
    MAX_SUMMARY_DEPTH = 6
};

extern const struct escape_settings *escape_settings;

/* Before the options are used. Loads a plugin, or exits with a message. */
void escape_settings_initialize(void);
