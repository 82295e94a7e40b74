/* Finds the code of a native method: among the builtins, in libjava, or by asking its class loader
 * for the method's JNI names. */
#include "base/hash_table.h"
#include "base/text.h"
#include "vm/call.h"
#include "vm/class_description.h"
#include "vm/exception.h"
#include "vm/java_string.h"
#include "vm/loader.h"
#include "vm/native.h"
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static struct hash_table builtins; /* By the hash of the method's name. */
static void *java_library;

union value builtin_do_nothing(struct thread *thread UNUSED, union value *arguments UNUSED)
{
    return (union value){0};
}

void builtins_register(const struct builtin *table, size_t count)
{
    for (const struct builtin *builtin = table; builtin < table + count; builtin++)
        hash_table_add(&builtins, hash_bytes(builtin->name, strlen(builtin->name)),
                       (void *)builtin);
}

static bool implements(const void *item, const void *key)
{
    const struct builtin *builtin = item;
    const struct method *method = key;
    return strcmp(builtin->name, method->name->text) == 0 &&
           strcmp(builtin->class_name, method->holder->name->text) == 0 &&
           (!builtin->descriptor || strcmp(builtin->descriptor, method->descriptor->text) == 0);
}

builtin_function *builtin_find(const struct method *method)
{
    if (method->holder->loader != boot_loader)
        return NULL;
    uint32_t hash = hash_bytes(method->name->text, method->name->length);
    const struct builtin *builtin = hash_table_find(&builtins, hash, method, implements);
    return builtin ? builtin->function : NULL;
}

void natives_initialize(const char *java_home)
{
    char *path = format_text("%s/lib/libjava.so", java_home);
    java_library = dlopen(path, RTLD_NOW);
    if (!java_library)
        exit_with_jdk_mismatch("%s", dlerror());
    free(path);
}

void *native_library_symbol(const char *name)
{
    return dlsym(java_library, name);
}

enum {
    MAX_MANGLED_CHARACTER = sizeof "_0ffff" - 1
};

/* Reads one UTF-16 unit of well-formed modified UTF-8. */
static unsigned read_unit(const char **text)
{
    unsigned unit = (uint8_t) * (*text)++;
    int following = unit >= 0xe0 ? 2 : unit >= 0x80;
    if (following)
        unit &= 0x3fU >> following;
    while (following--)
        unit = unit << 6 | (*(*text)++ & 0x3f);
    return unit;
}

/* Appends the text up to `end` with the escapes of the JNI specification, and returns the new end.
 */
static char *mangle(char *out, const char *text, const char *end)
{
    static const char escaped[] = "_;[";
    while (text < end) {
        unsigned unit = read_unit(&text);
        const char *escape = unit && unit < 0x80 ? strchr(escaped, (int)unit) : NULL;
        if (escape)
            out += sprintf(out, "_%d", (int)(escape - escaped) + 1);
        else if ((unit | 0x20) - 'a' < 26 || unit - '0' < 10 || unit == '/')
            *out++ = unit == '/' ? '_' : (char)unit;
        else
            out += sprintf(out, "_0%04x", unit);
    }
    *out = '\0';
    return out;
}

static char *jni_name(struct arena *arena, const struct method *method, bool with_parameters)
{
    const struct symbol *class = method->holder->name, *name = method->name;
    const char *parameters = method->descriptor->text + 1, *end = parameters;
    while (*end != ')')
        end = descriptor_skip(end);
    size_t characters = class->length + name->length + (size_t)(end - parameters);
    char *text = arena_allocate(arena, sizeof "Java____" + characters * MAX_MANGLED_CHARACTER);
    char *out = mangle(stpcpy(text, "Java_"), class->text, class->text + class->length);
    out = mangle(stpcpy(out, "_"), name->text, name->text + name->length);
    if (with_parameters)
        mangle(stpcpy(out, "__"), parameters, end);
    return text;
}

static void *ask_class_loader(struct thread *thread, const struct class *class, const char *name)
{
    HANDLE_SCOPE(thread);
    handle text = handle_create(thread, string_from_utf8(thread, name));
    if (!*text)
        return NULL;
    return (void *)call_known(thread, METHOD_class_loader_find_native, class->loader->object, text)
        .j;
}

void *jni_function_bind(struct thread *thread, struct method *method)
{
    SCRATCH_ARENA(arena);
    const char *names[] = {jni_name(&arena, method, false), jni_name(&arena, method, true)};
    void *function = NULL;
    for (size_t i = 0; i < COUNT_OF(names) && !function && method->holder->loader == boot_loader;
         i++)
        function = native_library_symbol(names[i]);
    for (size_t i = 0; i < COUNT_OF(names) && !function && !thread->exception; i++)
        function = ask_class_loader(thread, method->holder, names[i]);
    if (function)
        method->jni_function = function;
    else if (!thread->exception)
        throw_new(thread, "java/lang/UnsatisfiedLinkError", "'%s'",
                  describe_method(&arena, method->holder, method->name, method->descriptor));
    return function;
}
