/* One compilation: what was asked for, what it has relied on, and the code that came of it. All of
 * its memory is in one arena. */
#pragma once

#include "jit/directive.h"
#include "jit/ir.h"
#include "vm/mm/scope_site.h"
#include <setjmp.h>

/* HotSpot's numbers. */
enum level {
    LEVEL_INTERPRETER,
    LEVEL_PLAIN,     /* No counters: for trivial methods, and the last level if 4 is unavailable. */
    LEVEL_COUNTING,  /* Counts calls and back edges. */
    LEVEL_PROFILING, /* Also profiles branches and classes. */
    LEVEL_OPTIMIZED,
};

enum {
    METHOD_ENTRY = -1
};

/* Something that a class loaded later, or a call site's new target, can make false. */
struct assumption {
    enum {
        ASSUME_TARGET_COUNT, /* hierarchy_targets(class, method) finds no more than `target_count`.
                              */
        ASSUME_ONLY_CLASS,   /* hierarchy_only_concrete_class(class) is `only_class`. */
        ASSUME_CALL_SITE,    /* `call_site` has `target`. Both roots are the compilation's. */
    } kind;
    struct class *class, *only_class;
    struct method *method;
    int target_count;
    root call_site, target;
};

enum bailout {
    BAILOUT_NONE,
    BAILOUT_TOO_BIG,   /* Worth trying again with less inlining. */
    BAILOUT_TEMPORARY, /* Worth trying again later. */
    BAILOUT_PERMANENT,
};

struct compilation {
    /* The request. */
    struct thread *thread; /* The one that compiles. */
    struct method *method;
    enum level level;
    int32_t entry_bci; /* Or METHOD_ENTRY. */
    uint32_t id;
    uint32_t attempt; /* How often it has been too big. */
    const struct directive *directive;
    int64_t start_time; /* On the monotonic clock. */

    struct arena arena;
    struct arena scratch; /* Released when the builder or a pass ends. */
    struct graph *graph;
    const char *pass_name; /* For crash reports. */
    uint32_t bytecodes;    /* Parsed, the inlined ones included. */
    uint32_t removed_allocations;

    /* What the code needs. Installing takes over the roots and sites; otherwise they are released.
     */
    VECTOR(struct assumption) assumptions;
    VECTOR(root) roots;
    struct site_list allocation_sites;
    /* Those that are not permanent and whose classes or roots it mentions. They live while it is
     * compiled or has a frame; when one is unloaded, the code goes too. */
    VECTOR(struct loader *) loaders;

    /* The back end's results. The code is position-independent, and starts at its entry. */
    const uint8_t *code;
    uint32_t code_size;
    uint32_t instruction_size; /* The rest is data. */
    struct site_recorder *sites;
    VECTOR(struct dial_use {
        struct dial *dial;
        uint32_t offset; /* Of its one copy in the code. */
    })
    dial_uses;

    jmp_buf escape;
    enum bailout bailout;
    const char *bailout_reason;
};

/* Builds, optimizes and generates code. The thread is running, and polls now and then. False if it
 * bailed out. May collect. */
bool compile(struct compilation *compilation);

/* The part of compile() that level 4 adds. */
void optimize(struct graph *graph);
/* Also tidies, prints and verifies. Returns whether the pass may have changed the graph. */
bool run_pass(struct graph *graph, const char *name, void (*pass)(struct graph *graph));
/* Releases its memory and the roots that it still has. */
void compilation_discard(struct compilation *compilation);

/* Ends the compilation, from anywhere within compile() that holds no lock. */
_Noreturn void bail_out(struct compilation *compilation, enum bailout kind, const char *reason);

/* Bails out as too big if the compilation has taken more time or memory than it may. */
void compilation_check_budget(struct compilation *compilation);

void compilation_assume(struct compilation *compilation, struct assumption assumption);
void compilation_use_loader(struct compilation *compilation, struct loader *loader);

/* The back end. It reads no object, so it runs with the thread safe. */
void generate_code(struct compilation *compilation);
/* Whether the back end will run most of the loop, as it now is, in vectors. */
bool loop_can_be_vectorized(struct graph *graph, const struct loop *loop);
/* For PrintAssembly: the compilation's code, as it lies at `address`. */
void print_machine_code(FILE *output, const struct compilation *compilation, const void *address);
