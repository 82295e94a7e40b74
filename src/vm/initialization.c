/* Initializing a class, by the procedure of the specification's section 5.5. All classes share one
 * lock and one condition, since a thread rarely has to wait for another. */
#include "vm/call.h"
#include "vm/class_description.h"
#include "vm/exception.h"
#include "vm/interpreter.h"
#include "vm/java_string.h"
#include "vm/mm/barrier.h"
#include "vm/mm/observer.h"
#include "vm/mm/roots.h"
#include "vm/safepoint.h"
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t finished = PTHREAD_COND_INITIALIZER;

/* Returns the state that it found once no other thread was at work. If that is CLASS_LINKED, the
 * class is now this thread's to initialize. */
static enum class_state claim(struct thread *thread, struct class *class)
{
    safe_mutex_lock(thread, &mutex);
    while (class->state == CLASS_INITIALIZING && class->initializing_thread != thread)
        safe_condition_wait(thread, &finished, &mutex);
    enum class_state state = class->state;
    if (state == CLASS_LINKED) {
        class->initializing_thread = thread;
        class->state = CLASS_INITIALIZING;
    }
    pthread_mutex_unlock(&mutex);
    return state;
}

static void finish(struct thread *thread, struct class *class, enum class_state state)
{
    safe_mutex_lock(thread, &mutex);
    class->state = state;
    class->initializing_thread = NULL;
    pthread_cond_broadcast(&finished);
    pthread_mutex_unlock(&mutex);
}

static bool store_constant_values(struct thread *thread, struct class *class)
{
    for (uint32_t i = 0; i < class->file->field_count; i++) {
        const struct field *field = &class->fields[i];
        if (!field->info->constant_value)
            continue;
        const union pool_value *value = &class->file->pool.values[field->info->constant_value];
        if (field->type == JAVA_REFERENCE) {
            struct object *string = string_intern_symbol(thread, value->symbol);
            if (!string)
                return false;
            store_reference(thread, *class->mirror, field->offset, string);
        } else if (field->type == JAVA_BOOLEAN) {
            FIELD(uint8_t, *class->mirror, field->offset) = value->int_value & 1;
        } else {
            /* Little-endian: a narrower type takes the low bytes. */
            memcpy((char *)*class->mirror + field->offset, value, java_types[field->type].size);
        }
    }
    return true;
}

static bool awaits_an_interface(const struct class *class)
{
    for (uint32_t i = 0; i < class->all_interface_count; i++)
        if (class->all_interfaces[i]->declares_defaults &&
            class->all_interfaces[i]->state != CLASS_INITIALIZED)
            return true;
    return false;
}

/* Those with default methods, each after its own superinterfaces. The paths to an interface can be
 * exponentially many, so none is followed that leads to no work. */
static bool initialize_interfaces(struct thread *thread, const struct class *class)
{
    for (uint32_t i = 0; i < class->interface_count && awaits_an_interface(class); i++) {
        struct class *interface = class->interfaces[i];
        if (!stack_check(thread) || !initialize_interfaces(thread, interface) ||
            (interface->declares_defaults && !class_initialize(thread, interface)))
            return false;
    }
    return true;
}

static bool initialize_supertypes(struct thread *thread, const struct class *class)
{
    return !class->super || class_is_interface(class) ||
           (class_initialize(thread, class->super) && initialize_interfaces(thread, class));
}

static bool run_initializer(struct thread *thread, struct class *class)
{
    if (allocation_observer)
        allocation_observer->class_initializing(thread, class);
    struct method *initializer = class_declared_method(class, SYMBOL("<clinit>"), SYMBOL("()V"));
    if (initializer && initializer->access & ACCESS_STATIC) {
        call_method(thread, initializer, &(union value){0});
        interpreter_forget_initializer(initializer);
    }
    return !thread->exception;
}

/* Calls a method of Throwable or Thread on the way to an error, where a look-up costs nothing. */
static struct object *call_by_name(struct thread *thread, handle receiver, const char *name,
                                   const char *descriptor, handle argument)
{
    if (thread->exception || !*receiver)
        return NULL;
    struct method *method =
        class_find_method(object_class(*receiver), symbol_of(name), symbol_of(descriptor));
    return call_java(thread, method, receiver, argument).reference;
}

static char *text_by_name(struct thread *thread, handle receiver, const char *getter)
{
    struct object *string = call_by_name(thread, receiver, getter, "()Ljava/lang/String;", NULL);
    return string ? string_to_utf8(string) : NULL;
}

/* Makes the cause of later NoClassDefFoundErrors. It is a copy, so that it keeps no class alive. */
static void record_failure(struct thread *thread, struct class *class, handle failure)
{
    char *message = text_by_name(thread, failure, "getMessage");
    char *thread_name = text_by_name(thread, handle_create(thread, thread->java_thread), "getName");
    handle trace = handle_create(thread, call_by_name(thread, failure, "getStackTrace",
                                                      "()[Ljava/lang/StackTraceElement;", NULL));
    if (*trace && thread_name) {
        throw_new(thread, "java/lang/ExceptionInInitializerError",
                  "Exception %s%s%s [in thread \"%s\"]",
                  class_external_name(object_class(*failure)), message ? ": " : "",
                  message ? message : "", thread_name);
        if (exception_is(thread, "java/lang/ExceptionInInitializerError")) {
            root error = root_create(thread, class->loader->roots, thread->exception);
            thread->exception = NULL;
            call_by_name(thread, error, "setStackTrace", "([Ljava/lang/StackTraceElement;)V",
                         trace);
            class->initialization_error = error;
        }
    }
    thread->exception = NULL;
    free(message);
    free(thread_name);
}

static void fail(struct thread *thread, struct class *class)
{
    HANDLE_SCOPE(thread);
    bool is_error = exception_is(thread, "java/lang/Error");
    handle failure = handle_create(thread, thread->exception);
    thread->exception = NULL;
    record_failure(thread, class, failure);
    finish(thread, class, CLASS_FAILED);
    struct object *error =
        is_error ? *failure : construct_known(thread, METHOD_initializer_error_wrap, failure);
    if (error)
        thread->exception = error;
}

static void throw_failed_before(struct thread *thread, const struct class *class)
{
    thread->exception = handle_get(class->initialization_error);
    (thread->exception ? throw_with_cause : throw_new)(thread, "java/lang/NoClassDefFoundError",
                                                       "Could not initialize class %s",
                                                       class_external_name(class));
}

bool class_run_initialization(struct thread *thread, struct class *class)
{
    if (class->state == CLASS_INITIALIZING && class->initializing_thread == thread)
        return true;
    if (!stack_check(thread) || !class_link(thread, class))
        return false;
    enum class_state state = claim(thread, class);
    if (state == CLASS_FAILED)
        throw_failed_before(thread, class);
    if (state != CLASS_LINKED)
        return state != CLASS_FAILED;
    if (!store_constant_values(thread, class) || !initialize_supertypes(thread, class) ||
        !run_initializer(thread, class)) {
        fail(thread, class);
        return false;
    }
    finish(thread, class, CLASS_INITIALIZED);
    return true;
}
