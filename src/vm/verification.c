/* Chooses the verifier. Ours checks types against stack maps. For older class files, and as the
 * second chance that version 50 gets, the JDK's libverify infers them; it asks about the class
 * through JNI and the functions in jdk/old_verifier.c. */
#include "vm/verification.h"

#include "base/options.h"
#include "classfile/verifier.h"
#include "vm/boot_path.h"
#include "vm/exception.h"
#include "vm/loader.h"
#include "vm/mm/roots.h"
#include "vm/safepoint.h"
#include <string.h>

enum inference_result {
    INFERENCE_REJECTED,
    INFERENCE_ACCEPTED,
    INFERENCE_OUT_OF_MEMORY,
    INFERENCE_MALFORMED,
};

typedef uint8_t inference_verifier(struct thread *env, handle mirror, char *message,
                                   int32_t message_size, int32_t major_version);

struct loading_oracle {
    struct class_oracle functions;
    struct thread *thread;
    struct class *class;
};

struct class *class_load_for_verifier(struct thread *thread, struct class *user,
                                      const struct symbol *name)
{
    return name == user->file->name ? user : class_load(thread, user->loader, name);
}

static struct class *load(struct class_oracle *self, const struct symbol *name)
{
    struct loading_oracle *oracle = (struct loading_oracle *)self;
    return class_load_for_verifier(oracle->thread, oracle->class, name);
}

static struct class *super_of(const struct class *class)
{
    return class->super;
}

static const struct class_file *file_of(const struct class *class)
{
    return class->file;
}

static bool share_package(const struct class *left, const struct class *right)
{
    return left->package == right->package;
}

/* Like HotSpot, it keeps the type checker's message if `error` holds one. */
static bool verify_by_inference(struct thread *thread, struct class *class,
                                struct class_error *error)
{
    static inference_verifier *_Atomic verify;
    if (!verify)
        verify = jdk_library_function("libverify.so", "VerifyClassForMajorVersion");
    HANDLE_SCOPE(thread);
    handle mirror = handle_create(thread, *class->mirror);
    struct class_error own = {0};
    thread_become_safe(thread);
    enum inference_result result =
        verify(thread, mirror, own.message, sizeof(own.message), class->file->major_version);
    thread_become_running(thread);
    if (result == INFERENCE_OUT_OF_MEMORY && !thread->exception)
        throw_out_of_memory(thread, "Bytecode verification");
    if (!error->error_class)
        *error = own;
    error->error_class = result == INFERENCE_MALFORMED ? CLASS_FORMAT_ERROR : VERIFY_ERROR;
    return result == INFERENCE_ACCEPTED && !thread->exception;
}

bool class_verify(struct thread *thread, struct class *class)
{
    if (!(class->loader->definer == boot_loader ? options.verify_local : options.verify_remote) ||
        class->is_reflection_accessor)
        return true;
    unsigned version = class->file->major_version;
    struct loading_oracle oracle = {{load, super_of, file_of, share_package}, thread, class};
    struct class_error error = {0};
    if (version >= VERSION_JAVA_6 && verify_by_type_checking(class, &oracle.functions, &error))
        return true;
    bool has_second_chance = version == VERSION_JAVA_6 && error.error_class &&
                             strcmp(error.error_class, VERIFY_ERROR) == 0;
    if ((version < VERSION_JAVA_6 || has_second_chance) &&
        verify_by_inference(thread, class, &error))
        return true;
    if (!thread->exception)
        throw_new(thread, error.error_class, "%s", error.message);
    return false;
}
