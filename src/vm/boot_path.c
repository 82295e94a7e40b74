/* Reading the boot loader's class files, with the JDK's libjimage and libzip. */
#include "vm/boot_path.h"
#include "base/options.h"
#include "vm/mm/pages.h"
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A jar or a folder. */
struct path_entry {
    const struct symbol *module; /* Which it patches; null for -Xbootclasspath/a. */
    const char *path;
    void *jar; /* Null for a folder. */
};

#define IMAGE_INDEX_SIZE (3 * MEGABYTE / 2) /* About; every look-up reads it. */

const struct class_file *(*find_snapshot_class)(const struct symbol *name);

static const char *jdk_home;
static VECTOR(struct path_entry) path_entries;

static struct {
    void *file;
    char *start, *end; /* Of its mapping; null if unknown. */
    int64_t (*find)(void *file, const char *module, const char *version, const char *name,
                    int64_t *size);
    int64_t (*read)(void *file, int64_t location, void *buffer, int64_t size);
} image;

static struct {
    void *(*open)(const char *path, char **message);
    void *(*find)(void *jar, const char *name, int32_t *size, int32_t *name_length);
    uint8_t (*read)(void *jar, void *entry, void *buffer, char *name);
} zip;

void *jdk_library_function(const char *library, const char *name)
{
    char *path = format_text("%s/lib/%s", jdk_home, library);
    void *opened = dlopen(path, RTLD_LAZY);
    void *function = opened ? dlsym(opened, name) : NULL;
    if (!function)
        exit_with_error("cannot use %s: %s", path, dlerror());
    free(path);
    return function;
}

/* As with a class path, an entry that is missing or is no jar is ignored. */
static void add_path_entry(const struct symbol *module, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return;
    struct path_entry entry = {module, path, NULL};
    if (!S_ISDIR(status.st_mode)) {
        zip.open = jdk_library_function("libzip.so", "ZIP_Open");
        zip.find = jdk_library_function("libzip.so", "ZIP_FindEntry");
        zip.read = jdk_library_function("libzip.so", "ZIP_ReadEntry");
        char *message;
        if (!(entry.jar = zip.open(path, &message)))
            return;
    }
    VECTOR_PUSH(NULL, &path_entries, entry);
}

static void add_path(const struct symbol *module, const char *path)
{
    char *rest = arena_format(&boot_loader->arena, "%s", path);
    while (rest)
        add_path_entry(module, strsep(&rest, ":"));
}

/* Libjimage does not tell where it has mapped the image. Later Java code may map it too. */
static void find_image_mapping(void)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps)
        return;
    char line[PATH_MAX];
    while (!image.start && fgets(line, sizeof line, maps)) {
        if (strstr(line, " r--s 00000000 ") && strstr(line, "/lib/modules\n")) {
            char *rest;
            image.start = (char *)strtoul(line, &rest, 16);
            image.end = (char *)strtoul(rest + 1, NULL, 16);
        }
    }
    (void)fclose(maps);
}

void boot_image_open(const char *java_home)
{
    jdk_home = java_home;
    void *(*open_image)(const char *, int32_t *) =
        jdk_library_function("libjimage.so", "JIMAGE_Open");
    image.find = jdk_library_function("libjimage.so", "JIMAGE_FindResource");
    image.read = jdk_library_function("libjimage.so", "JIMAGE_GetResource");
    char *path = format_text("%s/lib/modules", java_home);
    int32_t error;
    if (!(image.file = open_image(path, &error)))
        exit_with_error("cannot open the JDK's module image %s", path);
    free(path);
    find_image_mapping();
}

void boot_path_open(void)
{
    VECTOR_FOR_EACH(patch, &options.module_patches) {
        size_t length = strcspn(*patch, "=");
        if ((*patch)[length])
            add_path(symbol_intern(*patch, length), *patch + length + 1);
    }
    VECTOR_FOR_EACH(entry, &options.boot_class_path)
        add_path(NULL, *entry);
}

struct boot_resource boot_image_read(const char *module, const char *name)
{
    int64_t size, location = image.find(image.file, module, "17", name, &size);
    if (!location)
        return (struct boot_resource){0};
    uint8_t *bytes = reallocate(NULL, (size_t)size);
    image.read(image.file, location, bytes, size);
    return (struct boot_resource){bytes, (size_t)size, .source = NULL};
}

static struct boot_resource read_from_jar(const struct path_entry *entry, const char *name)
{
    int32_t size, name_length;
    void *found = zip.find(entry->jar, name, &size, &name_length);
    if (!found)
        return (struct boot_resource){0};
    uint8_t *bytes = reallocate(NULL, (size_t)size + (size_t)name_length + 1);
    if (zip.read(entry->jar, found, bytes, (char *)bytes + size))
        return (struct boot_resource){bytes, (size_t)size, .source = entry->path};
    free(bytes);
    return (struct boot_resource){0};
}

static struct boot_resource read_from_folder(const struct path_entry *entry, const char *name)
{
    struct boot_resource resource = {.source = entry->path};
    char *path = format_text("%s/%s", entry->path, name);
    FILE *file = fopen(path, "rbe");
    free(path);
    if (!file)
        return resource;
    struct stat status;
    if (fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode)) {
        uint8_t *bytes = reallocate(NULL, (size_t)status.st_size + 1);
        resource.length = fread(bytes, 1, (size_t)status.st_size, file);
        resource.bytes = bytes;
    }
    (void)fclose(file);
    return resource;
}

struct boot_resource boot_path_find(const struct module *module, const struct symbol *class_name)
{
    char name[PATH_MAX];
    if (class_name->length + sizeof ".class" > sizeof name)
        return (struct boot_resource){0};
    memcpy(mempcpy(name, class_name->text, class_name->length), ".class", sizeof ".class");
    VECTOR_FOR_EACH(entry, &path_entries) {
        if (entry->module != module->name)
            continue;
        struct boot_resource resource =
            entry->jar ? read_from_jar(entry, name) : read_from_folder(entry, name);
        if (resource.bytes)
            return resource;
    }
    const struct class_file *parsed =
        module == java_base && find_snapshot_class ? find_snapshot_class(class_name) : NULL;
    if (parsed)
        return (struct boot_resource){.parsed = parsed};
    return module->name ? boot_image_read(module->name->text, name) : (struct boot_resource){0};
}

void boot_path_release_pages(void)
{
    if (image.start)
        pages_discard(image.start + IMAGE_INDEX_SIZE, image.end);
}
