/* Starting the VM and the class library. Whatever fails here ends the process with a message. */
#pragma once

#include "vm/thread.h"

/* Sets java_home, and refuses a JDK of another version. The options have been parsed. */
void java_home_find(void);
/* Adds the system properties that the VM supplies to those of the command line. */
void properties_initialize(void);
/* Does both, and the rest. Returns the main thread, running. */
struct thread *boot_vm(void);

/* For -XX:+CompileTheWorld: before the first class loads, and once the class library has started.
 */
void compile_the_world_prepare(void);
_Noreturn void compile_the_world(struct thread *thread);
