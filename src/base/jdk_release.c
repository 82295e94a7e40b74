/* See jdk_release.h. */
#include "base/jdk_release.h"

#include "base/text.h"

#include <stdlib.h>

#define ADVICE "Winnow needs an OpenJDK " REQUIRED_JDK ", whose folder WINNOW_JDK can name"

static const char *value_after(struct arena *arena, const char *text, const char *key)
{
    const char *line = text ? strstr(text, key) : NULL;
    if (!line)
        return NULL;
    const char *value = line + strlen(key);
    return text_copy(arena, value, strcspn(value, "\""));
}

struct jdk_release jdk_release_require(struct arena *arena, const char *home)
{
    const char *text = text_read_file(arena, arena_format(arena, "%s/release", home));
    const char *version = value_after(arena, text, "JAVA_VERSION=\"");
    if (!version)
        exit_with_error("%s is not a JDK; " ADVICE, home);
    if (strtol(version, NULL, 10) != strtol(REQUIRED_JDK, NULL, 10))
        exit_with_error("%s is JDK %s; " ADVICE, home, version);
    return (struct jdk_release){version,
                                value_after(arena, text, "JAVA_RUNTIME_VERSION=\"") ?: version};
}
