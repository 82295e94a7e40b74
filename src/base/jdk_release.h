/* What a JDK says of itself, in its file `release`. */
#pragma once

#include "base/arena.h"

#define REQUIRED_JDK "17"

struct jdk_release {
    const char *version; /* Such as 17.0.15. */
    const char *build;   /* Such as 17.0.15+6-Debian-1deb12u1; the version if the JDK names none. */
};

/* Exits with a message unless `home` holds a JDK of the required version. */
struct jdk_release jdk_release_require(struct arena *arena, const char *home);
