/* The start-up snapshot: two files in the user's cache folder, which spare a run the parsing of the
 * core classes and the building of the module graph. Each is only a cache, and is used without the
 * other. See docs/start-up.md. */
#pragma once

#include "vm/thread.h"

/* Maps the parsed classes, or writes them for the next run. The JDK's image is open, and no symbol
 * has been interned yet. */
void snapshot_start(const char *java_home);

/* Around System.initPhase2. The first restores the module graph, and may throw and collect. If
 * there was none, the second writes it for the next run. */
void snapshot_before_modules(struct thread *thread);
void snapshot_after_modules(void);
