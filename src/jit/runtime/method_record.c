/* The records of methods, and their speculation logs: see method_record.h. */
#include "base/options.h"
#include "jit/profile.h"
#include "vm/loader.h"

enum {
    /* A guess that fails although it was logged is one that compiling again is unlikely to mend, so
     * its tolerance grows by this many doublings at once. */
    REPEATED_GUESS_DOUBLINGS = 4,
    MAX_DOUBLINGS = 24,
};

struct logged_trap {
    struct logged_trap *next;
    uint32_t bci;
    enum trap trap;
    _Atomic uint8_t generation;
};

static const struct {
    const char *name;
    uint32_t tolerance;
} traps[TRAP_COUNT] = {
#define TRAP(constant, name, tolerance) {name, tolerance},
#include "jit/traps.def"
#undef TRAP
};

/* For writing the list of records and the logs. Never held across a safepoint. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct method_record *all_records;

struct method_record *method_record_of(struct method *method)
{
    if (LIKELY(method->record))
        return method->record;
    pthread_mutex_lock(&mutex);
    if (!method->record) {
        size_t counts_size = options.white_box ? TRAP_COUNT * sizeof(uint32_t) : 0;
        struct method_record *record =
            loader_allocate(method->holder->loader, sizeof *record + counts_size);
        record->method = method;
        record->next = all_records;
        method->record = all_records = record;
    }
    pthread_mutex_unlock(&mutex);
    return method->record;
}

void method_records_forget_dead_classes(void)
{
    pthread_mutex_lock(&mutex);
    for (struct method_record **link = &all_records, *record; (record = *link);) {
        if (loader_is_dead(record->method->holder->loader)) {
            *link = record->next;
            continue;
        }
        if (record->profile)
            profile_forget_dead_classes(record->profile);
        link = &record->next;
    }
    pthread_mutex_unlock(&mutex);
}

static struct logged_trap *find_logged(const struct method *method, uint32_t bci, enum trap trap)
{
    const struct method_record *record = method->record;
    struct logged_trap *logged = record ? record->speculation_log : NULL;
    while (logged && (logged->bci != bci || logged->trap != trap))
        logged = logged->next;
    return logged;
}

uint8_t trap_generation(const struct method *method, uint32_t bci, enum trap trap)
{
    const struct logged_trap *logged = find_logged(method, bci, trap);
    return logged ? logged->generation : 0;
}

bool has_trapped(struct method *method, uint32_t bci, enum trap trap)
{
    return find_logged(method, bci, trap) != NULL;
}

void log_trap(struct method *method, uint32_t bci, enum trap trap, uint8_t generation)
{
    struct method_record *record = method_record_of(method);
    pthread_mutex_lock(&mutex);
    struct logged_trap *logged = find_logged(method, bci, trap);
    if (!logged) {
        logged = loader_allocate(method->holder->loader, sizeof *logged);
        *logged = (struct logged_trap){record->speculation_log, bci, trap, 0};
        record->speculation_log = logged;
    }
    if (logged->generation == generation && generation < MAX_DOUBLINGS)
        logged->generation++;
    pthread_mutex_unlock(&mutex);
}

uint32_t trap_tolerance(enum trap trap, uint8_t generation)
{
    uint32_t doublings = generation * (trap < TRAP_UNRESOLVED ? REPEATED_GUESS_DOUBLINGS : 1);
    if (!doublings)
        return traps[trap].tolerance;
    return (traps[trap].tolerance ?: 1) << (doublings < MAX_DOUBLINGS ? doublings : MAX_DOUBLINGS);
}

const char *trap_name(enum trap trap)
{
    return traps[trap].name;
}
