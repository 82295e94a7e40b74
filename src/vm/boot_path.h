/* Where the boot loader finds class files: a module's patches, then the JDK's image; and for a
 * package of no module, the entries of -Xbootclasspath/a. */
#pragma once

#include "vm/module.h"

struct boot_resource {
    uint8_t *bytes; /* The caller frees them. Null if the class was not found. */
    size_t length;
    const char *source; /* The jar or folder; null for the image. */
};

/* Exits with a message if the image cannot be opened. `java_home` is spelled as in the property, so
 * that the class library finds the image open and does not map it again. */
void boot_path_open(const char *java_home);
/* A function of a library in the opened JDK. Exits with a message if it is missing. */
void *jdk_library_function(const char *library, const char *name);
/* Thread-safe. Never collects. */
struct boot_resource boot_path_find(const struct module *module, const struct symbol *class_name);
/* Takes the class files that were read from the image, by any loader, out of resident memory. */
void boot_path_release_pages(void);
