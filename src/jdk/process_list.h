/* The files in /tmp/hsperfdata_USER by which jps, jcmd and VirtualMachine.list find JVMs. Winnow's
 * own has only the texts that describe the process, and no counters. */
#pragma once

#include "vm/thread.h"

/* Failure is silent, and leaves the process unlisted. The calling thread is safe. */
void process_list_join(void);
/* As the process ends. */
void process_list_leave(void);

/* The natives Perf.attach and Perf.detach, with which those tools read any JVM's file. */
union value process_list_map(struct thread *thread, union value *arguments);
union value process_list_unmap(struct thread *thread, union value *arguments);
