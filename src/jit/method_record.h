/* What the compiler remembers of a method. It is made on first use, and lives as long as the class.
 */
#pragma once

#include "jit/control/policy_state.h"
#include "jit/ir.h"

struct method_record {
    struct method *method;
    /* Code at levels 2 and 3 subtracts 1 at each call or back edge: see OP_COUNT_DOWN. */
    int32_t call_countdown, loop_countdown;
    struct policy_state policy;
    struct profile *_Atomic profile;       /* See profile.h. */
    struct summary *_Atomic summary;       /* Escape analysis's. */
    _Atomic uint32_t optimized_node_count; /* The size of its last graph at level 4. */
    bool has_shared_loop; /* That graph calls its callers' objects, of many classes, in a loop. */
    struct compiled_code *code; /* All that is in use, for any entry. The runtime's. */
    struct logged_trap *_Atomic speculation_log;
    struct method_record *next;     /* Among all records. */
    _Atomic uint32_t trap_counts[]; /* By trap, with -XX:+WhiteBoxAPI only. */
};

/* Thread-safe, in either state; never collects. */
struct method_record *method_record_of(struct method *method);

/* The speculation log: whether code was ever invalidated for this trap at this instruction, which
 * is the innermost of the trapping state. Thread-safe, in either state. */
bool has_trapped(struct method *method, uint32_t bci, enum trap trap);
/* How often code that knew the log as it then was has been invalidated for it. */
uint8_t trap_generation(const struct method *method, uint32_t bci, enum trap trap);
/* `generation` is what trap_generation gave when the failed code was compiled. */
void log_trap(struct method *method, uint32_t bci, enum trap trap, uint8_t generation);
/* How many traps a place may take. It grows with the generation, so recompiling comes to an end. */
uint32_t trap_tolerance(enum trap trap, uint8_t generation);
const char *trap_name(enum trap trap);

/* With the world stopped, while loaders are being unloaded. */
void method_records_forget_dead_classes(void);
