/* What the VM writes on standard error when it dies of a fault or of FATAL. */
#pragma once

/* Handles the synchronous signals, which compiled code may claim, and SIGABRT. */
void crash_handlers_install(void);
