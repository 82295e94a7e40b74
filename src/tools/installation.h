/* Where a command finds the rest of Winnow. */
#pragma once

#include "base/arena.h"

struct installation {
    const char *library_folder; /* Holds libjvm.so and winnow.jar. */
    bool is_in_jdk_folder;      /* The command is bin/java of the JDK-shaped folder. */
};

/* Exits with a message if there is none. */
struct installation find_installation(struct arena *arena);
