/* Starting the JIT. */
#pragma once

/* Reads the compiler's options and files and, unless there is to be no compiling, sets the VM's
 * compiler hooks. Call it once there is a heap, and before the first class loads. It starts no
 * thread. */
void jit_initialize(void);
