/* Installed code, and its life: in use, then not entrant, then reclaimed.
 *
 * Code that is not entrant starts no new activation. Its frames run on, unless they are
 * deoptimized. It is reclaimed only with the world stopped, so a pointer to it is good until the
 * thread's next safepoint, or for as long as the thread has a frame of it. */
#pragma once

#include "jit/event.h"
#include "vm/frame.h"

enum __attribute__((packed)) code_state {
    CODE_IN_USE,
    CODE_NOT_ENTRANT,
};

struct compiled_code {
    struct method *method;
    const uint8_t *entry; /* Its first byte. */
    uint32_t size;        /* In bytes, data included. */
    uint32_t id;
    int32_t entry_bci; /* Or METHOD_ENTRY. */
    enum level level;
    _Atomic enum code_state state;

    /* The rest is private to the runtime. */
    bool is_invalid;            /* Its frames must not go on. */
    bool has_frames;            /* Only while code is being reclaimed. */
    struct compiled_code *next; /* Of its method while it is in use; then among the retired. */
    struct site_table *sites;
    struct dependency *dependencies;
    uint32_t root_count, loader_count;
    root *roots;
    struct site_list allocation_sites;
    struct used_loader {
        struct loader *loader;
        root anchor; /* Visiting it keeps the loader alive. */
    } loaders[];
};

/* An event that names the code's compilation. */
struct event code_event(const struct compiled_code *code, enum event_kind kind);

/* Needs the heap. Reserves the code cache, and sets the hooks that run, walk and invalidate
 * compiled code. */
void runtime_initialize(void);

enum install_result {
    INSTALL_DONE,
    INSTALL_STALE,      /* An assumption has failed meanwhile. */
    INSTALL_CACHE_FULL, /* Even after reclaiming what it could. */
};

/* Copies a finished compilation into the cache and puts it to use; on success it sets `*installed`
 * and takes over the roots, leaving compilation->roots empty. Code for the same entry that it
 * supersedes becomes not entrant, except that level 4 keeps lower code in reserve, which takes
 * over again when it dies. Needs a running thread. May collect. */
enum install_result code_install(struct compilation *compilation, struct compiled_code **installed);

/* Needs a running thread, and never collects. Does nothing to code that is not entrant already. */
void code_make_not_entrant(struct compiled_code *code, const char *reason);

/* Makes all code that `matches` not entrant, and deoptimizes its frames, in one stop of the world.
 * `matches` runs with the world stopped, and also sees code that is not entrant. Returns the number
 * of matches. May collect. */
typedef bool code_filter(const struct compiled_code *code, void *context);
uint32_t code_invalidate(struct thread *thread, code_filter *matches, void *context,
                         const char *reason);

/* The code of the highest level that is in use for the loop at `bci`, or null. Never collects. */
struct compiled_code *code_for_loop(struct method *method, uint32_t bci);
/* Whether `method` is the code's own, or appears in one of its states as inlined. */
bool code_contains_method(const struct compiled_code *code, const struct method *method);

/* Within a stub's call of C, such as compiled_countdown_ended: the code of the frame that called,
 * and the deoptimization of that frame alone when the call returns. The code stays in use. */
struct compiled_code *calling_code(struct thread *thread);
void deoptimize_calling_frame(struct thread *thread);

/* Deoptimizes all compiled frames of all threads, and returns their number. With a `reason` their
 * code becomes not entrant. May collect. */
uint32_t deoptimize_all_frames(struct thread *thread, const char *reason);
/* Whether the cursor is at a compiled frame that will be deoptimized when its callee ends. */
bool frame_awaits_deoptimization(const struct frame_cursor *cursor);
/* Deoptimizes the frames of invalid code, and reclaims the code that is not entrant and has no
 * frame. May collect. */
void stop_and_settle_frames(struct thread *thread);
