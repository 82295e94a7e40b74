/* Where the boot loader finds class files: a module's patches, then the JDK's image; and for a
 * package of no module, the entries of -Xbootclasspath/a. */
#pragma once

#include "vm/module.h"

struct boot_resource {
    uint8_t *bytes; /* The caller frees them. */
    size_t length;
    const char *source; /* The jar or folder; null for the image. */
    /* In place of the bytes. Both are null if the class was not found. */
    const struct class_file *parsed;
};

/* Exits with a message if the image cannot be opened. `java_home` is spelled as in the property, so
 * that the class library finds the image open and does not map it again. */
void boot_image_open(const char *java_home);
/* Takes a file's name. Interns no symbol. */
struct boot_resource boot_image_read(const char *module, const char *name);
/* If set, it is asked for a class of java.base before the image is. Null means that it has none. */
extern const struct class_file *(*find_snapshot_class)(const struct symbol *name);

/* Opens the patches and the appended entries. */
void boot_path_open(void);
/* A function of a library in the opened JDK. Exits with a message if it is missing. */
void *jdk_library_function(const char *library, const char *name);
/* Thread-safe. Never collects. */
struct boot_resource boot_path_find(const struct module *module, const struct symbol *class_name);
/* Takes the class files that were read from the image, by any loader, out of resident memory. */
void boot_path_release_pages(void);
