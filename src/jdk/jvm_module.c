/* The JVM_* functions for modules and packages. java.lang.Module has checked their arguments. */
#include "jdk/class_natives.h"
#include "vm/class_description.h"
#include "vm/dictionary.h"
#include "vm/exception.h"
#include "vm/java_string.h"
#include "vm/mm/barrier.h"
#include "vm/well_known.h"
#include <stdlib.h>

static const char *keep_text(struct loader *loader, jstring reference)
{
    const struct object *string = from_jni(reference);
    if (!string)
        return NULL;
    int32_t length = string_length(string);
    char *text = loader_allocate(loader, string_copy_utf8(string, 0, length, NULL) + 1);
    string_copy_utf8(string, 0, length, text);
    return text;
}

static void throw_package_taken(struct thread *thread, const struct package *package,
                                const struct symbol *module_name)
{
    const struct symbol *owner = package->module->name;
    LINKAGE_ERROR(
        thread, IllegalStateException,
        "Package %s for module %s is already in %s defined to the class loader",
        describe_name(text, package->name->text, package->name->length), module_name->text,
        owner ? arena_format(text, "another module, %s,", owner->text) : "the unnamed module");
}

/* The module takes all of its packages or none. */
static bool claim_packages(struct thread *thread, struct module *module, struct object *names)
{
    SCRATCH_ARENA(scratch);
    int32_t count = names ? array_length(names) : 0;
    const struct symbol **symbols = ARENA_ARRAY(&scratch, const struct symbol *, count);
    for (int32_t i = 0; i < count; i++) {
        symbols[i] = internal_name_of(module->loader->symbols, load_element(names, i));
        const struct package *package = package_find(module->loader, symbols[i]);
        if (package && package->module != module) {
            throw_package_taken(thread, package, module->name);
            return false;
        }
    }
    for (int32_t i = 0; i < count; i++)
        package_define(module, symbols[i]);
    return true;
}

EXPORT void JVM_DefineModule(JNIEnv *env, jobject java_module, jboolean is_open, jstring version,
                             jstring location, jobjectArray packages)
{
    ENTER_VM(env);
    struct object *object = from_jni(java_module);
    struct module *module = module_create_for(thread, object);
    module->is_open = is_open;
    module->version = keep_text(module->loader, version);
    module->location = keep_text(module->loader, location);
    if (claim_packages(thread, module, from_jni(packages)))
        module_set_object(thread, module, object);
}

EXPORT void JVM_SetBootLoaderUnnamedModule(JNIEnv *env, jobject module)
{
    ENTER_VM(env);
    module_set_object(thread, boot_loader->unnamed_module, from_jni(module));
}

/* Null with an exception pending. */
static struct module *module_from_jni(struct thread *thread, jobject reference)
{
    struct module *module = reference ? module_of(thread, from_jni(reference)) : NULL;
    if (!module)
        throw_new(thread, "java/lang/IllegalArgumentException", "The module is not defined");
    return module;
}

EXPORT void JVM_AddReadsModule(JNIEnv *env, jobject from, jobject to)
{
    ENTER_VM(env);
    struct module *module = module_from_jni(thread, from);
    struct module *target = module && to ? module_from_jni(thread, to) : NULL;
    if (!thread->exception)
        module_add_read(module, target);
}

/* Null if the module exports everything anyway, or with an exception pending. */
static struct package *package_to_export(struct thread *thread, jobject from, jstring string)
{
    struct module *module = module_from_jni(thread, from);
    if (!module || !module->name || module->is_open)
        return NULL;
    SCRATCH_SYMBOLS(held);
    const struct symbol *name = internal_name_of(&held, from_jni(string));
    struct package *package = package_find(module->loader, name);
    if (package && package->module == module)
        return package;
    throw_new(thread, "java/lang/IllegalArgumentException",
              "Package %s not found in from_module %s", name->text, module->name->text);
    return NULL;
}

EXPORT void JVM_AddModuleExports(JNIEnv *env, jobject from, jstring name, jobject to)
{
    ENTER_VM(env);
    struct package *package = package_to_export(thread, from, name);
    struct module *target = package ? module_from_jni(thread, to) : NULL;
    if (target)
        package_add_export(package, target);
}

EXPORT void JVM_AddModuleExportsToAllUnnamed(JNIEnv *env, jobject from, jstring name)
{
    ENTER_VM(env);
    struct package *package = package_to_export(thread, from, name);
    if (package)
        package_add_export(package, NULL);
}

EXPORT void JVM_AddModuleExportsToAll(JNIEnv *env, jobject from, jstring name)
{
    ENTER_VM(env);
    struct package *package = package_to_export(thread, from, name);
    if (package)
        package->is_exported_to_all = true;
}

EXPORT jstring JVM_GetSystemPackage(JNIEnv *env, jstring name)
{
    ENTER_VM(env);
    SCRATCH_SYMBOLS(held);
    const struct package *package =
        package_find(boot_loader, string_to_symbol(&held, from_jni(name)));
    if (!package || !package->has_boot_class)
        return NULL;
    const char *location =
        package->module->location ? package->module->location : package->boot_source;
    return location ? to_jni(thread, string_from_utf8(thread, location)) : NULL;
}

EXPORT jobjectArray JVM_GetSystemPackages(JNIEnv *env)
{
    ENTER_VM(env);
    SCRATCH_ARENA(scratch);
    VECTOR(const char *) names = {0};
    pthread_mutex_lock(&tables_mutex);
    HASH_TABLE_FOR_EACH(entry, &boot_loader->packages) {
        const struct package *package = entry->item;
        if (package && package->has_boot_class && package->name->length)
            VECTOR_PUSH(&scratch, &names, package->name->text);
    }
    pthread_mutex_unlock(&tables_mutex);
    return (jobjectArray)create_string_array(thread, names.items, names.count);
}
