/* Makes a java command line select our VM. */
#pragma once

#include "base/text.h"

/* Adds the null-terminated `arguments` to `command`, changed so that the launcher of `jdk` loads
 * the libjvm.so in `library_folder` whatever -server and -client say. */
void java_arguments_select_vm(struct arena *arena, char *const *arguments, const char *jdk,
                              const char *library_folder, word_list *command);
/* The same for another of the JDK's commands, whose options for the VM start with -J. */
void tool_arguments_select_vm(struct arena *arena, const char *tool, char *const *arguments,
                              const char *library_folder, word_list *command);
