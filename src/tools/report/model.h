/* Reports in memory: see docs/report-format.md. All text is free of control characters. */
#pragma once

#include "tools/common/tool.h"

enum {
    OPTIMIZED_LEVEL = 4
};

struct frame {
    const char *class, *descriptor;
    const char *method; /* With its class, as in "java.util.HashMap::put". */
    const char *file;   /* Null if unknown. */
    int64_t line;       /* 0 if unknown. */
    const char *place;  /* "HashMap.java:610", or else the method. */
    const char *key;    /* Equal for the same line of the same method. */
    bool is_jdk;
};

/* Innermost first. */
typedef VECTOR(const struct frame *) frame_list;

struct step {
    const char *reason, *phrase, *link;
    const char *subject;       /* May be null... */
    const struct frame *frame; /* ...as may this. */
};

struct amount {
    double objects, bytes;
};

/* The oracle's, for the bytes that were not removed. */
struct findings {
    double probes, bytes;
    double died_in_method, died_in_callers;
    double gap; /* The heap bytes that a perfect analysis would have saved. */
};

struct amounts {
    struct amount removed, rewound, heap;
    double hotspot_bytes; /* The heap's, with HotSpot's headers. Only the c2 analysis knows them. */
    double refuted_by_barrier, refuted_by_verifier; /* How often. */
    struct findings oracle;
};

struct caller {
    double share; /* Of the site's objects. */
    frame_list frames;
};

/* An allocation; or a lock, whose elided entries count as removed, and the others as on the heap.
 */
struct site {
    frame_list context;
    const char *type;              /* Null for a lock. */
    const char *state, *placement; /* Null if it was not analysed. */
    int64_t level;
    VECTOR(struct step) chain;
    struct amounts amounts;
    VECTOR(struct caller) callers; /* Never empty. */
};

typedef VECTOR(struct site) site_list;

/* One file, or several merged. */
struct report {
    const char *analysis;
    const char *plugin; /* "advice" or "trusted"; null for a built-in analysis. */
    int64_t analysed_graphs, analysis_microseconds;
    site_list allocations, locks;
    word_list optimized_methods;
};

/* Adds the file to `report`, or fails. */
void report_load(struct report *report, const char *path);
