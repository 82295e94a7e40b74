/* The table of analyses, and loading a plugin: see settings.h. */
#include "jit/optimizing/escape/settings.h"
#include "base/memory.h"
#include "base/options.h"
#include "jit/optimizing/escape/analysis.h"
#include <dlfcn.h>
#include <string.h>

enum {
    WINNOW,
    CACAO,
    C2,
    NONE
};

static const struct escape_settings built_in[] = {
    [WINNOW] = {.entry = {WINNOW_ESCAPE_VERSION, "winnow", analyze_by_rules},
                .tracks_arrays = true,
                .tracks_callers_objects = true,
                .summarizes_recursion = true,
                .max_call_targets = MAX_CALL_TARGETS,
                .max_summary_depth = MAX_SUMMARY_DEPTH,
                .removes_partially = true,
                .removes_through_merges = true,
                .removes_nested_objects = true,
                .max_removed_slots = 32,
                .uses_local_heap = true,
                .places_with_keepers = true,
                .places_on_trial = true},
    [CACAO] = {.entry = {WINNOW_ESCAPE_VERSION, "cacao", analyze_by_rules},
               .max_call_targets = 1,
               .max_summary_depth = 3,
               .removes_through_merges = true,
               .removes_nested_objects = true,
               .max_removed_slots = 32,
               .uses_local_heap = true,
               .max_summarized_size = 250},
    [C2] = {.entry = {WINNOW_ESCAPE_VERSION, "c2", analyze_by_rules},
            .tracks_arrays = true,
            .max_call_targets = 1,
            .max_summary_depth = 5,
            .max_removed_slots = 64,
            .inlines_as_c2 = true,
            .max_summarized_size = 150},
    /* A compiler directive can still turn the rules on for a method. */
    [NONE] = {.entry = {WINNOW_ESCAPE_VERSION, "none", analyze_by_rules}},
};

const struct escape_settings *escape_settings = &built_in[WINNOW];

static const struct escape_settings *find_built_in(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(built_in); i++) {
        if (strcasecmp(name, built_in[i].entry.name) == 0)
            return &built_in[i];
    }
    return NULL;
}

static const struct winnow_analysis *load_entry(const char *path)
{
    if (!strchr(path, '/') && !strstr(path, ".so"))
        exit_with_error("-XX:EscapeAnalysis needs winnow, cacao, c2, none or the path of a shared "
                        "object, not '%s'",
                        path);
    /* Without a slash, dlopen would search the system's folders. */
    void *library = dlopen(strchr(path, '/') ? path : format_text("./%s", path), RTLD_NOW);
    if (!library)
        exit_with_error("cannot load the escape analysis: %s", dlerror());
    const struct winnow_analysis *entry = dlsym(library, "winnow_analysis");
    if (!entry)
        exit_with_error("%s is not an escape analysis: it lacks WINNOW_ANALYSIS(name, function)",
                        path);
    if (entry->version != WINNOW_ESCAPE_VERSION)
        exit_with_error("%s was built for version %u of <winnow/escape.h>, and this Winnow has "
                        "version %d: build it again with this installation's header",
                        path, entry->version, WINNOW_ESCAPE_VERSION);
    if (!entry->analyze || !entry->name || !*entry->name || find_built_in(entry->name))
        exit_with_error("%s needs a function, and a name that no built-in analysis has", path);
    return entry;
}

/* A plugin has all the means of Winnow's own analysis, but for the trials. */
static const struct escape_settings *load_plugin(const char *path)
{
    static struct escape_settings settings;
    settings = built_in[WINNOW];
    settings.entry = *load_entry(path);
    settings.plugin = path;
    settings.places_on_trial = false;
    return &settings;
}

static void set_default(const char *name, bool value)
{
    struct option_description *option = options_find(name);
    if (!option->was_set)
        *(bool *)option->value = value;
}

void escape_settings_initialize(void)
{
    if (options.escape_oracle && !options.escape_report)
        exit_with_error("-XX:+EscapeOracle needs -XX:EscapeReport=FILE, which gets its findings");
    const char *name = options.escape_analysis;
    escape_settings = find_built_in(name) ?: load_plugin(name);
    if (escape_settings == &built_in[WINNOW])
        return;
    if (escape_settings == &built_in[NONE]) {
        options.do_escape_analysis = false;
        return;
    }
    set_default("UseThreadLocalHeap", escape_settings->uses_local_heap);
    set_default("PlaceWithOwner", escape_settings->places_with_keepers);
    set_default("PlaceWithResult", escape_settings->places_with_keepers);
    set_default("PlaceOnTrial", escape_settings->places_on_trial);
    set_default("TrackFreshObjects", !escape_settings->inlines_as_c2);
    set_default("SplitSharedLoops", !escape_settings->inlines_as_c2);
    if (escape_settings->max_summarized_size && !options_find("MaxBCEAEstimateSize")->was_set)
        options.max_summarized_size = escape_settings->max_summarized_size;
}
