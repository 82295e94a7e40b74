/* The listeners through which users see the event stream. */
#pragma once

#include "base/diagnostics.h"

/* PrintCompilation, PrintCompilerEvents and CompilationFailureAction. */
void event_printing_initialize(void);
/* Whether Java code that asks for a compilation wants its failure as an exception. */
bool compilation_failures_throw(void);

/* CITime, and the time that CompilationMXBean reports. */
void statistics_initialize(void);
