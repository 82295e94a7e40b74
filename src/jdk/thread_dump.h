/* The thread dump of SIGQUIT and of jcmd's Thread.print, in the form that HotSpot's tools read. */
#pragma once

#include "vm/class.h"
#include <stdio.h>

/* May collect. */
void thread_dump_print(struct thread *thread, FILE *stream);
/* One line of a stack. Touches no object. */
void thread_dump_print_frame(FILE *stream, const struct method *method, uint32_t bci);
