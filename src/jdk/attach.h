/* Serving the JDK's jcmd and jstack, for the process's own user. */
#pragma once

#include "vm/thread.h"

/* On SIGQUIT. If a tool sent it in order to attach, starts listening and returns true. May collect.
 */
bool attach_if_requested(struct thread *thread);
/* As the process ends. */
void attach_remove_socket(void);
