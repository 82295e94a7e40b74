/* Puts the parts of the JIT together. */
#include "jit/control/jit.h"
#include "jit/control/broker.h"
#include "jit/control/listeners.h"
#include "jit/control/policy.h"
#include "jit/runtime/compiled_code.h"

void jit_initialize(void)
{
    directive_initialize();
    event_printing_initialize();
    if (broker_top_level() == LEVEL_INTERPRETER)
        return;
    statistics_initialize();
    runtime_initialize();
    broker_initialize();
    policy_initialize();
}
