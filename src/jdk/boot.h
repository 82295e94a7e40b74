/* Starting the VM and the class library. Whatever fails here ends the process with a message. */
#pragma once

#include "vm/thread.h"

/* Sets java_home, and refuses a JDK of another version. The options have been parsed. */
void java_home_find(void);
/* The JDK-shaped folder if it stands for java_home, so that child JVMs run on Winnow; else
 * java_home itself. */
const char *java_home_for_programs(void);
/* Refuses a JDK that differs from what the VM knows. The boot loader has its modules. */
void java_home_check(struct thread *thread);
/* Adds the system properties that the VM supplies to those of the command line. */
void properties_initialize(void);
/* Does these, and the rest. Returns the main thread, running. */
struct thread *boot_vm(void);

/* For -XX:+CompileTheWorld: before the first class loads, and once the class library has started.
 */
void compile_the_world_prepare(void);
_Noreturn void compile_the_world(struct thread *thread);
